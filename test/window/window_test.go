// Package window_test drives the real app under Xvfb with xdotool, on an isolated LAN.
package window_test

import (
	"flag"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/internal/datadir/settings"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/session"
)

var shots = flag.String("shots", "", "write screenshots into this `folder`")

// The windows are small, since their OpenGL runs on the CPU.
const width, height = "720", "440"

// desk is one machine with a screen of its own.
type desk struct {
	*lantest.Process
	t             *testing.T
	node          *lantest.Node
	name, display string
}

// starting keeps two X servers from racing to make the folder of their sockets.
var starting sync.Mutex

func newDesk(t *testing.T, node *lantest.Node, name string) *desk {
	lantest.Need(t, "xdotool")
	d := &desk{t: t, node: node, name: name, display: display(t)}
	node.Env = []string{d.display, "WAYLAND_DISPLAY=", "XDG_CONFIG_HOME=" + t.TempDir(), "LP_NUM_THREADS=1"}
	return d
}

// command is the app, with no enemies to bring up a level-up between two presses.
func (d *desk) command(args ...string) *exec.Cmd {
	return d.node.Command(lantest.Build(d.t, "."), append(args, "--json", "--name", d.name, "--data-dir", d.node.DataDir,
		"--set", "wave.first_per_minute=0", "--set", "wave.more_per_minute=0", "--set", "wave.rush=0")...)
}

func (d *desk) open(args ...string) *desk {
	d.Process = lantest.Start(d.t, d.command(args...))
	d.AwaitText(`"screen"`) // the window has taken its own size by then
	d.focus()
	return d
}

func (d *desk) focus() {
	d.do("search", "--sync", "--onlyvisible", "--name", "Dark Cosmos",
		"windowmove", "0", "0", "windowsize", "--sync", width, height, "windowfocus")
}

func (d *desk) run(program string, args ...string) {
	d.t.Helper()
	cmd := exec.Command("timeout", append([]string{lantest.Patience.String(), program}, args...)...)
	cmd.Env = append(cmd.Environ(), d.display)
	out, err := cmd.CombinedOutput()
	require.NoError(d.t, err, "%s %s: %s", program, args, out)
}

func (d *desk) do(args ...string) { d.run("xdotool", args...) }

// press presses keys, and waits for the screen that they lead to.
func (d *desk) press(keys, screen string) {
	d.t.Helper()
	d.do(append([]string{"key", "--delay", "60"}, strings.Fields(keys)...)...)
	d.at(screen)
}

func (d *desk) at(screen string) {
	d.t.Helper()
	d.Await("screen", "name="+screen)
	d.shoot(screen)
}

func (d *desk) shoot(what string) {
	if *shots != "" {
		time.Sleep(700 * time.Millisecond)
		name := strings.Join([]string{d.t.Name(), time.Now().Format("0405.0"), d.name, what}, "-")
		d.run("import", "-window", "root", filepath.Join(*shots, name+".png"))
	}
}

// travel returns how far a seat's ship went in the machine's latest recording.
func (d *desk) travel(seat uint8) fixed.Vec {
	files, err := recordings.List(recordings.Dir(d.node.DataDir))
	require.NoError(d.t, err)
	recording, err := recordings.Open(files[0].Path)
	require.NoError(d.t, err)
	sim, err := recordings.NewGame(recording.Header)
	require.NoError(d.t, err)
	from := sim.Pilot(seat).At
	_, err = recording.Verify(sim, nil)
	require.NoError(d.t, err)
	require.Equal(d.t, session.Stopped, recording.End)
	return sim.Pilot(seat).At.Sub(from)
}

func TestTwoWindowsHostFindJoinAndFly(t *testing.T) {
	t.Parallel()
	lan := lantest.New(t, 2)
	host, guest := newDesk(t, lan.Node(1), "客厅🎮").open(), newDesk(t, lan.Node(2), "Ada").open()
	host.at("home")
	host.press("Return", "lobby")
	guest.Await("listed", "name=客厅🎮", "address=10.77.0.1:7777", "reachable=true")
	guest.press("Return", "lobby")
	guest.press("Return", "controls")
	guest.press("Return", "lobby")
	host.press("Return", "controls")
	host.press("Return", "run")
	guest.at("run")

	guest.do("keydown", "d", "sleep", "1", "keyup", "d")
	guest.press("t", "say")
	guest.do("type", "hi there")
	guest.press("Return", "run")
	host.Await("chat", "from=Ada", "text=hi there")

	// The run goes on while the host's window is hidden.
	host.do("search", "--name", "Dark Cosmos", "windowunmap", "--sync")
	before := len(guest.Events("checkpoint"))
	require.Eventually(t, func() bool { return len(guest.Events("checkpoint")) >= before+2 }, lantest.Patience, 20*time.Millisecond)
	host.do("search", "--name", "Dark Cosmos", "windowmap", "--sync", "windowfocus")

	host.press("Escape", "pause")
	host.press("shift+Tab shift+Tab shift+Tab Return", "end-run")
	host.press("Right Return", "results")
	guest.at("results")
	assert.Zero(t, guest.Stop())
	assert.Zero(t, host.Stop())
	assert.Equal(t, host.Events("ended")[0].Text("checksum"), guest.Events("ended")[0].Text("checksum"))
	assert.Greater(t, host.travel(1).X, int32(40*fixed.Unit), "the host saw the guest fly to the right")
	assert.Zero(t, host.travel(0))
}

// twoDesks are those of two players who have seen the controls.
func twoDesks(t *testing.T) (host, guest *desk) {
	lan := lantest.New(t, 2)
	host, guest = newDesk(t, lan.Node(1), "Den"), newDesk(t, lan.Node(2), "Ada")
	for _, d := range []*desk{host, guest} {
		require.NoError(t, datafile.Replace(settings.File(d.node.DataDir).Path, []byte("format = 1\ncontrols_seen = true")))
	}
	return host, guest
}

// takeOver goes on without the host, once the panel takes keys.
func (d *desk) takeOver() {
	d.t.Helper()
	time.Sleep(2 * time.Second)
	d.press("Down Down Return", "run")
	require.Eventually(d.t, func() bool { return len(d.Events("host_changed")) == 1 }, lantest.Patience, 20*time.Millisecond)
}

func TestARunSurvivesInRealWindows(t *testing.T) {
	t.Parallel()
	host, guest := twoDesks(t)
	host.open("--host").at("lobby")
	host.press("Return", "run")

	// Watching, and then joining late.
	guest.open().Await("listed", "reachable=true")
	guest.press("Right Return", "run")
	assert.Len(t, guest.Events("joined", "pilot=-1"), 1)
	guest.press("Escape", "pause")
	guest.do("key", "shift+Tab", "Return")
	guest.Await("listed", "reachable=true")
	guest.press("Return", "run")
	assert.Len(t, guest.Events("joined", "pilot=1"), 1)

	// A crash, and one press to get the seat back.
	guest.Kill()
	guest.open().Await("listed", "reachable=true")
	guest.press("Return", "run")
	assert.Len(t, guest.Events("joined", "pilot=1"), 1)

	// The host dies, and the guest goes on.
	host.Kill()
	guest.at("reconnecting")
	guest.takeOver()

	// Its terminal closes while the window is hidden. Continue brings the run back, and the first host its own ship.
	guest.do("search", "--name", "Dark Cosmos", "windowunmap", "--sync")
	guest.Signal(syscall.SIGHUP)
	assert.Zero(t, guest.Wait())
	guest.open().at("home")
	guest.press("Return", "lobby")
	host.open("darkcosmos://10.77.0.2").Await("joined", "pilot=0")
	guest.press("Return", "run")
	assert.NotEqual(t, "0", host.Await("started").Text("tick"))
}
