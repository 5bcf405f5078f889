package rooms

import (
	"crypto/sha256"
	"fmt"
	"time"

	"darkcosmos/lobby"
	"darkcosmos/netplay"
)

// Place hands an arrival to its room, or refuses it. account is 0 unless it has signed in.
func (s *Set) Place(now time.Duration, a *netplay.Arrival, account uint64) {
	s.now = now
	r, refusal := s.choose(a.Hello, account)
	if refusal != nil {
		s.Log.Info("join refused", "address", a.Remote.Machine, "reason", refusal.Reason.String())
		a.Refuse(refusal)
		return
	}
	entered := false
	s.guard(r, func(r *room) {
		// A pilot who is reconnecting would take a lobby for the end of its run, so that starts first.
		if r.waitUntil != 0 && r.admitsBack(a.Hello, account) {
			r.resume()
		}
		entered = true
		a.Enter(now, r.Room)
	})
	if !entered {
		a.Refuse(&lobby.Refusal{Reason: lobby.NoRoom, Text: "a fault on the server has ended that room."})
	}
}

func (s *Set) choose(hello *lobby.Hello, account uint64) (*room, *lobby.Refusal) {
	// A pilot who comes back is counted already, so it gets in even when the server is full.
	load := 0
	for _, r := range s.rooms {
		if !r.gone && (hello.Room == 0 || hello.Room == r.id) && r.Lobby().Holds(hello, account) {
			return r, nil
		}
		load += r.load()
	}
	asked := s.find(hello.Room)
	switch {
	case load >= s.MaxClients:
		return nil, &lobby.Refusal{Reason: lobby.Full, Text: fmt.Sprintf("the server is full, at its limit of %d players. Try again later.", s.MaxClients)}
	case asked != nil:
		return asked, nil
	case hello.Open != "" && (hello.Room == 0 || hello.OpenKey != nil && len(hello.OpenKey) != sha256.Size):
		return nil, &lobby.Refusal{Reason: lobby.BadHello, Text: "the wish for a new room could not be read."}
	case hello.Open != "":
		return s.open(netplay.RoomOptions{ID: hello.Room, Name: s.freeName(hello.Open), PasswordKey: hello.OpenKey}, s.Content), nil
	case hello.Room != 0:
		return nil, &lobby.Refusal{Reason: lobby.NoRoom, Text: "that room is not open there any more."}
	case hello.Rejoin && !hello.Spectator:
		return nil, &lobby.Refusal{Reason: lobby.SeatGone, Text: "no seat is kept there for this pilot. Join again as a new pilot."}
	}
	return s.openRoom(max(1, hello.Pilots())), nil
}
