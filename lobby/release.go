package lobby

import (
	"errors"
	"slices"
	"time"

	"darkcosmos/session"
)

// Disconnect is told that a peer's link has ended without a goodbye.
// Its seat is kept for SeatHold, and one in a saved run waits for it again.
func (h *Host) Disconnect(now time.Duration, id session.Peer) {
	if g := h.guest(id); g != nil {
		h.remove(now, g, &Refusal{Reason: Silent})
	}
}

// Drop ends the link of a peer that broke a limit, and tells it why.
func (h *Host) Drop(now time.Duration, id session.Peer, cause error) {
	if g := h.guest(id); g != nil {
		h.release(now, g, refusef(Dropped, "The host dropped this device: %v.", cause))
	}
}

// Kick frees a seat and keeps its device out of the room.
func (h *Host) Kick(now time.Duration, seat uint8) error {
	if seat >= session.Seats || !h.roster.Seats[seat].Taken || seat == h.own {
		return errors.New("There is nobody to remove from that seat.")
	}
	banned := h.roster.banned
	h.roster.banned = append(slices.Clone(banned[max(0, len(banned)+1-maxBanned):]), h.roster.Seats[seat].Device)
	if g := h.seated(seat); g != nil {
		h.release(now, g, refusef(Kicked, "The host removed you from the room."))
	} else {
		h.free(seat)
	}
	return nil
}

// Close says goodbye to everyone. With handOver, a run that has a successor goes on there.
func (h *Host) Close(now time.Duration, handOver bool) {
	why := refusef(RoomClosed, "The host closed the room.")
	if handOver && h.roster.Running && len(h.roster.Successors()) > 0 {
		why = refusef(HandedOver, "The host left, and nobody could take over the run.")
		h.sendRoster(now)
	}
	h.dismiss(why)
}

func (h *Host) dismiss(why *Refusal) {
	for _, g := range h.guests {
		h.send(g.id, why.message(typeBye))
		h.emit(Released{Peer: g.id, Why: why})
	}
	h.guests = nil
}

func (h *Host) seated(seat uint8) *guest {
	for _, g := range h.guests {
		if g.seat == seat {
			return g
		}
	}
	return nil
}

func (h *Host) reject(now time.Duration, g *guest, why *Refusal) {
	h.send(g.id, why.Reject())
	h.remove(now, g, why)
}

func (h *Host) release(now time.Duration, g *guest, why *Refusal) {
	if why.Reason != Left {
		h.send(g.id, why.message(typeBye))
	}
	h.remove(now, g, why)
}

func (h *Host) remove(now time.Duration, g *guest, why *Refusal) {
	h.guests = slices.DeleteFunc(h.guests, func(other *guest) bool { return other == g })
	h.emit(Released{Peer: g.id, Why: why})
	mayReturn := why.Reason != Left && why.Reason != Kicked
	switch {
	case !g.admitted || why.Reason == Replaced:
	case g.seat == session.NoSeat:
		h.roster.Spectators--
		h.stale = true
	case h.savedSeats[g.seat] && why.Reason != Kicked:
		m := &h.roster.Seats[g.seat]
		m.Away, m.Saved = true, true
		h.sendRoster(now)
	case mayReturn:
		h.roster.Seats[g.seat].Away, h.awaySince[g.seat] = true, now
		h.sendRoster(now) // the order of succession has changed
		h.emit(Parked{Seat: g.seat})
	default:
		h.free(g.seat)
		h.sendRoster(now)
	}
}

func (h *Host) free(seat uint8) {
	h.roster.Seats[seat], h.savedSeats[seat], h.stale = Member{}, false, true
	h.emit(Freed{Seat: seat})
}
