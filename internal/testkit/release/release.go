// Package release builds release 1.0.0 from git's history, to be run beside this tree. A copy without
// that history has no such release, so only benchmarks and tests with the "release" tag use it.
package release

import (
	"fmt"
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
	dir, err := unpack()
	require.NoError(t, err)
	return dir
}

// CLI returns the path of the release's darkcosmos-cli.
func CLI(t testing.TB) string {
	t.Helper()
	path, err := BuildCLI()
	require.NoError(t, err)
	return path
}

// BuildCLI is CLI outside a test.
func BuildCLI() (string, error) {
	dir, err := unpack()
	if err != nil {
		return "", err
	}
	build := exec.Command("go", "build", "-buildvcs=false", "./cmd/darkcosmos-cli")
	build.Dir, build.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
	return filepath.Join(dir, "darkcosmos-cli"), run(build)
}

func unpack() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "darkcosmos-tests", "release-"+commit)
	const script = `mkdir -p "$1"; git -C "$(git rev-parse --show-toplevel)" archive "$0" | tar -x -C "$1"`
	return dir, run(exec.Command("bash", "-euo", "pipefail", "-c", script, commit, dir))
}

func run(cmd *exec.Cmd) error {
	out, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
}
