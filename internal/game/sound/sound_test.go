package sound

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/session"
)

func mix(t *testing.T, p *Player, n int) []int16 {
	out := make([]int16, n)
	require.NoError(t, binary.Read(p, binary.LittleEndian, out))
	return out
}

func TestEffectsPlayWholeAndEndQuietly(t *testing.T) {
	var p Player
	for e := range effectCount {
		want := samples()[e]
		assert.Greater(t, slices.Max(want), int16(500), "effect %d", e)
		assert.InDelta(t, 0, want[len(want)-1], 20, "effect %d", e)
		p.Play(e)
		assert.Equal(t, want, append(mix(t, &p, 100), mix(t, &p, len(want)-100)...))
		assert.Empty(t, p.voices)
	}
}

func TestManyVoicesClipAndMuteIsImmediate(t *testing.T) {
	var p Player
	for range 100 {
		p.Play(Hurt)
	}
	assert.Len(t, p.voices, maxVoices)
	for i, sample := range mix(t, &p, 2000) {
		require.GreaterOrEqual(t, int(sample)*int(samples()[Hurt][i]), 0, "a sum wrapped around")
	}
	p.SetMuted(true)
	p.Play(Victory)
	out := bytes.Repeat([]byte{1}, 64)
	_, err := p.Read(out)
	require.NoError(t, err)
	assert.Equal(t, make([]byte, 64), out)
}

func TestEarHearsARun(t *testing.T) {
	var e ear
	heard := map[Effect]int{}
	count := func(effect Effect) { heard[effect]++ }
	sc, err := game.NewScript(content.Default(), 1234, 1, game.NormalRun)
	require.NoError(t, err)
	for end := session.Running; end == session.Running; end = sc.Next().End {
		e.listen(sc.Sim, session.SeatsOf(0), count)
		e.listen(sc.Sim, session.SeatsOf(0), func(effect Effect) { t.Fatalf("effect %d from an unchanged game", effect) })
	}
	for _, effect := range []Effect{Shoot, Kill, Gem, Coin, Dash, Deploy, LevelUp, Warning, Impact, Chest} {
		assert.Greater(t, heard[effect], 5, "effect %d", effect)
	}
	assert.Equal(t, []int{2, 5 * game.BossPhases, 1, 0}, []int{heard[Portal], heard[Alarm], heard[Victory], heard[Hurt]})
	last := sc.Sim.Pilot(0)
	assert.Equal(t, []int{int(evolutions(&last)), 4, 3, 1}, []int{heard[Evolve], heard[Felled], heard[Count], heard[Go]})
	assert.Positive(t, heard[Evolve])

	clear(heard)
	idle, err := game.New(content.Default(), sc.Start)
	require.NoError(t, err)
	e.listen(idle, session.SeatsOf(0), count)
	e.listen(sc.Sim, session.SeatsOf(0), count)
	assert.Empty(t, heard, "a seek is silent")
	for idle.Status().End == session.Running {
		idle.Apply(&session.Row{Inputs: [session.Seats]session.Input{{AimX: 1}}})
		e.listen(idle, session.SeatsOf(0), count)
	}
	assert.Positive(t, heard[Hurt])
	assert.Equal(t, []int{1, 1}, []int{heard[Down], heard[Defeat]})
}

func TestEachListenerIsHeard(t *testing.T) {
	dashes := func(listeners session.SeatSet) (n int) {
		s, err := game.New(content.Default(), session.Start{Pilots: [session.Seats]*session.Pilot{{}, {}, {}}})
		require.NoError(t, err)
		var e ear
		for tick := range 40 {
			var row session.Row
			if tick%10 == 5 {
				row.Inputs[tick/10] = session.Input{Moving: true, Dash: true}
			}
			s.Apply(&row)
			e.listen(s, listeners, func(effect Effect) {
				if effect == Dash {
					n++
				}
			})
		}
		return n
	}
	assert.Equal(t, []int{0, 1, 2}, []int{dashes(0), dashes(session.SeatsOf(1)), dashes(session.SeatsOf(0, 2))})
}

func TestWhatAPredictionTakesBackSoundsOnce(t *testing.T) {
	c, err := content.Load("", []string{"spawn.enemy_distance=200", "hull.scout.health=5000", "wave.first_per_minute=200"})
	require.NoError(t, err)
	listen := func(wavering bool) map[Effect]int {
		s, err := game.New(c, session.Start{Pilots: [session.Seats]*session.Pilot{{}}})
		require.NoError(t, err)
		var e ear
		var shown game.Sim
		heard := map[Effect]int{}
		inputs := func(tick int) [session.Seats]session.Input {
			return [session.Seats]session.Input{{Dash: tick%200 == 50, Decoy: tick == 900}}
		}
		for tick := range 1200 {
			s.Apply(&session.Row{Inputs: inputs(tick)})
			shown.CopyFrom(s)
			for ahead := 1; ahead <= 12; ahead++ {
				guess := inputs(tick + ahead)
				if wavering && tick%2 == 1 {
					guess[0] = session.Input{Moving: true, AimX: 1}
				}
				shown.Guess(&guess, session.SeatsOf(0))
			}
			e.listen(&shown, session.SeatsOf(0), func(effect Effect) { heard[effect]++ })
		}
		return heard
	}
	steady, wavering := listen(false), listen(true)
	for _, effect := range []Effect{Kill, Gem, Hurt, Dash, Deploy} {
		assert.Positive(t, steady[effect], "effect %d", effect)
		assert.InDelta(t, steady[effect], wavering[effect], float64(steady[effect]/10), "effect %d", effect)
	}
}

func TestTheEndIsHeardThoughThePictureWasBeyondIt(t *testing.T) {
	c, err := content.Load("", []string{"spawn.enemy_distance=200", "hull.scout.health=1", "enemy.chaser.health=9000"})
	require.NoError(t, err)
	s, err := game.New(c, session.Start{Pilots: [session.Seats]*session.Pilot{{}}})
	require.NoError(t, err)
	var e ear
	var shown game.Sim
	heard := map[Effect]int{}
	for s.Status().End == session.Running {
		shown.CopyFrom(s)
		for range 12 {
			shown.Guess(&[session.Seats]session.Input{}, session.SeatsOf(0))
		}
		e.listen(&shown, session.SeatsOf(0), func(effect Effect) { heard[effect]++ })
		s.Apply(&session.Row{})
	}
	assert.Equal(t, []int{1, 0, 0}, []int{heard[Hurt], heard[Down], heard[Defeat]})
	e.listen(s, session.SeatsOf(0), func(effect Effect) { heard[effect]++ })
	assert.Equal(t, []int{1, 1, 1}, []int{heard[Hurt], heard[Down], heard[Defeat]})
}

func TestEachShowerSoundsOnceHoweverFarAheadThePictureIs(t *testing.T) {
	c, err := content.Load("", []string{"hazard.first_wave=1", "hazard.meteor_ticks=300", "pilot.invulnerable=true",
		"wave.first_per_minute=0"})
	require.NoError(t, err)
	s, err := game.New(c, session.Start{Pilots: [session.Seats]*session.Pilot{{}}})
	require.NoError(t, err)
	var e ear
	var shown game.Sim
	heard := map[Effect]int{}
	for tick := range 1100 {
		s.Apply(&session.Row{})
		shown.CopyFrom(s)
		for range 20 + tick%2 {
			shown.Guess(&[session.Seats]session.Input{}, session.SeatsOf(0))
		}
		e.listen(&shown, session.SeatsOf(0), func(effect Effect) { heard[effect]++ })
	}
	assert.Equal(t, []int{3, 3}, []int{heard[Warning], heard[Impact]})
}
