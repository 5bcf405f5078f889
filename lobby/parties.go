package lobby

import (
	"slices"
	"time"

	"darkcosmos/session"
)

// Party is one device in a room: with a link, with seats that are kept for it, or both.
type Party struct {
	Key     TicketKey
	Device  Fingerprint
	Account uint64
	// Names are its pilots', or the one that it watches under.
	Names []string
	Seats session.SeatSet
	// Heard is when its link last carried something. It means nothing unless it is Linked.
	Linked bool
	Heard  time.Duration
}

// Parties returns the devices with a link in the order of their coming, and then those without.
func (h *Host) Parties() (parties []Party) {
	for _, g := range h.guests {
		if m := g.member; g.admitted {
			parties = append(parties, Party{Key: m.Key, Device: m.Device, Account: m.Account, Linked: true, Heard: g.pulse.heard})
		}
	}
	for seat, m := range h.roster.Seats {
		if !m.Taken || m.Host {
			continue
		}
		i := slices.IndexFunc(parties, func(p Party) bool { return p.Key == m.Key })
		if i < 0 {
			i, parties = len(parties), append(parties, Party{Key: m.Key, Device: m.Device, Account: m.Account})
		}
		parties[i].Names = append(parties[i].Names, m.Name)
		parties[i].Seats |= session.SeatsOf(uint8(seat))
	}
	for i, p := range parties {
		if p.Seats == 0 {
			parties[i].Names = []string{h.holder(p.Key).member.Name}
		}
	}
	return parties
}

// Remove ends a party's link and frees its seats. Unlike after Kick, the device may come back.
func (h *Host) Remove(now time.Duration, key TicketKey, why string) {
	if g := h.holder(key); g != nil {
		h.release(now, g, &Refusal{Reason: Kicked, Text: why})
	}
	h.freeParty(key)
	h.settleOwner()
}

// InUse reports whether the device has said that another running copy of the app holds that ticket.
func (h *Hello) InUse(key TicketKey) bool { return slices.Contains(h.inUse, key) }
