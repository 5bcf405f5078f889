package game

import (
	"math"

	"darkcosmos/internal/game/fixed"
)

const (
	// idleTicks is how long a weapon or drone with nothing in range waits to look again.
	idleTicks = 6
	beamWidth = 10 * unit
	// missileBlast is the radius of a missile's damage, and missileSight that of its search.
	missileBlast = 40 * unit
	missileSight = 150 * unit
	flashTicks   = 5
)

func volleySize(weapon Upgrade, level int32) int32 {
	switch weapon {
	case Blaster, Seeker:
		return (level + 1) / 2
	case Scatter:
		return 3 + level
	}
	return 1
}

func (s *Sim) fireWeapons(seat Seat) {
	p := &s.pilots[seat]
	rate := 100 + p.level(RapidFire)*s.tun.Upgrade.RapidPercent
	rate = fixed.Percent(rate, 100-s.tun.Hulls[p.setup.Hull].SlowFirePercent)
	if p.stifled > 0 {
		rate = fixed.Percent(rate, s.tun.Suppressor.FirePercent)
	}
	for weapon := range WeaponCount {
		if p.upgrades[weapon] == 0 {
			continue
		}
		if p.reload[weapon] -= rate; p.reload[weapon] > 0 {
			continue
		}
		if s.fire(seat, weapon) {
			p.reload[weapon] = max(0, p.reload[weapon]+100*s.tun.Weapons[weapon].IntervalTicks)
			p.volleys++
		} else {
			p.reload[weapon] = 100 * idleTicks
		}
	}
}

// boosted applies the hull's, the level-ups' and the shop's bonuses to damage.
func (s *Sim) boosted(seat Seat, damage int32) int32 {
	if s.guess.aims(seat) {
		return 0
	}
	p := &s.pilots[seat]
	extra := p.level(Power)*s.tun.Upgrade.PowerPercent + p.boost(Cannons)*s.tun.Boost.CannonsPercent
	return max(1, fixed.Percent(fixed.Percent(100*damage, 100+extra), s.tun.Hulls[p.setup.Hull].DamagePercent)/100)
}

func (s *Sim) weaponDamage(seat Seat, weapon Upgrade) int32 {
	w := &s.tun.Weapons[weapon]
	return s.boosted(seat, fixed.Percent(w.Damage, 100+(s.pilots[seat].level(weapon)-1)*w.GrowthPercent))
}

// fire shoots where the pilot aims, or else at the nearest enemy. With neither it reports false.
func (s *Sim) fire(seat Seat, weapon Upgrade) bool {
	p, w := &s.pilots[seat], &s.tun.Weapons[weapon]
	level, reach, aim := p.level(weapon), w.Range*unit, p.heading
	if weapon == Nova {
		reach = fixed.Percent(reach, 100+12*(level-1))
	}
	if !p.aiming || weapon == Nova || weapon == Seeker {
		target := s.nearest(p.at, reach)
		if target == nil {
			return false
		}
		aim = target.At.Sub(p.at).Angle()
	}
	damage, evolved := s.weaponDamage(seat, weapon), p.evolved(weapon)
	shot := Shot{At: p.at, damage: damage, Seat: seat}
	speed, count := perTick(s.tun.ShotSpeed), volleySize(weapon, level)
	for i := range count {
		side := 2*i - (count - 1) // symmetric about 0
		switch weapon {
		case Blaster:
			shot.Kind, shot.At = Bolt, p.at.Add(fixed.Polar(aim+fixed.Quarter, side*6*unit))
			if evolved {
				shot.Kind, shot.hops = Bouncer, bounces
			}
			s.launch(shot, aim, speed, reach)
		case Scatter:
			shot.Kind = Pellet
			s.launch(shot, aim+fixed.Angle(side*3+s.random.pilots.Below(5)-2), speed-s.random.pilots.Below(speed/5), reach)
		case Seeker:
			shot.Kind = Missile
			if evolved && side == 0 {
				shot.Kind = Warhead
			}
			s.launch(shot, aim+fixed.Angle(side*8), speed*3/5, reach)
		case Nova:
			s.blast(seat, p.at, reach, damage)
			s.show(Effect{Kind: NovaRing, At: p.at, Size: reach, Seat: seat})
			if evolved {
				s.repulse(seat, reach)
			}
		case Lance:
			s.beam(seat, Beam, aim, reach, damage)
		}
	}
	return true
}

// launch adds a shot that flies for reach. speed is above 0, as the content's ranges ensure.
func (s *Sim) launch(shot Shot, heading fixed.Angle, speed, reach int32) {
	if len(s.shots) < maxShots {
		shot.Velocity, shot.life = fixed.Polar(heading, speed), uint16(reach/speed+1)
		s.shots = append(s.shots, shot)
	}
}

func (s *Sim) blast(seat Seat, at fixed.Vec, radius, damage int32) {
	for _, e := range s.touching(at, radius, maxEnemies) {
		s.strike(seat, e, damage)
	}
}

// beam strikes everything in a line, up to the first rock.
func (s *Sim) beam(seat Seat, look EffectKind, aim fixed.Angle, reach, damage int32) {
	from, ground := s.pilots[seat].at, s.terrain()
	for length := int32(0); length < reach; length += 12 * unit {
		if !ground.open(from.Add(fixed.Polar(aim, length)), 0) {
			reach = length
		}
	}
	s.strikeLine(seat, aim, reach, damage)
	s.show(Effect{Kind: look, At: from, Size: reach, Heading: aim, Seat: seat})
}

// strikeLine strikes everything in a line from a ship.
func (s *Sim) strikeLine(seat Seat, aim fixed.Angle, reach, damage int32) {
	from, along := s.pilots[seat].at, fixed.Polar(aim, unit)
	for _, e := range s.touching(from.Add(fixed.Polar(aim, reach/2)), reach/2, maxEnemies) {
		if off := along.Cross(e.At.Sub(from)) / unit; max(off, -off) < int64(beamWidth+e.Kind.Radius()) {
			s.strike(seat, e, damage)
		}
	}
}

func (s *Sim) strike(seat Seat, e *Enemy, damage int32) {
	p, had := &s.pilots[seat], e.Health
	e.Health, e.Flash = max(0, e.Health-max(0, damage)), flashTicks
	if e.Kind.Large() {
		e.Health = max(e.Health, s.guess.leastHealth())
	}
	p.score.Damage += min(uint32(had-e.Health), math.MaxUint32-p.score.Damage)
	s.tally.Hits++
	if e.Health == 0 {
		s.tally.Kills++
		p.kills++
	}
}

func (s *Sim) moveShots() {
	ground, kept := s.terrain(), 0
	for i := range s.shots {
		shot := &s.shots[i]
		if shot.life == 0 {
			continue
		}
		shot.life--
		shot.At = shot.At.Add(shot.Velocity)
		switch {
		case !ground.open(shot.At, 0):
			s.show(Effect{Kind: Spark, At: shot.At, Size: shotRadius, Seat: shot.Seat})
		case shot.Kind == Plasma && s.hitsPilot(shot):
		case shot.Kind != Plasma && s.hitsEnemy(shot):
		default:
			s.shots[kept] = *shot
			kept++
		}
	}
	s.shots = s.shots[:kept]
}

func (s *Sim) hitsPilot(shot *Shot) bool {
	for i := range s.pilots {
		p := &s.pilots[i]
		if !p.flying() || !shot.At.Near(p.at, droneOrbit+guardReach) {
			continue
		}
		if p.guards(shot.At) {
			s.show(Effect{Kind: Spark, At: shot.At, Size: shotRadius, Seat: Seat(i)})
			return true
		}
		if p.dashLeft == 0 && shot.At.Near(p.at, ShipRadius+shotRadius/2) {
			s.hurt(Seat(i), min(shot.damage, maxDamage))
			return true
		}
	}
	return false
}

// hitsEnemy reports whether the shot is spent.
func (s *Sim) hitsEnemy(shot *Shot) bool {
	if shot.Kind == Mine {
		return s.tripsMine(shot)
	}
	hit, homing := s.touching(shot.At, shotRadius, 1), shot.Kind == Missile || shot.Kind == Warhead
	switch {
	case len(hit) == 0:
		if homing && shot.life%4 == 0 {
			s.steer(shot)
		}
		return false
	case homing:
		s.blast(shot.Seat, shot.At, missileBlast, shot.damage)
		s.show(Effect{Kind: Blast, At: shot.At, Size: missileBlast, Seat: shot.Seat})
		if shot.Kind == Warhead {
			s.openVortex(shot)
		}
		return true
	}
	s.strike(shot.Seat, hit[0], shot.damage)
	s.show(Effect{Kind: Spark, At: shot.At, Size: shotRadius, Seat: shot.Seat})
	return shot.hops == 0 || !s.bounce(shot, hit[0])
}

// nearby returns an enemy close to a point, other than but, or nil. In a crowd it is not always the closest.
func (s *Sim) nearby(at fixed.Vec, reach int32, but *Enemy) (target *Enemy) {
	for _, e := range s.touching(at, reach, 16) {
		if e != but && (target == nil || e.At.Sub(at).Square() < target.At.Sub(at).Square()) {
			target = e
		}
	}
	return target
}

func (s *Sim) steer(missile *Shot) {
	if target := s.nearby(missile.At, missileSight, nil); target != nil {
		heading := missile.Velocity.Angle().Toward(target.At.Sub(missile.At).Angle(), 24)
		missile.Velocity = fixed.Polar(heading, perTick(s.tun.ShotSpeed)*3/5)
	}
}
