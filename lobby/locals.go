package lobby

import (
	"slices"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

// Local is one of a device's own pilots.
type Local struct {
	session.Pilot
	Here bool // false for a free place, whose other fields are zero
	// Resting parks the ship and keeps its seat, as while a gamepad is unplugged.
	Resting bool
}

// Locals are a device's pilots, by place. A pilot keeps its place whatever seat it has. Place 0 is
// for the device's own pilot, who is the one that signs in.
type Locals [session.Seats]Local

// Count returns the number of pilots.
func (l Locals) Count() (pilots int) {
	for _, local := range l {
		if local.Here {
			pilots++
		}
	}
	return pilots
}

// First returns the lowest place with a pilot, or -1.
func (l Locals) First() int {
	return slices.IndexFunc(l[:], func(local Local) bool { return local.Here })
}

func (l Locals) append(b wire.Buffer) wire.Buffer {
	for _, local := range l {
		b = b.Bool(local.Here)
		if local.Here {
			b = appendPilot(b, local.Pilot).Bool(local.Resting)
		}
	}
	return b
}

func readLocals(r *wire.Reader) (l Locals) {
	for place := range l {
		if r.Bool() {
			l[place] = Local{Here: true, Pilot: readPilot(r), Resting: r.Bool()}
		}
	}
	return l
}

// Places has the seat of each of a device's places, or session.NoSeat.
type Places [session.Seats]uint8

// NoPlaces returns those of a device without a seat.
func NoPlaces() Places { return Places{session.NoSeat, session.NoSeat, session.NoSeat, session.NoSeat} }

// Set returns the seats.
func (p Places) Set() session.SeatSet { return session.SeatsOf(p[:]...) }

// First returns the seat of the lowest place that has one, or session.NoSeat.
func (p Places) First() uint8 {
	if place := slices.IndexFunc(p[:], func(seat uint8) bool { return seat != session.NoSeat }); place >= 0 {
		return p[place]
	}
	return session.NoSeat
}

// Of returns the place that has a seat, or -1.
func (p Places) Of(seat uint8) int {
	if seat == session.NoSeat {
		return -1
	}
	return slices.Index(p[:], seat)
}

// places returns the seats with that key whose pilots are in the room.
func (r *Roster) places(key TicketKey) Places {
	places := NoPlaces()
	for seat := range r.Seats {
		if m := &r.Seats[seat]; m.Taken && !m.Away && m.Key == key {
			places[m.Place] = uint8(seat)
		}
	}
	return places
}

// partyOf returns a seat and all others of its device, or none for session.NoSeat.
func (r *Roster) partyOf(seat uint8) (party session.SeatSet) {
	for other, m := range r.Seats {
		if seat != session.NoSeat && m.Taken && m.Key == r.Seats[seat].Key {
			party |= session.SeatsOf(uint8(other))
		}
	}
	return party
}

func (r *Roster) awaySeats() (away session.SeatSet) {
	for seat, m := range r.Seats {
		if m.Away {
			away |= session.SeatsOf(uint8(seat))
		}
	}
	return away
}

// Locals returns this device's pilots, with those who still wait for the host's answer.
func (r *room) Locals() Locals { return r.locals }

// Places returns the seats of this device's pilots.
func (r *room) Places() Places {
	places := r.roster.places(r.party)
	for place := range places {
		if !r.locals[place].Here {
			places[place] = session.NoSeat
		}
	}
	return places
}

// Seat returns the seat of this device's first pilot, or session.NoSeat.
func (r *room) Seat() uint8 { return r.Places().First() }

// Owns reports whether a member is, or was, one of this device's pilots.
func (r *room) Owns(m Member) bool { return m.Taken && m.Key == r.party }
