// Package release builds release 1.0.0 from git's history, to be run beside this tree. A copy without
// that history has no such release, so only benchmarks and tests with the "release" tag use it.
package release

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

const commit = "e0dd01c"

// Tree returns the folder of the release's source. It is kept in the user's cache.
func Tree(t testing.TB) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	dir := filepath.Join(cache, "darkcosmos-tests", "release-"+commit)
	const unpack = `mkdir -p "$1"; git -C "$(git rev-parse --show-toplevel)" archive "$0" | tar -x -C "$1"`
	run(t, exec.Command("bash", "-euo", "pipefail", "-c", unpack, commit, dir))
	return dir
}

// CLI returns the path of the release's darkcosmos-cli.
func CLI(t testing.TB) string {
	t.Helper()
	build := exec.Command("go", "build", "-buildvcs=false", "./cmd/darkcosmos-cli")
	build.Dir, build.Env = Tree(t), append(os.Environ(), "CGO_ENABLED=0")
	run(t, build)
	return filepath.Join(build.Dir, "darkcosmos-cli")
}

func run(t testing.TB, cmd *exec.Cmd) {
	t.Helper()
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
}
