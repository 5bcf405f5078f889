// Package pacing tells apart the three reasons why a run stutters: the machine froze, the game
// is slow, or the link is bad.
package pacing

import (
	"fmt"
	"strings"
	"time"

	"darkcosmos/session"
)

const (
	// longGap is a wait between two beats that a player notices.
	longGap = 3 * session.Interval
	// frozenBeat is far more than any beat's work, so the machine stopped in the middle of it.
	frozenBeat = time.Second
	// A troubled second is reported at once, and smooth ones together.
	troubledEvery, smoothEvery = time.Second, 30 * time.Second
)

// Beat is one beat of a device's clock.
type Beat struct {
	Began, Ended time.Duration
	// Stalls is the run's total so far, and GCPause the program's.
	Stalls  int
	GCPause time.Duration
	// Rows and Writes are the depths of the row queue and of the queue for disk or database.
	Rows, Writes int
}

// Report covers the beats since the one before.
type Report struct {
	Span  time.Duration
	Beats int
	// MaxGap is the longest time from the end of one beat to the start of the next, in which
	// this program had nothing to do but wait. LongGaps counts those above three intervals.
	MaxGap   time.Duration
	LongGaps int
	// Inside adds up the time spent within beats. SlowBeats counts those longer than an interval.
	Inside, MaxInside time.Duration
	SlowBeats         int
	Stalls            int
	GCPause           time.Duration
	MaxRows           int
	MaxWrites         int
}

// Verdict names what was observed, in words.
func (r Report) Verdict() string {
	var causes []string
	if r.LongGaps > 0 {
		causes = append(causes, "the machine froze")
	}
	if r.SlowBeats > 0 {
		causes = append(causes, "the game is slow")
	}
	// A device that is late itself finds rows waiting, so a stall means that they did not come.
	if r.Stalls > 0 {
		causes = append(causes, "the link is bad")
	}
	if causes == nil {
		return "smooth"
	}
	return strings.Join(causes, ", ")
}

// String is the report as one line of the pacing log.
func (r Report) String() string {
	ms := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	return fmt.Sprintf("verdict=%q span_ms=%.0f beats=%d gap_max_ms=%.1f long_gaps=%d inside_mean_ms=%.2f inside_max_ms=%.1f slow_beats=%d stalls=%d gc_pause_ms=%.2f rows_queued_max=%d writes_queued_max=%d",
		r.Verdict(), ms(r.Span), r.Beats, ms(r.MaxGap), r.LongGaps, ms(r.Inside)/float64(max(1, r.Beats)), ms(r.MaxInside),
		r.SlowBeats, r.Stalls, ms(r.GCPause), r.MaxRows, r.MaxWrites)
}

// Meter turns a run's beats into reports. The zero value is ready.
type Meter struct {
	last   Beat
	begun  bool
	report Report
}

// Observe takes each beat, and returns a report when one is due.
func (m *Meter) Observe(b Beat) (Report, bool) {
	last, r := m.last, &m.report
	if m.last = b; !m.begun {
		m.begun = true
		return Report{}, false
	}
	gap, inside := b.Began-last.Ended, b.Ended-b.Began
	if inside > frozenBeat {
		gap, inside = gap+inside, 0
	}
	r.Span += gap + inside
	r.Beats++
	r.Inside += inside
	r.Stalls += b.Stalls - last.Stalls
	r.GCPause += b.GCPause - last.GCPause
	r.MaxGap, r.MaxInside = max(r.MaxGap, gap), max(r.MaxInside, inside)
	r.MaxRows, r.MaxWrites = max(r.MaxRows, b.Rows), max(r.MaxWrites, b.Writes)
	if gap > longGap {
		r.LongGaps++
	}
	if inside > session.Interval {
		r.SlowBeats++
	}
	if troubled := r.LongGaps+r.SlowBeats+r.Stalls > 0; r.Span < smoothEvery && (!troubled || r.Span < troubledEvery) {
		return Report{}, false
	}
	return m.Flush()
}

// Flush returns what has not been reported yet, if anything.
func (m *Meter) Flush() (Report, bool) {
	r := m.report
	m.report = Report{}
	return r, r.Beats > 0
}
