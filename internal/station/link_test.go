package station

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/station/pacing"
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// These run in virtual time, so their figures are the same on every machine.
// bench/link measures the real programs.

// measure runs for a while, and returns a guest's share of stalled frames and its input delay meanwhile.
func (w *world) measure(guest *device, span time.Duration) (percent float64, delay time.Duration) {
	before := guest.Status().Stats
	w.run(span)
	s := guest.Status().Stats
	return 100 * float64(s.Stalls-before.Stalls) / float64(s.Frames-before.Frames),
		(s.InputTime - before.InputTime) / time.Duration(max(1, s.Inputs-before.Inputs))
}

func TestPacingOnEachLink(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		link   transport.Link
		stalls float64
		delay  time.Duration
	}{
		"lan":   {lan, 0, 40 * time.Millisecond},
		"wifi":  {wifi, 0.1, 80 * time.Millisecond},
		"wan":   {wan, 0.1, 218 * time.Millisecond},
		"awful": {awful, 0.5, 218 * time.Millisecond},
	} {
		// The seeds put the two clocks at different phases, which is worth up to a frame of delay.
		const seeds = 16
		var stalls float64
		var delay time.Duration
		for seed := range uint64(seeds) {
			w := newWorld(t, seed, c.link)
			s, d := w.measure(w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{})[1], 30*time.Second)
			stalls, delay = stalls+s/seeds, delay+d/seeds
		}
		t.Logf("%s: %.3f%% stalled, input delay %v", name, stalls, delay)
		assert.LessOrEqual(t, stalls, c.stalls, name)
		assert.LessOrEqual(t, delay, c.delay, name)
	}
}

func TestReserveFollowsJitterAndShrinksToNone(t *testing.T) {
	w := newWorld(t, 1, lan)
	guest := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{})[1]
	w.run(5 * time.Second)
	assert.Zero(t, guest.view().Stats.Reserve)

	w.link = transport.Link{Delay: 40 * time.Millisecond, Jitter: 39 * time.Millisecond}
	w.run(10 * time.Second)
	assert.GreaterOrEqual(t, guest.view().Stats.Reserve, 3)
	stalls, _ := w.measure(guest, 20*time.Second)
	assert.Less(t, stalls, 0.2)

	w.link = lan
	w.run(15 * time.Second)
	assert.Zero(t, guest.view().Stats.Reserve)
	_, delay := w.measure(guest, time.Second)
	assert.Less(t, delay, 40*time.Millisecond)
}

func TestDelayIsNormalSoonAfterAnOutage(t *testing.T) {
	w := newWorld(t, 1, wan)
	guest := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{})[1]
	w.run(3 * time.Second)
	guest.isolate(true)
	w.run(2 * time.Second)
	guest.isolate(false)
	w.run(time.Second)
	_, delay := w.measure(guest, 500*time.Millisecond)
	assert.InDelta(t, 183*time.Millisecond, delay, float64(35*time.Millisecond))
	assert.LessOrEqual(t, guest.view().Stats.Reserve, 3, "an outage is not jitter")
}

func TestQueuesStayBoundedWithClocksApart(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1, wan, "run.boss_second=3600", "wave.more_per_minute=0")
	crew := w.crew(2, netplay.RoomOptions{}, netplay.GuestOptions{})
	crew[1].interval = session.Interval * 101 / 100
	crew[2].interval = session.Interval * 99 / 100
	for range 30 * 6 {
		for _, d := range crew[1:] {
			_, delay := w.measure(d, 5*time.Second)
			require.Less(t, delay, 250*time.Millisecond)
			require.LessOrEqual(t, d.Status().Stats.Queued, 6)
			require.LessOrEqual(t, d.ahead(), 18)
		}
	}
	assert.Greater(t, crew[0].tick(), uint32(100_000))
	w.finish(crew...)
}

func TestBytesDoNotDependOnTheNumberOfEnemies(t *testing.T) {
	size := func(enemies string) (bytes, entities int) {
		w := newWorld(t, 1, lan, "enemy.limit="+enemies, "wave.first_per_minute=60000", "enemy.chaser.health=10000")
		crew := w.crew(1, netplay.RoomOptions{Ticks: 600}, netplay.GuestOptions{})
		w.until(time.Minute, "the run ends", has[Ended](crew...))
		return crew[1].replays[0].Len(), crew[1].Sim.Entities() // a replay is the rows as they were sent
	}
	few, _ := size("20")
	many, entities := size("2000")
	assert.GreaterOrEqual(t, entities, 2000)
	assert.InEpsilon(t, few, many, 0.25)
}

func TestHostSeesWhoIsLagging(t *testing.T) {
	w := newWorld(t, 1, lan)
	w.pollEvery = time.Millisecond
	crew := w.crew(2, netplay.RoomOptions{}, netplay.GuestOptions{})
	w.net.Link = func(from, to string) transport.Link {
		if from == crew[2].address || to == crew[2].address {
			return awful
		}
		return lan
	}
	w.run(10 * time.Second)
	health := crew[1].view().Health
	assert.Less(t, health[1].Behind, 60*time.Millisecond)
	assert.Greater(t, health[2].Behind, 150*time.Millisecond)
	assert.InDelta(t, 148*time.Millisecond, health[2].Ping, float64(10*time.Millisecond))
	assert.InDelta(t, 0.1, crew[2].view().Stats.Loss, 0.05)
}

func TestBadLinkReadsAsSuchInThePacingLog(t *testing.T) {
	w := newWorld(t, 1, wan)
	guest := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{})[1]
	var meter pacing.Meter
	var verdicts []string
	guest.input = func() session.Input {
		if r, due := meter.Observe(pacing.Beat{Began: w.net.Now, Ended: w.net.Now, Stalls: guest.Status().Stats.Stalls}); due {
			verdicts = append(verdicts, r.Verdict())
		}
		return session.Input{}
	}
	w.run(2 * time.Second)
	guest.isolate(true)
	w.run(time.Second)
	assert.Equal(t, []string{"the link is bad"}, slices.Compact(verdicts))
}
