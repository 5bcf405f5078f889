package predict

import "darkcosmos/internal/game"

const (
	whole = game.WholeTick
	// The clock makes up an eighth of its error in a frame, and at least leastSlew, which the eye does not notice.
	slewFrames, leastSlew = 8, whole / 8
)

// clock is the picture's time, in fractions of a tick. The tick that it should be at jumps whenever the
// round trip changes, so it runs a little fast or slow to get there, and never stops or goes back.
type clock struct {
	started, held bool
	// confirmed <= shown <= now. shown falls short of now only where that is over MaxAhead.
	confirmed, shown, now int64
}

// follows reports whether a confirmed tick goes on from the last, unlike one of another host's state.
func (c *clock) follows(tick uint32) bool {
	step := int64(tick)*whole - c.confirmed
	return c.started && step >= 0 && step <= MaxAhead*whole
}

func (c *clock) confirm(tick uint32) (follows bool) {
	follows = c.follows(tick)
	c.started, c.confirmed = true, int64(tick)*whole
	if !follows {
		c.now = c.confirmed
	}
	return follows
}

func (c *clock) hold(tick uint32) {
	if !c.confirm(tick) {
		c.shown = c.now
	}
	c.now, c.shown, c.held = max(c.now, c.confirmed), max(c.shown, c.confirmed), true
}

// advance moves on by that many beats, towards the tick that is ahead of the confirmed one by that many.
func (c *clock) advance(tick uint32, ahead, beats int) {
	follows := c.confirm(tick)
	goal, limit := c.confirmed+int64(ahead)*whole, c.confirmed+MaxAhead*whole
	c.now += int64(beats) * whole
	switch late := goal - c.now; {
	case !follows, late > MaxAhead*whole, late > 0 && c.held:
		c.now = goal
	case late > 0:
		c.now += min(late, max(leastSlew, late/slewFrames))
	default:
		c.now -= min(-late, max(leastSlew, -late/slewFrames), whole/2)
	}
	c.now = max(c.confirmed, min(c.now, max(goal, limit)))
	c.shown, c.held = min(c.now, limit), false
}

func (c *clock) ticksToNow() int   { return int((c.now - c.confirmed + whole - 1) / whole) }
func (c *clock) ticksToShown() int { return int((c.shown - c.confirmed + whole - 1) / whole) }

// behind is how far the shown time is from the end of its tick.
func (c *clock) behind() int32 { return int32(-c.shown & (whole - 1)) }
