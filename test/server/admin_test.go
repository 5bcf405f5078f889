//go:build unix

package server

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/station"
	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/netplay"
)

// fails returns the message of a command that must exit with 1.
func (m *machine) fails(args ...string) string {
	m.t.Helper()
	p := m.start(args...)
	require.Equal(m.t, 1, p.Wait(), p.Stdout())
	return p.Await("error").Text("message")
}

func TestABanReachesWhoIsMeantOrFails(t *testing.T) {
	t.Parallel()
	s := newMachine(t, withSecret).serve("--pilots", "4")
	ann := s.join("Ann", "--token", s.grant("invite", "ann", "Ace"), "--local-pilots", "2")
	guest := s.Await("pilot_joined", "pilot=1").Text("name")
	for _, name := range []string{"ace", guest} {
		assert.Contains(t, s.fails("admin", "ban", name), `"admin ban ann"`)
	}
	assert.Contains(t, s.fails("admin", "ban", "anne"), "no user named")
	assert.Empty(t, s.run("admin", "status").Events("ban"))
	s.run("admin", "ban", "Ann").Await("banned", "reached=1")
	assert.Equal(t, 3, ann.Wait())
	assert.Contains(t, s.fails("admin", "ban", "ann"), "banned already")
	assert.Contains(t, s.fails("admin", "unban", "Ace"), `"admin unban ann"`)
	assert.Contains(t, s.run("invite", "--user", "ann", "--pilot", "Ace").Stderr(), "is banned")

	bob := s.join("Bob", "--token", s.grant("invite", "bob", "Bee"))
	bob.Await("joined")
	s.run("admin", "kick", "Bee")
	assert.Equal(t, 3, bob.Wait())
	require.Zero(t, s.Stop())
	assert.Contains(t, s.fails("admin", "ban", "Bee"), `"admin ban bob"`)
}

func TestNamesakesAreToldApart(t *testing.T) {
	t.Parallel()
	s := newMachine(t).serve("--pilots", "4")
	sams := []*lantest.Process{s.join("Sam"), s.join("sam", "--spectate"), s.join("Sam", "--open", "Attic")}
	for _, sam := range sams {
		sam.Await("joined")
	}
	assert.Contains(t, s.fails("admin", "ban", "Sam"), "3 players are named")
	id := regexp.MustCompile(`--id (\w+) for Sam, playing in Attic`).FindStringSubmatch(s.fails("admin", "kick", "Sam"))
	require.NotNil(t, id)
	s.run("admin", "kick", "Sam", "--id", id[1]).Await("kicked", "reached=1")
	assert.Equal(t, 3, sams[2].Wait())
	assert.Contains(t, s.fails("admin", "kick", "Sam", "--id", id[1]), "Nobody named")
	s.run("admin", "kick", "Sam", "--all").Await("kicked", "reached=2")

	s.run("admin", "ban", "Ben 2")
	refused(t, s.join("Ben", "--local-pilots", "2"), "banned", "banned")
}

func TestCommandsSayWhenThereIsNothing(t *testing.T) {
	t.Parallel()
	m := newMachine(t, withSecret)
	assert.Contains(t, m.run("invite", "--user", "bob", "--pilot", "Bee").Stderr(), "no server has used this database")
	m = newMachine(t)
	m.start("serve", "--port", freePort(t)).Await("listening")
	assert.Contains(t, m.fails("admin", "say", "hello"), "Nobody has heard")
	for _, list := range []string{"pilots", "chat", "results"} {
		out, err := m.command("admin", list).Output()
		require.NoError(t, err)
		assert.Contains(t, string(out), "No "+list)
		assert.Empty(t, m.run("admin", list).Stdout(), "in JSON each line is an item")
	}
	first := m.run("invite", "--user", "bob", "--pilot", "Bee")
	assert.NotContains(t, first.Stderr(), "WARN")
	id := first.Await("invite").Text("character_id")
	m.run("invite", "--user", "Bob", "--pilot", "bee").Await("invite", "user=bob", "character_id="+id)
}

func TestKeptSeatsAreCountedAndADeviceHasOne(t *testing.T) {
	t.Parallel()
	s, laptop := newMachine(t).serve("--max-clients", "3", "--pilots", "2"), newMachine(t)
	s.sit("Bob", netplay.GuestOptions{})
	counts := func() (c struct {
		Players int
		Kept    int `json:"kept_seats"`
		Rooms   []any
	}) {
		require.NoError(t, json.Unmarshal([]byte(s.get("/snapshot")), &c))
		return c
	}
	for _, room := range []string{"One", "Two", "Three", "Four"} {
		ann := s.joinFrom(laptop, "Ann", "--open", room)
		ann.Await("joined")
		until(t, "one place", func() bool { c := counts(); return c.Players+c.Kept == 2 && len(c.Rooms) == 2 })
		ann.Signal(os.Kill)
		ann.Wait()
	}
	until(t, "a kept seat", func() bool { return counts().Kept == 1 })
	s.run("admin", "status").Await("server", "players=1", "kept_seats=1", "max_players=3")
	assert.Equal(t, 1.0, s.metrics()["darkcosmos_kept_seats"])
	assert.Contains(t, s.get("/healthz"), `"kept_seats":1`)
}

func TestARoomsAddressLeadsThereAlsoAfterARestart(t *testing.T) {
	t.Parallel()
	s := newMachine(t).serve()
	ann := s.sit("Ann", netplay.GuestOptions{Open: "Attic", Password: "sesame", OnHostLoss: netplay.RetryOnLoss})
	invitation := see(t, ann, "the lead", func(v *station.View) bool { return v.Leading }).Roster.Invitation
	assert.Regexp(t, `^`+s.address+`/\d{4}$`, invitation.Address)
	refused(t, newMachine(t).start("join", invitation.Address), "password", "needs a password")

	require.Zero(t, s.Stop())
	s.restart()
	bob := newMachine(t).start("join", invitation.Address, "--password", "sesame")
	bob.Await("joined", "name=Attic")
	see(t, ann, "the room again", func(v *station.View) bool { return !v.Searching && v.Leading && v.Roster.Seats[1].Taken })
	require.NoError(t, ann.Start())
	bob.Await("started", "pilots=2")

	require.Zero(t, bob.Stop())
	ann.Leave(false)
	until(t, "the room to close", func() bool { return !strings.Contains(s.get("/snapshot"), "Attic") })
	refused(t, newMachine(t).start("join", invitation.Address), "no_room", "is not open")
}
