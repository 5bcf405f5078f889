//go:build unix

package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/game"
	"darkcosmos/internal/server/store/storetest"
)

var ctx = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func opened(t *testing.T, source string, mode Mode) *Store {
	s := must(Open(source, mode))
	t.Cleanup(s.Close)
	return s
}

func migrated(t *testing.T, source string) *Store {
	s := opened(t, source, Create)
	require.NoError(t, s.Migrate(ctx))
	return s
}

func writer(s *Store, server string) *Writer {
	return NewWriter(s, server, slog.New(slog.DiscardHandler))
}

func flush(t *testing.T, w *Writer) {
	limited, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	require.NoError(t, w.Close(limited))
}

func bytesOf(text string) func() []byte { return func() []byte { return []byte(text) } }

var onEveryDatabase = map[string]func(*testing.T, string){
	"migrations": testMigrations, "gold": testGold, "shop": testShop, "honours": testHonours,
	"invites": testInvites, "bans": testBans,
	"records": testRecords, "commands": testCommands, "refused write": testRefusedWrite, "backup": testBackup,
}

func TestSQLite(t *testing.T) {
	for name, test := range onEveryDatabase {
		t.Run(name, func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "new folder", "Zoë's 100% #1?.db")) })
	}
	t.Run("outage", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "server.db")
		other := must(migrated(t, path).db.Conn(ctx))
		defer func() { _ = other.Close() }()
		testOutage(t, path, func() { require.NoError(t, exec(ctx, other, "BEGIN EXCLUSIVE")) }, func() { require.NoError(t, exec(ctx, other, "ROLLBACK")) })
	})
}

func TestPostgreSQL(t *testing.T) {
	pg := storetest.NewPostgres(t)
	for name, test := range onEveryDatabase {
		t.Run(name, func(t *testing.T) { test(t, pg.NewDatabase(t)) })
	}
	t.Run("outage", func(t *testing.T) { testOutage(t, pg.NewDatabase(t), pg.Stop, pg.Start) })
}

func testMigrations(t *testing.T, source string) {
	require.ErrorIs(t, opened(t, source, Create).Check(ctx), ErrNoDatabase)
	var all sync.WaitGroup
	for range 3 {
		all.Go(func() { assert.NoError(t, opened(t, source, Create).Migrate(ctx)) })
	}
	all.Wait()
	s := migrated(t, source)
	require.NoError(t, s.Check(ctx))
	require.EqualValues(t, len(must(migrations.ReadDir("migrations"))), Format)
	require.Error(t, opened(t, source, ReadOnly).Ban(ctx, "ann", ""))

	require.NoError(t, exec(ctx, s.db, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (99, true)"))
	for _, err := range []error{s.Migrate(ctx), s.Check(ctx)} {
		assert.ErrorContains(t, err, "has format 99, and this version uses format 2")
	}
}

func testGold(t *testing.T, source string) {
	s := migrated(t, source)
	const name = `Zoë'); DROP TABLE pilots; --`
	p := must(s.EnsurePilot(ctx, "ann", name))
	assert.Equal(t, Pilot{p.ID, "ann", name, profile.New()}, must(s.EnsurePilot(ctx, "ann", name)))
	assert.NotEqual(t, p.ID, must(s.EnsurePilot(ctx, "bob", name)).ID)
	_, err := s.Pilot(ctx, 1<<63)
	require.ErrorIs(t, err, ErrNoPilot)

	// Each writer is a server's life: the run goes on from an earlier save, and then passes its old total.
	for _, life := range []struct {
		run         uint64
		total, gold int32
	}{{1 << 63, 40, 40}, {1 << 63, 25, 40}, {1 << 63, 40, 40}, {1 << 63, 55, 55}, {2, 5, 60}} {
		w := writer(s, "main")
		w.Bank(p.ID, life.run, life.total)
		flush(t, w)
		assert.Equal(t, life.gold, must(s.Pilot(ctx, p.ID)).Profile.Gold)
	}
}

func testHonours(t *testing.T, source string) {
	s := migrated(t, source)
	p := must(s.EnsurePilot(ctx, "ann", "Ace"))
	first, second := game.FeatSet(0).With(game.FirstFlight), game.FeatSet(0).With(game.Legend)
	w := writer(s, "main")
	for run, feats := range []game.FeatSet{first, second, first} {
		w.Honour(p.ID, uint64(run), profile.Records{Feats: feats})
	}
	flush(t, w)
	assert.Equal(t, first|second, must(s.Pilot(ctx, p.ID)).Profile.Setup().Feats)
	assert.Zero(t, must(s.EnsurePilot(ctx, "bob", "Ace")).Profile.Records)
}

func testShop(t *testing.T, source string) {
	s := migrated(t, source)
	p := must(s.EnsurePilot(ctx, "ann", "Ace"))
	prices := map[string]int32{}
	for _, item := range p.Profile.Shop() {
		prices[item.ID] = item.Price
	}
	var declines atomic.Int32
	count := func(_ Pilot, declined error) {
		if declined != nil {
			declines.Add(1)
		}
	}
	w := writer(s, "main")
	w.Bank(p.ID, 1, prices["armour"]+prices["striker"])
	for _, order := range []profile.Order{{Item: "armour", Level: 1}, {Item: "armour", Level: 1}, {Item: "striker"}, {Item: "scout"}, {Item: "striker"}} {
		w.Order(p.ID, order, count)
	}
	w.Order(p.ID, profile.Order{Item: "armour", Level: 2}, count)
	w.Order(p.ID, profile.Order{Item: "moon"}, count)
	w.Reread(p.ID, func(latest Pilot) { p = latest })
	flush(t, w)
	assert.EqualValues(t, 2, declines.Swap(0))
	assert.Equal(t, profile.Profile{Hull: "striker", Bought: map[string]int{"armour": 1, "striker": 1}}, p.Profile)

	// Two servers cannot spend the same gold.
	w = writer(s, "main")
	w.Bank(p.ID, 2, max(prices["cannons"], prices["engines"]))
	flush(t, w)
	a, b := writer(s, "a"), writer(opened(t, source, Existing), "b")
	a.Order(p.ID, profile.Order{Item: "cannons", Level: 1}, count)
	b.Order(p.ID, profile.Order{Item: "engines", Level: 1}, count)
	flush(t, a)
	flush(t, b)
	assert.EqualValues(t, 1, declines.Load())
}

func testInvites(t *testing.T, source string) {
	s := migrated(t, source)
	p := must(s.EnsurePilot(ctx, "ann", "Ace"))
	assert.Equal(t, p, must(s.EnsurePilot(ctx, "ANN", "ace")))
	require.NoError(t, exec(ctx, s.db, "INSERT INTO users (name) VALUES ('ann ')"))
	assert.Equal(t, "ann ", must(s.EnsurePilot(ctx, "ann ", "Ace")).User, "users that an earlier release told apart stay apart")
	require.NoError(t, errors.Join(s.Invite(ctx, "good", p.ID, time.Hour), s.Invite(ctx, "old", p.ID, -time.Second)))
	redeem := func(code string, verdict error) error {
		_, err := s.Redeem(ctx, code, [32]byte{}, func(Pilot) error { return verdict })
		return err
	}
	assert.ErrorIs(t, redeem("other", nil), ErrNoInvite)
	assert.ErrorIs(t, redeem("old", nil), ErrInviteExpired)
	assert.ErrorIs(t, redeem("good", os.ErrPermission), os.ErrPermission)

	var racers, atOnce sync.WaitGroup
	var winners atomic.Int32
	atOnce.Add(4)
	for device := range byte(4) {
		racers.Go(func() {
			got, err := s.Redeem(ctx, "good", [32]byte{device}, func(Pilot) error { atOnce.Done(); atOnce.Wait(); return nil })
			if !errors.Is(err, ErrInviteUsed) && assert.NoError(t, err) && assert.Equal(t, p, got) {
				winners.Add(1)
			}
		})
	}
	racers.Wait()
	assert.EqualValues(t, 1, winners.Load())
}

func testBans(t *testing.T, source string) {
	s := migrated(t, source)
	require.NoError(t, errors.Join(s.Ban(ctx, "Zoë", "first"), s.Ban(ctx, " ZOE\u0308", "second")))
	assert.Equal(t, Bans{"zoë": "second"}, must(s.Bans(ctx)))
	assert.True(t, must(s.Unban(ctx, "zoË")))
	assert.False(t, must(s.Unban(ctx, "zoë")))
}

func testRecords(t *testing.T, source string) {
	s := opened(t, source, Create)
	now := time.Now().Truncate(time.Second)
	result := Result{Run: "7", Room: "main", Outcome: "finished", Ended: now, Ticks: 600, Gold: 3, Pilots: Scores{{"Ace", 9, 5, new(int32(3))}}}
	a := writer(s, "a")
	a.Chat(Line{now.Add(-chatLife - time.Hour), "main", "Ace", "ancient"})
	a.Chat(Line{now, "main", "Ace", "one"})
	a.Chat(Line{now, "main", "Bee", "two"})
	a.Result(result)
	a.Result(result)
	a.SaveRoom(1, bytesOf("old"))
	a.SaveRoom(2, bytesOf("ended"))
	a.SaveRoom(1, bytesOf("123\x00\xff"))
	a.DropRoom(2)
	a.Heartbeat(Server{Name: "Den", Players: 3, Rooms: 2})
	a.Tidy()
	flush(t, a)
	b := writer(s, "b")
	b.SaveRoom(1, bytesOf("theirs"))
	b.Heartbeat(Server{Name: "Hall", Stopped: true})
	flush(t, b)

	assert.Equal(t, []Line{{now, "main", "Ace", "one"}, {now.Add(1), "main", "Bee", "two"}}, must(s.Chat(ctx, 10)))
	assert.Equal(t, []Result{result}, must(s.Results(ctx, 10)))
	assert.Equal(t, []SavedRoom{{"a", hexID(1), []byte("123\x00\xff")}}, must(s.SavedRooms(ctx, "a")))
	assert.Len(t, must(s.SavedRooms(ctx, "")), 2)
	servers := must(s.Servers(ctx))
	assert.Equal(t, []any{"Den", 3, true, false}, []any{servers[0].Name, servers[0].Players, servers[0].Alive(), servers[1].Alive()})
	require.NoError(t, exec(ctx, s.db, "UPDATE servers SET heartbeat_at = heartbeat_at - 16"))
	assert.False(t, must(s.Servers(ctx))[0].Alive())
}

func testCommands(t *testing.T, source string) {
	s := migrated(t, source)
	must(s.Send(ctx, "a", "kick", "too late"))
	require.NoError(t, exec(ctx, s.db, "UPDATE commands SET created_at = created_at - 6"))
	must(s.Send(ctx, "b", "say", "for another"))
	id := must(s.Send(ctx, "a", "say", "hello"))
	assert.Equal(t, []Command{{id, "say", "hello"}}, must(s.Commands(ctx, "a")))
	w := writer(s, "a")
	w.Answer(id, "{}")
	flush(t, w)
	assert.Empty(t, must(s.Commands(ctx, "a")))
	answer, answered, err := s.Answer(ctx, id)
	assert.Equal(t, []any{"{}", true, nil}, []any{answer, answered, err})
}

func testRefusedWrite(t *testing.T, source string) {
	s := migrated(t, source)
	p := must(s.EnsurePilot(ctx, "ann", "Ace"))
	w := writer(s, "main")
	w.Bank(p.ID+1, 1, 5)
	w.Bank(p.ID, 1, 7)
	flush(t, w)
	assert.Equal(t, 1, w.State().Dropped)
	assert.EqualValues(t, 7, must(s.Pilot(ctx, p.ID)).Profile.Gold)
}

func testOutage(t *testing.T, source string, stop, start func()) {
	s := migrated(t, source)
	p := must(s.EnsurePilot(ctx, "ann", "Ace"))
	w := writer(s, "main")
	stop()
	w.Bank(p.ID, 1, 1)
	require.Eventually(t, func() bool { return w.State().Failure != nil }, 30*time.Second, 10*time.Millisecond)
	for i := range int32(1000) {
		w.Bank(p.ID, 1, i+1)
		w.SaveRoom(1, bytesOf(fmt.Sprint(i)))
	}
	assert.LessOrEqual(t, w.State().Depth, 3, "newer values take the place of older ones")
	for i := range 20 {
		w.Chat(Line{At: time.Now(), Text: fmt.Sprint(i)})
	}
	start()
	flush(t, w)
	assert.EqualValues(t, 1000, must(s.Pilot(ctx, p.ID)).Profile.Gold)
	assert.Equal(t, "999", string(must(s.SavedRooms(ctx, "main"))[0].Run))
	lines := must(s.Chat(ctx, 100))
	require.Len(t, lines, 20)
	for i, line := range lines {
		assert.Equal(t, fmt.Sprint(i), line.Text)
	}
}

func TestFullQueueDropsChatButNoGold(t *testing.T) {
	w := writer(opened(t, "postgres://nobody:hunter2@/none?host="+t.TempDir(), Create), "main")
	for range maxQueued + 5 {
		w.Chat(Line{Text: "hello"})
	}
	w.Bank(1, 1, 1)
	assert.Equal(t, []int{maxQueued + 1, 5}, []int{w.State().Depth, w.State().Dropped})
	ended, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
	defer cancel()
	err := w.Close(ended)
	require.ErrorContains(t, err, "10001 writes did not reach the database")
	assert.NotContains(t, err.Error(), "hunter2")
}

func testBackup(t *testing.T, source string) {
	s := migrated(t, source)
	p := must(s.EnsurePilot(ctx, "ann", "Ace"))
	// Gold and the saved room change together, so a copy of one moment has them equal.
	change := func(n int) error {
		return s.transact(ctx, nil, func(tx *sql.Tx) error {
			return errors.Join(exec(ctx, tx, "INSERT INTO earnings VALUES ($1, $2, 1)", p.ID, fmt.Sprint(n)),
				exec(ctx, tx, "INSERT INTO saved_rooms VALUES ('main', $1, $2)", fmt.Sprint(n), []byte{0, 255}))
		})
	}
	require.NoError(t, change(0))
	var busy sync.WaitGroup
	var done atomic.Bool
	busy.Go(func() {
		for n := 1; n < 5000 && !done.Load(); n++ {
			assert.NoError(t, change(n))
		}
	})
	dir := t.TempDir()
	path := filepath.Join(dir, "copy.db")
	err := opened(t, source, ReadOnly).Backup(ctx, path, nil)
	done.Store(true)
	busy.Wait()
	require.NoError(t, err)
	assert.Len(t, must(os.ReadDir(dir)), 1)
	assert.EqualValues(t, 0o600, must(os.Stat(path)).Mode().Perm())
	assert.ErrorContains(t, s.Backup(ctx, path, nil), "exists already")

	backup := opened(t, path, Existing)
	rooms := must(backup.SavedRooms(ctx, "main"))
	assert.Len(t, rooms, int(must(backup.Pilot(ctx, p.ID)).Profile.Gold))
	assert.Equal(t, []byte{0, 255}, rooms[0].Run)
	stored := must(list(ctx, backup.db, func(name *string) []any { return []any{name} },
		"SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('commands', 'goose_db_version', 'sqlite_sequence')"))
	assert.ElementsMatch(t, stored, tables, "a new table must be added to backups")
}

func TestWrongSourcesAreNamed(t *testing.T) {
	dir := t.TempDir()
	notes := filepath.Join(dir, "notes.txt")
	require.NoError(t, os.WriteFile(notes, []byte("These are somebody's notes, and no database at all."), 0o600))
	for source, want := range map[string]string{
		"mysql://root:hunter2@db/game": "not a mysql:// URL", "postgres://me:hunter2@db:port/game": "URL cannot be read",
		dir: "is a directory", notes: "not a database",
	} {
		s, err := Open(source, Create)
		if err == nil {
			err = s.Migrate(ctx)
			s.Close()
		}
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
	assert.Contains(t, string(must(os.ReadFile(notes))), "somebody's notes")
	_, err := Open(filepath.Join(dir, "missing.db"), Existing)
	assert.ErrorIs(t, err, ErrNoDatabase)
}
