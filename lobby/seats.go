package lobby

import (
	"errors"
	"slices"
	"time"

	"darkcosmos/session"
)

// Ship is one that waits for its pilot: parked, or in a saved run.
type Ship struct {
	Seat uint8
	Name string
}

// Ask is a newcomer's wish for the seat of a ship that waits. Host.Answer decides it.
type Ask struct {
	Peer session.Peer
	// From is the newcomer's name.
	From string
	Ship Ship
	// SeatOnly is true when the newcomer has only found the room full, and would replace the ship.
	SeatOnly bool
}

// ownSeat finds one of the seats that a hello's device or signed-in pilot holds, or returns session.NoSeat.
// With a ticket it is sure. Without one the device has proved its key and given the seat's name,
// as after a lost welcome.
func (h *Host) ownSeat(hello *Hello, account uint64, proven bool) (seat uint8, sure bool) {
	if hello.Spectator {
		return session.NoSeat, false
	}
	if seat := h.seatOf(account); seat != session.NoSeat {
		return seat, true
	}
	byTicket := func(m Member) bool {
		return slices.ContainsFunc(hello.claims, func(c claim) bool { return c.key == m.Key && c.valid(h.config.Device) })
	}
	if seat := h.quietest(account, byTicket); seat != session.NoSeat || !proven {
		return seat, true
	}
	locals := hello.locals()
	return h.quietest(account, func(m Member) bool {
		named := slices.ContainsFunc(locals[:], func(l Local) bool { return l.Here && l.Name == m.Name })
		return m.Device == hello.Device && named && !slices.Contains(hello.inUse, m.Key)
	}), false
}

// quietest picks, of the seats that match, the one whose pilot was heard longest ago.
func (h *Host) quietest(account uint64, match func(Member) bool) uint8 {
	best := session.NoSeat
	for i, m := range h.roster.Seats {
		// Two pilots who sign in from one device share its tickets, but not their ships.
		if seat := uint8(i); m.Taken && m.Key != h.party && (m.Account == 0 || account == 0) && match(m) {
			if best == session.NoSeat || h.heardAt(seat) < h.heardAt(best) {
				best = seat
			}
		}
	}
	return best
}

// heardAt is before all time for a seat whose device has no link.
func (h *Host) heardAt(seat uint8) time.Duration {
	if g := h.holder(h.roster.Seats[seat].Key); g != nil {
		return g.pulse.heard
	}
	return -SilenceTimeout
}

// Holds reports whether the room has a seat that this hello, or this signed-in pilot, would reclaim.
func (h *Host) Holds(hello *Hello, account uint64) bool {
	seat, _ := h.ownSeat(hello, account, false)
	return seat != session.NoSeat
}

// waitingShips are those that a pilot can ask for from another device.
func (h *Host) waitingShips() (ships []Ship) {
	for seat, m := range h.roster.Seats {
		if m.Away && (m.Saved || h.roster.Running) && !h.config.Unattended {
			ships = append(ships, Ship{Seat: uint8(seat), Name: m.Name})
		}
	}
	return ships
}

func (h *Host) freeSeat() uint8 {
	if seat := slices.IndexFunc(h.roster.Seats[:], func(m Member) bool { return !m.Taken }); seat >= 0 {
		return uint8(seat)
	}
	return session.NoSeat
}

func (h *Host) freeSeats() int {
	taken, _ := h.roster.Count()
	return session.Seats - taken
}

// shipsWith returns a ship that waits, and those from its device that bear the names of a hello's pilots.
func (h *Host) shipsWith(first Ship, hello *Hello) session.SeatSet {
	ships := session.SeatsOf(first.Seat)
	for _, ship := range h.waitingShips() {
		named := slices.ContainsFunc(hello.Locals[1:], func(l Local) bool { return l.Here && sameName(l.Name, ship.Name) })
		if named && h.roster.partyOf(first.Seat).Has(ship.Seat) {
			ships |= session.SeatsOf(ship.Seat)
		}
	}
	return ships
}

// wishOf returns what a newcomer needs the host's consent for, if anything.
func (h *Host) wishOf(g *guest, hello *Hello) *Ask {
	ships := h.waitingShips()
	if hello.Spectator {
		return nil
	}
	if i := slices.IndexFunc(ships, func(s Ship) bool { return sameName(s.Name, hello.Claim) }); i >= 0 {
		return &Ask{Peer: g.id, From: hello.Pilot.Name, Ship: ships[i]}
	}
	// A parked ship's seat comes free by itself, and a saved one's never does.
	saved := slices.IndexFunc(ships, func(s Ship) bool { return h.roster.Seats[s.Seat].Saved })
	if saved >= 0 && hello.Pilots() == h.freeSeats()+1 {
		return &Ask{Peer: g.id, From: hello.Pilot.Name, Ship: ships[saved], SeatOnly: true}
	}
	return nil
}

// Asks returns the wishes that wait for an answer, oldest first. One that gets none is declined in time.
func (h *Host) Asks() (asks []Ask) {
	for _, g := range h.guests {
		if g.ask != nil {
			asks = append(asks, *g.ask)
		}
	}
	return asks
}

// Answer gives a newcomer what it has asked for, or declines. One who is declined still gets a free
// seat, unless it has asked for a saved ship.
func (h *Host) Answer(now time.Duration, peer session.Peer, agreed bool) error {
	g := h.guest(peer)
	if g == nil || g.ask == nil {
		return errors.New("That device is no longer asking.")
	}
	ask, hello := *g.ask, g.hello
	g.ask, g.hello = nil, nil
	stillWaits := slices.Contains(h.waitingShips(), ask.Ship)
	var refusal *Refusal
	switch {
	case agreed && stillWaits && ask.SeatOnly:
		h.free(ask.Ship.Seat)
		refusal = h.admit(now, g, hello, 0)
	case agreed && stillWaits:
		refusal = h.admit(now, g, hello, h.shipsWith(ask.Ship, hello))
	case stillWaits && !ask.SeatOnly && h.roster.Seats[ask.Ship.Seat].Saved:
		refusal = refusef(Declined, "the host is keeping the saved ship of %s. "+
			"Ask the host for it, or join under another name.", ask.Ship.Name)
	default:
		refusal = h.admit(now, g, hello, 0)
	}
	if refusal != nil {
		h.reject(now, g, refusal)
	}
	return nil
}
