package beat

import (
	"time"

	"darkcosmos/session"
)

// Clock beats session.TickRate times a second. It is monotonic: setting the date changes nothing.
type Clock struct {
	start time.Time
	beats int64
	timer *time.Timer
}

// NewClock starts at 0.
func NewClock() *Clock { return &Clock{start: time.Now(), timer: time.NewTimer(0)} }

// Now returns the time since the start.
func (c *Clock) Now() time.Duration { return time.Since(c.start) }

// Due receives when the next beat is due. Call Beat then.
func (c *Clock) Due() <-chan time.Time { return c.timer.C }

// Beat returns the time and how many beats passed unserved before this one, and waits for the next.
func (c *Clock) Beat() (now time.Duration, missed int) {
	now = c.Now()
	late := max(0, int64(now/session.Interval)-c.beats)
	c.beats += late + 1
	c.timer.Reset(time.Duration(c.beats)*session.Interval - now)
	return now, int(late)
}

// Waker lets transports tell a driver's goroutine that there is something to poll.
type Waker chan struct{}

// NewWaker returns one that is not woken.
func NewWaker() Waker { return make(Waker, 1) }

// Wake never blocks.
func (w Waker) Wake() {
	select {
	case w <- struct{}{}:
	default:
	}
}
