package window_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// alone starts the app with nothing in its environment but a home, a folder for temporary files, and those variables.
func alone(t *testing.T, home string, variables ...string) *lantest.Process {
	cmd := exec.Command(lantest.Build(t, "."), "--json", "--interface", "lo", "--discovery", "none", "--name", "客厅", "--data-dir", t.TempDir())
	cmd.Env = append([]string{"HOME=" + home, "TMPDIR=" + home, "LP_NUM_THREADS=1"}, variables...)
	return lantest.Start(t, cmd)
}

func display(t *testing.T, args ...string) string {
	lantest.Need(t, "Xvfb")
	starting.Lock()
	defer starting.Unlock()
	x := lantest.Start(t, exec.Command("Xvfb", append(args, "-displayfd", "1", "-screen", "0", width+"x"+height+"x24", "-nolisten", "tcp", "-noreset")...))
	require.Eventually(t, func() bool { return strings.HasSuffix(x.Stdout(), "\n") }, lantest.Patience, 20*time.Millisecond)
	t.Cleanup(func() { x.Stop() }) // so that it removes its socket
	return "DISPLAY=:" + strings.TrimSpace(x.Stdout())
}

func TestAStartIsQuietAndWritesOnlyInTheDataFolder(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	app := alone(t, home, display(t))
	app.Await("screen", "name=home")
	time.Sleep(2 * time.Second) // sound and fonts are opened on the side
	assert.Zero(t, app.Stop())
	assert.Empty(t, app.Stderr())
	left, err := os.ReadDir(home)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestAnUnusableDisplayGetsAPlainMessage(t *testing.T) {
	t.Parallel()
	for message, variables := range map[string][]string{
		"There is no display":                   nil,
		`The display ":6543" can't be opened`:   {"DISPLAY=:6543"},
		`The display "nowhere" can't be opened`: {"WAYLAND_DISPLAY=nowhere", "XDG_RUNTIME_DIR=" + t.TempDir()},
		"The window needs OpenGL":               {display(t, "-extension", "GLX")},
	} {
		app := alone(t, t.TempDir(), variables...)
		assert.Contains(t, app.Await("error").Text("message"), message)
		assert.Equal(t, 1, app.Wait())
		assert.Equal(t, 1, strings.Count(app.Stderr(), "\n"), app.Stderr())
	}
}
