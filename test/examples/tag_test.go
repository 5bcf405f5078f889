package examples

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// buildOutside builds the example as a module of its own, where Go forbids our internal packages.
func buildOutside(t *testing.T) string {
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(root, "examples", "tag"))))
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o600))
	for _, args := range [][]string{
		{"mod", "init", "example.org/tag"},
		{"mod", "edit", "-require=darkcosmos@v0.0.0", "-replace=darkcosmos=" + root},
		{"build", "-mod=mod", "-o", "tag", "."},
	} {
		cmd := exec.Command("go", args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	return filepath.Join(dir, "tag")
}

func TestTagPlaysFromAnotherModule(t *testing.T) {
	tag := buildOutside(t)
	lan := lantest.New(t, 2)
	start := func(node int, keys string, args ...string) *lantest.Process {
		cmd := lan.Node(node).Command(tag, append(args, "-seconds", "3")...)
		cmd.Stdin = strings.NewReader(keys)
		return lantest.Start(t, cmd)
	}
	ending := func(p *lantest.Process) string {
		require.Zero(t, p.Wait(), p.Stderr())
		return regexp.MustCompile(`\(finished\) at tick 180, with checksum \w{16}`).FindString(p.Stdout())
	}

	// Each game has a room open, and neither sees the other's.
	lan.Node(1).CLI("host", "--name", "Beside Tag", "--pilots", "4").Await("listening")
	host := start(1, "", "-host", "-name", "Tagger")
	host.AwaitText("You are number 1")
	list := lan.Node(2).CLI("discover", "--for", "1s")
	require.Zero(t, list.Wait())
	assert.Contains(t, list.Stdout(), "Beside Tag")
	assert.NotContains(t, list.Stdout(), "Tagger")

	guest := start(2, "W")
	moved := ending(guest)
	require.NotEmpty(t, moved, guest.Stdout())
	assert.Contains(t, guest.Stdout(), "You are number 2 in Tagger's game")
	assert.Equal(t, moved, ending(host))

	host, guest = start(1, "", "-host"), start(2, "")
	assert.NotEqual(t, moved, ending(guest), "the guest's key is in the checksum")
	assert.Equal(t, ending(guest), ending(host))
}
