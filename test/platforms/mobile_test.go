//go:build platforms

package platforms

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// With the tag "mobile", Fyne runs its driver for phones on X11, where the mouse is a finger.
func TestThePhoneDriverHostsByTouch(t *testing.T) {
	program := filepath.Join(t.TempDir(), "darkcosmos")
	run(t, "go", "build", "-tags", "mobile", "-o", program, root)
	lan := lantest.New(t, 2)
	phone := lan.Node(1)
	withDisplay(t, phone, "500x900")
	require.NoError(t, os.WriteFile(filepath.Join(phone.DataDir, "settings.toml"), []byte("format = 1\ncontrols_seen = true"), 0o600))
	phone.Env = append(phone.Env, "TMPDIR="+t.TempDir())
	app := phone.Start(program, append([]string{"--json", "--name", "Phone", "--data-dir", phone.DataDir}, calm...)...)
	tap := func(x, y int) { phone.Sh("sleep 2; xdotool mousemove %d %d mousedown 1 sleep 0.05 mouseup 1", x, y) }
	// With no window manager, only a change of size tells the driver that it has a window.
	phone.Sh("timeout 60 xdotool search --sync --onlyvisible --name '^App$' windowmove 0 0 windowsize 500 900")
	at(app, "home")
	screenshot(t, phone, fromX, "home")
	tap(250, 250)
	at(app, "lobby")
	guest := lan.Node(2).CLI(append([]string{"join", "--find", "Phone", "--name", "Ada"}, calm...)...)
	guest.Await("joined")
	screenshot(t, phone, fromX, "lobby")
	tap(250, 195)
	at(app, "run")
	agree(t, guest, app)
	screenshot(t, phone, fromX, "run")
}

// writeResources is a test for the fyne tool's module, since the code that it calls is internal to that.
const writeResources = `package mobile

import (
	"os"
	"testing"

	"fyne.io/tools/cmd/fyne/internal/metadata"
)

func TestWrite(t *testing.T) {
	app, err := metadata.LoadStandard(os.Getenv("APP"))
	if err != nil || app.Splash == nil {
		t.Fatal("no splash screen: ", err)
	}
	icon := os.Getenv("APP") + "/" + app.Splash.Icon
	app.Splash.Icon = icon
	if writeLauncherIconResources(os.Getenv("RES"), icon) != nil || writeSplashResources(os.Getenv("RES"), app.Splash, icon) != nil {
		t.Fatal("nothing was written")
	}
}`

func TestTheFyneToolWritesEveryResourceThatTheManifestNames(t *testing.T) {
	tools, err := filepath.Glob(root + "/bin/fyne-v*")
	require.NoError(t, err)
	version := strings.TrimPrefix(filepath.Base(tools[len(tools)-1]), "fyne-")
	dir, resources := t.TempDir(), t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(run(t, "go", "env", "GOMODCACHE"), "fyne.io", "tools@"+version))))
	require.NoError(t, os.WriteFile(dir+"/cmd/fyne/internal/mobile/write_test.go", []byte(writeResources), 0o600))
	t.Setenv("APP", run(t, "realpath", root))
	t.Setenv("RES", resources)
	run(t, "go", "test", "-C", dir, "-run", "^TestWrite$", "./cmd/fyne/internal/mobile")

	manifest, err := os.ReadFile(root + "/AndroidManifest.xml")
	require.NoError(t, err)
	named := regexp.MustCompile(`"@(\w+)/(\w+)"`).FindAllStringSubmatch(string(manifest), -1)
	require.NotEmpty(t, named)
	for _, name := range named {
		if name[1] == "style" {
			run(t, "grep", "-q", `<style name="`+name[2]+`"`, resources+"/values/styles.xml")
		} else {
			assert.FileExists(t, filepath.Join(resources, name[1]+"-xxxhdpi", name[2]+".png"))
		}
	}
}
