package station

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/internal/game/predict"
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/transport"
)

func heading(turn float64) session.Input {
	return session.Quantize(math.Cos(2*math.Pi*turn), math.Sin(2*math.Pi*turn), 0, 0)
}

// steered starts a duel in empty space, with pilots that a test steers.
func steered(t *testing.T, link transport.Link) *duel {
	d := newDuel(t, 1, link, "wave.first_per_minute=0", "wave.more_per_minute=0", "wave.rush=0", "arena.belt.rocks=[[300,2000,90]]")
	d.host.Autopilot, d.guest.Autopilot = false, false
	d.until(5*time.Second, "the run starts", has[netplay.Started](d.host, d.guest))
	d.run(2 * time.Second)
	return d
}

// frame runs up to the device's next beat, and returns its picture.
func (d *device) frame() *predict.Picture {
	for due := d.next; d.next == due; {
		d.world.step()
	}
	return &d.view().Picture
}

func TestAMoveADashAndAShotShowInTheNextFrame(t *testing.T) {
	for _, c := range feelLinks {
		d := steered(t, c.link)
		before := d.guest.frame().Sim.Pilot(1)
		d.guest.held[0] = session.Input{Moving: true, Dash: true, AimY: 100}
		ship := d.guest.frame().Sim.Pilot(1)
		d.guest.held[0].Dash = false
		assert.Greater(t, ship.At.X, before.At.X, c.name)
		assert.True(t, ship.Dashing, c.name)
		assert.Equal(t, before.At, d.guest.Sim.Pilot(1).At, "the game itself has not heard of it yet")

		// A weapon keeps its own time, so the shot is due with whichever input the host fires it on.
		fired := d.guest.Status().Last.Seqs[1] + uint32(d.guest.ahead())
		for first := fired; ship.Volleys == 0; fired++ {
			require.Less(t, fired-first, uint32(10), c.name)
			ship = d.guest.frame().Sim.Pilot(1)
		}
		d.until(time.Second, "the host fires it", func() bool { return d.host.Sim.Pilot(1).Volleys > 0 })
		assert.LessOrEqual(t, fired, d.host.Status().Last.Seqs[1], c.name)
	}
}

func TestEachPilotOfADeviceIsPredicted(t *testing.T) {
	w := newWorld(t, 1, wan)
	w.pictures = true
	_, guest := w.sofas(1, 3, byHand)
	w.run(time.Second)
	for place := range 3 {
		guest.held[place].Dash = true
		picture := guest.frame()
		guest.held[place].Dash = false
		for seat := range uint8(session.Seats) {
			assert.Equal(t, seat >= 1 && int(seat) <= place+1, picture.Sim.Pilot(seat).Dashing, "seat %d after place %d", seat, place)
		}
	}
}

func TestTheWorldGoesOnForHalfASecondAndThenSaysWhyNot(t *testing.T) {
	d := steered(t, wan)
	watcher := d.join("b", d.host, netplay.GuestOptions{Spectate: true})
	d.run(5 * time.Second)
	for _, device := range []*device{d.guest, watcher} {
		device.isolate(true)
		frames := 0
		for ; !device.frame().Stranded; frames++ {
			require.Less(t, frames, 3*predict.MaxAhead, "a spectator slows down on the way")
			require.Zero(t, device.view().Frozen)
		}
		assert.Greater(t, frames, predict.MaxAhead/2)
		assert.Equal(t, device.tick()+predict.MaxAhead, device.frame().Sim.Status().Tick)
		assert.Equal(t, 2, device.view().Frozen)

		device.isolate(false)
		d.run(3 * time.Second)
		picture := device.frame()
		assert.False(t, picture.Stranded)
		assert.InDelta(t, device.tick()+uint32(device.ahead()), picture.Sim.Status().Tick, 1)
	}
	d.finish(d.host, d.guest, watcher)
	assert.Greater(t, d.guest.Result.Frozen, 1)
	assert.Zero(t, d.host.Result.Frozen)
}

func TestAPauseHoldsThePictureWhereItIs(t *testing.T) {
	d := steered(t, wan)
	d.guest.held[0] = heading(0)
	d.run(time.Second)
	shown := d.guest.frame().Sim.Pilot(1)
	for _, kind := range []session.Kind{session.KindPause, session.KindResume} {
		require.NoError(t, d.host.Request(session.Command{Kind: kind}))
		for range 60 {
			ship := d.guest.frame().Sim.Pilot(1)
			require.GreaterOrEqual(t, ship.At.X, shown.At.X)
			require.Less(t, ship.At.X-shown.At.X, ship.Speed*3/2)
			shown = ship
		}
		assert.Equal(t, kind == session.KindResume, d.guest.frame().Moving)
		shown = d.guest.view().Picture.Sim.Pilot(1)
	}
	assert.Zero(t, d.guest.Frozen)
}

func TestAFriendsTurnIsBlended(t *testing.T) {
	d := steered(t, wan)
	speed := d.host.Sim.Pilot(0).Speed
	shown := d.guest.frame().Sim.Pilot(0).At
	for frame := range 360 {
		d.host.held[0] = session.Input{}
		if frame < 240 {
			d.host.held[0] = heading(float64(frame/40) / 2)
		}
		at := d.guest.frame().Sim.Pilot(0).At
		require.Less(t, at.Sub(shown).Len(), 5*speed, "unblended, it jumps by over ten ticks of travel")
		shown = at
	}
	assert.Equal(t, d.host.Sim.Pilot(0).At, shown, "at rest nothing is left over")
}

func TestMotionIsEvenOnAnyDisplay(t *testing.T) {
	for _, hertz := range []float64{50, 59.94, 144} {
		d := steered(t, wan)
		d.host.held[0], d.guest.held[0] = heading(0), heading(0)
		beatAt := map[*device]time.Duration{}
		d.afterBeat = func(device *device) { beatAt[device] = d.net.Now }
		d.run(time.Second)
		var shown [2]fixed.Vec
		var shownAt time.Duration
		for frame, start := 0, d.net.Now; d.net.Now < start+3*time.Second; frame++ {
			if frame%17 == 16 {
				continue // dropped
			}
			d.until(time.Second, "the frame", func() bool { return (d.net.Now - start).Seconds() >= float64(frame)/hertz })
			for seat, device := range []*device{d.host, d.guest} {
				picture := &device.view().Picture
				picture.Sim.Rewind(picture.Behind(d.net.Now - beatAt[device]))
				ship := picture.Sim.Pilot(uint8(seat))
				if due := float64(ship.Speed) * float64(d.net.Now-shownAt) / float64(session.Interval); frame > 0 {
					require.InEpsilon(t, due, ship.At.X-shown[seat].X, 0.03, "%g Hz, frame %d, seat %d", hertz, frame, seat)
				}
				shown[seat] = ship.At
			}
			shownAt = d.net.Now
		}
	}
}

func TestPredictingWronglyOnEveryFrameAltersNoChecksum(t *testing.T) {
	w := newWorld(t, 1, awful, sturdy...)
	crew := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{})
	guest, wild := crew[1], session.Outlook{Ahead: 12, Own: session.SeatsOf(0, 1), Sent: make([][session.Seats]session.Input, 12)}
	guessed := map[uint32]uint64{}
	wrong := 0
	w.afterBeat = func(d *device) {
		if d != guest {
			if sum, ok := guessed[d.tick()]; ok {
				require.NotEqual(t, sum, session.Checksum(d.Sim.AppendState(nil)))
				wrong++
			}
			return
		}
		for i := range wild.Sent {
			in := session.Input{Moving: true, Move: uint8(w.random.Uint32()), AimX: 9, Dash: true, Decoy: true}
			wild.Sent[i] = [session.Seats]session.Input{in, in}
		}
		before := guest.Sim.AppendState(nil)
		guest.predictor.Frame(guest.Sim, &wild, 0)
		require.Equal(t, before, guest.Sim.AppendState(nil))
		picture := &guest.predictor.Sim
		guessed[picture.Status().Tick] = session.Checksum(picture.AppendState(nil))
	}
	w.run(30 * time.Second)
	w.afterBeat = nil
	assert.Greater(t, wrong, 1500)
	w.finish(crew...) // the host predicts nothing
	assert.Empty(t, all[Desync](guest))
}

func TestWhatCannotBeTakenBackShowsOnlyWhenConfirmed(t *testing.T) {
	type facts struct {
		downed      [2]bool
		level, gold int32
		portal      game.PortalStage
		arena       uint8
		boss        bool
		end         session.End
	}
	factsOf := func(sim *game.Sim) facts {
		_, arena := sim.Arena()
		_, phase := sim.Boss()
		a, b := sim.Pilot(0), sim.Pilot(1)
		return facts{[2]bool{a.Downed, b.Downed}, b.Level, b.Gold, sim.Portal().Stage, arena, phase > 0, sim.Status().End}
	}
	hurried := []string{"run.portal_second=8", "run.portal_open_seconds=1", "run.boss_second=15", "enemy.gold_percent=50",
		"wave.first_per_minute=400", "level.first_experience=2", "spawn.enemy_distance=300"}
	for end, sets := range map[session.End][]string{
		session.Finished: {"boss.health=100"},
		session.GameOver: {"pilot.invulnerable=false", "boss.shot_damage=200", "boss.interval_ticks=20"},
	} {
		d := newDuel(t, 1, wan, append(sets, hurried...)...)
		var shown facts
		d.afterBeat = func(device *device) {
			if device == d.guest && d.flying() && device.Result == nil {
				shown = factsOf(&device.predictor.Sim)
				require.Equal(t, factsOf(device.Sim), shown)
			}
		}
		d.agree(3*time.Minute, d.host, d.guest)
		assert.Equal(t, end, d.guest.Result.End)
		assert.True(t, shown.level > 1 && shown.gold > 0 && shown.portal == game.PortalPassed, "%+v", shown)
	}
}

var hardFight = append([]string{"wave.first_per_minute=400", "enemy.chaser.health=40"}, sturdy...)

// BenchmarkFeel has the figures of whole runs.
func TestFeelOnWan(t *testing.T) {
	var f feel
	f.watch(newDuel(t, 1, wan, hardFight...), 90*time.Second, false)
	t.Logf("%+v, kills %+v, enemies off by %.2f widths", f.fairness, f.killsTakenBack, f.enemyError())
	require.Greater(t, f.unfairHits.whole, 20)
	assert.Zero(t, f.frozen)
	assert.Less(t, f.unfairHits.percent(), 9.0)
	assert.Less(t, f.killsTakenBack.percent(), 1.0)
	assert.Less(t, f.enemyError(), 0.5)
}

func TestASlowDeviceStillAnswersAtOnceAndNeverFreezes(t *testing.T) {
	var f feel
	d := newDuel(t, 1, wan, hardFight...)
	d.guest.thrift = 3
	f.watch(d, 60*time.Second, false)
	require.Greater(t, f.lateDashes.whole, 3)
	assert.Zero(t, f.lateDashes.part)
	assert.Zero(t, f.frozen)
	assert.Less(t, f.enemyError(), 1.0)
}

func TestAGuestKeepsItsBeatsClearOfTheRows(t *testing.T) {
	for seed := range uint64(8) {
		d := newDuel(t, seed, transport.Link{Delay: 2 * time.Millisecond, Jitter: 2 * time.Millisecond})
		d.run(5 * time.Second)
		stalls, delay := d.measure(d.guest, 5*time.Second)
		assert.Zero(t, stalls)
		assert.Less(t, delay, 18*time.Millisecond, "seed %d", seed)
	}
}
