package predict

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// wanTicks is how far ahead of its rows a guest is on wan.
const wanTicks = 12

// duel is a run of two autopilots, as the second one's device has it: its rows are wanTicks late.
type duel struct {
	script    *game.Script
	confirmed game.Sim
	late      []session.Row
	outlook   session.Outlook
}

func newDuel(t testing.TB, sets ...string) *duel {
	c, err := content.Load("", append(sets, "level.first_experience=100000"))
	require.NoError(t, err)
	d := &duel{}
	d.script, err = game.NewScript(c, 1, 2, game.NormalRun)
	require.NoError(t, err)
	d.confirmed.CopyFrom(d.script.Sim)
	for range wanTicks {
		d.beat()
	}
	return d
}

func (d *duel) beat() {
	row := *d.script.Next()
	row.Commands = slices.Clone(row.Commands)
	d.late = append(d.late, row)
	o := &d.outlook
	if len(d.late) > wanTicks {
		d.confirmed.Apply(&d.late[0])
		o.Newest, d.late = d.late[0].Inputs, d.late[1:]
	}
	o.Own, o.Ahead, o.Sent = session.SeatsOf(1), wanTicks, o.Sent[:0]
	for _, row := range d.late {
		o.Sent = append(o.Sent, row.Inputs)
	}
}

// crowd returns a duel among 2,000 entities, most of them enemies that are too tough to die and have closed in.
func crowd(t testing.TB) *duel {
	d := newDuel(t, "enemy.limit=2000", "wave.first_per_minute=60000", "enemy.chaser.health=10000")
	for range 10 * session.TickRate {
		d.beat()
	}
	require.GreaterOrEqual(t, d.confirmed.Entities(), 2000)
	return d
}

func TestAFrameAllocatesNothing(t *testing.T) {
	d := crowd(t)
	var p Predictor
	var published Picture
	var from game.Sim
	from.CopyFrom(&d.confirmed)
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		d.confirmed.CopyFrom(&from) // the same second again, for which the lists have grown
		for range 60 {
			d.confirmed.Apply(&session.Row{Inputs: d.outlook.Newest})
			p.Frame(&d.confirmed, &d.outlook, 0)
			published.CopyFrom(&p.Picture)
			published.Sim.Rewind(100)
		}
	}))
	assert.Equal(t, d.confirmed.Status().Tick+wanTicks, published.Sim.Status().Tick)
}

// BenchmarkFrame is a guest's prediction on wan, in a crowd of 2,000.
func BenchmarkFrame(b *testing.B) {
	d := crowd(b)
	var p Predictor
	for range session.TickRate {
		d.beat()
		p.Frame(&d.confirmed, &d.outlook, 0)
	}
	var times []time.Duration
	b.ReportAllocs()
	for b.Loop() {
		b.StopTimer()
		d.beat()
		b.StartTimer()
		start := time.Now()
		p.Frame(&d.confirmed, &d.outlook, 0)
		took := time.Since(start)
		b.StopTimer()
		times = append(times, took)
		b.StartTimer()
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2]), "median-ns")
	b.ReportMetric(float64(times[len(times)*99/100]), "p99-ns")
	b.ReportMetric(float64(d.confirmed.Entities()), "entities")
}

func TestASlowDeviceHearsOfACorrectionLaterAndRecovers(t *testing.T) {
	d := newDuel(t, "enemy.limit=300", "wave.first_per_minute=60000", "enemy.chaser.health=10000")
	var p Predictor
	frame := func(missed int) {
		for range 1 + missed {
			d.beat()
		}
		p.Frame(&d.confirmed, &d.outlook, missed)
		require.Equal(t, d.confirmed.Status().Tick+wanTicks, p.Sim.Status().Tick)
	}
	// slowest is the most frames that a command takes from its row to the picture.
	slowest := func(missed int) (most int) {
		for range 4 * session.TickRate {
			frame(missed)
		}
		for _, kind := range slices.Repeat([]session.Kind{session.KindPark, session.KindUnpark}, 2) {
			d.late[0].Commands = []session.Command{{Kind: kind}}
			for frames := 1; p.Sim.Pilot(0).Parked != (kind == session.KindPark); frames++ {
				require.Less(t, frames, 45)
				frame(missed)
				most = max(most, frames)
			}
		}
		return most
	}
	assert.Equal(t, 1, slowest(0))
	p.Thrift = 3
	assert.Greater(t, slowest(0), 15)
	p.Thrift = 0
	assert.Greater(t, slowest(1), 9, "missed beats do the same")
	assert.Equal(t, 1, slowest(0))
}

func TestWithoutANewRowNothingIsRunAgain(t *testing.T) {
	d := newDuel(t)
	var p Predictor
	p.Frame(&d.confirmed, &d.outlook, 0)
	d.confirmed.Apply(&session.Row{Pause: session.PausedByHost, Commands: []session.Command{{Kind: session.KindPark}}})
	p.Frame(&d.confirmed, &d.outlook, 0)
	assert.False(t, p.Sim.Pilot(0).Parked)
	d.outlook.Applied++
	p.Frame(&d.confirmed, &d.outlook, 0)
	assert.True(t, p.Sim.Pilot(0).Parked)
}

func TestEachKillExplodesOnceAndFromItsStart(t *testing.T) {
	d := newDuel(t, "wave.first_per_minute=600")
	var p Predictor
	var last []game.Effect
	explosions := 0
	for range 35 * session.TickRate {
		d.beat()
		// The pilot seems to aim a little off on every other frame, so kills keep moving and coming undone.
		for i := range d.outlook.Sent {
			d.outlook.Sent[i][1].AimX ^= int8(d.confirmed.Status().Tick % 2 * 8)
		}
		p.Frame(&d.confirmed, &d.outlook, 0)
		shown := slices.Collect(p.Sim.Effects())
		for _, e := range last {
			e.Age++
			if e.Age < game.EffectTicks {
				require.Contains(t, shown, e)
			}
		}
		for _, e := range shown {
			if e.Kind == game.Explosion && e.Age == 0 {
				explosions++
			}
		}
		last = shown
	}
	kills := d.script.Sim.Tally().Kills
	require.Greater(t, kills, uint32(100))
	assert.InEpsilon(t, kills, explosions, 0.03)
}

func TestACorrectionOfAnyBodyIsBlended(t *testing.T) {
	d := newDuel(t, "wave.first_per_minute=600")
	for range 20 * session.TickRate {
		d.beat()
	}
	var p Predictor
	paused := session.Outlook{Paused: true}
	places := func() (all []fixed.Vec) {
		paused.Applied++
		p.Frame(&d.confirmed, &paused, 0)
		for b := range p.Sim.Bodies() {
			all = append(all, b.At)
		}
		return all
	}
	before := places()
	require.NotEmpty(t, slices.Collect(p.Sim.Gems()))
	for b := range d.confirmed.Bodies() {
		b.At.X += 50 * fixed.Unit
	}
	for i, at := range places() {
		assert.Equal(t, fixed.Units(11, 0), at.Sub(before[i]))
	}
	for range 60 {
		places()
	}
	assert.Equal(t, fixed.Units(50, 0), places()[0].Sub(before[0]))
	assert.False(t, p.Moving)

	for b := range d.confirmed.Bodies() {
		b.At.X += 500 * fixed.Unit
	}
	assert.Equal(t, fixed.Units(550, 0), places()[0].Sub(before[0]), "that far is a jump")
}

// A beat that comes late, or not at all, changes neither where a frame has a ship nor how far it has flown.
func TestLateAndMissedBeatsLeaveMotionEven(t *testing.T) {
	c, err := content.Load("", []string{"wave.first_per_minute=0", "arena.belt.rocks=[[300,2000,90]]"})
	require.NoError(t, err)
	for _, hosting := range []bool{true, false} {
		sim, err := game.New(c, session.Start{Pilots: [session.Seats]*session.Pilot{{}}})
		require.NoError(t, err)
		row := session.Row{Inputs: [session.Seats]session.Input{{Moving: true}}}
		for range 60 {
			sim.Apply(&row)
		}
		var p Predictor
		var drawn game.Sim
		beat, start := -1, sim.Pilot(0)
		for now := time.Duration(0); now < 2*time.Second; now += time.Second / 144 {
			due := int(now / session.Interval)
			late := due%5 == 4 && now%session.Interval < session.Interval/2
			if due > beat && !late && due%7 != 6 {
				for range due - beat {
					sim.Apply(&row)
				}
				p.Frame(sim, &session.Outlook{Hosting: hosting, Newest: row.Inputs}, due-beat-1)
				beat = due
			}
			drawn.CopyFrom(&p.Sim)
			drawn.Rewind(p.Behind(now - time.Duration(beat)*session.Interval))
			if since := now - time.Duration(beat)*session.Interval; due > 0 && since <= 2*session.Interval {
				flown := float64(start.Speed) * float64(now) / float64(session.Interval)
				require.InDelta(t, flown, drawn.Pilot(0).At.X-start.At.X, fixed.Unit/16, "at %v", now)
			}
		}
	}
}

func TestTheClockReachesANewRoundTripWithoutStoppingOrJumping(t *testing.T) {
	var c clock
	tick := uint32(100)
	c.advance(tick, 12, 1)
	for _, ahead := range []int{13, 11, 25, 0} {
		for range 90 {
			tick++
			before := c.shown
			c.advance(tick, ahead, 1)
			require.GreaterOrEqual(t, c.shown-before, int64(whole/2))
			require.Less(t, c.shown-before, int64(3*whole))
		}
		assert.Equal(t, ahead, c.ticksToShown())
		assert.Zero(t, c.behind())
	}
}
