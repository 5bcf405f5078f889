package game

import (
	"errors"
	"fmt"

	"darkcosmos/internal/game/fixed"
)

// PortalRadius is the size of the portal.
const PortalRadius = 56 * unit

// GatherRadius is how near to the portal the others must be when one ship is in it.
const GatherRadius = 150 * unit

// stepPortal opens the portal, and starts the choice once the crew is there or its time is up.
func (s *Sim) stepPortal() {
	if s.guess.on {
		return
	}
	switch s.portal {
	case PortalAhead:
		if s.clock >= s.tun.Run.PortalSecond*second && s.bossClock == 0 {
			s.portal, s.portalTicks = PortalOpen, s.tun.Run.PortalOpenSeconds*second
			s.portalAt = s.terrain().place(s.awayFromShips(320*unit, PortalRadius), maxRadius, &s.tun)
		}
	case PortalOpen:
		s.portalTicks--
		gathered := !s.rules.gathers || s.shipsNear(s.portalAt, GatherRadius) == s.flying()
		if s.portalTicks <= 0 || gathered && s.shipsNear(s.portalAt, PortalRadius) > 0 {
			s.portal, s.portalTicks = PortalChoosing, 0
		}
	}
}

func (s *Sim) shipsNear(at fixed.Vec, reach int32) (n int32) {
	for i := range s.pilots {
		if p := &s.pilots[i]; p.flying() && p.at.Near(at, reach) {
			n++
		}
	}
	return n
}

func (s *Sim) nextArena() uint8 { return uint8((int(s.arena) + 1) % len(s.terrains)) }

// planTravel takes the crew to an arena. Enemies and the guardian stay behind, gems and chests come along,
// and the downed rise.
func (s *Sim) planTravel(arena uint8) (func(), error) {
	switch {
	case s.portal != PortalChoosing:
		return nil, errors.New("the crew is not at the portal")
	case int(arena) >= len(s.terrains):
		return nil, fmt.Errorf("there is no arena number %d", int(arena)+1)
	}
	return func() {
		for _, g := range s.gems {
			s.collect(g)
		}
		s.arena, s.portal, s.portalTicks = arena, PortalPassed, 0
		s.enemies, s.shots, s.gems, s.effects = s.enemies[:0], s.shots[:0], s.gems[:0], s.effects[:0]
		s.zones = s.zones[:0]
		if s.guardianClock != 0 {
			s.boss.Health, s.guardianClock = 0, 0
		}
		for i := range s.pilots {
			p, seat := &s.pilots[i], Seat(i)
			if p.downed() {
				s.revive(p)
			}
			p.decoyLeft = 0
			if p.present {
				s.heal(p, p.reward(Traveller, 100))
				s.spawnShip(seat, s.terrain().spawnPoint(seat))
			} else {
				p.ship = ship{}
			}
		}
		s.boss.At = s.terrain().clamp(s.boss.At, s.boss.Kind.Radius())
		for range s.chests {
			s.openChest()
		}
		s.chests = s.chests[:0]
	}, nil
}
