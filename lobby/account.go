package lobby

import (
	"slices"
	"time"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

// Account is what a dedicated server knows of a client. It is the server's first message, comes
// again after each change, and is also the Event that reports it.
type Account struct {
	// ID is that of the signed-in pilot. It is 0, and all else empty, where nobody signs in.
	ID uint64
	// Pilot replaces the name and the setup that the device brings.
	Pilot session.Pilot
	// Token is the one to remember for this server. Only the first message has it.
	Token string
	// Progress is the game's own description of the pilot's gold and purchases.
	Progress []byte
	// Note says why the latest order was not carried out.
	Note string
}

// Ordered reports a signed-in pilot's wish for its Progress. Host.SetAccount answers it.
type Ordered struct {
	Account uint64
	Order   []byte
}

func (Account) lobbyEvent() {}
func (Ordered) lobbyEvent() {}

// Message returns the account as a server sends it before a room has the connection.
func (a *Account) Message() []byte {
	return appendPilot(wire.Buffer{typeAccount}.U64(a.ID), a.Pilot).Text(a.Token).Bytes(a.Progress).Text(plaintext.Clip(a.Note, maxSentence/4))
}

func (c *Client) takeAccount(r *wire.Reader) error {
	a := Account{ID: r.U64(), Pilot: readPilot(r), Token: r.Text(MaxToken), Progress: r.Bytes(maxProgress), Note: plaintext.Clean(r.Text(maxSentence))}
	if err := r.Done(); err != nil {
		return err
	}
	// An invite code works once, so a reconnect needs the token that it was traded for.
	if c.account = &a; a.Token != "" {
		c.hello.Token = a.Token
	}
	c.emit(a)
	return nil
}

// Account returns the latest that the host has sent, or nil if it is no dedicated server.
// It is never changed afterwards.
func (c *Client) Account() *Account { return c.account }

// Order asks the server to change the signed-in pilot's Progress. An Account event answers.
func (c *Client) Order(order []byte) { c.send(0, wire.Buffer{typeOrder}.Bytes(order)) }

// SetAccount tells a signed-in pilot of a change, and sets up its ship for the next run.
func (h *Host) SetAccount(a Account) {
	for _, g := range h.guests {
		if g.account() == a.ID {
			g.origin.Account = &a
			h.send(g.id, a.Message())
		}
	}
	for seat := range h.roster.Seats {
		if m := &h.roster.Seats[seat]; a.ID != 0 && m.Account == a.ID {
			m.Setup, h.stale = h.vouchedPilot(a, int(m.Place), m.Pilot).Setup, true
		}
	}
}

// vouchedPilot is who flies at a place of a signed-in device. The device cannot choose what is bought.
func (h *Host) vouchedPilot(a Account, place int, wished session.Pilot) session.Pilot {
	switch {
	case place == 0:
		return a.Pilot
	case h.config.GuestSetup == nil:
		return session.Pilot{Name: wished.Name, Setup: a.Pilot.Setup}
	}
	return session.Pilot{Name: wished.Name, Setup: h.config.GuestSetup(a, wished.Setup)}
}

// account is 0 for a guest that has not signed in.
func (g *guest) account() uint64 {
	if g.origin.Account == nil {
		return 0
	}
	return g.origin.Account.ID
}

func (h *Host) seatOf(account uint64) uint8 {
	if seat := slices.IndexFunc(h.roster.Seats[:], func(m Member) bool { return account != 0 && m.Account == account }); seat >= 0 {
		return uint8(seat)
	}
	return session.NoSeat
}

// Expel removes the device of everyone whom match picks by account and name, frees their seats and
// returns their number.
func (h *Host) Expel(now time.Duration, why string, match func(account uint64, name string) bool) (n int) {
	for _, g := range slices.Clone(h.guests) {
		picked := match(g.account(), g.member.Name)
		for seat := range h.seatsOf(g).Set().All() {
			picked = picked || match(g.account(), h.roster.Seats[seat].Name)
		}
		if picked {
			n++
			h.release(now, g, &Refusal{Reason: Kicked, Text: why})
		}
	}
	for seat, m := range h.roster.Seats {
		if m.Away && match(m.Account, m.Name) {
			n++
			h.free(uint8(seat))
		}
	}
	return n
}

// SetCountdown tells everyone that the room starts by itself once needed pilots, and all others
// in it, are ready, and how many seconds are left until then. 0 seconds is no countdown.
func (h *Host) SetCountdown(needed, seconds uint8) {
	if r := &h.roster; r.Needed != needed || r.Countdown != seconds {
		r.Needed, r.Countdown, h.stale = needed, seconds, true
	}
}
