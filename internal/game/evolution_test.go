package game

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// levelUp opens a level-up for every pilot, and returns seat 0's.
func (s *Sim) levelUp() Offer {
	s.giveExperience(s.nextLevelAt())
	s.do(s.Due(nil)...)
	offer, _ := s.Offer(0)
	return offer
}

func TestAWeaponEvolvesAtItsTopLevelWithItsPassive(t *testing.T) {
	for _, r := range Recipes() {
		first := func(weapon, passive uint8) Choice {
			s := quiet(t, 1)
			s.pilots[0].upgrades[r.Weapon], s.pilots[0].upgrades[r.Passive] = weapon, passive
			return s.levelUp().Choices[0]
		}
		assert.Less(t, first(MaxLevel-1, 1).Upgrade, WeaponCount)
		assert.Less(t, first(MaxLevel, 0).Upgrade, WeaponCount)
		assert.Equal(t, Choice{r.Evolution, r.Evolution.String(), r.Evolution.Description(), 1, r.Weapon.String() + " evolves", ""},
			first(MaxLevel, 1))
	}
	s := quiet(t, 1)
	p := &s.pilots[0]
	assert.Empty(t, s.hint(p, RapidFire), "it has no Blaster")
	p.upgrades[Blaster] = 1
	assert.Equal(t, "At level 5 with Rapid Fire: Ricochet", s.hint(p, Blaster))
	assert.Equal(t, "With Blaster at level 5: Ricochet", s.hint(p, RapidFire))
}

// armed returns a pilot with one weapon at its top level, among enemies that stand still and do not die.
func armed(t *testing.T, weapon Upgrade, evolved bool, enemies ...[2]int32) *Sim {
	s := quiet(t, 1, "enemy.speed_percent=0", "enemy.chaser.health=100000", "pilot.invulnerable=true")
	s.pilots[0].upgrades[weapon] = MaxLevel
	if evolved {
		s.award(0, Ricochet+weapon)
	}
	for _, at := range enemies {
		s.put(Chaser, at[0], at[1])
	}
	return s
}

func TestEachEvolutionPlaysDifferently(t *testing.T) {
	hurt := func(e Enemy) bool { return e.Health < e.MaxHealth }
	east := session.Input{AimX: 127}
	for _, evolved := range []bool{false, true} {
		s := armed(t, Blaster, evolved, [2]int32{200, 0}, [2]int32{200, 120})
		s.run(second, east)
		assert.Equal(t, evolved, hurt(s.enemies[1]), "a bolt bounces out of its line")

		s = armed(t, Scatter, evolved)
		s.run(second, session.Input{Moving: true, AimX: 127})
		s.put(Chaser, -150, 0)
		s.run(1, east)
		assert.Equal(t, evolved, hurt(s.enemies[0]), "a mine lies in the wake")

		s = armed(t, Nova, evolved, [2]int32{100, 0})
		s.shots = append(s.shots, Shot{At: s.pilots[0].at.Add(fixed.Units(0, 100)), Kind: Plasma, life: minute})
		s.run(reelTicks + 1)
		assert.Equal(t, evolved, !s.enemies[0].At.Near(s.pilots[0].at, 170*unit), "an enemy is thrown back")
		assert.Equal(t, evolved, len(s.shots) == 0, "its shot is gone")

		s = armed(t, Seeker, evolved, [2]int32{300, 0}, [2]int32{390, 0})
		s.run(2 * second)
		assert.Equal(t, evolved, s.enemies[0].At.Near(s.enemies[1].At, 60*unit), "enemies are drawn together")

		s = armed(t, Lance, evolved, [2]int32{-100, 200})
		s.run(2*second, east)
		assert.Equal(t, evolved, hurt(s.enemies[0]), "a beam sweeps behind the ship")
	}
}

func TestAShipHoldsThreeWeapons(t *testing.T) {
	s := quiet(t, 1)
	p := &s.pilots[0]
	p.setup.Unlocked[Seeker], p.upgrades[Seeker], p.upgrades[Scatter] = true, 1, 1
	assert.True(t, s.available(p, Nova))
	p.upgrades[Blaster] = 1
	assert.Equal(t, []bool{false, true}, []bool{s.available(p, Nova), s.available(p, Seeker)})
}

func TestRerolls(t *testing.T) {
	s := quiet(t, 2)
	offer := s.levelUp()
	for left := int32(3); left > 0; left-- {
		require.Equal(t, left, offer.Rerolls)
		seen, reroll := s.pilots[0].offer, Reroll(0, offer.Roll)
		require.NoError(t, s.Validate(reroll, false))
		s.do(reroll, reroll) // a double press costs one
		assert.ErrorIs(t, s.Validate(Pick(0, offer.Roll, 0), false), errSettled)
		offer, _ = s.Offer(0)
		assert.False(t, slices.ContainsFunc(offer.Choices[:], func(c Choice) bool { return slices.Contains(seen[:], c.Upgrade) }))
	}
	assert.ErrorContains(t, s.Validate(Reroll(0, offer.Roll), false), "no rerolls left")
	friend, _ := s.Offer(1)
	assert.EqualValues(t, 3, friend.Rerolls)
}

func TestAnEliteDropsAChestForTheWholeCrew(t *testing.T) {
	s := quiet(t, 2, "wave.first_per_minute=60", "elite.seconds=2", "enemy.speed_percent=0")
	s.run(3 * second)
	elite := slices.IndexFunc(s.enemies, func(e Enemy) bool { return e.Elite })
	require.Positive(t, elite)
	assert.False(t, slices.ContainsFunc(s.enemies[elite+1:], func(e Enemy) bool { return e.Elite }))
	assert.Greater(t, s.enemies[elite].Health, 5*s.enemies[0].Health)
	assert.Greater(t, s.enemyDamage(&s.enemies[elite]), s.enemyDamage(&s.enemies[0]))

	health := s.enemies[elite].Health
	s.strike(1, &s.enemies[elite], maxDamage)
	assert.EqualValues(t, health, s.Pilot(1).Damage, "what a blow has to spare does not count")
	s.run(1)
	require.Len(t, s.chests, 1)
	s.pilots[0].upgrades[Nova] = 2
	s.pilots[1].upgrades[Nova], s.pilots[1].upgrades[Plating] = MaxLevel, 1
	s.pilots[0].at = s.chests[0].At

	var guessed Sim
	guessed.CopyFrom(s)
	guessed.Guess(&[session.Seats]session.Input{}, session.SeatsOf(0))
	assert.Len(t, guessed.chests, 1, "a prize is never taken back")
	s.run(1)
	assert.Empty(t, s.chests)
	assert.False(t, s.Status().Waiting)
	assert.EqualValues(t, 3, s.Pilot(0).Upgrades[Nova])
	assert.Equal(t, Repulsor, s.Pilot(1).Prize)
	assert.True(t, s.pilots[1].evolved(Nova))
	assert.GreaterOrEqual(t, s.Pilot(1).Gold, s.tun.Elite.ChestGold)
}

func TestCrewUpgrades(t *testing.T) {
	s := quiet(t, 2, "enemy.speed_percent=0", "enemy.chaser.health=100000")
	p, friend := &s.pilots[0], &s.pilots[1]
	assert.True(t, s.available(p, Tripwire) && s.available(p, Lifeline))
	p.upgrades[Tripwire], p.upgrades[Lifeline], p.health, friend.health = 1, 2, 10, 10
	friend.at = p.at.Add(fixed.Units(200, 0))
	s.put(Chaser, 100, 0)
	s.put(Chaser, 100, 80)
	s.run(5 * second)
	assert.EqualValues(t, 5*second/tripwireTicks*s.tun.Upgrade.TripwireDamage, s.enemies[0].MaxHealth-s.enemies[0].Health)
	assert.Equal(t, s.enemies[1].MaxHealth, s.enemies[1].Health)
	assert.Equal(t, []int32{10, 10 + 2*s.tun.Upgrade.LifelinePerMinute/12}, []int32{p.health, friend.health})
	assert.Equal(t, session.SeatsOf(1), s.Pilot(0).Wired&s.Pilot(0).Mending)

	friend.at = p.at.Add(fixed.Units(500, 0))
	assert.Zero(t, s.Pilot(0).Wired|s.Pilot(0).Mending)
	s.do(bySession(1, session.KindLeave))
	assert.False(t, s.available(p, Tripwire) || s.available(p, Lifeline))
}
