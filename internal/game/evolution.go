package game

import (
	"fmt"
	"slices"

	"darkcosmos/internal/game/fixed"
)

// Recipe says that a weapon at its top level, with any level of a passive, evolves.
type Recipe struct{ Weapon, Passive, Evolution Upgrade }

// Recipes returns one for each weapon, in their order.
func Recipes() [WeaponCount]Recipe {
	return [WeaponCount]Recipe{
		{Blaster, RapidFire, Ricochet}, {Scatter, Thrusters, Minelayer}, {Nova, Plating, Repulsor},
		{Seeker, Magnet, Singularity}, {Lance, Reactor, Lighthouse},
	}
}

const (
	bounces     = 2
	bounceReach = 170 * unit

	mineTicks   = 20 // between mines
	mineLife    = 6 * second
	mineTrigger = 22 * unit
	mineBlast   = 70 * unit

	// A shockwave throws an enemy back for reelTicks, at a speed that falls by reelSlowing a tick: 78 units in all.
	reelTicks   = 12
	reelSlowing = unit

	vortexRadius = 120 * unit
	vortexLife   = 90
	vortexPull   = 5 * unit / 2
	vortexTicks  = 15 // between its blows

	rayTicks = 4 // between the Lighthouse's flashes, in each tick of which it turns by rayTurn
	rayTurn  = 2
)

// recipeWith returns the recipe that takes a weapon or a passive, if its evolution is in the game.
func (s *Sim) recipeWith(u Upgrade) (Recipe, bool) {
	for _, r := range Recipes() {
		if u == r.Weapon || u == r.Passive {
			return r, s.tun.Evolutions[r.Weapon].DamagePercent > 0
		}
	}
	return Recipe{}, false
}

func (p *pilot) evolved(weapon Upgrade) bool { return p.upgrades[Ricochet+weapon] > 0 }

func (s *Sim) dueEvolution(p *pilot) (Upgrade, bool) {
	for weapon := range WeaponCount {
		if r, ok := s.recipeWith(weapon); ok && p.level(weapon) == MaxLevel && p.level(r.Passive) > 0 && !p.evolved(weapon) {
			return r.Evolution, true
		}
	}
	return 0, false
}

// hint words the evolution that an offered upgrade leads to.
func (s *Sim) hint(p *pilot, u Upgrade) string {
	r, ok := s.recipeWith(u)
	switch {
	case !ok:
		return ""
	case u == r.Weapon:
		return fmt.Sprintf("At level %d with %v: %v", MaxLevel, r.Passive, r.Evolution)
	case p.level(u) == 0 && p.level(r.Weapon) > 0:
		return fmt.Sprintf("With %v at level %d: %v", r.Weapon, MaxLevel, r.Evolution)
	}
	return ""
}

// evolvedDamage is that of what a weapon's evolution adds.
func (s *Sim) evolvedDamage(seat Seat, weapon Upgrade) int32 {
	return fixed.Percent(s.weaponDamage(seat, weapon), s.tun.Evolutions[weapon].DamagePercent)
}

// stepEvolutions runs those that keep their own time. The others act when their weapon fires.
func (s *Sim) stepEvolutions(seat Seat) {
	p := &s.pilots[seat]
	beat := s.clock + int32(seat) // so that a crew's work is spread over the ticks
	if p.evolved(Scatter) && beat%mineTicks == 0 && len(s.shots) < maxShots {
		s.shots = append(s.shots, Shot{At: p.at, damage: s.evolvedDamage(seat, Scatter), life: mineLife, Kind: Mine, Seat: seat})
	}
	if p.evolved(Lance) && beat%rayTicks == 0 {
		aim, reach := fixed.Angle(beat*rayTurn), s.tun.Weapons[Lance].Range*unit*3/5
		s.beam(seat, Ray, aim, reach, s.evolvedDamage(seat, Lance))
		s.beam(seat, Ray, aim+fixed.Half, reach, s.evolvedDamage(seat, Lance))
	}
}

// bounce sends a bolt on from the enemy that it has hit to another, if one is near.
func (s *Sim) bounce(bolt *Shot, from *Enemy) bool {
	next := s.nearby(bolt.At, bounceReach, from)
	if next == nil {
		return false
	}
	heading, speed := next.At.Sub(from.At).Angle(), perTick(s.tun.ShotSpeed)
	bolt.At = from.At.Add(fixed.Polar(heading, from.Kind.Radius()+shotRadius))
	bolt.Velocity, bolt.life = fixed.Polar(heading, speed), uint16(2*bounceReach/speed)
	bolt.damage = s.evolvedDamage(bolt.Seat, Blaster)
	bolt.hops--
	return true
}

func (s *Sim) tripsMine(mine *Shot) bool {
	if len(s.touching(mine.At, mineTrigger, 1)) == 0 {
		return false
	}
	s.blast(mine.Seat, mine.At, mineBlast, mine.damage)
	s.show(Effect{Kind: Blast, At: mine.At, Size: mineBlast, Seat: mine.Seat})
	return true
}

// repulse follows a Nova of that reach.
func (s *Sim) repulse(seat Seat, reach int32) {
	at, damage := s.pilots[seat].at, s.evolvedDamage(seat, Nova)
	for _, e := range s.touching(at, reach, maxEnemies) {
		s.strike(seat, e, damage)
		if !e.Kind.Large() {
			e.reeling, e.Stance = reelTicks, Roaming
		}
	}
	s.shots = slices.DeleteFunc(s.shots, func(shot Shot) bool { return shot.Kind == Plasma && shot.At.Near(at, reach) })
	s.show(Effect{Kind: Shockwave, At: at, Size: reach, Seat: seat})
}

func (s *Sim) openVortex(warhead *Shot) {
	damage := s.evolvedDamage(warhead.Seat, Seeker)
	s.addZone(Zone{Kind: Vortex, At: warhead.At, Radius: vortexRadius, damage: damage, Ticks: vortexLife, Seat: warhead.Seat})
}

func (s *Sim) swirl(z *Zone) {
	for _, e := range s.touching(z.At, z.Radius, maxEnemies) {
		if !e.Kind.Large() {
			advance(s.terrain(), e, z.At.Sub(e.At).Angle()+fixed.Quarter/3, vortexPull)
		}
		if z.Age%vortexTicks == 0 {
			s.strike(z.Seat, e, z.damage)
		}
	}
}
