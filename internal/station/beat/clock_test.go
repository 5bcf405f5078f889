package beat

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"darkcosmos/session"
)

func TestClockIsMonotonicAndCountsMissedBeats(t *testing.T) {
	assert.Contains(t, NewClock().start.String(), " m=", "only a monotonic reading ignores the date being set")
	synctest.Test(t, func(t *testing.T) {
		c := NewClock()
		for _, step := range []struct{ sleep, beat, missed int }{{0, 0, 0}, {0, 1, 0}, {5, 6, 4}, {0, 7, 0}} {
			time.Sleep(time.Duration(step.sleep) * session.Interval)
			<-c.Due()
			now, missed := c.Beat()
			assert.Equal(t, time.Duration(step.beat)*session.Interval, now)
			assert.Equal(t, step.missed, missed)
		}
	})
}
