package pacing

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/session"
)

func TestSmoothBeatsAreReportedTogetherAndTroubleWithinASecond(t *testing.T) {
	var m Meter
	var reports []Report
	var now time.Duration
	for beat := range 32 * session.TickRate {
		if now += session.Interval; beat == 31*session.TickRate {
			now += 100 * time.Millisecond
		}
		if r, due := m.Observe(Beat{Began: now, Ended: now + time.Millisecond, Rows: beat % 3}); due {
			reports = append(reports, r)
		}
	}
	require.Len(t, reports, 2)
	assert.Equal(t, `verdict="smooth" span_ms=30017 beats=1801 gap_max_ms=15.7 long_gaps=0 inside_mean_ms=1.00 inside_max_ms=1.0 slow_beats=0 stalls=0 gc_pause_ms=0.00 rows_queued_max=2 writes_queued_max=0`, reports[0].String())
	assert.Equal(t, "the machine froze", reports[1].Verdict())
}

func TestASleepInTheMiddleOfABeatIsAFreeze(t *testing.T) {
	var m Meter
	m.Observe(Beat{})
	r, _ := m.Observe(Beat{Began: session.Interval, Ended: 7 * time.Second})
	assert.Equal(t, "the machine froze", r.Verdict())
}

func TestGCPauseGrowsWithACollection(t *testing.T) {
	before := GCPause()
	runtime.GC()
	assert.Greater(t, GCPause(), before)
}
