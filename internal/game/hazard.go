package game

import (
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
)

const (
	// A shower has a circle for each ship and extraStrikes more, up to strikeSpread from one, which warn for strikeWarning.
	extraStrikes  = 2
	strikeSpread  = 260 * unit
	strikeRadius  = 85 * unit
	strikeWarning = 100

	// PulseSpeed is how much a Pulse grows in a tick. No ship keeps pace with it, so it hits only once.
	PulseSpeed = 6 * unit
	pulseReach = ShipRadius + 4*unit
	maxPulse   = 2400 * unit
	// PulsePeriod is the turn from one of a Pulse's gaps to the next. The first begins at its Heading.
	PulsePeriod fixed.Angle = 32
	// PulseGap is the width of each.
	PulseGap fixed.Angle = 12
)

// Hazard reports whether that hazard is at work just now.
func (s *Sim) Hazard(h content.Hazard) bool {
	t := &s.tun.Hazard
	return t.FirstWave > 0 && (t.All || s.terrain().arena.Hazard == h) && s.Wave() >= t.FirstWave
}

// Current is how far the arena's current carries a ship in a tick.
func (s *Sim) Current() fixed.Vec {
	if !s.Hazard(content.Current) {
		return fixed.Vec{}
	}
	const turn = 96 // three eighths, which visits eight directions
	return fixed.Polar(fixed.Angle(s.wavesPast()*turn), perTick(s.tun.Hazard.CurrentSpeed))
}

func (s *Sim) stepHazards() {
	t := &s.tun.Hazard
	if s.Hazard(content.Meteors) && s.clock%t.MeteorTicks == 0 {
		s.shower(Meteor, s.hazardDamage())
	}
	if s.Hazard(content.Pulses) && s.clock%t.PulseTicks == 0 {
		s.pulse(s.terrain().size.Scale(1, 2), maxPulse, s.hazardDamage())
	}
}

// hazardDamage follows the boss's, so that a player's file that makes enemies harmless does so for hazards too.
func (s *Sim) hazardDamage() int32 {
	return s.damageByDifficulty(fixed.Percent(s.tun.Boss.ShotDamage, s.tun.Hazard.DamagePercent))
}

func (s *Sim) addZone(z Zone) {
	if len(s.zones) < maxZones {
		s.zones = append(s.zones, z)
	}
}

// shower marks circles around the ships.
func (s *Sim) shower(kind ZoneKind, damage int32) {
	if s.guess.on {
		return
	}
	lures := s.lures()
	for i := range extraStrikes + lures.nShips {
		off := fixed.Polar(s.random.world.Angle(), s.random.world.Below(strikeSpread))
		at := s.terrain().clamp(lures.ships[i%lures.nShips].Add(off), 0)
		s.addZone(Zone{Kind: kind, At: at, Radius: strikeRadius, damage: damage, Ticks: strikeWarning})
	}
}

func (s *Sim) pulse(from fixed.Vec, reach, damage int32) {
	s.addZone(Zone{Kind: Pulse, At: from, damage: damage, Ticks: uint16(reach / PulseSpeed), Heading: fixed.Angle(s.clock / 7)})
}

// Solid reports whether a Pulse has no gap in that direction.
func (z *Zone) Solid(direction fixed.Angle) bool {
	return (direction-z.Heading)%PulsePeriod >= PulseGap
}

// sweeps reports whether a solid part of a Pulse is within reach of a point.
func (z *Zone) sweeps(at fixed.Vec, reach int32) bool {
	inside := z.Radius > reach && at.Near(z.At, z.Radius-reach)
	return !inside && at.Near(z.At, z.Radius+reach) && z.Solid(at.Sub(z.At).Angle())
}

func (s *Sim) stepZones() {
	kept := s.zones[:0]
	for i := range s.zones {
		z := &s.zones[i]
		z.Age++
		switch {
		case z.Kind == Vortex:
			s.swirl(z)
		case z.Kind == Pulse:
			z.Radius = min(z.Radius+PulseSpeed, maxPulse)
			s.hurtShips(z.damage, func(at fixed.Vec) bool { return z.sweeps(at, pulseReach) })
		case z.Age == z.Ticks:
			s.impact(z)
		}
		if z.Age < z.Ticks {
			kept = append(kept, *z)
		}
	}
	s.zones = kept
}

func (s *Sim) hurtShips(damage int32, hit func(at fixed.Vec) bool) {
	for i := range s.pilots {
		if p := &s.pilots[i]; p.flying() && hit(p.at) {
			s.hurt(Seat(i), min(damage, maxDamage))
		}
	}
}

func (s *Sim) impact(z *Zone) {
	s.show(Effect{Kind: Impact, At: z.At, Size: z.Radius})
	s.hurtShips(z.damage, func(at fixed.Vec) bool { return at.Near(z.At, z.Radius) })
	if z.Kind != Meteor {
		return
	}
	for _, e := range s.touching(z.At, z.Radius, maxEnemies) {
		if !e.Kind.Large() && !e.Elite {
			e.Health = 0
			s.tally.Kills++
		}
	}
}
