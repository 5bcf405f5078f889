package saves

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sit begins a sitting in seat 0, and saves at that tick.
func sit(t *testing.T, dataDir string, id uint64, tick uint32) *Sitting {
	s, err := Begin(dataDir, id, 0)
	require.NoError(t, err)
	require.NoError(t, s.Save(at(t, id, tick)))
	return s
}

func at(t *testing.T, id uint64, tick uint32) *Run {
	run := sample(t, id)
	run.Tick, run.Saved = tick, time.Unix(int64(tick), 0)
	return run
}

func ticks(t *testing.T, dataDir string) (ticks []uint32) {
	entries, err := List(dataDir)
	require.NoError(t, err)
	for _, e := range entries {
		ticks = append(ticks, e.Run.Tick)
	}
	return ticks
}

func TestOldAutomaticSavesGiveWayAndNamedOnesNever(t *testing.T) {
	dataDir := t.TempDir()
	named := []string{filepath.Join(dir(dataDir), "run-0000000000000001.dcsave"), filepath.Join(dir(dataDir), "auto-1.dcsave")}
	for _, path := range named {
		require.NoError(t, at(t, 1, 0).Write(path))
		require.NoError(t, os.Chtimes(path, time.Time{}, time.Unix(1, 0)))
	}
	for i := range uint32(MaxAutomatic + 3) {
		// The files' dates say the opposite of the saves' own.
		s := sit(t, dataDir, uint64(i), i+1)
		require.NoError(t, os.Chtimes(s.path, time.Time{}, time.Now().Add(-time.Duration(i)*time.Hour)))
	}
	entries, err := List(dataDir)
	require.NoError(t, err)
	require.Len(t, entries, MaxAutomatic+len(named))
	for i, e := range entries {
		assert.Equal(t, i < MaxAutomatic, e.Automatic, e.Path)
	}
	assert.EqualValues(t, 4, entries[MaxAutomatic-1].Run.Tick)
	assert.FileExists(t, sit(t, dataDir, 99, 1).path, "the clock was set back")
}

func TestPlayingOutDropsOnlyTheShipsOwnSaves(t *testing.T) {
	dataDir := t.TempDir()
	sit(t, dataDir, 7, 1) // yesterday
	friend, err := Begin(dataDir, 7, 1)
	require.NoError(t, err)
	require.NoError(t, friend.Save(at(t, 7, 2)))
	own := sit(t, dataDir, 7, 3)
	require.NoError(t, own.SaveBranch(at(t, 7, 4)))
	sit(t, dataDir, 7, 5) // another copy, which has resumed the same save
	require.NoError(t, own.Save(at(t, 7, 6)))
	assert.Equal(t, []uint32{6, 5, 4, 2, 1}, ticks(t, dataDir))
	require.NoError(t, own.PlayedOut())
	assert.Equal(t, []uint32{5, 4, 2}, ticks(t, dataDir))
}

func TestLatestIsNoRunThatWasPlayedOut(t *testing.T) {
	dataDir := t.TempDir()
	latest := func() uint32 {
		e, found := Latest(dataDir)
		require.True(t, found)
		return e.Run.Tick
	}
	_, found := Latest(dataDir)
	assert.False(t, found)
	sit(t, dataDir, 1, 10)
	second := sit(t, dataDir, 2, 20)
	named := at(t, 2, 30)
	require.NoError(t, named.Write(Path(dataDir, named.Run, 0)))
	assert.EqualValues(t, 30, latest())
	require.NoError(t, second.PlayedOut())
	assert.EqualValues(t, 10, latest())
	sit(t, dataDir, 2, 40)
	assert.EqualValues(t, 40, latest(), "its named save was taken up again")
}
