package game

import "darkcosmos/session"

const (
	tripwireReach = 450 * unit
	tripwireTicks = 10 // between its blows
	// LifelineRadius is how near a friend must be to be mended.
	LifelineRadius = 220 * unit
)

// present is the number of pilots in the run, parked or not.
func (s *Sim) present() (n uint8) {
	for i := range s.pilots {
		if s.pilots[i].present {
			n++
		}
	}
	return n
}

// friendsWithin returns the other ships that fly that near to a seat's.
func (s *Sim) friendsWithin(seat Seat, reach int32) (friends session.SeatSet) {
	for i := range s.pilots {
		if friend := &s.pilots[i]; Seat(i) != seat && friend.flying() && friend.at.Near(s.pilots[seat].at, reach) {
			friends |= session.SeatsOf(uint8(i))
		}
	}
	return friends
}

// reachedBy returns the friends that one of a seat's upgrades reaches just now.
func (s *Sim) reachedBy(seat Seat, u Upgrade, reach int32) session.SeatSet {
	if p := &s.pilots[seat]; !p.flying() || p.level(u) == 0 {
		return 0
	}
	return s.friendsWithin(seat, reach)
}

func (s *Sim) wired(seat Seat) session.SeatSet { return s.reachedBy(seat, Tripwire, tripwireReach) }

func (s *Sim) mended(seat Seat) session.SeatSet { return s.reachedBy(seat, Lifeline, LifelineRadius) }

func (s *Sim) helpCrew(seat Seat) {
	p, t := &s.pilots[seat], &s.tun.Upgrade
	for friend := range s.mended(seat).All() {
		s.mend(&s.pilots[friend], p.level(Lifeline)*t.LifelinePerMinute)
	}
	if (s.clock+int32(seat))%tripwireTicks != 0 {
		return
	}
	for friend := range s.wired(seat).All() {
		wire := s.pilots[friend].at.Sub(p.at)
		s.strikeLine(seat, wire.Angle(), wire.Len(), s.boosted(seat, p.level(Tripwire)*t.TripwireDamage))
	}
}
