//go:build unix

package browser

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/internal/datadir/settings"
	"darkcosmos/internal/testkit/lantest"
)

func TestAPhoneScansARealWindowAndEndsItsRun(t *testing.T) {
	lantest.Need(t, "Xvfb", "xdotool", "import", "zbarimg")
	lan, p := onALAN(t, 2)
	den := lan.Node(1)
	den.Env = append(newDisplay(t, den.Command, "1040x640"), "XDG_CONFIG_HOME="+t.TempDir())
	require.NoError(t, datafile.Replace(settings.File(den.DataDir).Path, []byte("format = 1\ncontrols_seen = true")))
	host := den.Start(lantest.Build(t, "."), "--host", "--json", "--name", "Den", "--data-dir", den.DataDir)
	host.Await("screen", "name=lobby")
	den.Sh(`timeout 30 xdotool search --sync --onlyvisible --name "Dark Cosmos" windowmove 0 0 windowfocus`)

	var link []byte
	for deadline := time.Now().Add(lantest.Patience); len(link) == 0; {
		require.True(t, time.Now().Before(deadline), "the window shows no QR code")
		link, _ = den.Command("sh", "-c", "import -window root png:- | zbarimg --quiet --raw --nodbus png:-").Output()
	}
	require.Regexp(t, `^http://10\.77\.0\.1:7777/#\w+\n$`, string(link))
	// Its OpenGL runs on the CPU.
	den.Sh(`xdotool search --name "Dark Cosmos" windowsize 480 360`)

	p.arrive(strings.TrimSpace(string(link)), "Zoë")
	assert.Equal(t, false, p.eval("isSecureContext"))
	host.Await("pilot_joined", "name=Zoë")
	p.choose("go", "controls")
	p.choose("Ready", "lobby")
	p.see("2 of 2 ready")
	den.Sh("xdotool key Return")
	p.at("run")
	p.touch(1, point{150, 200})
	p.touch(1, point{220, 200})
	p.Await("checkpoint", "tick=180")
	p.lift(1)
	den.Sh("xdotool key Escape")
	host.Await("screen", "name=pause")
	den.Sh("xdotool key --delay 60 shift+Tab shift+Tab shift+Tab Return")
	host.Await("screen", "name=end-run")
	den.Sh("xdotool key --delay 60 Tab Return")

	ended := host.Await("ended")
	p.Await("ended", "tick="+ended.Text("tick"), "checksum="+ended.Text("checksum"))
	p.at("results")
	assert.Empty(t, p.Events("desync"))
	require.Zero(t, host.Stop())
	files, err := recordings.List(recordings.Dir(den.DataDir))
	require.NoError(t, err)
	run, err := recordings.Open(files[0].Path)
	require.NoError(t, err)
	sim, err := recordings.NewGame(run.Header)
	require.NoError(t, err)
	from := sim.Pilot(guest).At
	_, err = run.Verify(sim, nil)
	require.NoError(t, err)
	assert.Greater(t, sim.Pilot(guest).At.X, from.X, "the host saw the thumb fly to the right")

	// With no link, the address on the screen is enough. The page then flies alone too.
	host = den.CLI("host", "--name", "Den")
	host.Await("listening")
	p.open("http://10.77.0.1:7777")
	p.at("lobby")
	p.choose("Leave", "home")
	p.see("1/4 pilots")
	p.screenshot("hosts-home")
	p.choose("Host a game", "lobby")
	p.see("Nobody can join")
	p.screenshot("alone")
}
