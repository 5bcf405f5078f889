package controller

import (
	"cmp"
	"crypto/hmac"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/game"
	"darkcosmos/lobby"
	"darkcosmos/session"
)

// greet takes a message from a phone that is not admitted yet. What the player cannot mend is checked first,
// so that nobody types a password for a room that will not have them anyway.
func (h *Hub) greet(now time.Duration, ph *phone, hello order) {
	if hello.Do != "hello" || len(hello.Token) != len(token{}) {
		h.hangUp(ph, endGarbled)
		return
	}
	own, roster := h.pilotOf(hello.Token), &h.device.State().Roster
	taken, _ := roster.Count()
	expected := waitsFor(roster, cleanName(hello.Name))
	switch {
	case own != nil:
		h.attach(now, ph, own)
	case slices.Contains(h.kicked, token(hello.Token)):
		h.hangUp(ph, endKicked)
	case !roster.HasPassword():
		h.seat(now, ph, hello)
	case ph.nonce != nil:
		h.seatIfProven(now, ph, hello)
	case roster.Closed && !expected:
		h.hangUp(ph, endClosed)
	case taken == session.Seats && !expected:
		h.hangUp(ph, endFull)
	default:
		ph.nonce = new([16]byte)
		_, _ = io.ReadFull(h.random, ph.nonce[:]) // it never fails
		ph.link.Send(reply{Challenge: &challenge{Room: roster.ID, Nonce: ph.nonce[:]}}.encode())
	}
}

func (h *Hub) pilotOf(secret []byte) *pilot {
	for _, p := range h.pilots {
		if p != nil && hmac.Equal(p.token[:], secret) {
			return p
		}
	}
	return nil
}

// waitsFor reports whether a ship of that name has no pilot, so that a full or closed room may yet have a seat.
func waitsFor(roster *lobby.Roster, name string) bool {
	return slices.ContainsFunc(roster.Seats[:], func(m lobby.Member) bool { return m.Away && strings.EqualFold(m.Name, name) })
}

// seatIfProven counts only wrong guesses, so a party behind one address can all get in.
func (h *Hub) seatIfProven(now time.Duration, ph *phone, hello order) {
	maps.DeleteFunc(h.guessers, func(_ string, l *rate.Limiter) bool { return l.TokensAt(clock(now)) >= guessesPerMinute })
	guesses, known := h.guessers[ph.link.Machine()]
	if !known {
		guesses = rate.NewLimiter(rate.Every(time.Minute/guessesPerMinute), guessesPerMinute)
	}
	switch {
	case guesses.TokensAt(clock(now)) < 1 || !known && len(h.guessers) >= maxGuessers:
		h.hangUp(ph, endGuesses)
	// No host has the zero fingerprint, so a proof that is overheard here opens no lobby.
	case h.device.State().Roster.ProvesPassword(hello.Proof, *ph.nonce, lobby.Fingerprint{}):
		h.seat(now, ph, hello)
	default:
		guesses.AllowN(clock(now), 1)
		h.guessers[ph.link.Machine()] = guesses
		h.hangUp(ph, endPassword)
	}
}

// seat gives a newcomer a place, with the hull that it last flew if the device owns that.
func (h *Hub) seat(now time.Duration, ph *phone, hello order) {
	state := h.device.State()
	p := &pilot{
		token: token(hello.Token), name: cleanName(hello.Name), setup: state.Setup,
		orders: rate.NewLimiter(ordersPerSecond, ordersBurst),
	}
	if state.owns(hello.Hull) {
		p.setup.Hull = hello.Hull
	}
	place, err := h.device.AddPilot(session.Pilot{Name: p.name, Setup: p.setup.Encode()})
	if err != nil {
		h.hangUp(ph, refused(err.Error()))
		return
	}
	p.place, h.pilots[place] = place, p
	h.attach(now, ph, p)
}

func (h *Hub) attach(now time.Duration, ph *phone, p *pilot) {
	h.arrivals.AllowN(clock(now), 1)
	if p.phone != nil {
		h.hangUp(p.phone, endReplaced)
	}
	ph.pilot, p.phone = p, ph
	ph.heard, p.heard = now, now
}

func cleanName(name string) string { return cmp.Or(plaintext.Clip(name, plaintext.MaxName), "Pilot") }

func (s *State) owns(hull game.Hull) bool { return hull < game.HullCount && s.Hulls[hull] }

// member is the roster's entry for a place, which is zero while that has no seat.
func (s *State) member(place int) lobby.Member {
	if seat := s.Places[place].Seat; seat < session.Seats {
		return s.Roster.Seats[seat]
	}
	return lobby.Member{}
}
