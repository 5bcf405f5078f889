package game

import (
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

const (
	// gemClutter is the number of gems from which a new one takes in an old one.
	gemClutter  = 400
	maxGemValue = 1_000_000
	gemPull     = unit / 3 // gain of speed in a tick
	maxGemSpeed = 24 * unit
)

func (s *Sim) drop(gem Gem) {
	if gem.Gold && s.guess.on {
		return
	}
	if n := len(s.gems); n >= gemClutter && !s.guess.on {
		start := int(s.random.world.Below(int32(n)))
		for i := range n {
			if old := &s.gems[(start+i)%n]; old.Gold == gem.Gold && old.speed == 0 {
				gem.Value = min(gem.Value+old.Value, maxGemValue)
				*old = gem
				return
			}
		}
	}
	if len(s.gems) < maxGems {
		s.gems = append(s.gems, gem)
	}
}

func (s *Sim) magnetReach(p *pilot) int32 {
	extra := p.level(Magnet)*s.tun.Upgrade.MagnetPercent + p.boost(Tractor)*s.tun.Boost.TractorPercent
	extra += p.assisted(s.tun.Assist.MagnetPercent)
	return max(ShipRadius, fixed.Percent(s.tun.Pilot.MagnetRange*unit, 100+extra))
}

func (s *Sim) moveGems() {
	var reach [session.Seats]int32 // 0 for a ship that is not flying
	for i := range s.pilots {
		if p := &s.pilots[i]; p.flying() {
			reach[i] = s.magnetReach(p)
		}
	}
	for i := 0; i < len(s.gems); i++ {
		g := &s.gems[i]
		if g.speed == 0 || reach[g.seat] == 0 {
			g.speed = 0
			for seat := range reach {
				if g.At.Near(s.pilots[seat].at, reach[seat]) {
					g.seat, g.speed = Seat(seat), gemPull
				}
			}
			continue
		}
		g.speed = min(g.speed, maxGemSpeed) + gemPull
		ship := s.pilots[g.seat].at
		if !g.At.Near(ship, ShipRadius+int32(g.speed)) {
			g.At = g.At.Add(fixed.Polar(ship.Sub(g.At).Angle(), int32(g.speed)))
			continue
		}
		s.show(Effect{Kind: Pickup, At: g.At, Size: ShipRadius, Seat: g.seat})
		s.collect(*g)
		last := len(s.gems) - 1
		s.gems[i], s.gems = s.gems[last], s.gems[:last]
		i--
	}
}

func (s *Sim) collect(g Gem) {
	if g.Gold {
		s.tally.Coins++
		s.giveGold(g.Value)
	} else {
		s.tally.Gems++
		s.giveExperience(g.Value)
	}
}
