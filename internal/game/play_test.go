package game

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// clearOfRocks does not use the terrain, which it judges.
func clearOfRocks(a *content.Arena, at fixed.Vec, radius int32) bool {
	return at.X >= radius && at.Y >= radius && at.X <= a.Width*unit-radius && at.Y <= a.Height*unit-radius &&
		!slices.ContainsFunc(a.Rocks, func(r content.Rock) bool { return at.Near(fixed.Units(r.X, r.Y), r.Radius*unit+radius) })
}

func TestEverySpawnIsInOpenSpace(t *testing.T) {
	c, random := content.Default(), rand.New(rand.NewPCG(1, 1))
	for i := range c.Arenas {
		for range 500 {
			wanted := fixed.Units(random.Int32N(4400)-600, random.Int32N(3600)-600)
			spawn := Place(c, i, wanted)
			require.True(t, clearOfRocks(&c.Arenas[i], spawn.At, ShipRadius), "%v in arena %d", wanted, i)
			require.Equal(t, !clearOfRocks(&c.Arenas[i], wanted, ShipRadius), spawn.Moved())
		}
	}

	buried := []string{"arena.belt.rocks=[[1600,1200,600]]", "arena.belt.spawns=[[1600,1200]]"}
	s := quiet(t, 1, append(buried, "spawn.fallback_x=70", "spawn.fallback_y=90")...)
	assert.Equal(t, Spawn{fixed.Units(1600, 1200), fixed.Units(70, 90)}, s.Pilot(0).Spawn)
	for _, rocks := range []string{buried[0], "arena.belt.rocks=[[1500,1200,600],[1700,1200,600]]"} {
		s = quiet(t, 1, rocks, buried[1]) // the fallback is buried too
		assert.True(t, clearOfRocks(s.terrain().arena, s.Pilot(0).At, ShipRadius))
	}
}

func TestShipsNeverOverlapRocks(t *testing.T) {
	st := start(3, 4, Setup{})
	st.Arena = 2
	sc := flown(t, load(t, "pilot.invulnerable=true", "dash.recharge_ticks=1", "hull.scout.speed=600", "wave.seconds=3"), st)
	for tick := uint32(1); tick < 2400; tick += 3 {
		s := sc.runTo(tick)
		for _, p := range s.pilots {
			require.True(t, clearOfRocks(s.terrain().arena, p.at, ShipRadius))
		}
		for _, e := range s.enemies {
			require.True(t, clearOfRocks(s.terrain().arena, e.At, e.Kind.Radius()))
		}
	}
}

func TestSpeedDashAndTether(t *testing.T) {
	s := quiet(t, 1)
	s.run(second, toward(0))
	assert.Equal(t, fixed.Vec{X: s.Pilot(0).Speed}, s.Pilot(0).Velocity)
	s.put(Chaser, 30, 0)
	s.run(1, session.Input{Dash: true})
	assert.Greater(t, s.Pilot(0).Velocity.X, 3*s.Pilot(0).Speed)
	s.run(second, session.Input{Dash: true})
	assert.Zero(t, s.Pilot(0).Velocity, "no second dash before the recharge")
	assert.Equal(t, s.Pilot(0).MaxHealth, s.Pilot(0).Health, "a dash goes through enemies")

	s = quiet(t, 2)
	s.run(10*second, toward(fixed.Half), toward(0))
	assert.InDelta(t, 845, s.Pilot(1).At.Sub(s.Pilot(0).At).Len()/unit, 20)
}

func TestDecoyDrawsEnemies(t *testing.T) {
	s := quiet(t, 1)
	s.put(Chaser, 0, 300)
	s.run(1, session.Input{Decoy: true})
	s.run(230, toward(0))
	assert.True(t, s.enemies[0].At.Near(s.Pilot(0).DecoyAt, 10*unit))
	s.run(second, session.Input{Decoy: true})
	assert.False(t, s.enemies[0].At.Near(s.Pilot(0).DecoyAt, 50*unit))
}

func TestReviveAndDefeat(t *testing.T) {
	s := quiet(t, 2)
	s.hurt(0, 1000)
	s.run(300, toward(0))
	require.True(t, s.Pilot(0).Downed, "its friend is too far")
	s.pilots[1].at = s.pilots[0].at
	s.run(int(s.tun.Pilot.ReviveTicks))
	assert.Equal(t, s.Pilot(0).MaxHealth/2, s.Pilot(0).Health)

	s.put(Chaser, 0, 0)
	s.run(minute)
	assert.Equal(t, session.GameOver, s.Status().End)
}

func TestEachWeaponHitsWhatItShould(t *testing.T) {
	// Enemies stand 100 and 200 units to the right, and 110 to the left.
	for weapon, want := range map[Upgrade][]bool{
		Blaster: {true, false, false}, Scatter: {true, false, false}, Nova: {true, false, true},
		Seeker: {true, false, false}, Lance: {true, true, false},
	} {
		s := quiet(t, 1, "enemy.speed_percent=0", "enemy.chaser.health=1000")
		s.pilots[0].upgrades[weapon] = 1
		s.put(Chaser, 100, 0)
		s.put(Chaser, 200, 0)
		s.put(Chaser, -110, 0)
		s.run(30)
		for i, e := range s.enemies {
			assert.Equal(t, want[i], e.Health < e.MaxHealth, "%v on enemy %d", weapon, i)
		}
	}

	s := quiet(t, 1, "enemy.speed_percent=0", "enemy.gold_percent=100", "arena.belt.rocks=[[1640,1140,30]]")
	s.pilots[0].upgrades[Blaster], s.pilots[0].upgrades[Lance] = 1, 1
	s.put(Chaser, 200, 0)
	s.put(Chaser, 0, 80)
	s.run(3*second, session.Input{AimX: 127})
	require.Len(t, s.enemies, 2, "one is behind a rock, and the other is not aimed at")
	s.run(3 * second)
	assert.Equal(t, []int32{1, 1, 1}, []int32{int32(s.Pilot(0).Kills), s.Pilot(0).Gold, s.experience})
}

func TestShooterKeepsItsDistanceAndFires(t *testing.T) {
	s := quiet(t, 1)
	s.put(Shooter, 450, 0)
	s.run(5 * second)
	assert.False(t, s.enemies[0].At.Near(s.Pilot(0).At, 300*unit))
	assert.Less(t, s.Pilot(0).Health, s.Pilot(0).MaxHealth)
}

func TestTacklerCanBeDodged(t *testing.T) {
	for _, dodge := range []bool{false, true} {
		s := quiet(t, 1)
		s.put(Tackler, 250, 0)
		s.enemies[0].timer = 0
		s.run(1)
		from := s.enemies[0].At
		s.run(40, session.Input{Moving: dodge, Move: 64})
		require.Equal(t, WindingUp, s.enemies[0].Stance)
		require.Equal(t, from, s.enemies[0].At)
		s.run(50)
		assert.Equal(t, dodge, s.Pilot(0).Health == s.Pilot(0).MaxHealth)
	}
}

func TestSuppressorSlowsFire(t *testing.T) {
	volleys := func(distance int32) uint32 {
		s := quiet(t, 1, "enemy.speed_percent=0", "enemy.suppressor.fire_percent=50", "weapon.blaster.interval_ticks=20")
		s.pilots[0].upgrades[Blaster] = 1
		s.put(Suppressor, -distance, 0)
		s.run(390, session.Input{AimX: 1})
		return s.Pilot(0).Volleys
	}
	assert.Equal(t, []uint32{20, 10}, []uint32{volleys(300), volleys(100)})
}

func TestHealerMendsOthersNearby(t *testing.T) {
	s := quiet(t, 1, "enemy.speed_percent=0")
	s.put(Healer, 300, 0)
	s.put(Chaser, 400, 0)
	s.put(Chaser, 700, 0)
	for i := range s.enemies {
		s.enemies[i].Health = 1
	}
	s.run(10 * second)
	assert.Equal(t, []int32{1, s.enemies[1].MaxHealth, 1}, []int32{s.enemies[0].Health, s.enemies[1].Health, s.enemies[2].Health})
}

func TestDrones(t *testing.T) {
	with := func(kind DroneKind) *Sim {
		s := quiet(t, 1, "enemy.speed_percent=0", "enemy.chaser.health=10000")
		s.pilots[0].health = 1
		s.put(Chaser, 200, 0)
		s.put(Chaser, 0, 60)
		s.do(Loadout(0, [DroneSlots]DroneKind{kind, kind, kind}), DeployDrones(0))
		s.run(5 * second)
		return s
	}
	assert.Positive(t, with(Gunner).tally.Hits)
	assert.Greater(t, with(Medic).Pilot(0).Health, int32(5))
	assert.Zero(t, with(Medic).tally.Hits)

	s := with(Guard)
	assert.Less(t, s.enemies[1].Health, s.enemies[0].Health)
	assert.True(t, s.hitsPilot(&Shot{At: s.DroneBay(0).At[1], Kind: Plasma, damage: 5}))
	assert.EqualValues(t, 1, s.Pilot(0).Health)
	assert.ErrorContains(t, s.Validate(Loadout(0, [DroneSlots]DroneKind{}), false), "drones are out")
	s.run(20 * second)
	assert.ErrorContains(t, s.Validate(DeployDrones(0), false), "ready in 35 s")
	s.run(35 * second)
	assert.NoError(t, s.Validate(DeployDrones(0), false))
}

func TestWavesRiseAndFlagsApply(t *testing.T) {
	spawned := func(clock int32, flags Flags) (kinds [Boss]int, health int32) {
		s, err := New(content.Default(), start(1, 4, Setup{}))
		require.NoError(t, err)
		s.flags = flags
		for s.clock = clock + 1; s.clock < clock+29*second; s.clock++ {
			s.spawnWave()
		}
		for _, e := range s.enemies {
			if kinds[e.Kind]++; e.Kind == Chaser {
				health = e.Health
			}
			require.False(t, e.At.Near(s.pilots[0].at, 300*unit))
		}
		return kinds, health
	}
	early, weak := spawned(0, 0)
	late, strong := spawned(8*minute, 0)
	hard, stronger := spawned(8*minute, Hard|NoTacklers)
	assert.Equal(t, [Boss]int{Chaser: early[Chaser]}, early)
	assert.NotContains(t, late, 0)
	assert.Greater(t, late[Chaser], 2*early[Chaser])
	assert.Zero(t, hard[Tackler])
	assert.True(t, weak < strong && strong < stronger)
}

func TestBossPhasesAndVictory(t *testing.T) {
	s := quiet(t, 1, "run.boss_second=1", "pilot.invulnerable=true")
	s.run(second)
	for want := int32(1); want <= BossPhases; want++ {
		var charged bool
		for range 8 * second {
			s.run(1)
			charged = charged || s.boss.Stance == Charging
		}
		_, phase := s.Boss()
		assert.Equal(t, want, phase)
		assert.NotEmpty(t, s.shots)
		assert.Equal(t, want > 1, len(s.enemies) > 0, "summons")
		assert.Equal(t, want == 3, charged)
		s.strike(0, &s.boss, s.boss.MaxHealth/BossPhases+1)
	}
	s.run(1)
	assert.Equal(t, session.Finished, s.Status().End)
	assert.Equal(t, s.tun.Run.VictoryGold, s.Pilot(0).Gold)
}

func TestScriptUsesEveryCommandAndBeatsTheBoss(t *testing.T) {
	for _, pilots := range []int{1, 4} {
		sc, err := NewScript(content.Default(), 1234, pilots, NormalRun)
		require.NoError(t, err)
		var shadow Sim
		used := map[session.Kind]bool{}
		for sc.Sim.end == session.Running && sc.Sim.tick < longestRun {
			shadow.CopyFrom(sc.Sim)
			for _, c := range sc.Next().Commands {
				used[c.Kind] = used[c.Kind] || shadow.Validate(c, true) == nil
			}
		}
		for _, c := range everyCommand(0) {
			assert.Equal(t, c.Kind < KindCheatSpawn || c.Kind > KindCheatSkip, used[c.Kind], "kind %d", c.Kind)
		}
		assert.Equal(t, session.Finished, sc.Sim.end)
		assert.Greater(t, sc.Sim.tick, uint32(36000))
	}
}

func TestProbeCoversAWholeRun(t *testing.T) {
	s := probe()
	assert.Equal(t, PortalPassed, s.portal)
	assert.Positive(t, s.bossClock)
	assert.Greater(t, s.LevelUps(), 8)
	assert.Greater(t, s.tally.Kills, uint32(10))
}
