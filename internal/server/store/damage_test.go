//go:build unix

package store

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// flipped returns copies of a database with one pilot and one result, each with a bit of a table's page flipped.
func flipped(t *testing.T, table string, offsets ...int) (pilot uint64, copies []string) {
	path := filepath.Join(t.TempDir(), "whole.db")
	s := migrated(t, path)
	pilot = must(s.EnsurePilot(ctx, "ann", "Ace")).ID
	w := writer(s, "main")
	w.Result(Result{Run: "1", Ended: time.Now()})
	flush(t, w)
	var page int
	require.NoError(t, s.db.QueryRow("SELECT (rootpage - 1) * 4096 FROM sqlite_schema WHERE name = $1", table).Scan(&page))
	s.Close()
	for _, offset := range offsets {
		data := must(os.ReadFile(path))
		data[page+offset] ^= 0x40
		copies = append(copies, filepath.Join(t.TempDir(), "flipped.db"))
		require.NoError(t, os.WriteFile(copies[len(copies)-1], data, 0o600))
	}
	return pilot, copies
}

func TestNoFlippedBitAmongTheResultsHoldsUpGoldOrABackup(t *testing.T) {
	for _, table := range []string{"results", "sqlite_autoindex_results_1"} {
		// The page's header, and its one row.
		pilot, copies := flipped(t, table, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 4072, 4073, 4074, 4075, 4077, 4079, 4082, 4092, 4093, 4095)
		for i, path := range copies {
			s := opened(t, path, Existing)
			w := writer(s, "main")
			w.Result(Result{Run: "2", Ended: time.Now()})
			w.Bank(pilot, 1, 7)
			flush(t, w)
			assert.EqualValues(t, 7, must(s.Pilot(ctx, pilot)).Profile.Gold, "%s %d", table, i)
			assert.NoError(t, s.Backup(ctx, path+".copy", func(string) {}), "%s %d", table, i)
		}
	}
}

func TestGoldThatMeetsDamageIsReportedAndHoldsUpNothing(t *testing.T) {
	pilot, copies := flipped(t, "earnings", 0)
	s := opened(t, copies[0], Existing)
	w := writer(s, "main")
	w.Bank(pilot, 1, 7)
	w.SaveRoom(1, bytesOf("run"))
	limited, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	assert.ErrorContains(t, w.Close(limited), "lost 1 writes of gold")
	assert.Len(t, must(s.SavedRooms(ctx, "main")), 1)
}

func TestADamagedRowHidesNoOther(t *testing.T) {
	s := migrated(t, filepath.Join(t.TempDir(), "server.db"))
	w := writer(s, "main")
	w.Result(Result{Run: "1"})
	w.Result(Result{Run: "2"})
	flush(t, w)
	require.NoError(t, exec(ctx, s.db, "UPDATE results SET pilots = '[x' WHERE run_id = '1'"))
	results, err := s.Results(ctx, 10)
	assert.ErrorContains(t, err, "a damaged row")
	assert.Len(t, results, 1)
}
