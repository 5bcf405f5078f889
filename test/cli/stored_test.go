package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The files in testdata stand for what users have stored, and are never made again.

// The replay is that of a pilot who joined late and later took the run over.
func TestStoredReplayVerifies(t *testing.T) {
	run(t, "replay", "verify", "testdata/format-1.dcreplay").Await("verified", "ticks=835", "checksum=46dc29f196c94a73", "complete=true")
}

func TestStoredRunResumesAndStoredTicketReclaimsItsSeat(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	secrets, err := os.ReadFile("testdata/secrets-format-1.toml")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "secrets.toml"), secrets, 0o600))

	h, address := host(t, "--resume", "testdata/format-1.dcsave", "--ticks", "780")
	c := run(t, "join", address, "--adopt", "--data-dir", dir)
	c.Await("joined", "pilot=1")
	h.Await("started", "seed=1234", "pilots=2", "tick=717")
	assert.Equal(t, h.Await("ended", "tick=780").Text("checksum"), c.Await("ended", "reason=finished").Text("checksum"))
}
