//go:build platforms

package platforms

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// With the tag "mobile", Fyne runs its driver for phones on X11, where the mouse is a finger.
func TestThePhoneDriverHostsByTouch(t *testing.T) {
	program := filepath.Join(t.TempDir(), "darkcosmos")
	run(t, "go", "build", "-tags", "mobile", "-o", program, root)
	lan := lantest.New(t, 2)
	phone := lan.Node(1)
	withDisplay(t, phone, "600x800")
	require.NoError(t, os.WriteFile(filepath.Join(phone.DataDir, "settings.toml"), []byte("format = 1\ncontrols_seen = true"), 0o600))
	phone.Env = append(phone.Env, "TMPDIR="+t.TempDir())
	app := phone.Start(program, append([]string{"--json", "--name", "Phone", "--data-dir", phone.DataDir}, calm...)...)
	tap := func(x, y int) { phone.Sh("sleep 2; xdotool mousemove %d %d mousedown 1 sleep 0.05 mouseup 1", x, y) }
	at(app, "home")
	screenshot(t, phone, fromX, "home")
	tap(300, 290)
	at(app, "lobby")
	guest := lan.Node(2).CLI(append([]string{"join", "--find", "Phone", "--name", "Ada"}, calm...)...)
	guest.Await("joined")
	screenshot(t, phone, fromX, "lobby")
	tap(300, 220)
	at(app, "run")
	agree(t, guest, app)
	screenshot(t, phone, fromX, "run")
}

// encodeManifest is a program for the fyne tool's module, whose encoder is internal to it.
const encodeManifest = `package main

import (
	"os"

	"fyne.io/tools/cmd/fyne/internal/mobile/binres"
)

func main() {
	manifest, err := binres.UnmarshalXML(os.Stdin, true, 35)
	if err == nil {
		_, err = manifest.MarshalBinary()
	}
	if err != nil {
		panic(err)
	}
}`

func TestTheFyneToolEncodesTheManifest(t *testing.T) {
	tools, err := filepath.Glob(root + "/bin/fyne-v*")
	require.NoError(t, err)
	module := filepath.Join(run(t, "go", "env", "GOMODCACHE"), "fyne.io", "tools@"+filepath.Base(tools[len(tools)-1])[len("fyne-"):])
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(module)))
	require.NoError(t, os.Mkdir(dir+"/cmd/fyne/encode", 0o700))
	require.NoError(t, os.WriteFile(dir+"/cmd/fyne/encode/main.go", []byte(encodeManifest), 0o600))
	encode := exec.Command("go", "run", "./cmd/fyne/encode")
	encode.Dir = dir
	encode.Stdin, err = os.Open(root + "/AndroidManifest.xml")
	require.NoError(t, err)
	out, err := encode.CombinedOutput()
	require.NoError(t, err, "%s", out)
}
