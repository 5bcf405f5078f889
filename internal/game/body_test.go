package game

import (
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

func TestWhateverHasAPlaceHasATraceBeforeIt(t *testing.T) {
	for _, sec := range newest().sections {
		var traced []string
		for _, at := range sec.traces {
			next := slices.IndexFunc(sec.fields, func(f field) bool { return f.inMemory == at+int(unsafe.Sizeof(trace{})) })
			require.GreaterOrEqual(t, next, 0, "a trace ends a record of %q", sec.name)
			assert.Regexp(t, `\.at\.x$`, sec.fields[next].name, "a trace in %q stands before something else", sec.name)
			traced = append(traced, sec.fields[next].name)
		}
		// Effects, zones and chests stay where they are.
		placed := slices.ContainsFunc(sec.fields, func(f field) bool { return f.name == ".at.x" })
		if placed && !slices.Contains([]string{"effects", "zones", "chests"}, sec.name) {
			assert.Contains(t, traced, ".at.x", "%s would jump when corrected: put a trace before At", sec.name)
		}
	}
}

func TestNoRuleReadsATrace(t *testing.T) {
	a, b := flown(t, hurried(t), start(1, 2, Setup{})), flown(t, hurried(t), start(1, 2, Setup{}))
	random := rand.New(rand.NewPCG(1, 1))
	for range 1200 {
		for body := range b.Sim.Bodies() {
			body.Tag, body.Was = random.Uint32(), fixed.Vec{X: random.Int32()}
		}
		a.Next()
		b.Next()
		require.Equal(t, a.Sim.checksum(), b.Sim.checksum())
	}
}

func TestTagsAreDistinctAndLast(t *testing.T) {
	sc := flown(t, hurried(t), start(1, 2, Setup{}))
	last, followed := map[uint32]fixed.Vec{}, 0
	for range 600 {
		if !sc.Next().Ticks() {
			continue
		}
		now := map[uint32]fixed.Vec{}
		for b := range sc.Sim.Bodies() {
			require.NotContains(t, now, b.Tag)
			now[b.Tag] = b.At
			if at, known := last[b.Tag]; known && at == b.Was {
				followed++
			}
		}
		last = now
	}
	assert.Greater(t, followed, 5000)
}

func TestAGuessMovesAndFightsAsATickDoes(t *testing.T) {
	s, row := crowded(t, 1)
	s.flags = newest().flags.With(NormalRun) // nothing spawns
	var guessed Sim
	guessed.CopyFrom(s)
	row.Inputs[0].Dash = true
	for range 12 {
		s.Apply(row)
		guessed.Guess(&row.Inputs, session.SeatsOf(0, 1, 2, 3))
	}
	assert.Equal(t, s.enemies, guessed.enemies)
	assert.Equal(t, s.shots, guessed.shots)
	assert.Equal(t, s.Pilot(0).Pose, guessed.Pilot(0).Pose)
}
