package lobby

import (
	"crypto/hmac"
	"io"
	"maps"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

// handshake takes a message from a guest that is not admitted yet.
func (h *Host) handshake(now time.Duration, g *guest, msg []byte) {
	switch {
	case len(msg) == 1 && msg[0] == typeFetch && g.mayRead:
		g.mayRead = false
		h.sendContent(g)
		return
	case len(msg) > 0 && msg[0] == typeBye:
		h.release(now, g, &Refusal{Reason: Left})
		return
	}
	hello, refusal := h.config.Build.ParseHello(msg)
	if g.hellos++; refusal == nil && g.hellos > maxHellos {
		refusal = refusef(BadHello, "this device sent more than %d hellos.", maxHellos)
	}
	if refusal == nil {
		refusal = h.consider(now, g, hello)
	}
	switch {
	case refusal == nil:
	case refusal.Reason == WrongContent:
		// The link stays, so that the client can fetch the content and say what differs.
		g.mayRead = true
		h.send(g.id, refusal.Reject())
	default:
		h.reject(now, g, refusal)
	}
}

func (h *Host) sendContent(g *guest) {
	content := h.config.Content
	// A game with no content answers too, with one empty chunk.
	for at := 0; at == 0 || at < len(content); at += contentChunk {
		chunk := content[at:min(at+contentChunk, len(content))]
		h.sendBy(session.Bulk, g.id, wire.Buffer{typeContent}.Var(uint32(len(content))).Bytes(chunk))
	}
}

// consider admits, challenges or refuses. What the player cannot mend is checked first, so that
// nobody types a password or adopts settings for a room that will not have them anyway.
func (h *Host) consider(now time.Duration, g *guest, hello *Hello) *Refusal {
	mismatch := h.config.Build.Admits(hello.Build)
	if mismatch != nil && mismatch.Reason != WrongContent {
		return mismatch
	}
	if g.account() != 0 {
		hello.Pilot = g.origin.Account.Pilot
	}
	seat, returning := h.claimedSeat(hello, g.account())
	if !returning {
		var refusal *Refusal
		if seat, refusal = h.newcomerSeat(hello); refusal != nil {
			return refusal
		}
		if h.roster.HasPassword() {
			if hello.proof == nil || g.nonce == nil {
				h.challenge(g)
				return nil
			}
			if refusal = h.checkPassword(now, g, hello.proof); refusal != nil {
				return refusal
			}
		}
	}
	if mismatch != nil {
		return mismatch
	}
	if err := h.config.CheckSetup(hello.Pilot.Setup); err != nil {
		return refusef(WrongSetup, "the host does not accept this pilot's setup: %v.", err)
	}
	h.admit(now, g, hello, seat, returning)
	return nil
}

// claimedSeat finds the seat that a signed-in pilot or one of the hello's tickets holds.
func (h *Host) claimedSeat(hello *Hello, account uint64) (uint8, bool) {
	if seat := h.seatOf(account); seat != session.NoSeat && !hello.Spectator {
		return seat, true
	}
	for _, c := range hello.claims {
		for seat, m := range h.roster.Seats {
			// Two pilots who sign in from one device share its tickets, but not their ships.
			another := m.Account != 0 && account != 0
			if m.Taken && !m.Host && !another && !hello.Spectator && (hello.Rejoin || m.Saved) && m.Key == c.key {
				return uint8(seat), c.valid(h.config.Device)
			}
		}
	}
	return session.NoSeat, false
}

func (h *Host) newcomerSeat(hello *Hello) (uint8, *Refusal) {
	free := slices.IndexFunc(h.roster.Seats[:], func(m Member) bool { return !m.Taken })
	switch {
	case slices.Contains(h.roster.banned, hello.Device):
		return 0, refusef(Banned, "the host removed this device from the room.")
	case hello.Rejoin && !hello.Spectator && h.roster.Running:
		return 0, refusef(SeatGone, "no seat is kept there for this device. A seat is kept for two minutes; join again as a new pilot.")
	case h.roster.Closed:
		return 0, refusef(Closed, "the host has closed the room to newcomers. Ask them to open it.")
	case hello.Spectator && h.roster.Spectators >= MaxSpectators:
		return 0, refusef(Full, "it already has %d spectators, which is the limit.", MaxSpectators)
	case hello.Spectator:
		return session.NoSeat, nil
	case free < 0:
		return 0, refusef(Full, "the room is full, with all %d seats taken. You can watch, or wait for a seat.", session.Seats)
	}
	return uint8(free), nil
}

func (h *Host) challenge(g *guest) {
	g.nonce = new([16]byte)
	_, _ = io.ReadFull(h.config.Random, g.nonce[:])
	h.send(g.id, wire.Buffer{typeChallenge}.U64(h.roster.ID).Raw(g.nonce[:]))
}

// checkPassword counts only wrong guesses, so a party behind one address can all get in.
func (h *Host) checkPassword(now time.Duration, g *guest, proof []byte) *Refusal {
	maps.DeleteFunc(h.guessers, func(_ string, l *rate.Limiter) bool { return l.TokensAt(clock(now)) >= guessesPerMinute })
	guesses, known := h.guessers[g.origin.Machine]
	if !known {
		guesses = rate.NewLimiter(rate.Every(time.Minute/guessesPerMinute), guessesPerMinute)
	}
	if guesses.TokensAt(clock(now)) < 1 || !known && len(h.guessers) >= maxGuessers {
		return refusef(TooManyTries, "there were too many wrong passwords; the limit is %d a minute. Wait a little and try again.", guessesPerMinute)
	}
	if hmac.Equal(proof, passwordProof(h.roster.passwordKey, *g.nonce, h.config.Device)) {
		return nil
	}
	guesses.AllowN(clock(now), 1)
	h.guessers[g.origin.Machine] = guesses
	return refusef(WrongPassword, "the password is wrong. Ask the host for it.")
}

func (h *Host) admit(now time.Duration, g *guest, hello *Hello, seat uint8, returning bool) {
	if hello.Pilot.Name == "" {
		hello.Pilot.Name = "Pilot"
	}
	var ticket Ticket
	if seat == session.NoSeat {
		h.roster.Spectators++
	} else {
		if old := h.seated(seat); old != nil {
			h.release(now, old, refusef(Replaced, "This pilot has rejoined from somewhere else."))
		}
		m := &h.roster.Seats[seat]
		if !returning {
			ticket = h.newTicket()
			*m = Member{Pilot: hello.Pilot, Taken: true, Key: ticket.Key(), Account: g.account()}
		}
		m.Away, m.Saved, m.Device, m.Address = false, false, hello.Device, ""
		if hello.CanHost && len(g.origin.Address) <= maxWord {
			m.Address = g.origin.Address
		}
		hello.Pilot = m.Pilot
	}
	// The others hear of the newcomer, who gets the same roster inside the welcome.
	h.sendRoster(now)
	g.admitted, g.seat, g.name = true, seat, hello.Pilot.Name
	h.send(g.id, welcomeMessage(seat, ticket, &h.roster))
	if h.roster.Running {
		h.send(g.id, startMessage(h.run, true))
	}
	for _, line := range h.chat {
		line.Earlier = true
		h.send(g.id, line.message())
	}
	h.emit(Admitted{Peer: g.id, Seat: seat, Pilot: hello.Pilot, Build: hello.Build, Account: g.account(), Returning: returning})
}

func welcomeMessage(seat uint8, ticket Ticket, roster *Roster) []byte {
	return roster.Append(wire.Buffer{typeWelcome, seat}.Raw(ticket[:]))
}
