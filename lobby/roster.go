package lobby

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

// Member is whoever holds a seat.
type Member struct {
	session.Pilot
	Taken bool // false for a free seat, whose other fields are zero
	Ready bool
	Host  bool
	// Away marks a seat that is kept for a pilot without a link, and Saved one that is kept
	// because the run was resumed from a file.
	Away, Saved bool
	Key         TicketKey
	Device      Fingerprint
	// Address is where this pilot would host, or empty if it cannot.
	Address string
	// Relayed marks a pilot who came by the relay, and HasRelay one whose device can use it.
	Relayed, HasRelay bool
	// Account is the ID of a signed-in pilot, whose gold and setup the server keeps, or 0.
	// It is also on the seats of that pilot's guests, whose Place is not 0.
	Account uint64
	// Place tells apart the pilots of one device, who share a Key. Resting is as in Local.
	Place   uint8
	Resting bool
}

// Flies reports whether the seat has a pilot at its controls.
func (m *Member) Flies() bool { return m.Taken && !m.Away && !m.Resting }

// Watcher is a device in the room without a seat.
type Watcher struct {
	// Peer names it to Host.KickWatcher.
	Peer session.Peer
	Name string
}

// Roster is a room as all who are in it see it. It holds all that a successor needs to go on.
type Roster struct {
	ID   uint64
	Name string
	// HostApp is the host's Build.Describe.
	HostApp string
	// Running is true from a run's start to its last row.
	Running bool
	// Closed keeps newcomers out. A pilot with a ticket is no newcomer.
	Closed bool
	// Mode, Arena and Flags are the host's choice for the next run.
	Mode, Arena uint8
	Flags       uint32
	Seats       [session.Seats]Member
	Spectators  int
	// Needed is above 0 in a room that starts by itself, once all in it and at least that many
	// are ready. Countdown is then the seconds left, or 0 while it waits.
	Needed, Countdown uint8
	// Resuming is true while the next run is one that goes on from a saved one.
	Resuming bool
	Relay    Relay
	// Watchers are the Spectators. The slice is never changed afterwards.
	Watchers []Watcher
	// Owned marks a server's room that is run from the device whose Key is Owner, by directives. That device
	// keeps it for as long as it has a link or a seat.
	Owned bool
	Owner TicketKey
	// Invitation is set in a server's room.
	Invitation Invitation

	secret      [16]byte // see Prove
	passwordKey []byte
	banned      []Fingerprint
	hosts       []Fingerprint // that have had the room, with a seat or not
}

// Relay is a room at a relay: where it is dialled, and what lets a successor host it there.
// Both are empty for a room with none.
type Relay struct{ Address, Secret string }

// HasPassword reports whether newcomers need a password.
func (r *Roster) HasPassword() bool { return r.passwordKey != nil }

// Count returns the number of seats taken, and how many of those are present and ready.
func (r *Roster) Count() (taken, ready int) {
	for _, m := range r.Seats {
		if m.Taken {
			taken++
		}
		if m.Ready && m.Flies() {
			ready++
		}
	}
	return taken, ready
}

// Append appends the roster in the form that ParseRoster reads.
func (r *Roster) Append(dst []byte) []byte {
	b := wire.Buffer(dst).U64(r.ID).Text(r.Name).Text(r.HostApp).Bool(r.Running).Bool(r.Closed).
		U8(r.Mode).U8(r.Arena).U32(r.Flags).U8(uint8(r.Spectators)).U8(r.Needed).U8(r.Countdown)
	for _, m := range r.Seats {
		if b = b.Bool(m.Taken); m.Taken {
			b = appendPilot(b, m.Pilot).Bool(m.Ready).Bool(m.Host).Bool(m.Away).Bool(m.Saved).
				Raw(m.Key[:]).Raw(m.Device[:]).Text(m.Address).U64(m.Account)
		}
	}
	b = appendDevices(b.Bytes(r.passwordKey), r.banned)
	// A roster of protocol 1, as saved runs hold, ends here.
	b = b.Raw(r.secret[:]).Bool(r.Resuming).Text(r.Relay.Address).Text(r.Relay.Secret)
	for _, m := range r.Seats {
		if m.Taken {
			b = b.Bool(m.Relayed).Bool(m.HasRelay).U8(m.Place).Bool(m.Resting)
		}
	}
	b = b.Var(uint32(len(r.Watchers)))
	for _, w := range r.Watchers {
		b = b.Var(uint32(w.Peer)).Text(w.Name)
	}
	b = appendDevices(b, r.hosts).Text(r.Invitation.Address).Text(r.Invitation.Link).Bool(r.Owned)
	if r.Owned {
		b = b.Raw(r.Owner[:])
	}
	return b
}

func appendDevices(b wire.Buffer, devices []Fingerprint) wire.Buffer {
	b = b.Var(uint32(len(devices)))
	for _, device := range devices {
		b = b.Raw(device[:])
	}
	return b
}

func readDevices(r *wire.Reader, limit int) []Fingerprint {
	var devices []Fingerprint
	for range r.Count(limit) {
		var device Fingerprint
		r.Fill(device[:])
		devices = append(devices, device)
	}
	return devices
}

// withDevice returns a new list that ends in a device, without its oldest past the limit.
func withDevice(devices []Fingerprint, device Fingerprint, limit int) []Fingerprint {
	devices = slices.DeleteFunc(slices.Clone(devices), func(other Fingerprint) bool { return other == device })
	return append(devices[max(0, len(devices)+1-limit):], device)
}

// ParseRoster reads all of src as a Roster, also one that an earlier release wrote.
func ParseRoster(src []byte) (Roster, error) { return parseRoster(src, true) }

func parseRoster(src []byte, mayBeOld bool) (Roster, error) {
	r := wire.NewReader(bytes.Clone(src))
	roster := Roster{ID: r.U64(), Name: readName(r), HostApp: readName(r), Running: r.Bool(), Closed: r.Bool(),
		Mode: r.U8(), Arena: r.U8(), Flags: r.U32(), Spectators: int(r.Below(MaxSpectators + 1)), Needed: r.Below(session.Seats + 1), Countdown: r.U8()}
	for seat := range roster.Seats {
		if !r.Bool() {
			continue
		}
		m := &roster.Seats[seat]
		*m = Member{Taken: true, Pilot: readPilot(r), Ready: r.Bool(), Host: r.Bool(), Away: r.Bool(), Saved: r.Bool()}
		r.Fill(m.Key[:])
		r.Fill(m.Device[:])
		m.Address, m.Account = readWord(r), r.U64()
	}
	roster.passwordKey, roster.banned = r.Bytes(sha256.Size), readDevices(r, maxBanned)
	if mayBeOld && r.Len() == 0 {
		return roster, r.Done()
	}
	r.Fill(roster.secret[:])
	roster.Resuming, roster.Relay = r.Bool(), Relay{Address: readWord(r), Secret: r.Text(maxRelaySecret)}
	for seat := range roster.Seats {
		if m := &roster.Seats[seat]; m.Taken {
			m.Relayed, m.HasRelay, m.Place, m.Resting = r.Bool(), r.Bool(), r.Below(session.Seats), r.Bool()
		}
	}
	for range r.Count(MaxSpectators) {
		roster.Watchers = append(roster.Watchers, Watcher{Peer: session.Peer(r.Var()), Name: readName(r)})
	}
	roster.hosts = readDevices(r, maxHosts)
	roster.Invitation = Invitation{Address: plaintext.Clean(r.Text(maxLink)), Link: plaintext.Clean(r.Text(maxLink))}
	roster.Owned = r.Bool()
	if roster.Owned {
		r.Fill(roster.Owner[:])
	}
	return roster, r.Done()
}
