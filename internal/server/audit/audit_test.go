package audit

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
)

func TestJudgeCountsTheWholeShip(t *testing.T) {
	arena := &content.Arena{Width: 1000, Height: 800, Rocks: []content.Rock{{X: 500, Y: 400, Radius: 100}, {X: 1000, Y: 0, Radius: 50}}}
	for at, want := range map[Point][]Finding{
		{14, 786}: {}, {13, 400}: {Outside}, {400, 787}: {Outside}, {614, 400}: {}, {613, 400}: {InsideRock}, {1010, 0}: {Outside, InsideRock},
	} {
		assert.Equal(t, want, Judge(arena, at), at)
	}
}

// The game and the judge share no code, so each checks the other.
func TestTheGameMovesEveryShipThatNeedsIt(t *testing.T) {
	c := content.Default()
	rapid.Check(t, func(t *rapid.T) {
		wanted := fixed.Units(rapid.Int32Range(-600, 4000).Draw(t, "x"), rapid.Int32Range(-600, 3000).Draw(t, "y"))
		e := examine(c, rapid.IntRange(0, len(c.Arenas)-1).Draw(t, "arena"), wanted)
		require.Empty(t, e.Remaining, e)
		require.True(t, len(e.Findings) == 0 || e.Distance > 0, e)
	})
}
