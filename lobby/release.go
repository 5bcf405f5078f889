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

// Kick frees a seat and keeps its device out of the room, with all of its pilots. One of the host's
// own further pilots goes alone, as does a ship that waits for a device which is here.
func (h *Host) Kick(now time.Duration, seat uint8) error {
	if seat >= session.Seats || !h.roster.Seats[seat].Taken || h.leads(&h.roster.Seats[seat]) {
		return errors.New("There is nobody to remove from that seat.")
	}
	m := h.roster.Seats[seat]
	switch g := h.holder(m.Key); {
	case m.Host:
		h.free(seat)
		h.locals[m.Place] = Local{}
		h.emit(Unseated{Place: int(m.Place), Why: kicked()})
	case m.Away && (g != nil || m.Key == h.party):
		h.free(seat)
	case g != nil:
		h.ban(now, g)
	default:
		h.roster.banned = withDevice(h.roster.banned, m.Device, maxBanned)
		h.freeParty(m.Key)
	}
	return nil
}

// KickWatcher keeps the device of one of the roster's Watchers out of the room.
func (h *Host) KickWatcher(now time.Duration, id session.Peer) error {
	if !slices.ContainsFunc(h.roster.Watchers, func(w Watcher) bool { return w.Peer == id }) {
		return errors.New("That device is no longer watching.")
	}
	h.ban(now, h.guest(id))
	return nil
}

func (h *Host) ban(now time.Duration, g *guest) {
	h.roster.banned = withDevice(h.roster.banned, g.member.Device, maxBanned)
	h.release(now, g, kicked())
}

func kicked() *Refusal { return refusef(Kicked, "The host removed you from the room.") }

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

// seated returns the guest that flies a seat, if any.
func (h *Host) seated(seat uint8) *guest {
	if m := &h.roster.Seats[seat]; m.Taken && !m.Away {
		return h.holder(m.Key)
	}
	return nil
}

// holder returns the guest whose seats have that key, if it is here.
func (h *Host) holder(key TicketKey) *guest {
	for _, g := range h.guests {
		if g.admitted && g.member.Key == key {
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
	if !g.admitted {
		return
	}
	h.listWatchers()
	seats := h.seatsOf(g).Set()
	for seat := range seats.All() {
		switch why.Reason {
		case Left:
			h.vacate(now, seat)
		case Kicked:
		case Replaced:
			h.roster.Seats[seat].Away, h.awaySince[seat] = true, now
		default:
			h.keep(now, seat)
		}
	}
	if why.Reason == Kicked {
		h.freeParty(g.member.Key)
	}
	h.settleOwner()
	if seats != 0 && why.Reason != Replaced {
		h.sendRoster(now) // the order of succession has changed
	}
}

// keep has a seat wait for its pilot.
func (h *Host) keep(now time.Duration, seat uint8) {
	m := &h.roster.Seats[seat]
	m.Away, m.Saved, m.Host, m.Resting = true, h.savedSeats[seat], false, false
	h.awaySince[seat], h.stale = now, true
	if !m.Saved {
		h.emit(Parked{Seat: seat})
	}
}

// vacate follows a pilot's wish to leave. A ship of a saved run waits again.
func (h *Host) vacate(now time.Duration, seat uint8) {
	if h.savedSeats[seat] {
		h.keep(now, seat)
	} else {
		h.free(seat)
	}
}

func (h *Host) freeParty(key TicketKey) {
	for seat, m := range h.roster.Seats {
		if m.Taken && m.Key == key {
			h.free(uint8(seat))
		}
	}
}

func (h *Host) free(seat uint8) {
	h.roster.Seats[seat], h.savedSeats[seat], h.stale = Member{}, false, true
	h.emit(Freed{Seat: seat})
}
