//go:build unix

package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/profile"
)

// testdata/format1.db is a database as the first release writes it. It is never made again.
func TestFormat1StillOpens(t *testing.T) {
	path := filepath.Join(t.TempDir(), "server.db")
	require.NoError(t, os.WriteFile(path, must(os.ReadFile("testdata/format1.db")), 0o600))
	unchanged := opened(t, path, ReadOnly)
	require.NoError(t, unchanged.Backup(ctx, path+".copy", nil), "it can be backed up before it is migrated")
	assert.Equal(t, must(unchanged.Pilots(ctx)), must(migrated(t, path+".copy").Pilots(ctx)))

	s := migrated(t, path)
	want := Pilot{must(s.Pilots(ctx))[0].ID, "ann", "Zoë", profile.Profile{Gold: 310, Hull: "striker", Bought: map[string]int{"armour": 1, "striker": 1}}}
	assert.Equal(t, []Pilot{want}, must(s.Pilots(ctx)))
	assert.Equal(t, want, must(s.Redeem(ctx, "1234567890", [32]byte{}, func(Pilot) error { return nil })))
	assert.Equal(t, Bans{"eve": "rude"}, must(s.Bans(ctx)))
	assert.Equal(t, []SavedRoom{{"id/main", "0000000000000007", []byte("run")}}, must(s.SavedRooms(ctx, "id/main")))
	assert.Equal(t, []Line{{time.Unix(1_790_000_000, 0), "main", "Zoë", "hello"}}, must(s.Chat(ctx, 9)))
	assert.Equal(t, []Result{{"1", "main", "finished", time.Unix(1_790_000_000, 0), 600, 500, Scores{{"Zoë", 9, want.ID, nil}}}}, must(s.Results(ctx, 9)))
	assert.Equal(t, "main", must(s.Servers(ctx))[0].Name)

	schema := func(s *Store) []string {
		return must(list(ctx, s.db, func(text *string) []any { return []any{text} }, "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name"))
	}
	assert.Equal(t, strings.Fields(strings.Join(schema(migrated(t, path+".new")), " ")), strings.Fields(strings.Join(schema(s), " ")),
		"a released migration must not change: add another")
}
