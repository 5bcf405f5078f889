//go:build ci

package app

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/render"
)

func TestSlowFramesLowerTheResolutionUntilTheyAreQuickAgain(t *testing.T) {
	run, err := game.NewScript(content.Default(), 1, 1, game.NormalRun)
	require.NoError(t, err)
	now, on := time.Unix(1, 0), render.Surface{Width: 1920, Height: 1080, Font: &render.Painter{}}
	var list *render.List
	s := &scene{renderer: render.New(), now: func() time.Time { return now }}
	s.repaint = func(describe func(render.Surface) *render.List) { list = describe(on) }
	play := func(seconds int, cost time.Duration, moving bool) float32 {
		for range 60 * seconds {
			if moving {
				run.Next()
			}
			on.LastCost, now = cost, now.Add(time.Second/60)
			s.show(look{sim: run.Sim, hud: true}, nil)
		}
		return list.Resolution
	}
	assert.EqualValues(t, 0.5, play(4, 15*time.Millisecond, true))
	play(1, time.Millisecond, true)
	play(20, 0, false)
	assert.EqualValues(t, 3, s.level(), "a pause says nothing of the device")
	assert.EqualValues(t, 1, play(15, time.Millisecond, true))
	play(4, 15*time.Millisecond, true)
	on.Width = 1000
	assert.EqualValues(t, 1, play(1, time.Millisecond, true), "another size starts afresh")
}
