//go:build platforms

package platforms

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/internal/version"
)

const (
	root = "../.."
	// slow allows for an emulated CPU that also draws.
	slow = 90 * time.Second
)

// calm keeps a level-up from coming between two presses.
var calm = []string{"--set", "wave.first_per_minute=0", "--set", "wave.more_per_minute=0", "--set", "wave.rush=0"}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	var problems strings.Builder
	cmd.Stderr = &problems
	out, err := cmd.Output()
	require.NoError(t, err, "%s %s: %s%s", program, args, out, &problems)
	return strings.TrimSpace(string(out))
}

// openDir is a folder that any user can reach.
func openDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "darkcosmos")
	require.NoError(t, err)
	require.NoError(t, os.Chmod(dir, 0o777))
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// unpack returns the folder of a package, such as "linux-arm64".
func unpack(t *testing.T, system string) string {
	dir, name := openDir(t), "darkcosmos-"+version.App+"-"+system
	if strings.HasPrefix(system, "windows") {
		run(t, "unzip", "-q", root+"/dist/"+name+".zip", "-d", dir)
	} else {
		run(t, "tar", "-xzf", root+"/dist/"+name+".tar.gz", "-C", dir)
	}
	return filepath.Join(dir, name)
}

// withDisplay gives a node an X server.
func withDisplay(t *testing.T, node *lantest.Node, size string) {
	x := node.Start("Xvfb", "-displayfd", "1", "-screen", "0", size+"x24", "-noreset", "-nolisten", "tcp", "-nolisten", "unix")
	require.Eventually(t, func() bool { return strings.HasSuffix(x.Stdout(), "\n") }, lantest.Patience, 20*time.Millisecond)
	node.Env = append(node.Env, "DISPLAY=:"+strings.TrimSpace(x.Stdout()), "WAYLAND_DISPLAY=", "LP_NUM_THREADS=1")
}

// screenshot runs a command that takes a file's name, if SCREENSHOTS names a folder.
func screenshot(t *testing.T, node *lantest.Node, command, name string) {
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		node.Sh("sleep 3; %s %s", command, filepath.Join(dir, t.Name()+"-"+name+".png"))
	}
}

const fromX = "import -window root"

// agree waits for two devices to reach one checksum, at a tick that is still to come.
func agree(t *testing.T, one, other *lantest.Process) {
	t.Helper()
	var at lantest.Event
	for range len(one.Events("checkpoint")) + 3 {
		at = one.AwaitWithin(slow, "checkpoint")
	}
	other.AwaitWithin(slow, "checkpoint", "tick="+at.Text("tick"), "checksum="+at.Text("checksum"))
	assert.Empty(t, append(one.Events("desync"), other.Events("desync")...))
}

func at(app *lantest.Process, screen string) { app.AwaitWithin(slow, "screen", "name="+screen) }
