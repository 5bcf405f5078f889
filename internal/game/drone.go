package game

import (
	"errors"
	"fmt"

	"darkcosmos/internal/game/fixed"
)

const (
	droneOrbit = 48 * unit
	guardReach = 20 * unit
	guardTicks = 10
)

func (s *Sim) planDeploy(p *pilot) (func(), error) {
	switch {
	case !p.flying():
		return nil, errors.New("only a flying ship can deploy drones")
	case p.droneLeft > 0:
		return nil, errors.New("the drones are out already")
	case p.droneWait > 0:
		return nil, fmt.Errorf("the drones are ready in %d s", seconds(p.droneWait))
	}
	return func() {
		p.droneLeft, p.droneWait = s.escortTicks(p), s.tun.Drone.RechargeSeconds*second
		p.orbit = s.random.drones.Angle()
		for i := range p.droneReload {
			p.droneReload[i] = s.random.drones.Below(s.tun.Drone.GunnerIntervalTicks)
		}
	}, nil
}

func (s *Sim) escortTicks(p *pilot) int32 {
	return fixed.Percent(s.tun.Drone.Seconds*second, 100+p.reward(GiantSlayer, longerEscortPercent))
}

// seconds rounds ticks up.
func seconds(ticks int32) int { return int((max(0, ticks) + second - 1) / second) }

func (p *pilot) droneAt(slot int) fixed.Vec {
	return p.at.Add(fixed.Polar(p.orbit+fixed.Angle(slot*256/DroneSlots), droneOrbit))
}

// guards reports whether one of the pilot's guards covers a point.
func (p *pilot) guards(at fixed.Vec) bool {
	for slot, kind := range p.loadout {
		if kind == Guard && p.droneLeft > 0 && at.Near(p.droneAt(slot), guardReach) {
			return true
		}
	}
	return false
}

func (s *Sim) stepDrones(seat Seat) {
	p, t := &s.pilots[seat], &s.tun.Drone
	if p.droneLeft <= 0 {
		p.droneWait = max(0, p.droneWait-1)
		return
	}
	p.droneLeft--
	p.orbit += 3
	for slot, kind := range p.loadout {
		if kind == Medic {
			s.mend(p, t.MedicPerMinute)
			continue
		}
		reload, at := &p.droneReload[slot], p.droneAt(slot)
		if *reload--; *reload > 0 {
			continue
		}
		if kind == Guard {
			*reload = guardTicks
			s.blast(seat, at, guardReach, s.boosted(seat, t.GuardDamage))
		} else if target := s.nearest(at, t.GunnerRange*unit); target != nil {
			*reload = t.GunnerIntervalTicks
			aim := target.At.Sub(at).Angle() + fixed.Angle(s.random.drones.Below(5)-2)
			shot := Shot{At: at, damage: s.boosted(seat, t.GunnerDamage), Kind: Pellet, Seat: seat}
			s.launch(shot, aim, perTick(s.tun.ShotSpeed), t.GunnerRange*unit)
		} else {
			*reload = idleTicks
		}
	}
}
