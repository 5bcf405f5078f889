package lobby

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

// Sit gives the host's own pilot the first seat of a new room, or its seat in a resumed one, and
// returns its ticket.
func (h *Host) Sit(p session.Pilot) Ticket {
	ticket, _ := h.SitAll(Locals{{Pilot: p, Here: true}})
	return ticket
}

// SitAll is Sit for any number of pilots, who are all ready. With none the host is only a screen
// until Arrange. The error is for a resumed room in which they do not all fit; some then have no seat.
func (h *Host) SitAll(locals Locals) (Ticket, error) {
	ticket := h.newTicket()
	for seat := range h.roster.Seats {
		if m := &h.roster.Seats[seat]; h.Owns(*m) {
			m.Key, m.Host, m.Away, m.Saved = ticket.Key(), false, true, h.savedSeats[seat]
		}
	}
	h.party, h.screen = ticket.Key(), !locals[0].Here
	refused := h.arrangeOwn(0, locals, true)
	for seat := range h.Places().Set().All() {
		h.setReady(seat, true)
	}
	if len(refused) > 0 {
		return ticket, refusef(Full, "This device brings %d pilots, and the saved run has %d seats for them.",
			locals.Count(), h.locals.Count())
	}
	return ticket, nil
}

// Arrange says who flies on the host's own device from now on, after Sit or SitAll. The error is
// for a pilot who gets no seat; the other changes are made.
func (h *Host) Arrange(now time.Duration, locals Locals) error {
	if h.party == (TicketKey{}) {
		return errors.New("The host has no seat in this room.")
	}
	if err := h.checkSetups(locals); err != nil {
		return err
	}
	if refused := h.arrangeOwn(now, locals, false); len(refused) > 0 {
		return refused[0].Why
	}
	return nil
}

// SetSetup changes the host's first pilot for the next run.
func (h *Host) SetSetup(setup []byte) error {
	locals, place := h.locals, h.locals.First()
	if place < 0 {
		return errors.New("The host has no seat in this room.")
	}
	locals[place].Setup = setup
	return h.Arrange(0, locals)
}

// leads reports whether a member is the pilot who starts the run, and so is always ready.
func (h *Host) leads(m *Member) bool { return m.Host && m.Place == 0 && !h.screen }

// SetReady sets the ready mark of one of the host's pilots. The one that it sat down with is always ready.
func (h *Host) SetReady(place int, ready bool) { h.setReady(h.Places()[place], ready) }

func (h *Host) setReady(seat uint8, ready bool) {
	if seat != session.NoSeat {
		m := &h.roster.Seats[seat]
		m.Ready, h.stale = ready || h.leads(m) || h.leadsAsGuest(m), true
	}
}

// PlacesOf returns the seats of a peer's pilots.
func (h *Host) PlacesOf(id session.Peer) Places {
	if g := h.guest(id); g != nil {
		return h.seatsOf(g)
	}
	return NoPlaces()
}

func (h *Host) seatsOf(g *guest) Places {
	if !g.admitted {
		return NoPlaces()
	}
	return h.roster.places(g.member.Key)
}

func (h *Host) checkSetups(locals Locals) (err error) {
	for _, local := range locals {
		if local.Here {
			err = cmp.Or(err, h.config.CheckSetup(local.Setup))
		}
	}
	return err
}

// vouchedLocals are a guest's pilots as the room takes them.
func (h *Host) vouchedLocals(g *guest, locals Locals) Locals {
	for place, local := range locals {
		if local.Here && g.account() != 0 {
			local.Pilot = h.vouchedPilot(*g.origin.Account, place, local.Pilot)
		}
		if local.Here {
			local.Name = cmp.Or(local.Name, "Pilot")
		}
		locals[place] = local
	}
	return locals
}

func (h *Host) arrangeOwn(now time.Duration, locals Locals, arriving bool) []Unseated {
	own := &guest{member: Member{Host: true, Key: h.party, Device: h.config.Device}}
	if seat := slices.IndexFunc(h.roster.Seats[:], h.Owns); seat >= 0 {
		own.member.Relayed, own.member.HasRelay = h.roster.Seats[seat].Relayed, h.roster.Seats[seat].HasRelay
	}
	refused := h.arrange(now, own, locals, arriving)
	for _, r := range refused {
		locals[r.Place] = Local{}
	}
	h.locals = locals
	return refused
}

func (h *Host) arrangeGuest(now time.Duration, g *guest, locals Locals) error {
	locals = h.vouchedLocals(g, locals)
	if err := h.checkSetups(locals); err != nil {
		return err
	}
	h.tellUnseated(g, h.arrange(now, g, locals, false))
	watching := slices.ContainsFunc(h.roster.Watchers, func(w Watcher) bool { return w.Peer == g.id })
	if !watching && h.seatsOf(g).Set() == 0 && h.roster.Spectators >= MaxSpectators {
		h.release(now, g, refusef(Dropped, "This device has no pilot left, and the room has its limit of %d spectators.", MaxSpectators))
	}
	h.listWatchers()
	return nil
}

func (h *Host) tellUnseated(g *guest, refused []Unseated) {
	for _, r := range refused {
		h.send(g.id, r.Why.append(wire.Buffer{typeUnseated, uint8(r.Place)}))
	}
}

// arrange makes a device's seats fit its pilots, and returns those who get none. A device that is
// arriving has passed the room's checks, and its ships enter once it has the run.
func (h *Host) arrange(now time.Duration, g *guest, locals Locals, arriving bool) (refused []Unseated) {
	places := h.roster.places(g.member.Key)
	for place, seat := range places {
		if seat != session.NoSeat && !locals[place].Here {
			h.vacate(now, seat)
			places[place] = session.NoSeat
		}
	}
	h.matchShips(g, locals, &places, arriving)
	for place, local := range locals {
		if !local.Here {
			continue
		}
		seat := places[place]
		if seat == session.NoSeat {
			if why := h.checkFurther(g, local.Name, arriving); why != nil {
				refused = append(refused, Unseated{Place: place, Why: why})
				continue
			}
			seat = h.freeSeat()
		}
		before := h.roster.Seats[seat]
		h.seat(g, seat, place, local)
		switch {
		case local.Resting && before.Taken && !before.Resting:
			h.emit(Parked{Seat: seat})
		case !arriving && (!before.Taken || before.Away || before.Resting != local.Resting):
			h.emit(Entered{Peer: g.id, Seat: seat})
		}
	}
	return refused
}

// matchShips gives pilots without a seat the ships that wait for their device: by name, and on
// arriving also whichever are left. The host needs nobody's consent for a saved ship.
func (h *Host) matchShips(g *guest, locals Locals, places *Places, arriving bool) {
	own := func(m Member) bool { return m.Key == g.member.Key }
	for _, fits := range []func(m Member, place int) bool{
		func(m Member, place int) bool { return own(m) && m.Name == locals[place].Name && int(m.Place) == place },
		func(m Member, place int) bool { return own(m) && sameName(m.Name, locals[place].Name) },
		func(m Member, place int) bool { return own(m) && arriving && int(m.Place) == place },
		func(m Member, _ int) bool { return own(m) && arriving },
		func(m Member, place int) bool {
			return g.member.Host && m.Saved && sameName(m.Name, locals[place].Name)
		},
	} {
		for place := range locals {
			for seat, m := range h.roster.Seats {
				wanted := locals[place].Here && places[place] == session.NoSeat
				if wanted && m.Away && !places.Set().Has(uint8(seat)) && fits(m, place) {
					places[place] = uint8(seat)
				}
			}
		}
	}
}

// checkFurther says why one more pilot of a device gets no free seat.
func (h *Host) checkFurther(g *guest, name string, arriving bool) *Refusal {
	elsewhere := slices.ContainsFunc(h.roster.Seats[:], func(m Member) bool {
		return g.account() != 0 && m.Account == g.account() && m.Key != g.member.Key
	})
	switch {
	case h.freeSeat() == session.NoSeat:
		return refusef(Full, "No seat is free for %s: that would make %d pilots, and the room has %d seats.",
			name, session.Seats+1, session.Seats)
	case arriving:
	case h.roster.Closed:
		return refusef(Closed, "%s cannot take a seat: the host has closed the room to newcomers.", name)
	case elsewhere:
		return refusef(Replaced, "%s cannot take a seat: this sign-in has one already, on another device.", name)
	case h.config.CheckFurther != nil && h.seatsOf(g).Set() != 0:
		return h.config.CheckFurther()
	}
	return nil
}

// seat puts a pilot into a free seat, or brings its own up to date.
func (h *Host) seat(g *guest, seat uint8, place int, local Local) {
	before, m := h.roster.Seats[seat], g.member
	// A ship keeps the name and the setup that it entered with. These are for the next run.
	m.Pilot, m.Taken, m.Place, m.Resting = local.Pilot, true, uint8(place), local.Resting
	m.Ready = before.Ready || h.leads(&m)
	if before.Taken {
		m.Account = before.Account
	}
	if m.Account != 0 && g.account() == 0 {
		m.Pilot = before.Pilot
	}
	if place == 0 {
		g.member.Pilot = m.Pilot
	}
	h.roster.Seats[seat], h.stale = m, true
}

// listWatchers follows a change to the guests or their seats.
func (h *Host) listWatchers() {
	var watchers []Watcher
	for _, g := range h.guests {
		if enrolled := g.member.Key != (TicketKey{}); enrolled && h.roster.places(g.member.Key).Set() == 0 {
			watchers = append(watchers, Watcher{Peer: g.id, Name: g.member.Name})
		}
	}
	if !slices.Equal(watchers, h.roster.Watchers) {
		h.roster.Watchers, h.roster.Spectators, h.stale = watchers, len(watchers), true
	}
}
