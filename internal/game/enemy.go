package game

import (
	"math"

	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

const (
	maxDamage = 1_000_000
	// tacklerRest is the time between a charge and the next wind-up.
	tacklerRest = 90
)

// lures is what enemies go for in one tick.
type lures struct {
	ships, decoys   [session.Seats]fixed.Vec
	nShips, nDecoys int
	decoyReach      int32
}

func (s *Sim) lures() (l lures) {
	l.decoyReach = s.tun.Decoy.Range * unit
	for i := range s.pilots {
		p := &s.pilots[i]
		if p.flying() {
			l.ships[l.nShips] = p.at
			l.nShips++
		}
		if p.decoyLeft > 0 {
			l.decoys[l.nDecoys] = p.decoyAt
			l.nDecoys++
		}
	}
	return l
}

// from returns the way to a decoy in reach, or else to the nearest ship.
func (l *lures) from(at fixed.Vec) fixed.Vec {
	for _, decoy := range l.decoys[:l.nDecoys] {
		if at.Near(decoy, l.decoyReach) {
			return decoy.Sub(at)
		}
	}
	return l.toShip(at)
}

func (l *lures) toShip(at fixed.Vec) (way fixed.Vec) {
	least := int64(math.MaxInt64)
	for _, ship := range l.ships[:l.nShips] {
		if to := ship.Sub(at); to.Square() < least {
			way, least = to, to.Square()
		}
	}
	return way
}

func within(way fixed.Vec, units int32) bool { return way.Near(fixed.Vec{}, units*unit) }

func (s *Sim) enemySpeed(speed int32) int32 {
	return fixed.Percent(perTick(speed), s.tun.Enemy.SpeedPercent)
}

func (s *Sim) moveEnemies() {
	ground, lures := s.terrain(), s.lures()
	var speeds [EnemyKindCount]int32
	for kind := range Boss {
		speeds[kind] = s.enemySpeed(s.tun.Enemies[kind].Speed)
	}
	for i := range s.enemies {
		e := &s.enemies[i]
		e.Flash, e.timer = max(e.Flash, 1)-1, max(e.timer, 1)-1
		way, speed := lures.from(e.At), speeds[e.Kind]
		if e.Stance == Roaming {
			e.Heading = way.Angle()
		}
		course := e.Heading
		switch e.Kind {
		case Shooter:
			if within(way, s.tun.Shooter.Range) {
				course, speed = course+fixed.Quarter, speed/2
				s.snipe(e)
			}
		case Tackler:
			speed = s.tackle(e, within(way, s.tun.Tackler.Range), speed, tacklerRest)
		case Suppressor:
			s.suppress(e)
			if within(way, s.tun.Suppressor.Range*2/3) {
				course += fixed.Quarter
			}
		case Healer:
			if within(way, s.tun.Healer.Range*3/2) {
				course -= fixed.Quarter
			}
		}
		if e.reeling > 0 {
			course, speed = way.Angle()+fixed.Half, int32(e.reeling)*reelSlowing
			e.reeling--
		}
		advance(ground, e, course, speed)
	}
}

// advance moves an enemy, and takes it round a rock in its way unless it is charging.
func advance(ground *terrain, e *Enemy, course fixed.Angle, speed int32) {
	radius, step := e.Kind.Radius(), fixed.Polar(course, speed)
	to := ground.clamp(e.At.Add(step), radius)
	r := ground.rockAt(to, radius)
	if r == nil {
		e.At = to
		return
	}
	if e.Stance != Charging {
		out, turn := e.At.Sub(r.at), fixed.Quarter-4
		if out.Cross(step) < 0 {
			turn = -turn
		}
		step = fixed.Polar(out.Angle()+turn, speed)
	}
	e.At = ground.slide(e.At, step, radius)
}

func (s *Sim) snipe(e *Enemy) {
	if t := &s.tun.Shooter; e.timer == 0 {
		e.timer = t.IntervalTicks
		s.launch(Shot{At: e.At, damage: s.enemyDamage(e), Kind: Plasma}, e.Heading, perTick(t.ShotSpeed), 2*t.Range*unit)
	}
}

// tackle takes an enemy through wind-up and charge, and returns its speed. The heading is fixed
// from the wind-up on, which is what lets a pilot dodge.
func (s *Sim) tackle(e *Enemy, inRange bool, speed, rest int32) int32 {
	t := &s.tun.Tackler
	switch {
	case e.timer > 0:
	case e.Stance == WindingUp:
		e.Stance, e.timer = Charging, t.ChargeTicks
	case e.Stance == Charging:
		e.Stance, e.timer = Roaming, rest
	case inRange:
		e.Stance, e.timer = WindingUp, t.WindupTicks
	}
	switch e.Stance {
	case WindingUp:
		return 0
	case Charging:
		return s.enemySpeed(t.ChargeSpeed)
	}
	return speed
}

func (s *Sim) suppress(e *Enemy) {
	for i := range s.pilots {
		if p := &s.pilots[i]; p.flying() && p.at.Near(e.At, s.tun.Suppressor.Range*unit) {
			p.stifled = idleTicks
		}
	}
}

// healEnemies pulses the healers that are due. They heal neither each other, nor elites, nor the boss.
func (s *Sim) healEnemies() {
	const maxPatients = 64
	t := &s.tun.Healer
	for i := range s.enemies {
		healer := &s.enemies[i]
		if healer.Kind != Healer || healer.timer > 0 {
			continue
		}
		healer.timer = t.IntervalTicks
		for _, e := range s.touching(healer.At, t.Range*unit, maxPatients) {
			if e.Kind != Healer && !e.Kind.Large() && !e.Elite {
				e.Health += min(e.MaxHealth-e.Health, fixed.Percent(e.MaxHealth, t.HealPercent))
			}
		}
		s.show(Effect{Kind: HealRing, At: healer.At, Size: t.Range * unit})
	}
}

// enemyDamage is what one of its hits does in this wave.
func (s *Sim) enemyDamage(e *Enemy) int32 {
	if e.Kind.Large() {
		return s.bossDamage(s.tun.Boss.Damage)
	}
	damage := s.grown(s.tun.Enemies[e.Kind].Damage, s.tun.Wave.DamagePercent, s.tun.Late.DamagePercent)
	if e.Elite {
		damage = fixed.Percent(damage, s.tun.Elite.DamagePercent)
	}
	return s.damageByDifficulty(damage)
}

func (s *Sim) buryEnemies() {
	for i := 0; i < len(s.enemies); {
		e := &s.enemies[i]
		if e.Health > 0 {
			i++
			continue
		}
		s.show(Effect{Kind: Explosion, At: e.At, Size: 2 * e.Kind.Radius(), Heading: e.Heading})
		s.drop(Gem{trace: e.trace, At: e.At, Value: s.tun.Enemies[e.Kind].Experience})
		// Gold goes to everyone, so a larger crew's many kills each drop it less often.
		odds := s.forCrew(10000, s.tun.Wave.CrewPercent)
		if s.random.world.Below(odds) < s.byDifficulty(100*s.tun.Enemy.GoldPercent, 100, s.tun.Hard.GoldPercent) {
			s.drop(Gem{At: e.At.Add(fixed.Polar(e.Heading, 12*unit)), Value: 1, Gold: true})
		}
		if e.Elite {
			s.dropChest(e.At)
		}
		last := len(s.enemies) - 1
		s.enemies[i], s.enemies = s.enemies[last], s.enemies[:last]
	}
}
