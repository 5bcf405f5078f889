package app

import (
	"fmt"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
)

// roomOptionsScreen is the host's, in the lobby and during a run.
type roomOptionsScreen struct {
	nav  *navigator
	room *room
}

func (o roomOptionsScreen) page() kit.Page {
	r, view, roster := o.room, &o.room.view, &o.room.view.Roster
	closed := kit.Switch("Closed to newcomers", roster.Closed, func(on bool) { r.try(r.node.SetClosed(on)) })
	parts := []kit.Element{closed, kit.Setting("Password", either(roster.HasPassword(), "Set", "None"), o.promptForPassword)}
	for seat, m := range roster.Seats {
		if m.Taken && !m.Host {
			name, kick := kit.Strong(m.Name).In(tint(uint8(seat))).Clipped(1), kit.Body("Kick").In(kit.Alarm).Right()
			parts = append(parts, kit.Control{
				ID: fmt.Sprint("kick ", seat), Press: func() { o.askToKick(uint8(seat)) }, Child: kit.Row(name, kit.Fixed(50, kick)),
			})
		}
	}
	switch {
	case roster.Running && o.nav.input.prefs.options.Home.IsSet():
		parts = append(parts, kit.Note(aloneNote))
	case roster.Running:
		parts = append(parts, hostHeading(view, ""), hostInvitation(r))
	case !view.Roster.Resuming:
		choose := func(flags game.Flags) { r.try(r.node.ChooseFlags(flags)) }
		parts = append(parts, kit.Note("The next run"), flagSwitches(game.Flags(roster.Flags), choose))
	}
	return o.nav.sheet("room", "Room options", listWidth, parts...).FocusedOn(closed.ID)
}

func (o roomOptionsScreen) promptForPassword() {
	o.nav.prompt(prompt{
		id: "password", title: "Room password", text: "Newcomers must give it. Leave it empty for none.",
		action: "Set", next: o.room.setPassword,
	})
}

func (o roomOptionsScreen) askToKick(seat uint8) {
	m := o.room.view.Roster.Seats[seat]
	o.nav.ask("kick", "Kick "+m.Name+"?", "That device can't come back into this room.", cancel, choice{"Kick", func() {
		// The seat may have changed hands while the question was open.
		if o.room.view.Roster.Seats[seat].Key == m.Key {
			o.room.try(o.room.node.Kick(seat))
		}
	}})
}

func flagSwitches(flags game.Flags, set func(game.Flags)) kit.Element {
	var switches []kit.Element
	for _, s := range game.Switches() {
		switches = append(switches, kit.Switch(s.Name, flags&s.Flag != 0, func(bool) { set(flags ^ s.Flag) }))
	}
	return kit.Grid(300, switches...)
}
