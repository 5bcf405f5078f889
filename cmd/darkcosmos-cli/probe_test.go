package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/command/options"
	"darkcosmos/internal/command/report"
)

func TestProbe(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "probe.replay")
	lines := func(ctx context.Context, args ...string) []string {
		var out strings.Builder
		root := (&cli{flags: options.Flags{Stderr: io.Discard}, printer: report.Printer{Out: &out}}).root()
		root.SetArgs(append(args, "--data-dir", dir))
		require.NoError(t, root.ExecuteContext(ctx))
		return strings.Split(strings.TrimSpace(out.String()), "\n")
	}
	text, err := os.ReadFile("../../internal/game/crosscpu/testdata/seed-1234.txt")
	require.NoError(t, err)
	pinned := strings.Split(strings.ReplaceAll(string(text), "\r", ""), "\n")[1:7]
	last := strings.Fields(pinned[5])[1]

	assert.Equal(t, append(pinned, "Ended at tick 3600, with checksum "+last+"."), lines(t.Context(), "probe", "--record", file))
	assert.JSONEq(t, `{"event":"verified","ticks":3600,"checksum":"`+last+`","complete":true}`, lines(t.Context(), "replay", "verify", file, "--json")[0])
	assert.NotEqual(t, pinned[0], lines(t.Context(), "probe", "--seed", "1", "--ticks", "600")[0])

	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	assert.Contains(t, lines(interrupted, "probe", "--json", "--record", file)[0], `"reason":"left"`)
	assert.Contains(t, lines(t.Context(), "replay", "verify", file, "--json")[0], `"complete":true`)
}
