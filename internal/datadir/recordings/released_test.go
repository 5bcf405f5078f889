package recordings

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/session"
	"darkcosmos/session/replay"
)

// witness is a game that notes what a replay does to it.
type witness struct {
	*game.Sim
	// done and refused are the kinds of command that the rules carried out, and those that they did not.
	done, refused map[session.Kind]bool
	bossPhases    map[int32]bool
	enemies       map[game.EnemyKind]bool
	downed        bool
	checksums     int
}

func (w *witness) Apply(row *session.Row) {
	for _, c := range row.Commands {
		if w.Validate(c, true) == nil {
			w.done[c.Kind] = true
		} else {
			w.refused[c.Kind] = true
		}
	}
	w.Sim.Apply(row)
	if _, phase := w.Boss(); phase > 0 {
		w.bossPhases[phase] = true
	}
	for e := range w.Enemies() {
		w.enemies[e.Kind] = true
	}
	for seat := range uint8(session.Seats) {
		w.downed = w.downed || w.Pilot(seat).Downed
	}
	if row.Checked {
		w.checksums++
	}
}

// The file was written by release 1.0.0, and must never be written again. It is a game.Script under hurried
// content, with a stretch in which pilots can be hurt, and with the cheats, which a release ignores.
func TestAReplayOfRules1StillVerifies(t *testing.T) {
	r, err := Open("testdata/rules-1.dcreplay")
	require.NoError(t, err)
	require.Equal(t, []any{uint16(1), "1.0.0"}, []any{r.Rules, r.App})
	sim, err := NewGame(r.Header)
	require.NoError(t, err)
	w := &witness{Sim: sim, done: map[session.Kind]bool{}, refused: map[session.Kind]bool{},
		bossPhases: map[int32]bool{}, enemies: map[game.EnemyKind]bool{}}
	verified, err := r.Verify(w, nil)
	require.NoError(t, err)
	assert.Equal(t, uint64(0xb769a9d7efd0e738), verified.Checksum)
	assert.Greater(t, w.checksums, int(r.LastTick/30))

	for kind := session.KindJoin; kind <= session.KindUnpark; kind++ {
		assert.True(t, w.done[kind], "command %d is not used", kind)
	}
	for kind := session.FirstGameKind; kind < game.KindCheatSpawn; kind++ {
		assert.True(t, w.done[kind], "command %d is not used", kind)
	}
	for kind := game.KindCheatSpawn; kind <= game.KindCheatSkip; kind++ {
		assert.True(t, w.refused[kind] && !w.done[kind], "cheat %d is not tried and ignored", kind)
	}
	assert.Len(t, w.enemies, 5)
	assert.True(t, w.downed)
	assert.Equal(t, map[int32]bool{1: true, 2: true, 3: true}, w.bossPhases)
	assert.Equal(t, session.Finished, sim.Status().End, "the boss falls")
}

// The script parks its only pilot for a second.
func TestAReplayIsAsLongAsItsRunsClock(t *testing.T) {
	sc, err := game.NewScript(content.Default(), 1, 1, game.NormalRun)
	require.NoError(t, err)
	var file bytes.Buffer
	w := replay.NewWriter(&file, replay.Header{Run: session.Run{Start: sc.Start}})
	for sc.Sim.Status().Tick < 2000 {
		w.Row(*sc.Next())
	}
	require.NoError(t, w.Finish())
	r, err := replay.Read(&file)
	require.NoError(t, err)
	assert.EqualValues(t, 60, r.IdleTicks)
	assert.EqualValues(t, sc.Sim.Clock(), r.LastTick-r.IdleTicks)
}

// The file is a game.Script under hurried content. Once rules 2 are released it must never be written again.
func TestAReplayOfRules2StillVerifies(t *testing.T) {
	r, err := Open("testdata/rules-2.dcreplay")
	require.NoError(t, err)
	require.EqualValues(t, 2, r.Rules)
	sim, err := NewGame(r.Header)
	require.NoError(t, err)
	_, err = r.Verify(sim, nil)
	require.NoError(t, err)
	assert.Equal(t, session.Finished, sim.Status().End)
	for _, feat := range []game.Feat{game.Traveller, game.Gatecrasher, game.TreasureHunter, game.Inventor} {
		assert.True(t, sim.Feats(0).Has(feat), feat.String())
	}
}
