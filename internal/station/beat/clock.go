package beat

import (
	"time"

	"darkcosmos/session"
)

// Clock beats session.TickRate times a second. It is monotonic: setting the date changes nothing.
type Clock struct {
	start time.Time
	// next is when the next beat is due, and last when the latest was.
	last, next time.Duration
	timer      *time.Timer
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
	late := max(0, (now-c.next)/session.Interval)
	c.last = c.next + late*session.Interval
	c.next = c.last + session.Interval
	c.timer.Reset(c.next - now)
	return now, int(late)
}

// Shift puts off the next beat and all after it, or brings them forward.
func (c *Clock) Shift(by time.Duration) {
	if by != 0 {
		c.next += by
		c.timer.Reset(c.next - c.Now())
	}
}

// LastDue returns when the latest beat should have come, which unlike when it did come is evenly spaced.
func (c *Clock) LastDue() time.Time { return c.start.Add(c.last) }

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
