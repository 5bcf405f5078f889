package pads

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/app/internal/kit"
)

// hand works a simulated pad through a Setup.
type hand struct {
	*Setup
	raw kit.Raw
	now time.Time
}

func newHand(restingAxes ...float64) *hand {
	h := &hand{Setup: NewSetup(kit.Pad{GUID: guid, Name: "Retro"})}
	h.raw = kit.Raw{Buttons: make([]bool, 12), Axes: restingAxes, Hats: []uint8{0}}
	h.raw.Buttons[11] = true // a mode switch that is always on
	h.wait(time.Second)
	return h
}

func (h *hand) wait(d time.Duration) {
	for end := h.now.Add(d); h.now.Before(end); h.now = h.now.Add(16 * time.Millisecond) {
		h.Feed(h.raw, h.now)
	}
}

func (h *hand) tap(buttons ...int) {
	for _, button := range buttons {
		for _, h.raw.Buttons[button] = range []bool{true, false} {
			h.wait(200 * time.Millisecond)
		}
	}
}

func (h *hand) rock(ways ...uint8) {
	for _, way := range ways {
		for _, h.raw.Hats[0] = range []uint8{way, 0} {
			h.wait(200 * time.Millisecond)
		}
	}
}

// sweep moves an axis through the values, and leaves it at the last.
func (h *hand) sweep(axis int, values ...float64) {
	for _, h.raw.Axes[axis] = range values {
		h.wait(32 * time.Millisecond)
	}
	h.wait(200 * time.Millisecond)
}

func (h *hand) skipTo(target string) {
	for steps[h.step].target != target {
		h.Skip()
	}
}

func (h *hand) controls() string {
	return strings.TrimSuffix(strings.TrimPrefix(h.mapping.String(), guid+",Retro,"), ",platform:"+Platform+",")
}

func TestAWholePadIsLearnt(t *testing.T) {
	h := newHand(0.05, -0.1, -1, 0, 0, 1)
	h.tap(2, 1, 3, 0)
	h.sweep(0, 0.4, 1, -0.8, 0.1) // it springs back past the middle
	h.sweep(1, -1, 0)
	h.rock(1|2, 1, 4, 8, 2)
	h.sweep(3, 1, 0)
	h.sweep(4, 1, 0)
	h.tap(4, 5)
	h.sweep(2, -0.5, 0.2, 1, 0, -1)
	h.sweep(5, 0, -1, 1)
	h.tap(8)
	_, done := h.Result()
	require.False(t, done)
	h.tap(9, 10)
	m, done := h.Result()
	require.True(t, done)
	assert.Equal(t, "a:b2,b:b1,x:b3,y:b0,leftx:a0,lefty:a1~,dpup:h0.1,dpdown:h0.4,dpleft:h0.8,dpright:h0.2,rightx:a3,righty:a4,"+
		"leftshoulder:b4,rightshoulder:b5,lefttrigger:a2,righttrigger:a5~,back:b8,start:b9", h.controls())
	assert.Zero(t, m.Apply(kit.Pad{Raw: h.raw}).Buttons, "nothing is pressed at rest")
}

func TestAPadWithFewControlsSkipsByItself(t *testing.T) {
	h := newHand(0, 0)
	h.Skip()
	h.tap(0, 1, 0, 0, 0, 0)
	assert.Contains(t, h.Prompt().Remark, "needs the left stick or the whole D-pad")
	h.tap(0)
	h.sweep(1, -1, 0)
	h.sweep(1, 1, 0)
	h.sweep(0, -1, 0)
	h.sweep(0, 1, 0)
	h.tap(0, 0, 0, 0, 0, 0, 0)
	_, done := h.Result()
	assert.True(t, done)
	assert.Equal(t, "a:b0,b:b1,dpup:-a1,dpdown:+a1,dpleft:-a0,dpright:+a0", h.controls())
}

func TestWrongPressesDoNotCount(t *testing.T) {
	h := newHand(0, 0, -1, -1)
	h.tap(0, 1, 1)
	assert.Equal(t, "That one is already in use.", h.Prompt().Remark)
	h.tap(5)
	h.Undo()
	h.tap(2)
	h.sweep(3, 1) // a throttle
	assert.True(t, h.Prompt().Holding)
	h.wait(stuck)
	assert.Contains(t, h.Prompt().Remark, "stayed down")
	h.tap(3)
	h.sweep(2, 1, -1)
	assert.Equal(t, "That is not a stick.", h.Prompt().Remark)
	h.sweep(0, 1, 0)
	h.sweep(0, -1, 0)
	assert.Equal(t, "That one is already in use.", h.Prompt().Remark)

	h.sweep(1, 1)
	h.Feed(kit.Raw{}, h.now) // unplugged with the stick held
	h.sweep(1, 0)
	assert.Equal(t, "a:b0,b:b1,x:b2,y:b3,leftx:a0", h.controls())
}

func TestOddTriggersAreLearnt(t *testing.T) {
	h := newHand(0, 0, 0, -1)
	h.tap(0)
	h.skipTo("leftx")
	h.sweep(0, 1, 0)
	h.sweep(1, 1, 0)
	h.skipTo("lefttrigger")
	h.sweep(2, -0.9, 0, 1, 0, -1) // it reads 0 until it is first pulled

	// This one is a button and an axis, and the axis comes back last.
	h.raw.Buttons[7] = true
	h.sweep(3, -0.8, 1)
	h.raw.Buttons[7] = false
	h.sweep(3, 0.5)
	h.sweep(3, -1)
	assert.Equal(t, "a:b0,leftx:a0,lefty:a1,lefttrigger:a2,righttrigger:b7", h.controls())
}
