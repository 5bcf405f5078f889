//go:build unix

package packaging

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/internal/version"
)

const root = "../.."

// element is any XML element.
type element struct {
	XMLName  xml.Name
	Name     string    `xml:"name,attr"`
	Required string    `xml:"required,attr"`
	Scheme   string    `xml:"scheme,attr"`
	Version  string    `xml:"versionName,attr"`
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

func parse(t *testing.T, path string) (e element) {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, xml.Unmarshal(data, &e))
	return e
}

// value looks a key up in a plist's dictionary.
func (e element) value(t *testing.T, key string) element {
	i := slices.IndexFunc(e.Children, func(c element) bool { return c.XMLName.Local == "key" && c.Text == key })
	require.GreaterOrEqual(t, i, 0, key)
	return e.Children[i+1]
}

func (e element) describe() (all []string) {
	all = append(all, e.XMLName.Local+" "+e.Name+e.Scheme+e.Required)
	for _, c := range e.Children {
		all = append(all, c.describe()...)
	}
	return all
}

func run(t *testing.T, program string, args ...string) {
	out, err := exec.Command(program, args...).CombinedOutput()
	require.NoError(t, err, "%s", out)
}

func TestMacAppAsksForTheLocalNetwork(t *testing.T) {
	tools, _ := filepath.Glob(root + "/bin/fyne-v*")
	if len(tools) == 0 {
		lantest.Lack(t, "the fyne tool is missing; make test installs it")
	}
	fyne, err := filepath.Abs(tools[len(tools)-1])
	require.NoError(t, err)
	dir := t.TempDir()
	run(t, root+"/packaging/apple-app.sh", fyne, dir, "darwin", lantest.CLI(t))

	contents := filepath.Join(dir, "Dark Cosmos.app", "Contents")
	plist := parse(t, filepath.Join(contents, "Info.plist")).Children[0]
	assert.Contains(t, plist.value(t, "NSLocalNetworkUsageDescription").Text, "local network")
	assert.Equal(t, "_darkcosmos._udp", plist.value(t, "NSBonjourServices").Children[0].Text)
	assert.Equal(t, "darkcosmos", plist.value(t, "CFBundleURLTypes").Children[0].value(t, "CFBundleURLSchemes").Children[0].Text)
	assert.Equal(t, version.App, plist.value(t, "CFBundleShortVersionString").Text)
	assert.FileExists(t, filepath.Join(contents, "MacOS", plist.value(t, "CFBundleExecutable").Text))
	assert.FileExists(t, filepath.Join(contents, "Resources", "icon.icns"))
}

func TestAndroidManifestSuitsPhonesAndTVBoxes(t *testing.T) {
	manifest := parse(t, root+"/AndroidManifest.xml")
	assert.Equal(t, version.App, manifest.Version)
	assert.Subset(t, manifest.describe(), []string{
		"activity org.golang.app.GoNativeActivity", "meta-data android.app.lib_name", "data darkcosmos",
		"category android.intent.category.LAUNCHER", "category android.intent.category.LEANBACK_LAUNCHER",
		"uses-permission android.permission.INTERNET", "uses-permission android.permission.CHANGE_WIFI_MULTICAST_STATE",
		"uses-permission android.permission.WAKE_LOCK",
		"uses-feature android.hardware.touchscreenfalse", "uses-feature android.software.leanbackfalse",
	})
}

// notices runs the script in a project whose CLI imports one module, with these files beside its code.
func notices(t *testing.T, files map[string]string) (string, error) {
	script, err := os.ReadFile(root + "/packaging/notices.sh")
	require.NoError(t, err)
	project := fstest.MapFS{
		"packaging/notices.sh":       {Data: script, Mode: 0o755},
		"go.mod":                     {Data: []byte("module game\nrequire example.com/lib v0.0.0\nreplace example.com/lib => ./lib\n")},
		"main.go":                    {Data: []byte("package main\n")},
		"cmd/darkcosmos-cli/main.go": {Data: []byte("package main\nimport _ \"example.com/lib\"\n")},
		"lib/go.mod":                 {Data: []byte("module example.com/lib\n")},
		"lib/lib.go":                 {Data: []byte("package lib\n")},
	}
	for name, text := range files {
		project["lib/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, project))
	out, err := exec.Command(dir + "/packaging/notices.sh").CombinedOutput()
	return string(out), err
}

func TestAModuleWithoutALicenceStopsPackaging(t *testing.T) {
	for _, name := range []string{"LICENSE", "LICENCE.md", "COPYING"} {
		out, err := notices(t, map[string]string{name: "Do as you like."})
		require.NoError(t, err, out)
		assert.Contains(t, out, "======== example.com/lib\n\n-------- "+name+"\n\nDo as you like.")
	}
	for _, files := range []map[string]string{nil, {"LICENSE": ""}, {"NOTICE": "Ours."}, {"font/LICENSE": "The font's."}} {
		out, err := notices(t, files)
		assert.Error(t, err, "%v", files)
		assert.Contains(t, out, "The module example.com/lib has no licence file")
	}
}

func TestInstallRegistersTheLink(t *testing.T) {
	lantest.Need(t, "desktop-file-validate", "update-desktop-database")
	from, prefix := t.TempDir(), filepath.Join(t.TempDir(), "my games")
	run(t, "cp", root+"/packaging/install.sh", root+"/packaging/darkcosmos.desktop", from)
	run(t, "cp", root+"/assets/icon.png", from+"/darkcosmos.png")
	run(t, "cp", lantest.CLI(t), from+"/darkcosmos-cli")
	run(t, "cp", lantest.CLI(t), from+"/darkcosmos")
	run(t, from+"/install.sh", prefix)

	run(t, prefix+"/bin/darkcosmos-cli", "--version")
	run(t, "desktop-file-validate", prefix+"/share/applications/darkcosmos.desktop")
	run(t, "grep", "-Fx", `Exec="`+prefix+`/bin/darkcosmos" %u`, prefix+"/share/applications/darkcosmos.desktop")
	run(t, "grep", "-Fx", "x-scheme-handler/darkcosmos=darkcosmos.desktop;", prefix+"/share/applications/mimeinfo.cache")
	assert.FileExists(t, prefix+"/share/icons/hicolor/512x512/apps/darkcosmos.png")
}
