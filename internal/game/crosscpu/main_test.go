package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

func output(t *testing.T, cmd *exec.Cmd) string {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	return string(out)
}

func TestEveryCPUGivesThePinnedChecksums(t *testing.T) {
	pinned, err := os.ReadFile("testdata/seed-1234.txt")
	require.NoError(t, err)
	goroot := strings.TrimSpace(output(t, exec.Command("go", "env", "GOROOT")))
	for _, target := range []struct {
		name, env string
		// runner starts the program where it is foreign.
		runner []string
		native bool
	}{
		{"this machine", "", nil, true},
		{"amd64", "GOOS=linux GOARCH=amd64 GOAMD64=v1", []string{"qemu-x86_64"}, runtime.GOARCH == "amd64"},
		{"amd64 v3", "GOOS=linux GOARCH=amd64 GOAMD64=v3", []string{"qemu-x86_64", "-cpu", "max"}, runtime.GOARCH == "amd64"},
		{"386", "GOOS=linux GOARCH=386", []string{"qemu-i386"}, runtime.GOARCH == "amd64"},
		{"arm64", "GOOS=linux GOARCH=arm64", []string{"qemu-aarch64"}, runtime.GOARCH == "arm64"},
		{"wasm", "GOOS=js GOARCH=wasm", []string{"node", filepath.Join(goroot, "lib", "wasm", "wasm_exec_node.js")}, false},
	} {
		t.Run(target.name, func(t *testing.T) {
			if testing.Short() && target.env != "" {
				t.Skip("short")
			}
			t.Parallel()
			program := filepath.Join(t.TempDir(), "crosscpu.exe")
			command := []string{program}
			if target.env != "" && (!target.native || runtime.GOOS != "linux") {
				if _, err := exec.LookPath(target.runner[0]); err != nil {
					lantest.Lack(t, target.runner[0]+" is not installed")
				}
				command = append(target.runner, program) //nolint:gocritic // the list is this subtest's own
			}
			build := exec.Command("go", "build", "-o", program, ".")
			build.Env = append(os.Environ(), strings.Fields("CGO_ENABLED=0 "+target.env)...)
			output(t, build)

			run := exec.Command(command[0], command[1:]...)
			run.Env = []string{} // wasm has little room for an environment
			assert.Equal(t, strings.Fields(string(pinned)), strings.Fields(output(t, run)),
				"If every target differs alike, the rules or the content changed: see Determinism in docs/game.md.")
		})
	}
}
