package server

import (
	"time"

	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/server/auth"
	"darkcosmos/internal/server/store"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

const (
	// maxSigningIn bounds the lookups under way.
	maxSigningIn = 1024
	// giveUpAfter is for a database driver that overstays auth.LookupTimeout.
	giveUpAfter = auth.LookupTimeout + 500*time.Millisecond
)

// arrive takes each connection that has said hello.
func (s *server) arrive(a *netplay.Arrival) {
	now := s.loop.Now()
	switch {
	case s.gate == nil:
		s.admit(a, a.Hello.Pilot.Name, lobby.Account{})
	case len(s.signingIn) >= maxSigningIn:
		a.Refuse(&lobby.Refusal{Reason: lobby.Unavailable, Text: "too many are signing in at once. Try again in a moment."})
	default:
		s.signingIn[a] = now + giveUpAfter
		s.helpers.Go(func() {
			pass, refusal := s.gate.SignIn(s.ctx, a.Remote.Machine, a.Hello.Device, a.Hello.Token)
			s.loop.Post(func() { s.signedIn(a, pass, refusal) })
		})
	}
}

// signedIn applies a lookup to the arrival that it was made for, if that is still there.
func (s *server) signedIn(a *netplay.Arrival, pass auth.Pass, refusal *lobby.Refusal) {
	_, waiting := s.signingIn[a]
	delete(s.signingIn, a)
	switch {
	case !waiting:
	case a.Gone():
		s.log.Info("a sign-in ended after its connection had gone", "address", a.Remote.Machine)
	case refusal != nil:
		a.Refuse(refusal)
	default:
		s.log.Info("signed in", "address", a.Remote.Machine, "user", pass.Pilot.User, "pilot", pass.Pilot.Name)
		account := accountOf(pass.Pilot)
		account.Token, s.users[account.ID] = pass.Token, pass.Pilot.User
		s.admit(a, pass.Pilot.User, account)
	}
}

// admit also catches a ban that came while the sign-in was looked up.
func (s *server) admit(a *netplay.Arrival, user string, account lobby.Account) {
	a.Greet(account)
	users := []string{user}
	for _, local := range a.Hello.Locals {
		if local.Here && account.ID == 0 {
			users = append(users, local.Name)
		}
	}
	for _, user := range users {
		if reason, banned := s.bans[store.Fold(user)]; banned {
			s.log.Info("join refused", "address", a.Remote.Machine, "reason", lobby.Banned.String(), "user", user)
			a.Refuse(auth.Banned(reason))
			return
		}
	}
	s.rooms.Place(s.loop.Now(), a, account.ID)
	if a.Hello.Open != "" {
		s.announce() // the new room's number is looked up in the list, and its owner sees that number at once
	}
}

func (s *server) expireSignIns(now time.Duration) {
	for a, deadline := range s.signingIn {
		if now >= deadline {
			delete(s.signingIn, a)
			a.Refuse(auth.Unavailable)
		}
	}
}

func accountOf(p store.Pilot) lobby.Account {
	return lobby.Account{ID: p.ID, Pilot: session.Pilot{Name: p.Name, Setup: p.Profile.Setup().Encode()}, Progress: p.Profile.Encode()}
}

// order queues a purchase behind the gold that pays for it. With the database away it waits there.
func (s *server) order(e lobby.Ordered) {
	order, err := profile.DecodeOrder(e.Order)
	if err != nil {
		return // only a broken client sends such, and it has nobody to tell
	}
	s.writer.Order(e.Account, order, func(p store.Pilot, declined error) {
		account := accountOf(p)
		if declined != nil {
			account.Note = declined.Error()
		}
		s.loop.Post(func() { s.rooms.SetAccount(account) })
	})
}

// reread shows a pilot its gold once a run's is stored.
func (s *server) reread(account uint64) {
	s.writer.Reread(account, func(p store.Pilot) { s.loop.Post(func() { s.rooms.SetAccount(accountOf(p)) }) })
}
