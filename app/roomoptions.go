package app

import (
	"fmt"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
)

// roomOptionsPage is the host's, in the lobby and during a run.
func (u *ui) roomOptionsPage() kit.Page {
	node, view := u.room.node, &u.room.view
	roster := &view.Roster
	password := "None"
	if roster.HasPassword() {
		password = "Set"
	}
	parts := []kit.Element{
		kit.Switch("Closed to newcomers", roster.Closed, func(on bool) { u.try(node.SetClosed(on)) }),
		kit.Setting("Password", password, func() {
			u.openPrompt(prompt{id: "password", title: "Room password", text: "Newcomers must give it. Leave it empty for none.", action: "Set", done: node.SetPassword})
		}),
	}
	for seat, m := range roster.Seats {
		if !m.Taken || m.Host {
			continue
		}
		kick := choice{"Kick", func() {
			// The seat may have changed hands while the question was open.
			if roster.Seats[seat].Key == m.Key {
				u.try(node.Kick(uint8(seat)))
			}
		}}
		parts = append(parts, kit.Control{
			ID: fmt.Sprint("kick ", seat), Press: func() { u.ask("kick", "Kick "+m.Name+"?", "That device can't come back into this room.", cancel, kick) },
			Child: kit.Row(kit.Strong(m.Name).In(tint(uint8(seat))).Clipped(1), kit.Fixed(50, kit.Body("Kick").In(kit.Alarm).Right())),
		})
	}
	if roster.Running {
		parts = append(parts, u.hostHeading(""), u.hostInvitation())
	} else if !view.Resuming {
		parts = append(parts, kit.Note("The next run"), flagSwitches(game.Flags(roster.Flags), func(flags game.Flags) { u.try(node.ChooseFlags(flags)) }))
	}
	page := u.sheet("room", "Room options", listWidth, parts...)
	page.Focus = "Closed to newcomers"
	return page
}

func flagSwitches(flags game.Flags, set func(game.Flags)) kit.Element {
	var switches []kit.Element
	for _, s := range game.Switches() {
		switches = append(switches, kit.Switch(s.Name, flags&s.Flag != 0, func(bool) { set(flags ^ s.Flag) }))
	}
	return kit.Grid(300, switches...)
}
