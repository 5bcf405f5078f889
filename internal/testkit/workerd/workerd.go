// Package workerd runs the real relay for tests.
package workerd

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// Relay is one workerd, which can be served again at the same address.
type Relay struct {
	*lantest.Process
	// Root is the source tree whose relay is built, and Command prepares a program where the relay is to run.
	Root    string
	Command func(program string, args ...string) *exec.Cmd
	// Address may have port 0 until it is served. Env holds limits, as NAME=VALUE.
	Address string
	Env     []string
}

var listening = regexp.MustCompile(`"port":\s*(\d+)`)

// Serve starts workerd with a configuration and its flags, and waits until it listens.
func (r *Relay) Serve(t testing.TB, args ...string) {
	t.Helper()
	dir := filepath.Join(r.Root, "relay")
	find := exec.Command("node", "-p", `require("workerd").default`)
	find.Dir = dir
	program, err := find.Output()
	require.NoError(t, err)
	args = slices.Concat([]string{"serve"}, args, []string{"--socket-addr", "http=" + r.Address, "--control-fd", "1"})
	cmd := r.Command(strings.TrimSpace(string(program)), args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), r.Env...)
	r.Process = lantest.Start(t, cmd)
	r.AwaitText(`"port"`)
	host, _, _ := strings.Cut(r.Address, ":")
	r.Address = host + ":" + listening.FindStringSubmatch(r.Stdout())[1]
}
