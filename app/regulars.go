package app

import (
	"slices"
	"strings"

	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/datadir/settings"
	"darkcosmos/internal/game"
	"darkcosmos/lobby"
	"darkcosmos/session"
)

// regularFor returns who most likely holds those controls: one whose ship waits, then whoever had them last time.
func (s *sofa) regularFor(h hand) settings.Regular {
	known, err := settings.SofaFile(s.input.prefs.options.DataDir).Load()
	s.room.notices.problem(err)
	seats := s.room.view.Roster.Seats[:]
	waits := func(r settings.Regular) bool {
		return slices.ContainsFunc(seats, func(m lobby.Member) bool { return m.Away && m.Name == r.Name })
	}
	held := func(r settings.Regular) bool { return r.Controls == h.controlsName() }
	for _, fits := range []func(settings.Regular) bool{func(r settings.Regular) bool { return waits(r) && held(r) }, waits, held} {
		for _, regular := range known.Pilots {
			if fits(regular) && !s.inUse(regular.Name) {
				return regular
			}
		}
	}
	// The stride keeps neighbours in the alphabet apart. There are far more call signs than people in a room.
	const stride = 7
	for i := 0; ; i += stride {
		if name := callSigns[i%len(callSigns)]; !s.inUse(name) {
			return settings.Regular{Name: name}
		}
	}
}

// inUse reports whether somebody in the room has that name.
func (s *sofa) inUse(name string) bool {
	view := &s.room.view
	for i := range view.Locals {
		local, member := view.Locals[i], view.Roster.Seats[i]
		if local.Here && strings.EqualFold(local.Name, name) || member.Taken && !member.Away && strings.EqualFold(member.Name, name) {
			return true
		}
	}
	return false
}

// remember stores a visitor's name, hull and controls.
func (s *sofa) remember(place int, formerly string) {
	if s.isOwn(place) || !s.has(place) {
		return
	}
	regular := settings.Regular{Name: s.room.view.Locals[place].Name, Controls: s.hands[place].controlsName(), Assist: s.assists(place)}
	for _, item := range s.wallet.Shop() {
		if item.Kind == profile.HullItem && item.Hull == s.hull(place) {
			regular.Hull = item.ID
		}
	}
	file := settings.SofaFile(s.input.prefs.options.DataDir)
	store(s.room.notices, file, func(known *settings.Sofa) { known.Remember(regular, formerly) })
}

// hullNamed returns the hull with that ID if the device owns it, and otherwise the one that everybody has.
func (s *sofa) hullNamed(id string) game.Hull {
	for _, item := range s.wallet.Shop() {
		if item.Kind == profile.HullItem && item.ID == id && item.Level > 0 {
			return item.Hull
		}
	}
	return game.Scout
}

// ownPilotFlew reports whether the device that saved a run had its own pilot in it, or was only a screen.
func (s *shell) ownPilotFlew(saved *saves.Run) bool {
	if saved.Seat == session.NoSeat {
		return false
	}
	m := saved.Roster.Seats[saved.Seat]
	known, err := settings.SofaFile(s.prefs.options.DataDir).Load()
	s.notices.problem(err)
	visitor := slices.ContainsFunc(known.Pilots, func(r settings.Regular) bool { return r.Name == m.Name })
	return m.Place == ownPlace && (m.Name == s.prefs.options.Name || !visitor)
}
