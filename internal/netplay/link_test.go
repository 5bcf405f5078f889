package netplay

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"darkcosmos/internal/transport"
	"darkcosmos/session"
)

func stalled(s session.Stats) float64 { return 100 * float64(s.Stalls) / float64(s.Frames) }

func since(now, before session.Stats) session.Stats {
	now.Frames, now.Stalls = now.Frames-before.Frames, now.Stalls-before.Stalls
	now.Inputs, now.InputTime = now.Inputs-before.Inputs, now.InputTime-before.InputTime
	return now
}

// The seeds put the two clocks at different phases, which is worth up to a frame of delay.
func TestPacingOnEachLink(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name   string
		link   transport.Link
		stalls float64 // percent
		extra  time.Duration
	}{
		{"lan", lan, 0, 38 * time.Millisecond},
		{"wifi", wifi, 0.1, 70 * time.Millisecond},
		{"wan", wan, 0.1, 70 * time.Millisecond},
		{"awful", awful, 0.5, 70 * time.Millisecond},
	} {
		var total session.Stats
		var each []string
		for seed := range uint64(16) {
			w := newWorld(t, seed, c.link)
			crew := w.crew(1, RoomOptions{Ticks: 1800}, GuestOptions{})
			w.until(time.Minute, "the run ends", has[Ended](crew...))
			s := last[Ended](crew[1]).Stats
			total = since(total, since(session.Stats{}, s))
			each = append(each, fmt.Sprintf("%d/%d", s.Stalls, (s.InputDelay() - 2*c.link.Delay).Milliseconds()))
		}
		t.Logf("%s: %.3f%% stalled, delay of round trip + %v; %v", c.name, stalled(total), total.InputDelay()-2*c.link.Delay, each)
		assert.LessOrEqual(t, stalled(total), c.stalls, c.name)
		assert.LessOrEqual(t, total.InputDelay(), 2*c.link.Delay+c.extra, c.name)
	}
}
