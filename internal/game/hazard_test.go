package game

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

func TestMeteorsWarnAndThenHitShipsAndEnemies(t *testing.T) {
	s := quiet(t, 2, "arena.belt.hazard=meteors", "enemy.speed_percent=0")
	s.run(29 * second)
	require.Empty(t, s.zones, "the first wave has none")
	for len(s.zones) == 0 {
		s.run(1)
	}
	s.zones = s.zones[:1]
	z := s.zones[0]
	s.pilots[0].at, s.pilots[1].at = z.At, z.At.Add(fixed.Vec{X: z.Radius + unit})
	s.put(Chaser, 0, 60)
	s.run(int(z.Ticks-z.Age) - 1)
	require.EqualValues(t, 100, s.Pilot(0).Health)
	s.run(1)
	assert.Equal(t, []int32{86, 100}, []int32{s.Pilot(0).Health, s.Pilot(1).Health})
	assert.Empty(t, s.enemies)
}

func TestAPulseHitsOnceUnlessInAGapOrADash(t *testing.T) {
	s := quiet(t, 3, "arena.belt.hazard=pulses", "hazard.first_wave=1", "dash.speed_percent=100", "dash.ticks=30")
	s.run(int(s.tun.Hazard.PulseTicks))
	require.Len(t, s.zones, 1)
	z := s.zones[0]
	for seat, turn := range []fixed.Angle{PulseGap + 10, PulseGap / 2, PulseGap + 10} {
		p := &s.pilots[seat]
		p.at, p.course = z.At.Add(fixed.Polar(z.Heading+turn, 300*unit)), z.Heading+turn+fixed.Half
	}
	s.run(35)
	s.run(2*second, session.Input{}, session.Input{}, session.Input{Dash: true})
	assert.Equal(t, []int32{86, 100, 100}, []int32{s.Pilot(0).Health, s.Pilot(1).Health, s.Pilot(2).Health})
}

func TestTheCurrentCarriesShipsAndTurns(t *testing.T) {
	s := quiet(t, 1, "arena.belt.hazard=current")
	from := s.pilots[0].at
	s.run(29 * second)
	require.Equal(t, from, s.pilots[0].at)
	s.run(3 * second)
	assert.InDelta(t, 2*s.tun.Hazard.CurrentSpeed, s.pilots[0].at.Sub(from).Len()/unit, 5)
	before := s.Current()
	s.run(30 * second)
	assert.Negative(t, before.Dot(s.Current()))
}

func TestEachArenaHasItsGuardianBeforeThePortal(t *testing.T) {
	for arena, kind := range []EnemyKind{Ram, Sentry, Weaver} {
		s := quiet(t, 1, "pilot.invulnerable=true", "hazard.first_wave=0", "run.portal_second=52")
		s.arena = uint8(arena)
		assert.Equal(t, Schedule{GuardianIn: 2, PortalIn: 52, BossIn: 600, Guardian: kind, Boss: Boss}, s.Schedule())
		s.run(2 * second)
		guardian, phase := s.Boss()
		require.True(t, s.Guarded() && phase == 1 && guardian.Kind == kind)
		assert.Zero(t, s.Schedule().GuardianIn)
		var fired, charged, knotted bool
		for range 8 * second {
			s.run(1)
			fired, charged = fired || len(s.shots) > 0, charged || s.boss.Stance == Charging
			knotted = knotted || slices.ContainsFunc(s.shots, func(shot Shot) bool { return shot.Velocity == fixed.Vec{} })
		}
		assert.Equal(t, []bool{true, kind == Ram, kind == Weaver}, []bool{fired, charged, knotted})

		var outlasting Sim
		outlasting.CopyFrom(s)
		outlasting.run(62 * second)
		outlasting.settle()
		assert.True(t, outlasting.portal == PortalPassed && !outlasting.Guarded() && outlasting.opened == 0, "it stays behind")

		s.strike(0, &s.boss, maxDamage)
		s.run(1)
		assert.Equal(t, session.Running, s.end)
		assert.Equal(t, guardianChests, len(s.chests)+int(s.opened))
		assert.True(t, s.Feats(0).Has(Gatecrasher))
	}
	assert.Zero(t, quiet(t, 1, "run.portal_second=20").Schedule().GuardianIn, "a short run has none")
}

func TestTheSeedPicksTheBoss(t *testing.T) {
	met := map[EnemyKind]int{}
	c := load(t, "run.boss_second=1")
	for seed := range uint64(40) {
		s, err := New(c, start(seed, 1, Setup{}))
		require.NoError(t, err)
		foretold := s.Schedule().Boss
		s.run(second)
		require.Equal(t, foretold, s.boss.Kind)
		met[foretold]++
	}
	assert.InDelta(t, 20, met[Hive], 8)
	assert.Equal(t, 40, met[Hive]+met[Boss])
}

func TestTheHivesPhases(t *testing.T) {
	s := quiet(t, 1, "run.boss_second=1", "boss.hive_percent=100", "pilot.invulnerable=true")
	s.run(second)
	for phase := int32(1); phase <= BossPhases; phase++ {
		var zones [ZoneKindCount]bool
		s.enemies = s.enemies[:0]
		for range 5 * second {
			s.run(1)
			for z := range s.Zones() {
				zones[z.Kind] = true
			}
		}
		assert.NotEmpty(t, s.enemies)
		assert.Equal(t, [ZoneKindCount]bool{Bomb: true, Pulse: phase > 1}, zones)
		assert.Equal(t, phase == 3, len(s.shots) > 0)
		s.strike(0, &s.boss, s.boss.MaxHealth/BossPhases+1)
	}
	s.run(1)
	assert.Equal(t, FeatSet(0).With(FirstFlight).With(HiveBreaker).With(Champion), s.Feats(0))
}

func TestThePortalWaitsForTheCrew(t *testing.T) {
	s := quiet(t, 2, "run.portal_second=1")
	s.run(second)
	s.pilots[0].at, s.pilots[1].at = s.portalAt, s.portalAt.Add(fixed.Vec{X: GatherRadius + unit})
	s.run(second)
	assert.Equal(t, Portal{Stage: PortalOpen, At: s.portalAt, SecondsLeft: 19, Next: 1, Gathered: 1, Needed: 2}, s.Portal())
	s.pilots[1].at.X -= 2 * unit
	s.run(1)
	assert.Equal(t, PortalChoosing, s.portal)
}

func TestTheCountdownHoldsTheRunAndTheTimeToChoose(t *testing.T) {
	s := quiet(t, 1)
	before := s.levelUp()
	assert.ErrorContains(t, s.Validate(StartCountdown(), false), "only the host")
	s.do(StartCountdown())
	for want := 3; want > 0; want-- {
		require.Equal(t, want, s.Countdown())
		for range second {
			s.Apply(&session.Row{Pause: session.PausedByGame})
		}
	}
	after, _ := s.Offer(0)
	assert.Equal(t, before, after)
	s.do(Pick(0, after.Roll, 0))
	assert.False(t, s.Status().Waiting)
	s.do(StartCountdown())
	assert.Equal(t, 3*second, s.settle())
}
