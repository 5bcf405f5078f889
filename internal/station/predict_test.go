package station

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

func heading(turn float64) session.Input {
	return session.Quantize(math.Cos(2*math.Pi*turn), math.Sin(2*math.Pi*turn), 0, 0)
}

// steered starts a run on wan with no enemies and a guest that a test steers.
func steered(t *testing.T, seed uint64) (w *world, host, guest *device) {
	w = newWorld(t, seed, wan, "wave.first_per_minute=0", "wave.more_per_minute=0", "wave.rush=0")
	host = w.host(netplay.RoomOptions{StartWith: 2})
	guest = w.join("a", host, netplay.GuestOptions{}, person)
	w.until(5*time.Second, "the run starts", has[netplay.Started](host, guest))
	w.run(time.Second)
	return w, host, guest
}

func TestShipAnswersAKeyInTheNextFrame(t *testing.T) {
	w, _, guest := steered(t, 1)
	before := guest.view().Predicted[1].At
	guest.input = func() session.Input { return heading(0) }
	w.run(session.Interval - 1)
	w.until(session.Interval, "the guest's next frame", func() bool { return guest.view().Predicted[1].At.X > before.X })
	assert.Equal(t, before, guest.Sim.Pilot(1).At, "the game itself has not heard of it yet")
}

// Run with -v for the table.
func TestPredictionError(t *testing.T) {
	t.Parallel()
	nearestRock := func(sim *game.Sim) (centre fixed.Vec) {
		arena, _ := sim.Arena()
		ship := sim.Pilot(1).At
		for i, rock := range arena.Rocks {
			if at := fixed.Units(rock.X, rock.Y); i == 0 || at.Sub(ship).Square() < centre.Sub(ship).Square() {
				centre = at
			}
		}
		return centre
	}
	for _, c := range []struct {
		name  string
		input func(frame int, sim *game.Sim) session.Input
	}{
		{"idle", func(int, *game.Sim) session.Input { return session.Input{} }},
		{"straight", func(frame int, _ *game.Sim) session.Input { return heading(float64(frame/180) / 2) }},
		{"turn", func(frame int, _ *game.Sim) session.Input { return heading(float64(frame) / 120) }},
		{"figure-eight", func(frame int, _ *game.Sim) session.Input { return heading(0.38 * math.Sin(float64(frame)/30)) }},
		{"dash", func(frame int, _ *game.Sim) session.Input {
			in := heading(float64(frame/160) / 2)
			in.Dash = frame%160 == 40
			return in
		}},
		{"stop", func(frame int, _ *game.Sim) session.Input {
			if frame%60 >= 30 {
				return session.Input{}
			}
			return heading(float64(frame/60) / 4)
		}},
		{"along-a-rock", func(_ int, sim *game.Sim) session.Input {
			return session.Input{Moving: true, Move: uint8(nearestRock(sim).Sub(sim.Pilot(1).At).Angle()) + 20}
		}},
	} {
		var errs []float64
		var mean float64
		for seed := range uint64(8) {
			errs = append(errs, predictionErrors(t, seed, c.input)...)
		}
		slices.Sort(errs)
		for _, e := range errs {
			mean += e / float64(len(errs))
		}
		p99 := errs[len(errs)*99/100]
		t.Logf("%-13s mean %.2f, 99th percentile %.2f ticks of travel, over %d inputs", c.name, mean, p99, len(errs))
		require.Greater(t, len(errs), 8000)
		assert.LessOrEqual(t, mean, 1.0, c.name)
		assert.LessOrEqual(t, p99, 3.0, c.name)
	}
}

// predictionErrors compares where the ship was predicted to be after each input, on the frame of
// that input, with where the host's game has it once it has used that input.
func predictionErrors(t *testing.T, seed uint64, input func(int, *game.Sim) session.Input) (errs []float64) {
	w, host, guest := steered(t, seed)
	sim := guest.Sim
	frame, predicted := 0, map[uint32]fixed.Vec{}
	guest.input = func() session.Input { frame++; return input(frame, sim) }
	for frame < 1200 {
		w.step()
		unconfirmed := guest.pending()
		newest := guest.Status().Last.Seqs[1] + uint32(len(unconfirmed))
		if _, known := predicted[newest]; !known {
			predicted[newest] = sim.Predict(1, unconfirmed).At
		}
		used, ship := host.Status().Last.Seqs[1], host.Sim.Pilot(1)
		if at, ok := predicted[used]; ok {
			errs = append(errs, float64(at.Sub(ship.At).Len())/float64(ship.Speed))
			delete(predicted, used)
		}
	}
	return errs
}

func TestCorrectionsAreBlendedAndJumpsAreNot(t *testing.T) {
	w, host, guest := steered(t, 1)
	w.link = awful
	frame, shown := 0, guest.view().Predicted[1].At
	speed := guest.Sim.Pilot(1).Speed
	guest.input = func() session.Input {
		now := guest.view().Predicted[1].At
		require.Less(t, now.Sub(shown).Len(), 2*speed, "frame %d", frame)
		frame, shown = frame+1, now
		return heading(float64(frame) / 120)
	}
	w.run(20 * time.Second)
	guest.input = nil
	w.run(2 * time.Second)
	assert.Equal(t, host.Sim.Pilot(1).At, guest.view().Predicted[1].At, "at rest nothing is left over")

	guest.ships[1].Frame(guest.Sim, 1, slices.Repeat([]session.Input{heading(0.25)}, 30))
	assert.Equal(t, guest.Sim.Pilot(1).At, guest.ships[1].Frame(guest.Sim, 1, nil).At, "half a second's error snaps")
}

func TestPredictionCannotAlterAChecksum(t *testing.T) {
	w := newWorld(t, 1, awful)
	crew := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{})
	guest, sim := crew[1], crew[1].Sim
	wild := slices.Repeat([]session.Input{{Moving: true, Move: 9, Dash: true, Decoy: true}}, 30)
	moved := 0
	for range 300 {
		w.run(100 * time.Millisecond)
		before := sim.AppendState(nil)
		if guest.ships[1].Frame(sim, 1, wild).At != sim.Pilot(1).At {
			moved++
		}
		require.Equal(t, before, sim.AppendState(nil))
	}
	require.Greater(t, moved, 250)
	w.finish(crew...) // the host predicts nothing
	assert.Empty(t, all[Desync](crew[1]))
}
