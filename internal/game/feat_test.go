package game

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

func TestDifficultyScalesEnemies(t *testing.T) {
	var health, damage [DifficultyCount]int32
	for d := range DifficultyCount {
		s := quiet(t, 1)
		s.flags = (Easy | Hard | NoHealers).With(d)
		require.Equal(t, []any{d, NoHealers}, []any{s.flags.Difficulty(), s.flags.With(NormalRun)})
		s.put(Tackler, 0, 0)
		s.run(1)
		health[d], damage[d] = s.enemies[0].Health, 100-s.Pilot(0).Health
	}
	assert.IsIncreasing(t, health[:])
	assert.IsIncreasing(t, damage[:])
	tackler := content.Default().Enemies[Tackler]
	assert.Equal(t, []int32{tackler.Health, tackler.Damage}, []int32{health[NormalRun], damage[NormalRun]})
	assert.Equal(t, HardRun, (Easy | Hard).Difficulty(), "the Hard switch works in an Easy room")
}

func TestAHitDependsOnTheCrewsSize(t *testing.T) {
	for pilots, want := range map[int]int32{1: 50, 2: 45, 3: 55, 4: 60} {
		s := quiet(t, pilots, "crew.pair_shield_percent=10", "crew.damage_percent=10")
		s.hurt(0, 50)
		assert.Equal(t, want, 100-s.Pilot(0).Health, "%d pilots", pilots)
	}
}

func TestAHullMayFireLessOften(t *testing.T) {
	for slow, want := range map[string]uint32{"0": 20, "50": 10} {
		s := quiet(t, 1, "weapon.blaster.interval_ticks=30", "hull.scout.slow_fire_percent="+slow)
		s.pilots[0].upgrades[Blaster] = 1
		s.run(10*second-2, session.Input{AimX: 127})
		assert.Equal(t, want, s.Pilot(0).Volleys)
	}
}

func TestTheAssistHelpsOnePilot(t *testing.T) {
	s := quiet(t, 2)
	require.NoError(t, s.Validate(SetAssist(1, true), false))
	s.do(SetAssist(1, true))
	s.hurt(0, 50)
	s.hurt(1, 50)
	assert.Equal(t, []int32{50, 80}, []int32{s.Pilot(0).Health, s.Pilot(1).Health})
	s.run(6 * second)
	assert.Equal(t, []int32{50, 84}, []int32{s.Pilot(0).Health, s.Pilot(1).Health})
	assert.Greater(t, s.magnetReach(&s.pilots[1]), s.magnetReach(&s.pilots[0]))

	s.hurt(1, 1000)
	s.run(10*second - selfRescue)
	require.True(t, s.Pilot(1).Downed)
	s.run(selfRescue)
	assert.False(t, s.Pilot(1).Downed)
	assert.Equal(t, []Score{{}, {Downs: 1}}, []Score{s.Pilot(0).Score, s.Pilot(1).Score})
}

// Each trial returns a number that the reward raises.
func TestEachRewardDoesSomething(t *testing.T) {
	hits := func(in session.Input, ticks int) func(*Sim) int32 {
		return func(s *Sim) int32 {
			s.put(Chaser, 60, 0)
			s.pilots[0].course = 0
			s.run(ticks, in)
			return int32(s.tally.Hits)
		}
	}
	rerolls := func(s *Sim) int32 { return s.levelUp().Rerolls }
	trials := [FeatCount]func(*Sim) int32{
		FirstFlight: rerolls, Arsenal: rerolls,
		Inventor: hits(session.Input{Decoy: true}, 5*second), Exterminator: hits(session.Input{Dash: true}, second),
		Traveller: func(s *Sim) int32 {
			s.pilots[0].health, s.portal = 1, PortalChoosing
			s.do(PickArena(1))
			return s.Pilot(0).Health
		},
		Gatecrasher: func(s *Sim) int32 {
			s.do(session.Join(2, session.Pilot{Setup: s.pilots[0].setup.Encode()}))
			return int32(s.Pilot(2).Upgrades[Blaster])
		},
		TreasureHunter: func(s *Sim) int32 {
			s.pilots[0].health, s.pilots[0].upgrades[Power] = 1, 1
			s.openChest()
			return s.Pilot(0).Health
		},
		Lifesaver: func(s *Sim) int32 {
			s.pilots[1].at, s.pilots[1].health = s.pilots[0].at, 0
			s.run(int(s.tun.Pilot.ReviveTicks / 2))
			return int32(s.Pilot(0).Revives)
		},
		GiantSlayer: func(s *Sim) int32 {
			s.do(DeployDrones(0))
			return int32(s.DroneBay(0).SecondsLeft)
		},
		HiveBreaker: func(s *Sim) int32 {
			s.put(Chaser, 10, 0)
			s.run(1)
			return int32(s.tally.Hits)
		},
		Champion: func(s *Sim) int32 {
			s.hurt(0, 1000)
			survived := s.Pilot(0).Health
			s.run(arrivalMercy)
			s.hurt(0, 1000)
			require.True(t, s.Pilot(0).Downed, "only once")
			return survived
		},
		Legend: func(s *Sim) int32 { return int32(s.Pilot(0).Feats >> Legend) },
	}
	for feat := range FeatCount {
		with := func(feats FeatSet) int32 {
			s := quiet(t, 2, "enemy.speed_percent=0")
			s.pilots[0].setup.Feats, s.pilots[1].at = feats, s.pilots[0].at.Add(fixed.Units(0, 300))
			return trials[feat](s)
		}
		assert.Greater(t, with(FeatSet(0).With(feat)), with(0), feat.String())
	}
}

func TestAResultIsFiledUnderItsEasiestDifficultyAndLargestCrew(t *testing.T) {
	lose := func(c *content.Content, commands ...session.Command) (Result, bool) {
		st := start(1, 2, Setup{})
		st.Flags = uint32(Hard)
		s, err := New(c, st)
		require.NoError(t, err)
		for _, command := range commands {
			s.run(second)
			s.do(command)
		}
		_, counts := s.Result()
		require.False(t, counts || s.Feats(0) != 0, "it is not over")
		s.pilots[0].health, s.pilots[1].health = 0, 0
		s.run(1)
		assert.EqualValues(t, 25, s.Pilot(0).Gold)
		assert.Equal(t, FeatSet(0).With(FirstFlight), s.Feats(0))
		return s.Result()
	}
	result, counts := lose(load(t, "spawn.fallback_x=5"), SetFlags(Easy), SetFlags(Hard), bySession(1, session.KindLeave))
	assert.True(t, counts)
	assert.Equal(t, Result{Difficulty: EasyRun, Crew: 2, Seconds: 3, Level: 1}, result)

	_, counts = lose(load(t, "boss.health=1"))
	assert.False(t, counts)
	_, counts = lose(content.Default(), Patch("boss.health", 1))
	assert.False(t, counts)
	_, counts = lose(content.Default(), SetFlags(NoChasers), SetFlags(0))
	assert.False(t, counts)
}

// The script is what the CPUs are compared on.
func TestTheScriptMeetsEverything(t *testing.T) {
	sc, err := NewScript(content.Default(), 1234, session.Seats, NormalRun)
	require.NoError(t, err)
	var enemies [EnemyKindCount]bool
	var shots [ShotKindCount]bool
	var zones [ZoneKindCount]bool
	var effects [effectKindCount]bool
	var elite, current, wired, mending bool
	s := sc.Sim
	for sc.Next().End == session.Running {
		enemies[s.boss.Kind] = enemies[s.boss.Kind] || s.boss.Health > 0
		for _, e := range s.enemies {
			enemies[e.Kind], elite = true, elite || e.Elite
		}
		for _, shot := range s.shots {
			shots[shot.Kind] = true
		}
		for _, z := range s.zones {
			zones[z.Kind] = true
		}
		for _, e := range s.effects {
			effects[e.Kind] = true
		}
		current, wired, mending = current || s.Current() != fixed.Vec{}, wired || s.wired(0) != 0, mending || s.mended(1) != 0
	}
	for _, met := range [][]bool{enemies[:], shots[:], zones[:], effects[:], {elite, current, wired, mending}} {
		assert.NotContains(t, met, false)
	}
	assert.EqualValues(t, 4, s.felled)
}
