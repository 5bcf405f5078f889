package cli

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/internal/game"
)

func TestProbePlaysARunToItsEnd(t *testing.T) {
	t.Parallel()
	replay := filepath.Join(t.TempDir(), "lost.dcreplay")
	lost := run(t, "probe", "--play", "--pilots", "1", "--difficulty", "hard", "--set", "enemy.speed_percent=900", "--record", replay).
		Await("ended", "reason=game_over")
	run(t, "replay", "verify", replay).Await("verified", "checksum="+lost.Text("checksum"))
	run(t, "probe", "--play", "--difficulty", "easy", "--set", "run.boss_second=70", "--set", "boss.health=1").Await("ended", "reason=finished")

	refused := run(t, "probe", "--difficulty", "cruel")
	assert.Equal(t, 2, refused.Wait())
	assert.Contains(t, refused.Stderr(), "easy, normal or hard")
}

func TestAHostsDifficultyDecidesItsFeats(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	replay := filepath.Join(dir, "won.dcreplay")
	host := run(t, "host", "--pilots", "1", "--port", freePort(t), "--data-dir", dir, "--difficulty", "hard", "--record", replay,
		"--set", "run.boss_second=1", "--set", "boss.health=1")
	host.Await("ended", "reason=finished")
	require.Zero(t, host.Wait())

	recorded, err := recordings.Open(replay)
	require.NoError(t, err)
	assert.EqualValues(t, game.Hard, recorded.Run.Start.Flags)
	owned, err := profile.Open(dir).Load()
	require.NoError(t, err)
	assert.True(t, owned.Setup().Feats.Has(game.Legend))
	assert.FileExists(t, filepath.Join(dir, "records.toml"))
}
