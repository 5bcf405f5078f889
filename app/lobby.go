package app

import (
	"fmt"
	"image/color"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/session"
)

// lobbyPage is also the hosting screen: a host's lobby stands under its address.
func (u *ui) lobbyPage() kit.Page {
	view := &u.room.view
	if view.Searching {
		return u.reconnectingPage()
	}
	roster := &view.Roster
	facts := dotted(when(roster.HasPassword(), "🔒\u00a0Password"), when(roster.Closed, "Closed to newcomers"),
		when(roster.Spectators > 0, fmt.Sprintf("%d watching", roster.Spectators)), when(roster.Flags&uint32(game.Hard) != 0, "Hard mode"))
	var heading, side kit.Element
	if view.Hosting {
		heading = u.hostHeading(facts)
		side = u.hostInvitation()
	} else {
		heading = kit.Lines(kit.Title(roster.Name).Sized(32).Clipped(2), kit.Note(dotted(view.HostAddress, millis(view.Ping), facts)))
		if arenas := view.Content.Arenas; int(roster.Arena) < len(arenas) {
			arena := &arenas[roster.Arena]
			side = kit.Column(arenaPicture(arena, 160), kit.Note(arena.Name).Centred())
		} else {
			side = kit.Space(0)
		}
	}
	var seats []kit.Element
	for seat := range uint8(session.Seats) {
		seats = append(seats, seatCard(view, seat))
	}
	crew := kit.Column(kit.Grid(170, seats[:2]...), kit.Grid(170, seats[2:]...), u.lobbyChat())
	return kit.Page{
		ID: "lobby", Focus: "go", Back: func() { u.askToLeave(false) }, Anchor: kit.Top / 2,
		Body: kit.Column(u.notices.banner(), heading, kit.Split(760, kit.Fixed(220, u.lobbyMenu()), crew, kit.Fixed(160, side))),
	}
}

func (u *ui) lobbyMenu() kit.Element {
	view := &u.room.view
	leave := kit.Button("Leave", func() { u.askToLeave(false) })
	if view.Seat == session.NoSeat {
		return kit.Column(kit.Body("You are watching. The run shows here when it starts."), leave)
	}
	first, status := u.goButton()
	own := kit.Setting("Hull", hullOf(view, view.Seat).String(), u.opener(u.hullPage))
	shop := kit.Button("Shop", u.opener(u.shopPage))
	if !view.Hosting {
		return kit.Column(first, status, own, u.serverButtons(), kit.Row(shop, leave))
	}
	arena := kit.Setting("Arena", view.Content.Arenas[view.Roster.Arena].Name, u.opener(u.firstArenaPage))
	return kit.Column(first, status, kit.If(!view.Resuming, own), kit.If(!view.Resuming, arena),
		kit.Button("Room options", u.opener(u.roomOptionsPage)), kit.Row(shop, leave))
}

// goButton starts a host's run, or marks a client as ready, and says what is being waited for.
func (u *ui) goButton() (_, status kit.Element) {
	view, node := &u.room.view, u.room.node
	roster := &view.Roster
	pilots, ready := roster.Count()
	note := fmt.Sprintf("%d of %d ready", ready, pilots)
	label, press := "Start", func() { u.try(node.Start()) }
	waiting := !view.Hosting && roster.Seats[view.Seat].Ready
	switch {
	case waiting:
		note = dotted(note, when(roster.Needed == 0, "the host starts"))
	case !view.Hosting:
		label, press = "Ready", func() { u.try(node.Wish(true, u.profile.Setup())) }
	case view.Resuming:
		label, note = "Resume", "Each pilot gets its own ship back, also by joining later."
	case pilots == 1:
		label, note = "Start alone", "Friends can also join mid-run."
	case ready < pilots:
		label = "Start anyway"
	}
	if int(roster.Needed) > pilots {
		note = fmt.Sprintf("Starts when %d pilots are ready", roster.Needed)
	}
	button := kit.Primary(label, press)
	if waiting {
		button = kit.Switch("Ready", true, func(bool) { u.try(node.Wish(false, u.profile.Setup())) })
	} else if !u.settings.ControlsSeen {
		button.Press = func() { u.openControls(label, press) }
	}
	if roster.Countdown > 0 {
		return button.As("go"), kit.Strong(fmt.Sprintf("Starting in %d s", roster.Countdown)).In(kit.Good).Centred()
	}
	return button.As("go"), kit.Note(note).Centred()
}

func hullOf(view *station.View, seat uint8) game.Hull {
	setup, _ := game.DecodeSetup(view.Roster.Seats[seat].Setup) // the host has checked it
	return setup.Hull
}

func seatCard(view *station.View, seat uint8) kit.Element {
	m := view.Roster.Seats[seat]
	if !m.Taken {
		return kit.Panel{Child: kit.Lines(kit.Space(11.5), kit.Note("Free seat").Centred(), kit.Space(11.5))}
	}
	state, shade := "Not ready", color.Color(kit.Muted)
	switch {
	case m.Host:
		state, shade = "Host", kit.Good
	case m.Away:
		state, shade = "Away", kit.Gold
	case m.Ready:
		state, shade = "Ready", kit.Good
	}
	facts := dotted(state, when(!m.Host && !m.Away && seat != view.Seat, millis(view.Health[seat].Ping)), when(seat == view.Seat, "you"))
	return kit.Panel{Edge: tint(seat), Child: card(hullPicture(hullOf(view, seat), seat, 42),
		kit.Strong(m.Name).In(tint(seat)).Clipped(1), kit.Note(facts).Sized(13).In(shade),
	)}
}
