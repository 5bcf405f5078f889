//go:build unix

package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/internal/testkit/workerd"
)

// releaseCommit is 1.0.0.
const releaseCommit = "e0dd01c"

// tree is a version's source, with its page, relay and CLI built.
type tree struct{ root, cli string }

func thisTree(t testing.TB) tree {
	require.NoError(t, built())
	return tree{root, lantest.CLI(t)}
}

// releaseTree is built from git's history once, and kept in the user's cache.
func releaseTree(t testing.TB) tree {
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	dir := filepath.Join(cache, "darkcosmos-tests", "release-"+releaseCommit)
	release := tree{dir, filepath.Join(dir, "darkcosmos-cli")}
	if _, err := os.Stat(release.cli); err != nil {
		out, err := exec.Command("bash", "-euo", "pipefail", "-c", `mkdir -p "$2"; git -C "$0" archive "$1" | tar -x -C "$2"
			cd "$2"; make -f relay/relay.mk relay-build; CGO_ENABLED=0 go build -buildvcs=false ./cmd/darkcosmos-cli`,
			root, releaseCommit, dir).CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	return release
}

// relay serves the tree's relay on a node, and returns the address of its page.
func (tr tree) relay(t testing.TB, node *lantest.Node) string {
	relay := workerd.Relay{Root: tr.root, Command: node.Command, Address: node.IP + ":0"}
	relay.Serve(t, "workerd.capnp", "--experimental", "--directory-path", "state="+t.TempDir())
	return "http://" + relay.Address
}

func (tr tree) host(t testing.TB, node *lantest.Node, args ...string) *lantest.Process {
	common := []string{"host", "--json", "--name", "Den", "--discovery", "none", "--data-dir", t.TempDir()}
	return node.Start(tr.cli, append(common, args...)...)
}
