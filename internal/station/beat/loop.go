// Package beat is the one loop that drives the driver in real time, for a station and for a server.
package beat

import (
	"time"

	"darkcosmos/internal/station/pacing"
)

// Work is what a Loop drives. Its functions are called on the loop's goroutine.
type Work struct {
	// Beat returns the figures that only it knows, or nil while there is no play to measure.
	Beat func(now time.Duration, missed int) *pacing.Beat
	// Poll is called between beats after a Wake, but only once in Rest.
	Poll func(now time.Duration)
	Rest time.Duration
	// Pacing hears how smoothly the beats have gone.
	Pacing func(pacing.Report)
	Done   func() bool
}

// Loop beats session.TickRate times a second. Other goroutines reach it by Wake and Post.
type Loop struct {
	*Clock
	Waker
	calls   chan func()
	stopped chan struct{}
	meter   pacing.Meter
}

// NewLoop starts the clock.
func NewLoop() *Loop {
	return &Loop{Clock: NewClock(), Waker: NewWaker(), calls: make(chan func(), 256), stopped: make(chan struct{})}
}

// Run beats at once, and returns when the work is done.
func (l *Loop) Run(w Work) {
	l.beat(w)
	woken, rested := l.Waker, time.NewTimer(w.Rest)
	for !w.Done() {
		select {
		case <-l.Due():
			l.beat(w)
		case call := <-l.calls:
			call()
		case <-woken:
			w.Poll(l.Now())
			if w.Rest > 0 {
				woken = nil
				rested.Reset(w.Rest)
			}
		case <-rested.C:
			woken = l.Waker
		}
	}
	l.observe(w, nil)
	l.Stop()
}

func (l *Loop) beat(w Work) {
	now, missed := l.Beat()
	figures := w.Beat(now, missed)
	if figures != nil {
		figures.Began, figures.Ended, figures.GCPause = now, l.Now(), pacing.GCPause()
	}
	l.observe(w, figures)
}

func (l *Loop) observe(w Work, figures *pacing.Beat) {
	var report pacing.Report
	var due bool
	if figures != nil {
		report, due = l.meter.Observe(*figures)
	} else {
		report, due = l.meter.Flush()
		l.meter = pacing.Meter{}
	}
	if due {
		w.Pacing(report)
	}
}

// Stop is for a loop that will never Run.
func (l *Loop) Stop() { close(l.stopped) }

// Stopped is closed once no more calls are run.
func (l *Loop) Stopped() <-chan struct{} { return l.stopped }

// Post has the loop run a call, unless it stops first.
func (l *Loop) Post(call func()) {
	select {
	case l.calls <- call:
	case <-l.stopped:
	}
}
