//go:build unix

package browser

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/internal/datadir/settings"
	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/session"
)

// shortRun has one level-up, and then a swarm that nobody outlasts.
var shortRun = []string{
	"--set", "level.first_experience=6", "--set", "level.more_experience=10000", "--set", "pilot.magnet_range=2000",
	"--set", "spawn.enemy_distance=350", "--set", "wave.first_per_minute=900", "--set", "enemy.chaser.damage=30",
}

// window is the real app on a display of its own.
type window struct {
	*lantest.Process
	t    *testing.T
	node *lantest.Node
	name string
}

func openWindow(t *testing.T, node *lantest.Node, name string, args ...string) window {
	width, height := "640", "360" // its OpenGL runs on the CPU
	if os.Getenv("SCREENSHOTS") != "" {
		width, height = "1280", "720"
	}
	node.Env = append(newDisplay(t, node.Command, width+"x"+height), "XDG_CONFIG_HOME="+t.TempDir())
	require.NoError(t, datafile.Replace(settings.File(node.DataDir).Path, []byte("format = 1\ncontrols_seen = true")))
	args = append(append(args, "--json", "--name", name, "--data-dir", node.DataDir), shortRun...)
	w := window{node.Start(lantest.Build(t, "."), args...), t, node, name}
	w.Await("screen", "name=lobby")
	node.Sh(`timeout 30 xdotool search --sync --onlyvisible --name "Dark Cosmos" windowmove 0 0 windowsize %s %s windowfocus`,
		width, height)
	return w
}

func (w window) do(commands string) { w.node.Sh("xdotool %s", commands) }

func (w window) screenshot(what string) {
	if os.Getenv("SCREENSHOTS") != "" {
		w.node.Sh("sleep 0.5; import -window root %s", filepath.Join(os.Getenv("SCREENSHOTS"), "sofa-"+w.name+"-"+what+".png"))
	}
}

func TestTwoSofasAndAWatcherFlyOneRun(t *testing.T) {
	lantest.Need(t, "Xvfb", "xdotool")
	lan, p := onALAN(t, 4)
	tv := openWindow(t, lan.Node(1), "Den", "--host", "--tv")
	phone := p.useAsController(tv.Events("listening")[0].Text("link"), "Zoë")
	phone.in("lobby")
	phone.tapOn("ready")

	desk := openWindow(t, lan.Node(2), "Ada", "--join", "10.77.0.1")
	desk.do("key Shift_R")
	tv.Await("pilot_joined", "pilot=3", "name=Apollo")
	desk.do("key Shift_R")
	watcher := lan.Node(3).CLI("join", "10.77.0.1", "--name", "Cy", "--spectate", "--adopt")
	watcher.Await("joined", "pilot=-1")
	phone.reads("4 of 4 ready")
	tv.screenshot("lobby")
	desk.screenshot("lobby")

	tv.do("key Return")
	phone.in("flight")
	desk.Await("screen", "name=run")
	phone.lean(0, -60)
	tv.do("keydown a")
	desk.do("keydown s keydown Right")
	tv.Await("checkpoint", "tick=60")
	phone.lift(0)
	tv.do("keyup a")
	desk.do("keyup s keyup Right")
	tv.screenshot("run")
	desk.screenshot("run")

	tv.Await("screen", "name=level-ups")
	desk.Await("screen", "name=level-ups")
	phone.in("cards")
	tv.screenshot("level-up")
	desk.screenshot("level-up")
	tv.do("key 1")
	desk.do("sleep 0.6 key 2 key Down Return")
	phone.pause()
	phone.tapOn("cards-2")

	ended := tv.Await("ended", "reason=game_over")
	for _, device := range []*lantest.Process{desk.Process, watcher} {
		device.Await("ended", "reason=game_over", "tick="+ended.Text("tick"), "checksum="+ended.Text("checksum"))
		assert.Empty(t, device.Events("desync"))
	}
	tv.screenshot("results")
	require.Zero(t, tv.Stop())

	files, err := recordings.List(recordings.Dir(lan.Node(1).DataDir))
	require.NoError(t, err)
	run, err := recordings.Open(files[0].Path)
	require.NoError(t, err)
	sim, err := recordings.NewGame(run.Header)
	require.NoError(t, err)
	var steered [session.Seats]uint8
	for player := run.NewPlayer(sim); player.Step() == nil; {
		for seat, in := range player.Row().Inputs {
			if in.Moving {
				steered[seat] = in.Move
			}
		}
	}
	way := func(x, y float64) uint8 { return session.Quantize(x, y, 0, 0).Move }
	assert.Equal(t, [session.Seats]uint8{way(-1, 0), way(0, -1), way(0, 1), way(1, 0)}, steered)
}
