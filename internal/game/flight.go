package game

import (
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// Pose is where a ship is and which way it points.
type Pose struct {
	At      fixed.Vec
	Heading fixed.Angle
}

// turnRate is how fast a ship that is not aiming swings to its course.
const turnRate = 12

func (s *Sim) movePilots(inputs *[session.Seats]session.Input) {
	// All anchors are taken first, so that no seat moves on newer facts than another.
	var anchors [session.Seats]fixed.Vec
	var held [session.Seats]bool
	for i := range s.pilots {
		anchors[i], held[i] = s.othersCentre(Seat(i))
	}
	for i := range s.pilots {
		if p := &s.pilots[i]; p.flying() {
			s.fly(p, inputs[i], anchors[i], held[i])
		}
	}
}

// othersCentre returns the middle of the flying ships other than the seat's, if there are any.
func (s *Sim) othersCentre(seat Seat) (fixed.Vec, bool) {
	var sum fixed.Vec
	var n int32
	for i := range s.pilots {
		if p := &s.pilots[i]; Seat(i) != seat && p.flying() {
			sum, n = sum.Add(p.at), n+1
		}
	}
	return sum.Scale(1, n), n > 0
}

// fly moves a pilot's ship by one tick.
func (s *Sim) fly(p *pilot, in session.Input, anchor fixed.Vec, held bool) {
	sh, speed := &p.ship, s.speed(p)
	sh.dashLeft, sh.dashWait = max(0, sh.dashLeft-1), max(0, sh.dashWait-1)
	if in.Moving && sh.dashLeft == 0 {
		sh.course = fixed.Angle(in.Move)
	}
	if in.Dash && sh.dashWait == 0 {
		sh.dashLeft, sh.dashWait = s.tun.Dash.Ticks, s.recharge(p, s.tun.Dash.RechargeTicks)
	}
	if sh.aiming = in.AimX != 0 || in.AimY != 0; sh.aiming {
		sh.heading = fixed.Vec{X: int32(in.AimX), Y: int32(in.AimY)}.Angle()
	} else {
		sh.heading = sh.heading.Toward(sh.course, turnRate)
	}

	var wish fixed.Vec
	if in.Moving {
		wish = fixed.Polar(sh.course, speed)
	}
	wish = wish.Add(s.Current())
	slack := s.tun.Tether.Range * unit
	if sh.tethered = held && !sh.at.Near(anchor, slack); sh.tethered {
		home := anchor.Sub(sh.at)
		percent := min(200, fixed.Percent((home.Len()-slack)/unit, s.tun.Tether.PullPercent))
		wish = wish.Add(fixed.Polar(home.Angle(), fixed.Percent(speed, percent)))
	}
	if sh.dashLeft > 0 {
		sh.velocity = fixed.Polar(sh.course, fixed.Percent(speed, s.tun.Dash.SpeedPercent))
	} else {
		// Rounding the remainder towards zero lets the velocity reach the wish exactly.
		sh.velocity = wish.Add(sh.velocity.Sub(wish).Scale(100-s.tun.Pilot.AgilityPercent, 100))
	}

	// Steps no longer than the ship's radius cannot jump a rock.
	const maxSteps = 16
	steps := max(1, min(maxSteps, sh.velocity.Len()/ShipRadius+1))
	for range steps {
		sh.at = s.terrain().slide(sh.at, sh.velocity.Scale(1, steps), ShipRadius)
	}
}

// speed is how far the ship flies in a tick.
func (s *Sim) speed(p *pilot) int32 {
	extra := p.level(Thrusters)*s.tun.Upgrade.ThrustersPercent + p.boost(Engines)*s.tun.Boost.EnginesPercent
	return fixed.Percent(perTick(s.tun.Hulls[p.setup.Hull].Speed), 100+extra)
}

// recharge shortens a wait by the pilot's Reactor.
func (s *Sim) recharge(p *pilot, ticks int32) int32 {
	return ticks * 100 / (100 + p.level(Reactor)*s.tun.Upgrade.ReactorPercent)
}
