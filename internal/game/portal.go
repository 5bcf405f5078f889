package game

import (
	"errors"
	"fmt"
)

// PortalRadius is the size of the portal.
const PortalRadius = 56 * unit

// stepPortal opens the portal, and starts the choice once a ship flies in or its time is up.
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
		if lures := s.lures(); s.portalTicks <= 0 || lures.nShips > 0 && within(lures.toShip(s.portalAt), PortalRadius/unit) {
			s.portal, s.portalTicks = PortalChoosing, 0
		}
	}
}

func (s *Sim) nextArena() uint8 { return uint8((int(s.arena) + 1) % len(s.terrains)) }

// planTravel takes the crew to an arena. Enemies stay behind, gems come along, and the downed rise.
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
		for i := range s.pilots {
			p, seat := &s.pilots[i], Seat(i)
			if p.downed() {
				s.revive(p)
			}
			if p.decoyLeft = 0; p.present {
				s.spawnShip(seat, s.terrain().spawnPoint(seat))
			} else {
				p.ship = ship{}
			}
		}
		s.boss.At = s.terrain().clamp(s.boss.At, Boss.Radius())
	}, nil
}
