//go:build platforms

package platforms

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"darkcosmos/internal/testkit/lantest"
)

func TestTheArm64WindowHostsAnAmd64Guest(t *testing.T) {
	libraries := run(t, root+"/packaging/sysroot.sh", "arm64", "libgl1-mesa-dri", "libegl-mesa0", "libglx-mesa0")
	lan := lantest.New(t, 2)
	box := lan.Node(1)
	withDisplay(t, box, "640x360")
	args := []string{"-L", libraries, unpack(t, "linux-arm64") + "/darkcosmos", "--tv", "--host", "--json", "--name", "Pi", "--data-dir", box.DataDir}
	app := box.Start("qemu-aarch64", args...)
	at(app, "lobby")
	box.Sh(`timeout 200 xdotool search --sync --onlyvisible --name "Dark Cosmos" windowmove 0 0 windowsize 640 360 windowfocus`)

	guest := lan.Node(2).CLI("join", "--find", "Pi", "--name", "Ada")
	guest.AwaitWithin(slow, "joined")
	box.Sh("xdotool key Return")
	at(app, "controls")
	box.Sh("xdotool key Return")
	at(app, "run")
	agree(t, guest, app)
	screenshot(t, box, fromX, "run")
	assert.Zero(t, guest.Stop())
	assert.Zero(t, app.Stop())
}
