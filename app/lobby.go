package app

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
	"darkcosmos/session"
)

// lobbyScreen is also the hosting screen: a host's lobby stands under its address.
type lobbyScreen struct {
	nav      *navigator
	room     *room
	input    *input
	shop     shopScreen
	controls controlsScreen
}

func (l lobbyScreen) page() kit.Page {
	view, roster := &l.room.view, &l.room.view.Roster
	difficulty := game.Flags(roster.Flags).Difficulty()
	facts := dotted(when(roster.Resuming && view.Hosting, "A saved run"), when(roster.HasPassword(), "🔒\u00a0Password"),
		when(roster.Closed, "Closed to newcomers"), watchers(roster),
		when(!view.Leading && !roster.Resuming, difficulty.String()))
	var heading, side kit.Element
	switch {
	case !view.Leading:
		heading, side = guestHeading(view, facts), nextRun(view)
	case l.alone():
		heading, side = lobbyHeading("", "Flying alone", aloneNote), nextRun(view)
	default:
		heading, side = hostHeading(view, facts), hostInvitation(l.room)
	}
	crew := kit.Column(
		kit.Grid(170, seatCard(l.room, 0), seatCard(l.room, 1)), kit.Grid(170, seatCard(l.room, 2), seatCard(l.room, 3)),
		l.room.sofa.cardHelp(), l.chat().latest(),
	)
	return kit.Page{ID: "lobby", Width: 880, Focus: "go", Back: l.back, Anchor: kit.Top / 4, Body: kit.Column(
		l.room.notices.banner(), unsavedGold(view), kit.If(!view.Hosting, ownFault(view)), heading, l.room.askPanel(""),
		kit.Split(760, kit.Fixed(220, l.menu()), crew, kit.Fixed(160, side)),
	)}
}

func (l lobbyScreen) chat() chatScreen { return chatScreen{l.nav, l.room, l.input} }

// back leaves the chat if that is being written in, and otherwise the room.
func (l lobbyScreen) back() {
	if !l.chat().drafted() && !l.room.typingIn() {
		l.room.askToLeave()
		return
	}
	l.room.cancelChat()
	l.input.stage.Visit().SetFocus("go")
}

// lobbyHeading takes the place and the weight of a host's address.
func lobbyHeading(above, name, below string) kit.Element {
	const longestLarge = 16
	title := kit.Title(name).Sized(either[float32](utf8.RuneCountInString(name) <= longestLarge, 64, 36))
	return kit.Lines(kit.Note(above).Centred(), title.In(kit.Accent).Centred().Clipped(2), kit.Note(below).Centred(), kit.Space(16))
}

func guestHeading(view *station.View, facts string) kit.Element {
	above := either(view.Roster.Resuming, "You are joining a saved run in the room", "You are in the room")
	address := cmp.Or(view.Roster.Invitation.Address, view.Host.Address)
	return lobbyHeading(above, view.Roster.Name, dotted(address, millis(view.Ping), facts))
}

// nextRun is what the host has chosen. A saved run goes on wherever it was, which the roster does not say.
func nextRun(view *station.View) kit.Element {
	arenas, roster := view.Content.Arenas, &view.Roster
	switch {
	case roster.Resuming:
		return kit.Column(kit.Panel{Edge: kit.Gold, Child: kit.Column(kit.Strong("A saved run").In(kit.Gold).Centred(),
			kit.Note("It goes on where it stopped. Each pilot who flew in it gets its own ship back.").Centred())})
	case int(roster.Arena) >= len(arenas):
		return kit.Space(0)
	}
	arena := &arenas[roster.Arena]
	return kit.Column(kit.Panel{Child: kit.Lines(arenaPicture(arena, 136), kit.Space(4),
		kit.Note("First arena").Centred(), kit.Strong(arena.Name).Centred().Clipped(2))})
}

const aloneNote = "Nobody can join a game in this page. To host for others, use the app or a relay's page."

// alone reports whether the room is in a page that a host has served, which nobody can reach.
func (l lobbyScreen) alone() bool { return l.room.view.Hosting && l.input.prefs.options.Home.IsSet() }

func (l lobbyScreen) menu() kit.Element {
	view, leave := &l.room.view, kit.Button("Leave", l.room.askToLeave)
	sit := l.room.sofa.seatButton()
	if !l.room.mayPause() {
		return kit.Column(kit.Body("You are watching. The run shows here when it starts."), sit, leave)
	}
	hulls := l.shop
	hulls.hullsOnly = true
	first, status := l.goButton()
	own := sit
	if seat := l.room.sofa.seat(ownPlace); seat != session.NoSeat {
		choose := kit.Setting("Hull", hullOf(view, seat).String(), l.nav.opener(hulls))
		own = kit.If(l.room.sofa.isOwn(ownPlace) && !view.Roster.Resuming, choose)
	}
	shop := l.nav.link("Shop", l.shop)
	if !view.Leading {
		assist := kit.If(l.room.sofa.has(ownPlace), l.room.sofa.assistSwitch(ownPlace, "Assist"))
		return kit.Column(first, status, own, assist, l.serverButtons(), kit.Row(shop, leave))
	}
	arena := kit.Setting("Arena", view.Content.Arenas[view.Roster.Arena].Name, l.nav.opener(arenaScreen{l.nav, l.room}))
	difficulty := kit.Setting("Difficulty", game.Flags(view.Roster.Flags).Difficulty().String(), l.nav.opener(difficultyScreen{l.room}))
	options := l.nav.link("Room", roomOptionsScreen{l.nav, l.room}).As("Room options")
	options.Label = options.ID
	options.Narrow, shop.Narrow, leave.Narrow = true, true, true
	return kit.Column(first, status, own, kit.If(!view.Roster.Resuming, kit.Column(arena, difficulty)), kit.Row(options, shop, leave))
}

// goButton starts the run for whoever leads the room, or marks a client as ready, and says what is being waited for.
func (l lobbyScreen) goButton() (_, status kit.Element) {
	r, view, roster := l.room, &l.room.view, &l.room.view.Roster
	setReady := func(ready bool) { r.sofa.setReady(view.Places().Of(view.Seat), ready) }
	pilots, ready := roster.Count()
	note := readiness(roster)
	label, press := "Start", func() { r.try(r.node.Start()) }
	waiting := !view.Leading && roster.Seats[view.Seat].Ready
	switch {
	case waiting:
		note = dotted(note, when(roster.Needed == 0, either(roster.Owned, "the owner starts", "the host starts")))
	case !view.Leading:
		label, press = "Ready", func() { setReady(true) }
	case view.Roster.Resuming:
		label, note = "Resume", "Each pilot gets its own ship back, also by joining later."
	case pilots == 0:
		note = "Waiting for pilots. This screen takes no seat."
		press = func() { r.notices.tell("Nobody has a seat yet.") }
	case pilots == 1 && r.alone():
		label, note = "Start alone", when(!l.alone(), "Friends can also join mid-run.")
	case ready < pilots:
		label = "Start anyway"
	}
	if r.again {
		note = dotted(note, "starts when all are")
	}
	if int(roster.Needed) > pilots {
		note = fmt.Sprintf("Starts when %d pilots are ready", roster.Needed)
	}
	if card := l.controls; !card.prefs.ControlsSeen && r.sofa.has(ownPlace) {
		card.label, card.then = label, press
		press = l.nav.opener(card)
	}
	button := either(waiting, kit.Switch("Ready", true, setReady), kit.Primary(label, press)).As("go")
	if roster.Countdown > 0 {
		return button, kit.Strong(fmt.Sprintf("Starting in %d s", roster.Countdown)).In(kit.Good).Centred()
	}
	return button, kit.Note(note).Centred()
}

// readiness counts the ready marks, which a pilot keeps while its link is down.
func readiness(roster *lobby.Roster) string {
	var pilots, ready, reconnecting int
	for _, m := range roster.Seats {
		if m.Taken && !m.Saved {
			pilots++
			ready += either(m.Ready, 1, 0)
			reconnecting += either(m.Away, 1, 0)
		}
	}
	return dotted(fmt.Sprintf("%d of %d ready", ready, pilots), when(reconnecting > 0, fmt.Sprint(reconnecting, " reconnecting")))
}
