package lobby

import (
	"cmp"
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
	g.hellos++
	if refusal == nil && g.hellos > maxHellos {
		refusal = refusef(BadHello, "this device sent more than %d hellos.", maxHellos)
	}
	if refusal != nil {
		h.reject(now, g, refusal)
		return
	}
	if g.account() != 0 {
		hello.Pilot = g.origin.Account.Pilot
	}
	hello.Pilot.Name, hello.Locals = cmp.Or(hello.Pilot.Name, "Pilot"), h.vouchedLocals(g, hello.locals())
	g.heldAt, g.ask = now, nil
	h.decide(now, g, hello)
}

func (h *Host) decide(now time.Duration, g *guest, hello *Hello) {
	g.hello = nil
	switch refusal := h.consider(now, g, hello); {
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

// consider admits, challenges, holds back or refuses. What the player cannot mend is checked first,
// so that nobody types a password or adopts settings for a room that will not have them anyway.
func (h *Host) consider(now time.Duration, g *guest, hello *Hello) *Refusal {
	mismatch := h.config.Build.Admits(hello.Build)
	if mismatch != nil && mismatch.Reason != WrongContent {
		return mismatch
	}
	// One of the crew whose seat is gone, or was at another host of the run, is no stranger.
	crew := g.origin.Proven && !h.config.Unattended && h.roster.Vouches(hello.Crew, hello.Device, h.config.Device)
	seat, sure := h.ownSeat(hello, g.account(), g.origin.Proven)
	insists := crew || sure && (hello.Rejoin || g.account() != 0)
	if seat != session.NoSeat && !insists {
		switch heard := h.heardAt(seat); {
		case heard > g.heldAt+lastWords:
			seat = session.NoSeat // a second copy on the same device is flying it
		case now-heard < deadAfter:
			g.hello = hello
			return nil
		}
	}
	if seat == session.NoSeat {
		if refusal := h.checkNewcomer(g, hello, crew); refusal != nil {
			return refusal
		}
	}
	if seat == session.NoSeat && !crew && h.roster.HasPassword() {
		if hello.proof == nil || g.nonce == nil {
			h.challenge(g)
			return nil
		}
		if refusal := h.checkPassword(now, g, hello.proof); refusal != nil {
			return refusal
		}
	}
	if mismatch != nil {
		return mismatch
	}
	if err := cmp.Or(h.config.CheckSetup(hello.Pilot.Setup), h.checkSetups(hello.Locals)); err != nil {
		return refusef(WrongSetup, "the host does not accept this pilot's setup: %v.", err)
	}
	if seat == session.NoSeat && !hello.Spectator {
		return h.placeNewcomer(now, g, hello)
	}
	return h.admit(now, g, hello, h.roster.partyOf(seat))
}

func (h *Host) checkNewcomer(g *guest, hello *Hello, crew bool) *Refusal {
	offered := hello.Offers && len(h.waitingShips()) > 0
	switch {
	case slices.Contains(h.roster.banned, hello.Device):
		return refusef(Banned, "the host removed this device from the room.")
	case hello.Rejoin && !hello.Spectator && h.roster.Running && !crew:
		return refusef(SeatGone, "no seat is kept there for this device. A seat is kept for two minutes; join again as a new pilot.")
	case h.roster.Closed && !crew:
		return roomClosed()
	case hello.Spectator && h.roster.Spectators >= MaxSpectators:
		return refusef(Full, "it already has %d spectators, which is the limit.", MaxSpectators)
	case !offered && h.wishOf(g, hello) == nil:
		return h.checkRoom(hello, 0)
	}
	return nil
}

func roomClosed() *Refusal {
	return refusef(Closed, "the host has closed the room to newcomers. Ask them to open it.")
}

// checkRoom refuses a device whose pilots do not all fit the free seats and those kept for it.
// One that comes back from a lost link gets in with as many as fit.
func (h *Host) checkRoom(hello *Hello, kept int) *Refusal {
	pilots, seats := hello.Pilots(), h.freeSeats()+kept
	switch {
	case pilots <= seats, hello.Rejoin && hello.Crew != nil && seats > 0:
		return nil
	case pilots == 1:
		return refusef(Full, "the room is full, with all %d seats taken. You can watch, or wait for a seat.", session.Seats)
	case seats == 1:
		return refusef(Full, "this device brings %d pilots, and the room has 1 free seat. Join with fewer, or wait.", pilots)
	}
	return refusef(Full, "this device brings %d pilots, and the room has %d free seats. Join with fewer, or wait.", pilots, seats)
}

// placeNewcomer offers the ships that wait, asks the host for one, or gives a free seat.
func (h *Host) placeNewcomer(now time.Duration, g *guest, hello *Hello) *Refusal {
	if ships := h.waitingShips(); hello.Offers && hello.Claim == "" && len(ships) > 0 {
		h.send(g.id, shipsMessage(offeredShips, ships...))
		return refusef(ShipsWait, "a ship waits there for its pilot. Ask for it, or join as a new pilot.")
	}
	g.ask = h.wishOf(g, hello)
	switch {
	case g.ask == nil:
		return h.admit(now, g, hello, 0)
	case g.ask.SeatOnly:
		h.send(g.id, shipsMessage(askedSeat, g.ask.Ship))
	default:
		h.send(g.id, shipsMessage(askedShip, g.ask.Ship))
	}
	g.hello = hello
	return nil
}

// What a ships message says of the ships in it.
const (
	offeredShips = iota
	askedShip
	askedSeat
)

func shipsMessage(kind uint8, ships ...Ship) []byte {
	b := wire.Buffer{typeShips, kind}.Var(uint32(len(ships)))
	for _, ship := range ships {
		b = b.U8(ship.Seat).Text(ship.Name)
	}
	return b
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

// admit lets a guest in with the ships that are kept for it and free seats for its other pilots, or
// lets it watch.
func (h *Host) admit(now time.Duration, g *guest, hello *Hello, kept session.SeatSet) *Refusal {
	if refusal := h.checkRoom(hello, kept.Len()); refusal != nil {
		return refusal
	}
	if kept != 0 && h.roster.Closed && !hello.Rejoin && hello.Pilots() > kept.Len() {
		return roomClosed()
	}
	flown := kept &^ h.roster.awaySeats()
	ticket := h.enrol(now, g, hello, kept)
	refused := h.arrange(now, g, hello.Locals, true)
	for seat := range (flown &^ h.roster.places(g.member.Key).Set()).All() {
		h.keep(now, seat) // its pilot was on the link that this one replaces
	}
	seat := h.roster.places(g.member.Key).First()
	if seat != session.NoSeat {
		hello.Pilot = h.roster.Seats[seat].Pilot
	}
	// The others hear of the newcomer, who gets the same roster inside the welcome.
	h.listWatchers()
	h.settleOwner()
	h.sendRoster(now)
	g.admitted = true
	g.pulse.heard = now // it says nothing while it waits for the host's answer
	h.send(g.id, welcomeMessage(seat, ticket, &h.roster))
	h.tellUnseated(g, refused)
	if h.roster.Running {
		h.send(g.id, startMessage(h.run, true))
	}
	for _, line := range h.chat {
		line.Earlier = true
		h.send(g.id, line.message())
	}
	h.emit(Admitted{
		Peer: g.id, Seat: seat, Pilot: hello.Pilot, Build: hello.Build, Account: g.account(), Returning: kept != 0, Hello: hello,
	})
	return nil
}

// enrol gives a guest the key of its seats, and has those that are kept for it wait under that key.
// It returns the ticket, unless the guest has it already.
func (h *Host) enrol(now time.Duration, g *guest, hello *Hello, kept session.SeatSet) (ticket Ticket) {
	var key TicketKey
	for seat := range kept.All() {
		key = h.roster.Seats[seat].Key
		if old := h.seated(seat); old != nil {
			h.release(now, old, refusef(Replaced, "This pilot has rejoined from somewhere else."))
		}
	}
	owns := kept != 0 && key == h.roster.Owner
	hasTicket := slices.ContainsFunc(hello.claims, func(c claim) bool { return c.key == key })
	// A key that another device's seats still have cannot be shared.
	whole := kept != 0 && kept == h.roster.partyOf(kept.First()) && h.holder(key) == nil && key != h.party
	if !whole || !hasTicket && g.account() == 0 {
		ticket = h.newTicket()
		key = ticket.Key()
	}
	for seat := range kept.All() {
		h.roster.Seats[seat].Key = key
	}
	if owns {
		h.roster.Owner = key
	}
	g.unattended = hello.Unattended
	g.member = Member{
		Pilot: hello.Pilot, Key: key, Device: hello.Device, Relayed: g.origin.Relayed, HasRelay: hello.HasRelay, Account: g.account(),
	}
	if hello.CanHost && len(g.origin.Address) <= maxWord {
		g.member.Address = g.origin.Address
	}
	return ticket
}

func welcomeMessage(seat uint8, ticket Ticket, roster *Roster) []byte {
	return roster.Append(wire.Buffer{typeWelcome, seat}.Raw(ticket[:]))
}
