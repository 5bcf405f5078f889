package lobby

import (
	"slices"
	"time"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

// Invitation is how others get to a server's room: an address to type, and a link if the server has a page.
type Invitation struct{ Address, Link string }

// SetInvitation tells everyone how to pass the room on.
func (h *Host) SetInvitation(i Invitation) {
	if h.roster.Invitation != i && len(i.Address) <= maxLink && len(i.Link) <= maxLink {
		h.roster.Invitation, h.stale = i, true
	}
}

// Let gives a room with nobody at its host to the first device that connects. See Roster.Owned.
func (h *Host) Let() { h.roster.Owned = true }

// Reopen makes a new room the lobby that a roster describes, with its seats kept for their pilots.
func (h *Host) Reopen(now time.Duration, saved Roster) {
	former := inherit(h.config, &room{roster: saved}, 0, now)
	h.roster, h.awaySince, h.stale = former.roster, former.awaySince, true
	h.roster.Running, h.roster.Resuming = false, false
}

// Leader returns the Key of the device that runs an Owned room: its owner, or while that has no link the first
// pilot who has. It is zero if there is none.
func (r *Roster) Leader() TicketKey {
	away := slices.ContainsFunc(r.Seats[:], func(m Member) bool { return m.Away && m.Key == r.Owner })
	if !away || r.places(r.Owner).Set() != 0 {
		return r.Owner
	}
	if seat := slices.IndexFunc(r.Seats[:], func(m Member) bool { return m.Taken && !m.Away }); seat >= 0 {
		return r.Seats[seat].Key
	}
	return TicketKey{}
}

// Leads reports whether this device runs a room that another hosts.
func (c *Client) Leads() bool { return c.roster.Owned && c.roster.Leader() == c.party }

// Attended reports whether a person runs the room from a guest's device.
func (h *Host) Attended() bool {
	g := h.holder(h.roster.Leader())
	return h.roster.Owned && g != nil && !g.unattended
}

// settleOwner passes on a room whose owner has neither link nor seat, to the pilot who has been in it longest.
func (h *Host) settleOwner() {
	r := &h.roster
	if !r.Owned {
		return
	}
	seated := slices.ContainsFunc(r.Seats[:], func(m Member) bool { return m.Taken && m.Key == r.Owner })
	if r.Owner != (TicketKey{}) && !seated && h.holder(r.Owner) == nil {
		parties := h.Parties()
		r.Owner, h.stale = TicketKey{}, true
		if i := slices.IndexFunc(parties, func(p Party) bool { return p.Seats != 0 }); i >= 0 {
			r.Owner = parties[i].Key
		}
	}
	// The oldest link is that of whoever opened the room, also while it is still on its way in.
	if r.Owner == (TicketKey{}) && len(h.guests) > 0 && h.guests[0].member.Key != r.Owner {
		r.Owner, h.stale = h.guests[0].member.Key, true
	}
	for seat := range r.Seats {
		if m := &r.Seats[seat]; m.Flies() && !m.Ready && h.leadsAsGuest(m) {
			m.Ready, h.stale = true, true
		}
	}
}

// leadsAsGuest reports whether a member is the person who starts an Owned room's runs.
func (h *Host) leadsAsGuest(m *Member) bool {
	return h.roster.Owned && m.Place == 0 && m.Key == h.roster.Leader() && h.Attended()
}

// DirectiveKind says what a Directive does, and which of its fields count.
type DirectiveKind uint8

// The kinds. Their numbers are sent.
const (
	StartRun DirectiveKind = iota
	StopRun
	// ChooseArena and ChooseFlags set up the next run with Value.
	ChooseArena
	ChooseFlags
	// CloseRoom keeps newcomers out unless Value is 0.
	CloseRoom
	// LockRoom has a PasswordKey as Data, or nil for no password.
	LockRoom
	// KickSeat has a seat as Value and its Member's Key as Data, since it may have changed hands on the way.
	KickSeat
	// KickWatcher has a Watcher's Peer as Value.
	KickWatcher
	// SteerRun has a Command that only a host may request.
	SteerRun
	directiveKinds
)

// Directive is a wish of whoever runs a room.
type Directive struct {
	Kind    DirectiveKind
	Value   uint32
	Data    []byte
	Command session.Command
}

// Directed reports a directive from the leader of an Owned room. Host.Decline answers one that fails.
type Directed struct {
	Peer session.Peer
	Directive
}

// DirectiveDeclined reports why the host has not carried out this device's directive.
type DirectiveDeclined struct{ Why string }

func (Directed) lobbyEvent()          {}
func (DirectiveDeclined) lobbyEvent() {}

// Direct sends a directive. The roster or the run shows its effect, or DirectiveDeclined follows.
func (c *Client) Direct(d Directive) {
	b := wire.Buffer{typeDirective, uint8(d.Kind)}.U32(d.Value).Bytes(d.Data)
	c.send(0, b.U8(d.Command.Pilot).U8(uint8(d.Command.Kind)).Bytes(d.Command.Args))
}

func (h *Host) takeDirective(now time.Duration, g *guest, r *wire.Reader) {
	d := Directive{Kind: DirectiveKind(r.Below(uint8(directiveKinds))), Value: r.U32(), Data: r.Bytes(len(TicketKey{}))}
	d.Command = session.Command{Pilot: r.U8(), Kind: session.Kind(r.U8()), Args: r.Bytes(session.MaxArgs)}
	owner := h.roster.Owner
	switch {
	case r.Done() != nil:
	case !h.roster.Owned || h.roster.Leader() != g.member.Key:
		h.Decline(g.id, "Only the room's owner can do that.")
	case !g.directLimit.AllowN(clock(now), 1):
		h.Decline(g.id, "That was too many changes at once. Try again.")
	case d.Kind == KickSeat && slices.Equal(d.Data, owner[:]), d.Kind == KickWatcher && d.Value == uint32(g.id):
		h.Decline(g.id, "The room's owner cannot be removed.")
	default:
		h.emit(Directed{Peer: g.id, Directive: d})
	}
}

// Decline tells a peer why its directive was not carried out.
func (h *Host) Decline(id session.Peer, why string) {
	h.send(id, wire.Buffer{typeDeclined}.Text(plaintext.Clip(why, maxSentence/4)))
}
