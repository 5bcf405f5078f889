package app

import (
	"fmt"

	"darkcosmos/app/internal/kit"
	"darkcosmos/session"
)

// pilotsScreen lists the device's pilots during a run. In the lobby their cards do.
type pilotsScreen struct{ room *room }

func (p pilotsScreen) page() kit.Page {
	r := p.room
	var rows []kit.Element
	for seat := range r.view.Places().Set().All() {
		rows = append(rows, seatCard(r, seat))
	}
	rows = append(rows, r.sofa.seatButton(), kit.Note(r.sofa.invitation()))
	return r.nav.sheet("pilots", "Pilots on this device", dialogWidth, rows...).FocusedOn(seatID(r.view.Seat))
}

// seatButton offers the device's own pilot a seat, or is nothing.
func (s *sofa) seatButton() kit.Element {
	return kit.If(!s.room.view.Locals[ownPlace].Here, kit.Button("Take a seat", s.takeOwnSeat))
}

// invitation says how somebody else on the sofa gets a seat, if that is possible.
func (s *sofa) invitation() string {
	roster := &s.room.view.Roster
	if taken, _ := roster.Count(); taken == session.Seats || roster.Closed || s.input.stage.Using == kit.Touch {
		return ""
	}
	byKeys := !s.hands[s.arrowsPlace()].keys && !s.input.prefs.isBound(string(kit.KeyRightShift))
	return "Press A on a free gamepad" + when(byKeys, ", or Right Shift,") + " to join"
}

// pilotScreen is one pilot's own choices.
type pilotScreen struct {
	room  *room
	place int
}

func (p pilotScreen) page() kit.Page {
	r, s, place := p.room, p.room.sofa, p.place
	seat := s.seat(place)
	if seat == session.NoSeat {
		return dialog("pilot", "This pilot has left", "", kit.Button("Back", r.nav.back))
	}
	roster := &r.view.Roster
	waiting, starts := !roster.Running, s.isOwn(place) && r.view.Leading
	name := kit.Setting("Name", r.view.Locals[place].Name, func() { s.askName(place) })
	if place == ownPlace && signedIn(&r.view) {
		name = kit.Setting("Name", roster.Seats[seat].Name, func() { r.notices.tell("This name is that of your sign-in on the server.") })
	}
	hull := kit.Setting("Hull", hullOf(&r.view, seat).String(), func() { s.stepHull(place, 1) })
	if s.isOwn(place) {
		hull.Press = r.nav.opener(shopScreen{nav: r.nav, wallet: s.wallet, room: r, hullsOnly: true})
	}
	ready := kit.Switch("Ready", s.ready(place), func(on bool) { s.setReady(place, on) })
	return r.nav.sheet("pilot", s.name(place), dialogWidth,
		name, kit.If(waiting && !roster.Resuming, hull), kit.If(waiting && !starts, ready),
		s.assistSwitch(place, "Assist"), kit.Note(assistNote),
		kit.Setting("Controls", s.controlsLabel(place), r.nav.opener(pairScreen{r, place})),
		kit.If(roster.Running, r.nav.link("Drone Bay", droneBayScreen{r.nav, r, place})),
		kit.Button("Give up the seat", p.askToLeave),
	).FocusedOn("Name")
}

func (s *sofa) controlsLabel(place int) string {
	h := s.hands[place]
	var gamepad string
	if p := s.input.pad(h.pad); p != nil {
		gamepad = padName(p.Pad)
	}
	switch {
	case s.unplugged(place):
		return "Gamepad disconnected"
	case h.keys:
		return "Arrows and Enter"
	case s.isOwn(place):
		return dotted(either(s.input.stage.Platform.ByTouch(), "Touch", "Keys"), gamepad)
	}
	return gamepad
}

func (p pilotScreen) askToLeave() {
	r := p.room
	leave := r.nav.backThen(func() { r.sofa.leave(p.place) })
	if !r.view.Roster.Running {
		leave()
		return
	}
	stays := either(r.view.Hosting, "This device goes on hosting.", "This device stays in the room.")
	r.nav.ask("give-up", "Take the ship of "+r.sofa.name(p.place)+" out of the run?", "Its gold is kept. "+stays,
		stay, choice{"Give up the seat", leave})
}

func (s *sofa) leave(place int) {
	if !s.room.try(s.room.node.RemovePilot(place)) {
		return
	}
	if s.isOwn(place) {
		s.hands[place].byPad = false // its pad goes on working the menus
	} else {
		s.hands[place] = hand{}
	}
}

// pairScreen waits for a press on the gamepad that a pilot wants to fly with.
type pairScreen struct {
	room  *room
	place int
}

func (p pairScreen) page() kit.Page {
	return dialog("pair", "A gamepad for "+p.room.sofa.name(p.place), "Press A on it. B cancels.", kit.Button("Cancel", p.room.nav.back))
}

func (p pairScreen) take(pad *pad) {
	s := p.room.sofa
	switch holder := s.placeOf(pad); {
	case holder < 0, holder == p.place:
	case s.isOwn(holder):
		s.hands[holder].pad, s.hands[holder].byPad = padID{}, false
		s.input.keysUsed = true // or the next free pad would be taken for the own pilot's
	default:
		p.room.notices.tell(fmt.Sprintf("%s flies with that one, and would first have to give up the seat.", s.name(holder)))
		return
	}
	s.givePad(p.place, pad)
	p.room.nav.back()
}
