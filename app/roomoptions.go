package app

import (
	"fmt"
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/session"
)

// roomOptionsScreen is for whoever leads the room, in the lobby and during a run.
type roomOptionsScreen struct {
	nav  *navigator
	room *room
}

func (o roomOptionsScreen) page() kit.Page {
	r, view, roster := o.room, &o.room.view, &o.room.view.Roster
	closed := kit.Switch("Closed to newcomers", roster.Closed, func(on bool) { r.try(r.node.SetClosed(on)) })
	parts := []kit.Element{closed, kit.Setting("Password", either(roster.HasPassword(), "Set", "None"), o.promptForPassword)}
	if prefs := o.nav.input.prefs; view.Page.URL != "" {
		parts = append(parts, kit.Switch("Phones can work the menus", prefs.phoneMenus, prefs.setPhoneMenus))
	}
	for seat, m := range roster.Seats {
		own := m.Host || roster.Owned && (m.Key == roster.Owner || m.Key == roster.Leader())
		if m.Taken && (!own || view.Hosting && view.Controllers[m.Place]) {
			parts = append(parts, kickRow(fmt.Sprint("kick ", seat), m.Name, uint8(seat), func() { o.askToKick(uint8(seat)) }))
		}
	}
	for _, w := range roster.Watchers {
		kick := func() { o.confirmKick(w.Name, "", func() { r.try(r.node.KickWatcher(w)) }) }
		parts = append(parts, kickRow(fmt.Sprint("kick watcher ", w.Peer), shortName(w.Name)+" (watching)", session.NoSeat, kick))
	}
	switch {
	case roster.Running && view.Hosting && o.nav.input.prefs.options.Home.IsSet():
		parts = append(parts, kit.Note(aloneNote))
	case roster.Running:
		parts = append(parts, hostHeading(view, ""), hostInvitation(r))
	case !view.Roster.Resuming:
		choose := func(flags game.Flags) { r.try(r.node.ChooseFlags(flags)) }
		switches := flagSwitches(game.Flags(roster.Flags), 0, choose)
		parts = append(parts, kit.Note("The next run"), kit.Grid(300, switches...), kit.Note(noRecordNote))
	}
	return o.nav.sheet("room", "Room options", listWidth, parts...).FocusedOn(closed.ID)
}

func (o roomOptionsScreen) promptForPassword() {
	o.nav.prompt(prompt{
		id: "password", title: "Room password", text: "Newcomers must give it. Leave it empty for none.",
		action: "Set", next: o.room.setPassword,
	})
}

func kickRow(id, name string, seat uint8, kick func()) kit.Element {
	row := kit.Row(kit.Strong(name).In(tint(seat)).Clipped(1), kit.Fixed(50, kit.Body("Kick").In(kit.Alarm).Right()))
	return kit.Control{ID: id, Press: kick, Child: row}
}

func (o roomOptionsScreen) askToKick(seat uint8) {
	r := o.room
	m := r.view.Roster.Seats[seat]
	var others []string
	for i, other := range r.view.Roster.Seats {
		if other.Taken && other.Key == m.Key && !m.Host && uint8(i) != seat {
			others = append(others, shortName(other.Name))
		}
	}
	o.confirmKick(m.Name, when(len(others) > 0, " Everyone on it goes: also "+strings.Join(others, " and ")+"."), func() {
		// The seat may have changed hands while the question was open.
		if now := r.view.Roster.Seats[seat]; now.Key == m.Key && now.Place == m.Place {
			r.try(r.node.Kick(seat))
		}
	})
}

func (o roomOptionsScreen) confirmKick(name, more string, kick func()) {
	o.nav.ask("kick", "Kick "+name+"?", "That device can't come back into this room."+more, cancel, choice{"Kick", kick})
}
