//go:build linux

package survival

import (
	"archive/zip"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// TestMain lets more tests run at once than there are cores, since they mostly wait for timeouts.
func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "8")
	m.Run()
}

// room is a LAN whose node 1 hosts.
type room struct {
	*lantest.LAN
	t     testing.TB
	procs []*lantest.Process // the host, then the clients, each on its own node
}

func (r *room) cli(node int, args ...string) *lantest.Process {
	return r.Node(node).CLI(append(args, "--set", "pilot.invulnerable=true", "--set", "level.first_experience=1")...)
}

func (r *room) join(node int, args ...string) *lantest.Process {
	return r.cli(node, append([]string{"join", r.Node(1).IP}, args...)...)
}

// fly starts a run of that many ticks, whose clients have the flags, and returns a second into it.
func fly(t *testing.T, pilots, ticks int, flags ...string) *room {
	t.Parallel()
	r := &room{LAN: lantest.New(t, pilots+1), t: t}
	return r.fly(pilots, ticks, flags...)
}

func (r *room) fly(pilots, ticks int, flags ...string) *room {
	host := r.cli(1, "host", "--pilots", strconv.Itoa(pilots), "--ticks", strconv.Itoa(ticks))
	host.Await("listening")
	r.procs = append(r.procs, host)
	for node := 2; node <= pilots; node++ {
		r.procs = append(r.procs, r.join(node, flags...))
		r.procs[node-1].Await("joined")
	}
	for _, p := range r.procs {
		p.Await("checkpoint")
	}
	return r
}

func agree(t *testing.T, procs ...*lantest.Process) lantest.Event {
	t.Helper()
	var want lantest.Event
	for i, p := range procs {
		ended := p.AwaitWithin(time.Minute, "ended", "reason=finished")
		if i == 0 {
			want = ended
		}
		assert.Equal(t, want.Text("tick")+want.Text("checksum"), ended.Text("tick")+ended.Text("checksum"))
		assert.Zero(t, p.Wait())
	}
	return want
}

// verify checks the newest replay of a node.
func (r *room) verify(node int) lantest.Event {
	files, err := filepath.Glob(filepath.Join(r.Node(node).DataDir, "replays", "*"))
	require.NoError(r.t, err)
	require.NotEmpty(r.t, files)
	p := r.Node(node).CLI("replay", "verify", files[len(files)-1])
	require.Zero(r.t, p.Wait())
	return p.Await("verified")
}

func (r *room) replaysEndOn(ended lantest.Event, nodes ...int) {
	for _, node := range nodes {
		assert.True(r.t, r.verify(node).Is("verified", "complete=true", "checksum="+ended.Text("checksum")), "node %d", node)
	}
}

func number(t *testing.T, e lantest.Event, field string) float64 {
	n, err := strconv.ParseFloat(e.Text(field), 64)
	require.NoError(t, err)
	return n
}

func TestLateJoinAndSpectator(t *testing.T) {
	r := fly(t, 1, 420)
	began := time.Now()
	late := r.join(2)
	late.Await("joined", "pilot=1")
	started := late.Await("started", "pilots=2")
	t.Logf("from starting the program to having the state: %v", started.At.Sub(began))
	assert.GreaterOrEqual(t, number(t, started, "tick"), 60.0)

	watcher := r.Node(2).CLI("join", r.Node(1).IP, "--spectate", "--adopt", "--record", filepath.Join(t.TempDir(), "watched"))
	watcher.Await("joined", "pilot=-1")
	r.replaysEndOn(agree(t, r.procs[0], late, watcher), 1, 2)
	assert.Len(t, r.procs[0].Events("pilot_joined"), 1)
}

func TestCrashAndRejoin(t *testing.T) {
	r := fly(t, 2, 600)
	r.procs[1].Await("checkpoint", "tick=240")
	r.procs[1].Kill()
	crashed := r.verify(2)
	assert.Equal(t, "false", crashed.Text("complete"))
	assert.GreaterOrEqual(t, number(t, crashed, "ticks"), 120.0, "the replay plays to within 2 s of the end")

	stranger := r.join(3, "--rejoin")
	stranger.Await("rejected", "reason=seat_gone")
	assert.Equal(t, 3, stranger.Wait())

	back := r.cli(2, "join", "--rejoin")
	back.Await("joined", "pilot=1")
	back.Await("started")
	r.replaysEndOn(agree(t, r.procs[0], back), 1, 2)
	assert.Len(t, r.procs[0].Events("pilot_joined|pilot_left"), 1)
}

func TestSleep(t *testing.T) {
	r := fly(t, 2, 780, "--on-host-loss", "take-over")
	r.procs[1].Signal(syscall.SIGSTOP)
	time.Sleep(7 * time.Second)
	r.procs[1].Signal(syscall.SIGCONT)
	r.procs[1].Await("reconnected")
	ended := agree(t, r.procs...)
	assert.Equal(t, "0", ended.Text("stalls"))
	r.replaysEndOn(ended, 2)
	log, err := os.ReadFile(filepath.Join(r.Node(2).DataDir, "logs", "pacing.log"))
	require.NoError(t, err)
	assert.Regexp(t, `verdict="the machine froze.* gap_max_ms=\d{4}`, string(log))
}

func TestAddressChanges(t *testing.T) {
	for name, node := range map[string]int{"of the host": 1, "of the client": 2} {
		t.Run(name, func(t *testing.T) {
			r := fly(t, 2, 900, "--on-host-loss", "retry")
			r.Node(node).Sh("ip -4 addr flush dev eth0; ip addr add 10.77.0.99/24 brd + dev eth0")
			r.replaysEndOn(agree(t, r.procs...), 2)
			assert.Len(t, r.procs[0].Events("pilot_joined|pilot_left"), 1)
		})
	}
}

// Sending fails meanwhile, which must count as loss and not end the link.
func TestShortLossOfTheNetworkEndsNothing(t *testing.T) {
	r := fly(t, 2, 480)
	for node := 1; node <= 2; node++ {
		r.Node(node).Sh("ip link set eth0 down; sleep 1; ip link set eth0 up; sleep 1")
	}
	agree(t, r.procs...)
}

func TestDesyncIsReportedAndHealed(t *testing.T) {
	r := fly(t, 2, 300, "--nudge-at", "100")
	desync := r.procs[1].Await("desync", "field=nudges", "host_value=0", "local_value=1")
	r.procs[0].Await("desync", "field=nudges", "tick="+desync.Text("tick"))
	assert.InDelta(t, 104, number(t, desync, "tick"), 4)
	r.procs[1].Await("resynced")
	r.replaysEndOn(agree(t, r.procs...), 2)

	report, err := zip.OpenReader(desync.Text("report"))
	require.NoError(t, err)
	defer func() { _ = report.Close() }()
	text, err := fs.ReadFile(report, "report.txt")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)tick: `+desync.Text("tick")+`.*nudges.*host: +\S+ on linux/.*client: +\S+ on linux/`, string(text))
	assert.Len(t, report.File, 4)
	recording, err := fs.ReadFile(report, "run.dcreplay")
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "run.dcreplay")
	require.NoError(t, os.WriteFile(path, recording, 0o600))
	assert.GreaterOrEqual(t, number(t, r.Node(3).CLI("replay", "verify", path).Await("verified"), "ticks"), number(t, desync, "tick"))
}

func TestThreeDesyncsEndTheSession(t *testing.T) {
	r := fly(t, 2, 420, "--nudge-at", "70,160,250")
	r.procs[1].Await("ended", "reason=desync")
	assert.Regexp(t, `^Connection out of sync.*desync-.*\.zip$`, r.procs[1].Await("error").Text("message"))
	assert.Equal(t, 4, r.procs[1].Wait())
	agree(t, r.procs[0])
}

func TestHostQuits(t *testing.T) {
	r := fly(t, 3, 420)
	began := time.Now()
	assert.Zero(t, r.procs[0].Stop())
	r.procs[0].Await("ended", "reason=left")
	r.procs[1].Await("host_changed")
	t.Logf("from the signal to the follower going on: %v", r.procs[2].Await("host_changed").At.Sub(began))

	newcomer := r.cli(4, "join", "--find", r.procs[1].Events("joined")[0].Text("name"))
	r.replaysEndOn(agree(t, r.procs[1], r.procs[2], newcomer), 2, 3, 4)
	assert.Equal(t, "true", r.verify(1).Text("complete"))
}

func TestHostDies(t *testing.T) {
	r := fly(t, 4, 300, "--on-host-loss", "take-over")
	began := time.Now()
	r.procs[0].Kill()
	for _, p := range r.procs[1:] {
		t.Logf("from the kill to going on: %v", p.Await("host_changed").At.Sub(began))
	}
	r.replaysEndOn(agree(t, r.procs[1:]...), 2, 3, 4)
	assert.Len(t, r.procs[1].Events("listening"), 1)
	assert.Empty(t, r.procs[2].Events("listening"))
}

func TestHostDiesAndNobodyTakesOver(t *testing.T) {
	r := fly(t, 2, 6000)
	r.procs[0].Kill()
	r.procs[1].Await("ended", "reason=host_lost")
	assert.Contains(t, r.procs[1].Await("error").Text("message"), "Host disconnected")
	assert.Equal(t, 1, r.procs[1].Wait())
	log, err := os.ReadFile(filepath.Join(r.Node(2).DataDir, "logs", "pacing.log"))
	require.NoError(t, err)
	assert.Contains(t, string(log), `verdict="the link is bad"`)
}

func TestSuccessorThatAloneLostTheHostComesBack(t *testing.T) {
	r := fly(t, 3, 900, "--on-host-loss", "take-over")
	r.Node(2).Sh("ip route add blackhole %s", r.Node(1).IP)
	time.Sleep(8 * time.Second)
	r.Node(2).Sh("ip route del blackhole %s", r.Node(1).IP)
	r.procs[1].Await("reconnected")
	agree(t, r.procs...)
	for _, p := range r.procs {
		assert.Empty(t, p.Events("host_changed"))
	}
}

func TestSaveAndResume(t *testing.T) {
	t.Parallel()
	r := &room{LAN: lantest.New(t, 3), t: t}
	file := filepath.Join(t.TempDir(), "evening.dcsave")
	host := r.cli(1, "host", "--pilots", "3", "--save", file)
	host.Await("listening")
	first := r.join(2)
	first.Await("joined", "pilot=1")
	second := r.join(3)
	host.Await("checkpoint", "tick=120")
	assert.Equal(t, [3]int{}, [3]int{host.Stop(), first.Stop(), second.Stop()})

	// The file holds the content, and the pilots come in the other order.
	host = r.Node(1).CLI("host", "--pilots", "3", "--resume", file, "--ticks", "360")
	host.Await("listening")
	second = r.join(3)
	second.Await("joined", "pilot=2")
	first = r.join(2)
	first.Await("joined", "pilot=1")
	assert.GreaterOrEqual(t, number(t, host.Await("started"), "tick"), 120.0)
	r.replaysEndOn(agree(t, host, first, second), 1, 2, 3)
}

func TestFullDiskWarnsAndPlayGoesOn(t *testing.T) {
	r := fly(t, 2, 180, "--record", "/dev/full")
	agree(t, r.procs...)
	assert.Contains(t, r.procs[1].Stderr(), "no space left on device. Play goes on.")
	log, err := os.ReadFile(filepath.Join(r.Node(2).DataDir, "logs", "runs.log"))
	require.NoError(t, err)
	assert.Regexp(t, `^\S+ reason=finished tick=180 .* stalls=\d+ pause_waits=\d+ cushion_waits=\d+ .*\n$`, string(log))
}
