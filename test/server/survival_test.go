//go:build unix

package server

import (
	"bufio"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/server/store/storetest"
	"darkcosmos/internal/testkit/lantest"
)

func TestSeatsAndGoldSurviveSIGKILL(t *testing.T) {
	t.Parallel()
	for name, env := range map[string][]string{"open": nil, "signed in": {withSecret}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newMachine(t, env...).serve(append(rich, "--pilots", "2", "--ticks", "480")...)
			devices, tokens := []*machine{newMachine(t), newMachine(t)}, []string{"", ""}
			if env != nil {
				tokens = []string{s.grant("invite", "ann", "Ann"), s.grant("token issue", "bob", "Bob")}
			}
			ann := s.joinFrom(devices[0], "Ann", "--token", tokens[0], "--on-host-loss", "retry")
			ann.Await("joined", "pilot=0")
			bob := s.joinFrom(devices[1], "Bob", "--token", tokens[1])
			seed := bob.Await("started").Text("seed")
			bob.Await("checkpoint", "tick=360") // gold is banked by now, and the save is older
			s.Kill()
			bob.Kill()

			banked := func(i int) int {
				own, err := profile.Open(devices[i].dir).Load()
				require.NoError(t, err)
				if env == nil {
					return int(own.Gold)
				}
				assert.Zero(t, own.Gold, "a signed-in pilot's gold is the server's alone")
				return s.gold([]string{"Ann", "Bob"}[i])
			}
			before := []int{banked(0), banked(1)}
			require.Positive(t, min(before[0], before[1]))

			s.restart()
			ann.Await("reconnected")
			bob = s.joinFrom(devices[1], "Bob")
			bob.Await("joined", "pilot=1")
			bob.Await("started", "seed="+seed)
			bob.Await("checkpoint")
			before[0] = banked(0) // Ann's device was not killed, and has since banked the first try's last ticks
			sum := s.Await("ended", "reason=finished", "tick=480").Text("checksum")
			for _, p := range []*lantest.Process{ann, bob} {
				p.Await("ended", "reason=finished", "checksum="+sum)
				require.Zero(t, p.Wait())
			}
			require.Zero(t, s.Stop())

			// The second try at the run may find less than the first had found by its tick 360.
			earned := number(s.run("admin", "results").Await("result"), "gold")
			for i := range devices {
				assert.Equal(t, max(earned, before[i]), banked(i))
			}
			replays, _ := filepath.Glob(filepath.Join(devices[0].dir, "replays", "*"))
			devices[0].run("replay", "verify", replays[0])
			s.run("audit").Await("audited", "pilots=0")
		})
	}
}

func TestShutdownSavesTheRun(t *testing.T) {
	t.Parallel()
	s := newMachine(t, withSecret).serve(rich...)
	token := s.grant("token issue", "ann", "Ace")
	ann := s.join("Ann", "--token", token)
	ann.Await("checkpoint", "tick=120")
	require.Zero(t, s.Stop())
	last := number(ann.Await("ended"), "tick")
	assert.Contains(t, ann.Await("error").Text("message"), "keeps this run")

	s.restart()
	s.join("Bob", "--token", s.grant("token issue", "bob", "Bee")).Await("joined", "name=main 2")
	// A signed-in pilot needs no ticket, so another device will do.
	s.join("Ann's phone", "--token", token).Await("joined", "name=main", "pilot=0")
	assert.InDelta(t, last, number(s.Await("started", "room=main"), "tick"), 2)
}

func TestPlayGoesOnWhilePostgreSQLIsFrozen(t *testing.T) {
	t.Parallel()
	pg := storetest.NewPostgres(t)
	s := newMachine(t, withSecret, "GAMESERVER_DB="+pg.NewDatabase(t)).serve(rich...)
	annToken, bobToken := s.grant("token issue", "ann", "Ace"), s.grant("token issue", "bob", "Bee")
	ann := s.join("Ann", "--token", annToken)
	ann.Await("checkpoint")

	before := s.metrics()
	pg.Freeze()
	thaw := time.Now().Add(10 * time.Second)
	refused(t, s.join("Bob", "--token", bobToken), "unavailable", "database did not answer")
	until(t, "the outage to show", func() bool { return strings.Contains(s.get("/healthz"), "no_database") })
	time.Sleep(time.Until(thaw))
	during, gold := s.metrics(), s.crewGold()
	// The benchmark has the fine figures. Waiting for this database would take seconds.
	assert.Equal(t, gapsOver(before, 1), gapsOver(during, 1))
	assert.Greater(t, during["darkcosmos_tick_gap_seconds_count"]-before["darkcosmos_tick_gap_seconds_count"], 300.0)
	assert.Positive(t, during["darkcosmos_writes_queued"])

	// This sign-in of Ann's ends after its connection has, and so must not take her seat.
	ghost := s.join("Ghost", "--token", annToken)
	ghost.AwaitText("connecting")
	time.Sleep(time.Second)
	ghost.Stop()
	pg.Thaw()
	s.AwaitText("takes writes again")
	assert.GreaterOrEqual(t, s.gold("Ace"), gold)
	assert.Positive(t, gold)
	assert.Empty(t, ann.Events("ended"))
	assert.NotContains(t, s.Stderr(), "returning=true")
	require.Zero(t, s.Stop())
	assert.Regexp(t, `writes_queued_max=[1-9]`, s.Stderr())
}

func TestServersShareAPostgreSQLThatComesLate(t *testing.T) {
	t.Parallel()
	pg := storetest.NewPostgres(t)
	db := "GAMESERVER_DB=" + pg.NewDatabase(t)
	pg.Stop()
	den, hall := newMachine(t, db).serve("--name", "Den"), newMachine(t, db).serve("--name", "Hall", "--pilots", "4")
	den.AwaitText("starting without the database")
	device := newMachine(t)
	ann, twin := den.joinFrom(device, "Ann"), hall.join("Bob")
	ann.Await("checkpoint")
	twin.Await("joined")

	pg.Start()
	den.AwaitText("takes writes again")
	hall.AwaitText("takes writes again")
	assert.Len(t, hall.run("admin", "status").Events("server", "running=true"), 2)
	den.run("admin", "say", "--server", "hall", "hello").Await("said", "reached=1")
	den.run("admin", "ban", "Bob")
	assert.Equal(t, 3, twin.Wait())

	// Each server resumes its own runs, also if its database comes after it.
	require.Zero(t, den.Stop())
	require.Zero(t, hall.Stop())
	pg.Stop()
	den.restart()
	pg.Start()
	hall.restart()
	den.AwaitText("saved run restored")
	until(t, "the room to be listed", func() bool { return strings.Contains(den.get("/snapshot"), `"saved"`) })
	assert.Positive(t, number(den.joinFrom(device, "Ann").Await("started"), "tick"))
	assert.NotContains(t, hall.Stderr(), "saved run restored")
}

func TestStoppingWithoutTheDatabaseSaysWhatIsLost(t *testing.T) {
	t.Parallel()
	pg := storetest.NewPostgres(t)
	s := newMachine(t, "GAMESERVER_DB="+pg.NewDatabase(t)).serve()
	pg.Freeze()
	assert.Equal(t, 1, s.Stop())
	assert.Contains(t, s.Await("error").Text("message"), "did not reach the database")
}

func TestOutlivesTheReaderOfItsLog(t *testing.T) {
	t.Parallel()
	port := freePort(t)
	cmd := newMachine(t).command("serve", "--port", port, "--ticks", "30")
	log, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		assert.NoError(t, errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Wait()))
	})
	for lines := bufio.NewScanner(log); !strings.Contains(lines.Text(), "listening"); {
		require.True(t, lines.Scan())
	}
	require.NoError(t, log.Close())
	newMachine(t).run("join", "127.0.0.1:"+port).Await("ended", "reason=finished")
}
