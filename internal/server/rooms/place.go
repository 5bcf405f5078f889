package rooms

import (
	"crypto/sha256"
	"fmt"
	"time"

	"darkcosmos/internal/station"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
)

// Place hands an arrival to its room, or refuses it. account is 0 unless it has signed in.
func (s *Set) Place(now time.Duration, a *netplay.Arrival, account uint64) {
	s.now = now
	s.place(arrival{a, account, now})
}

// maxHeld bounds the arrivals that wait for a place of their own device to fall silent.
const maxHeld = 64

type arrival struct {
	*netplay.Arrival
	account uint64
	since   time.Duration
}

func (s *Set) placeHeld() {
	held := s.held
	s.held = nil
	for _, a := range held {
		if !a.Gone() {
			s.place(a)
		}
	}
}

// mayComeFree reports whether a device has a link here that may yet prove to be that of a program which was ended.
func (s *Set) mayComeFree(a arrival) (may bool) {
	s.each(func(r *room) {
		for _, p := range r.Lobby().Parties() {
			may = may || leftBy(a.Hello, p) && !r.dead(p) && p.Heard <= a.since+lastWords
		}
	})
	return may
}

func (s *Set) place(a arrival) {
	r, refusal := s.choose(a.Hello, a.account)
	if refusal != nil && refusal.Reason == lobby.Full && len(s.held) < maxHeld && s.mayComeFree(a) {
		s.held = append(s.held, a)
		return
	}
	if refusal != nil {
		s.Log.Info("join refused", "address", a.Remote.Machine, "reason", refusal.Reason.String())
		a.Refuse(refusal)
		return
	}
	entered := false
	s.guard(r, func(r *room) {
		// A pilot who is reconnecting would take a lobby for the end of its run, so that starts first.
		if r.waiting != nil && r.admitsBack(a.Hello, a.account) {
			r.resume()
		}
		entered = true
		a.Enter(s.now, r.Room)
	})
	if !entered {
		a.Refuse(&lobby.Refusal{Reason: lobby.NoRoom, Text: "a fault on the server has ended that room."})
	}
}

// checkPlaces refuses those who do not all fit beside the places that are taken.
func (s *Set) checkPlaces(taken, wanted int) *lobby.Refusal {
	text := fmt.Sprintf("the server is full, at its limit of %d players. Try again later.", s.MaxClients)
	switch free := s.MaxClients - taken; {
	case wanted <= free:
		return nil
	case free > 0:
		text = fmt.Sprintf("this device brings %d pilots, and the server has places for %d more. Join with fewer, or wait.", wanted, free)
	}
	return &lobby.Refusal{Reason: lobby.Full, Text: text}
}

// takenByOthers leaves out the places that a hello's sender gives up by getting a new one.
func (s *Set) takenByOthers(hello *lobby.Hello, account uint64) int {
	taken := s.Count().Taken()
	s.each(func(r *room) {
		for _, p := range r.Lobby().Parties() {
			own := account == 0 && leftBy(hello, p) && r.dead(p) || account != 0 && p.Account == account && !hello.Spectator
			if own && r.waiting == nil {
				taken -= max(1, p.Seats.Len())
			}
		}
	})
	return taken
}

func (s *Set) choose(hello *lobby.Hello, account uint64) (*room, *lobby.Refusal) {
	pilots := max(1, hello.Pilots())
	full := s.checkPlaces(s.takenByOthers(hello, account), pilots)
	for _, r := range s.rooms {
		if r.gone || hello.Room != 0 && hello.Room != r.id || !r.Lobby().Holds(hello, account) {
			continue
		}
		// A pilot who comes back is counted already, so it gets in even when the server is full. Further ones do not.
		if full != nil && pilots > 1 && !hello.Rejoin && r.waiting == nil {
			return nil, full
		}
		return r, nil
	}
	asked := s.find(hello.Room)
	switch {
	case full != nil:
		return nil, full
	case asked != nil:
		return asked, nil
	case hello.Open != "" && (hello.Room == 0 || hello.OpenKey != nil && len(hello.OpenKey) != sha256.Size):
		return nil, &lobby.Refusal{Reason: lobby.BadHello, Text: "the wish for a new room could not be read."}
	case hello.Open != "" && s.numbered(station.RoomNumber(hello.Room)):
		return nil, &lobby.Refusal{Reason: lobby.Unavailable, Text: "another room has just taken this one's number. Try again."}
	case hello.Open != "":
		options := netplay.RoomOptions{ID: hello.Room, Name: s.freeName(hello.Open), PasswordKey: hello.OpenKey, Owned: true}
		return s.open(options, s.Content), nil
	case hello.Room != 0:
		return nil, &lobby.Refusal{Reason: lobby.NoRoom, Text: "that room is not open there any more."}
	case hello.Rejoin && !hello.Spectator:
		return nil, &lobby.Refusal{Reason: lobby.SeatGone, Text: "no seat is kept there for this pilot. Join again as a new pilot."}
	}
	return s.openRoom(pilots), nil
}
