package saves

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/codec/squeeze"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/lobby"
	"darkcosmos/session"
)

func sample(tb testing.TB, id uint64) *Run {
	pilot := session.Pilot{Name: "a"}
	run := session.Run{ID: id, Start: session.Start{Pilots: [session.Seats]*session.Pilot{&pilot}}}
	sim, err := game.New(content.Default(), run.Start)
	require.NoError(tb, err)
	return &Run{
		Rules: game.RulesVersion, Channel: game.Channel, Saved: time.Unix(int64(id), 0), Content: content.Default(), Run: run,
		Roster: lobby.Roster{Seats: [session.Seats]lobby.Member{{Taken: true, Pilot: pilot}}}, Snapshot: session.NewHost(run, sim, 0).Snapshot(),
	}
}

func TestUnusableFilesAreRefusedByName(t *testing.T) {
	for cause, spoil := range map[string]func(*Run){
		"needs rules version 3": func(s *Run) { s.Rules = 3 },
		"nobody has seat 1":     func(s *Run) { s.Seat = 1 },
		"it is damaged":         func(s *Run) { s.Snapshot.State = s.Snapshot.State[:50] },
	} {
		s := sample(t, 1)
		spoil(s)
		_, err := Decode(s.Encode())
		assert.ErrorContains(t, err, cause)
	}
	file := sample(t, 1).Encode()
	for size := range len(file) {
		_, err := Decode(file[:size])
		require.Error(t, err, "cut to %d", size)
	}
	file[len(Magic)] = 3
	_, err := Decode(file)
	assert.ErrorContains(t, err, "it has format 3")
}

func TestOneBadFileDoesNotBreakTheList(t *testing.T) {
	dir := t.TempDir()
	for _, id := range []uint64{1, 3, 2, 3} {
		s := sample(t, id)
		require.NoError(t, s.Write(Path(dir, s.Run, 0)))
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "saves", "a.dcsave"), []byte("junk"), 0o600))
	entries, err := List(dir)
	require.NoError(t, err)
	require.Len(t, entries, 4)
	assert.Equal(t, []uint64{3, 2, 1}, []uint64{entries[0].Run.Run.ID, entries[1].Run.Run.ID, entries[2].Run.Run.ID})
	assert.ErrorContains(t, entries[3].Err, "a.dcsave")
}

func FuzzDecode(f *testing.F) {
	file := sample(f, 1).Encode()
	head := len(Magic) + 2
	body, _ := squeeze.Unpack(file[head:])
	f.Add(body)
	f.Fuzz(func(t *testing.T, body []byte) {
		if s, err := Decode(squeeze.Pack(file[:head:head], body)); err == nil {
			_, err = Decode(s.Encode())
			require.NoError(t, err)
		}
	})
}
