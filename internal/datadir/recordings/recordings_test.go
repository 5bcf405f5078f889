package recordings

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/session"
	"darkcosmos/session/replay"
)

func TestOldestAutomaticRecordingsGiveWay(t *testing.T) {
	dir := t.TempDir()
	for age, name := range []string{"auto-new.dcreplay", "auto-middle.dcreplay", "auto-old.dcreplay", "keep.dcreplay", "auto-notes.txt"} {
		path, at := filepath.Join(dir, name), time.Now().Add(-time.Duration(age)*time.Hour)
		require.NoError(t, os.WriteFile(path, make([]byte, 100), 0o600))
		require.NoError(t, os.Chtimes(path, at, at))
	}
	require.NoError(t, Prune(dir, 250))
	left, _ := filepath.Glob(filepath.Join(dir, "*"))
	assert.Len(t, left, 4)
	assert.NoFileExists(t, filepath.Join(dir, "auto-old.dcreplay"))
}

func TestReplayOfOtherRulesIsRefusedByName(t *testing.T) {
	_, err := NewGame(replay.Header{Rules: game.RulesVersion + 1, Channel: game.Channel, Content: content.Default().Encode()})
	assert.ErrorContains(t, err, "it needs rules version 3")
}

// tenMinutes records four pilots whose direction and aim change on every tick.
func tenMinutes(tb testing.TB) []byte {
	c, err := content.Load("", []string{"pilot.invulnerable=true"})
	require.NoError(tb, err)
	run := session.Run{Start: session.Start{Seed: 1234, Pilots: [session.Seats]*session.Pilot{{}, {}, {}, {}}}}
	sim, err := game.New(c, run.Start)
	require.NoError(tb, err)
	var file bytes.Buffer
	w := replay.NewWriter(&file, replay.Header{Rules: game.RulesVersion, Channel: game.Channel, Run: run, Content: c.Encode()})
	pilots := []*game.Autopilot{game.NewAutopilot(0), game.NewAutopilot(1), game.NewAutopilot(2), game.NewAutopilot(3)}
	pilots[0].Host = true
	for row := (session.Row{}); sim.Status().Tick < 36000; {
		prev := row
		row = session.Row{Number: prev.Number + 1, Commands: sim.Due(nil)}
		if sim.Status().Waiting {
			row.Pause = session.PausedByGame
		}
		for seat, pilot := range pilots {
			in := pilot.Input(sim)
			if old := prev.Inputs[seat]; in.Move == old.Move {
				in.Move++
			}
			if old := prev.Inputs[seat]; in.AimX == old.AimX {
				in.AimX ^= 1
			}
			row.Inputs[seat] = in
			if wish, ok := pilot.Request(sim); ok {
				row.Commands = append(row.Commands, wish)
			}
		}
		if sim.Apply(&row); row.Ticks() && sim.Status().Tick%30 == 0 {
			row.Checked, row.Checksum = true, session.Checksum(sim.AppendState(nil))
		}
		w.Row(row)
	}
	require.NoError(tb, w.Finish())
	return file.Bytes()
}

// BenchmarkSeek goes to the ticks just before each keyframe, which are the slowest to reach.
func BenchmarkSeek(b *testing.B) {
	file := tenMinutes(b)
	r, err := replay.Read(bytes.NewReader(file))
	require.NoError(b, err)
	sim, err := NewGame(r.Header)
	require.NoError(b, err)
	began := time.Now()
	index, err := r.Verify(sim, nil)
	require.NoError(b, err)
	indexing, player := time.Since(began), r.NewPlayer(sim)
	var slowest time.Duration
	for tick := uint32(299); b.Loop(); tick = (tick + 300) % 36000 {
		began = time.Now()
		require.NoError(b, player.Seek(index, tick))
		slowest = max(slowest, time.Since(began))
	}
	b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
	b.ReportMetric(indexing.Seconds()*1000, "index-ms")
	b.ReportMetric(float64(len(file))/1000, "file-kB")
}

func TestCopiesThatShareAFolderPruneTogether(t *testing.T) {
	dir := t.TempDir()
	for i := range 500 {
		require.NoError(t, os.WriteFile(AutomaticPath(dir, time.Unix(int64(i), 0)), []byte{0}, 0o600))
	}
	errs := make(chan error, 8)
	for range cap(errs) {
		go func() { errs <- Prune(dir, 0) }()
	}
	for range cap(errs) {
		assert.NoError(t, <-errs)
	}
}
