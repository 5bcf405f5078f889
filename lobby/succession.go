package lobby

import (
	"crypto/hmac"
	"crypto/sha256"
	"slices"
	"time"

	"darkcosmos/session"
)

// Successors returns the seats that would take over from the host, one for each device, in order: by seat,
// but first those that can keep both the LAN's pilots and the relay's, and last those that came by the relay.
func (r *Roster) Successors() []uint8 {
	var seats [3][]uint8
	for seat, m := range r.Seats {
		switch {
		case !m.Taken || m.Host || m.Away || m.Address == "":
		case r.places(m.Key).Set().First() != uint8(seat):
		case m.Relayed:
			seats[2] = append(seats[2], uint8(seat))
		case m.HasRelay && r.Relay.Address != "":
			seats[0] = append(seats[0], uint8(seat))
		default:
			seats[1] = append(seats[1], uint8(seat))
		}
	}
	return slices.Concat(seats[:]...)
}

// Prove shows one device that another has been admitted to this room, under any of its hosts.
// It is of no use between two others.
func (r *Roster) Prove(from, to Fingerprint) []byte {
	mac := hmac.New(sha256.New, r.secret[:])
	mac.Write(slices.Concat([]byte("darkcosmos crew "), from[:], to[:]))
	return mac.Sum(nil)
}

// Vouches checks what Prove returned. Whoever was kicked knows the room's secret too, and can change
// its fingerprint, so after a kick only devices that have a seat, or have hosted, are believed.
func (r *Roster) Vouches(proof []byte, from, to Fingerprint) bool {
	seated := slices.ContainsFunc(r.Seats[:], func(m Member) bool { return m.Taken && m.Device == from })
	hosted := slices.Contains(r.hosts, from) && !slices.Contains(r.banned, from)
	return hmac.Equal(proof, r.Prove(from, to)) && (len(r.banned) == 0 || seated || hosted)
}

// ResumeHost opens the room of a saved run, with its seats kept for their pilots.
// seat is the host's own among them, or session.NoSeat.
func ResumeHost(config HostConfig, saved Roster, seat uint8) *Host {
	var own room
	if seat != session.NoSeat {
		m := saved.Seats[seat]
		own.party, own.locals[m.Place] = m.Key, Local{Pilot: m.Pilot, Here: true}
	}
	own.roster = saved
	h := inherit(config, &own, session.SeatsOf(seat), 0)
	h.roster.Running, h.roster.Resuming = false, true
	for i := range h.roster.Seats {
		m := &h.roster.Seats[i]
		m.Saved, h.savedSeats[i] = m.Away, m.Taken
	}
	// A run that 1.0.0 saved has no secret. Its pilots' saves agree on this one.
	if h.roster.secret == [16]byte{} {
		keys := sha256.New()
		for _, m := range saved.Seats {
			keys.Write(m.Key[:])
		}
		h.roster.secret = [16]byte(keys.Sum(nil))
	}
	return h
}

// TakeOver turns an admitted client into the room's host. Every other seat is kept for its
// pilot, but for that of a host that said goodbye.
func (c *Client) TakeOver(now time.Duration, config HostConfig, run session.Run) *Host {
	h := inherit(config, &c.room, c.roster.places(c.party).Set(), now)
	h.chat, h.run, h.roster.Running, h.roster.Resuming = c.chat, run, true, false
	for seat, m := range c.roster.Seats {
		if m.Host && c.handedOver {
			h.roster.Seats[seat] = Member{}
		}
	}
	// The former host may not have heard the latest changes.
	for _, refused := range h.arrangeOwn(now, c.locals, false) {
		h.emit(refused)
	}
	return h
}

func inherit(config HostConfig, from *room, own session.SeatSet, now time.Duration) *Host {
	h := NewHost(config, 0, "")
	h.roster, h.party, h.locals = from.roster, from.party, from.locals
	h.roster.Spectators, h.roster.Watchers, h.roster.HostApp = 0, nil, config.Build.Describe()
	h.roster.Invitation = Invitation{}
	// A server's run that a pilot's device goes on with is run from there.
	if !config.Unattended {
		h.roster.Owned, h.roster.Owner = false, TicketKey{}
	}
	h.roster.hosts = withDevice(h.roster.hosts, config.Device, maxHosts)
	for seat := range h.roster.Seats {
		m := &h.roster.Seats[seat]
		m.Host, m.Resting = own.Has(uint8(seat)), false
		m.Away, m.Ready, m.Address, h.awaySince[seat] = m.Taken && !m.Host, h.leads(m), "", now
	}
	return h
}

// Recall notes where the pilot of a kept seat was last heard, so that any later host can look there.
func (h *Host) Recall(seat uint8, address string) {
	if m := &h.roster.Seats[seat]; m.Away && len(address) <= maxWord {
		m.Address, h.stale = address, true
	}
}

// SetRelay tells everyone how the room is reached, and reclaimed, at a relay.
func (h *Host) SetRelay(relay Relay) {
	if h.roster.Relay != relay && len(relay.Address) <= maxWord && len(relay.Secret) <= maxRelaySecret {
		h.roster.Relay, h.stale = relay, true
	}
}

// StepDown tells everyone that the room goes on under another host of its run. It returns the
// host's own device as a client that has lost its link, whose Again says that hello to the other.
func (h *Host) StepDown(now time.Duration, hello Hello, credentials Credentials) *Client {
	h.sendRoster(now)
	h.dismiss(refusef(Merged, "The run went on under another host, which this device could not reach."))
	return &Client{
		room:  room{roster: h.roster, party: h.party, locals: h.locals, chat: h.chat},
		hello: hello, credentials: credentials, pulse: pulse{heard: now}, admitted: true, ended: true,
	}
}

// Bid has Again tell other successors that this device means to host, and at which place in
// their order, counted from 1. 0 takes that back.
func (c *Client) Bid(place uint8) { c.hello.Bid = place }
