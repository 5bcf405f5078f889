package game

import (
	"slices"

	"darkcosmos/internal/game/fixed"
)

const (
	// ChestRadius is the size of a chest. No magnet draws one.
	ChestRadius = 20 * unit
	prizeTicks  = 3 * second
)

func (s *Sim) dropChest(at fixed.Vec) {
	if len(s.chests) < maxChests && !s.guess.on {
		s.chests = append(s.chests, Chest{At: s.terrain().place(at, ChestRadius, &s.tun)})
	}
}

func (s *Sim) openChests() {
	s.chests = slices.DeleteFunc(s.chests, func(c Chest) bool {
		if s.guess.on || s.shipsNear(c.At, ChestRadius+2*ShipRadius) == 0 {
			return false
		}
		s.show(Effect{Kind: Treasure, At: c.At, Size: 4 * ChestRadius})
		s.openChest()
		return true
	})
}

// openChest gives the whole crew gold, and each pilot a prize, without a pause.
func (s *Sim) openChest() {
	s.opened = min(s.opened, maxCrewLevel) + 1
	s.giveGold(s.tun.Elite.ChestGold)
	for i := range s.pilots {
		if p := &s.pilots[i]; p.present {
			p.prize, p.prizeLeft = s.drawPrize(p), prizeTicks
			s.award(Seat(i), p.prize)
			s.heal(p, p.reward(TreasureHunter, chestHealPercent))
		}
	}
}

// drawPrize returns an evolution that is due, or else something that the pilot has chosen before.
// It leaves out what an open level-up offers, which must stay worth picking.
func (s *Sim) drawPrize(p *pilot) Upgrade {
	offered := func(u Upgrade) bool { return p.roll != 0 && slices.Contains(p.offer[:], u) }
	if evolution, due := s.dueEvolution(p); due && !offered(evolution) {
		return evolution
	}
	pool := make([]Upgrade, 0, UpgradeCount)
	for u := range Ricochet {
		if p.level(u) > 0 && s.available(p, u) && !offered(u) {
			pool = append(pool, u)
		}
	}
	if len(pool) == 0 {
		return Supplies
	}
	prize, _ := s.drawFrom(pool, len(pool))
	return prize
}
