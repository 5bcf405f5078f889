package app

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
	"darkcosmos/session"
)

func setupOf(view *station.View, seat uint8) game.Setup {
	setup, _ := game.DecodeSetup(view.Roster.Seats[seat].Setup) // the host has checked it
	return setup
}

func hullOf(view *station.View, seat uint8) game.Hull { return setupOf(view, seat).Hull }

func seatID(seat uint8) string { return fmt.Sprint("seat ", seat) }

// seatCard shows who has a seat. That of one of this window's pilots leads to its choices.
func seatCard(r *room, seat uint8) kit.Element {
	view := &r.view
	m := view.Roster.Seats[seat]
	if !m.Taken {
		return freeSeat(r, seat)
	}
	place := view.Places().Of(seat)
	state, shade := seatState(m, view.Roster.Running, place >= 0)
	if roster := &view.Roster; roster.Owned && m.Key == roster.Owner && m.Place == ownPlace && state == "Ready" {
		state = "Owner"
	}
	setup := setupOf(view, seat)
	ship, assisted := hullPicture(setup.Hull, seat, 42), setup.Assist
	if place >= 0 && r.sofa.has(place) {
		assisted = r.sofa.assists(place)
	}
	facts := kit.Note(dotted(state, either(assisted, "assist", r.whereabouts(seat)))).Sized(13).In(shade).Clipped(1)
	if place < 0 || !r.sofa.has(place) {
		return pilotCard(seat, m.Name, ship, facts)
	}
	name := kit.Strong(m.Name).In(tint(seat)).Clipped(1)
	return kit.Control{ID: seatID(seat), Edge: tint(seat), Child: card(ship, name, facts), Press: r.nav.opener(pilotScreen{r, place})}
}

func freeSeat(r *room, seat uint8) kit.Element {
	first := slices.IndexFunc(r.view.Roster.Seats[:], func(m lobby.Member) bool { return !m.Taken })
	if how := r.sofa.invitation(); int(seat) == first && how != "" {
		return kit.Panel{Child: kit.Lines(kit.Note(how).Sized(13).Centred())}
	}
	return kit.Panel{Child: kit.Lines(kit.Space(11.5), kit.Note("Free seat").Centred(), kit.Space(11.5))}
}

func seatState(m lobby.Member, running, here bool) (string, color.Color) {
	switch {
	case m.Saved:
		return "Saved ship", kit.Muted
	case m.Away:
		return dotted(when(m.Ready, "Ready"), "reconnecting"), kit.Gold
	case m.Resting:
		return either(here, "Disconnected", "Away"), kit.Gold
	case running:
		return "Flying", kit.Good
	case m.Host && m.Place == ownPlace && m.Ready:
		return "Host", kit.Good
	case m.Ready:
		return "Ready", kit.Good
	}
	return "Not ready", kit.Muted
}

// whereabouts is what a pilot of this device holds, or how far away another is.
func (r *room) whereabouts(seat uint8) string {
	m, place := r.view.Roster.Seats[seat], r.view.Places().Of(seat)
	switch {
	case place < 0:
		return when(!m.Host && !m.Away, millis(r.view.Health[seat].Ping))
	case !r.sofa.has(place):
		return "phone"
	case r.sofa.isOwn(place):
		return "you"
	}
	return either(r.sofa.hands[place].keys, "arrows", "gamepad")
}

// cardHelp tells the lobby's visitors how to work their cards, or is nothing.
func (s *sofa) cardHelp() kit.Element {
	var pads, keys bool
	for place := range session.Seats {
		if s.has(place) && !s.isOwn(place) {
			pads, keys = pads || !s.hands[place].keys, keys || s.hands[place].keys
		}
	}
	line := func(shown bool, text string) kit.Element { return kit.If(shown, kit.Note(text).Sized(13).Centred()) }
	return kit.If(pads || keys, kit.Lines(
		line(pads, "Gamepad: A ready · Left, Right hull · X assist · Y name · B leave"),
		line(keys, "Right Shift readies "+s.name(s.arrowsPlace())+", who flies with arrows and Enter"),
	))
}

// watchers names those who have no seat.
func watchers(roster *lobby.Roster) string {
	const mostNamed = 3
	var names []string
	for _, w := range roster.Watchers[:min(mostNamed, len(roster.Watchers))] {
		names = append(names, shortName(w.Name))
	}
	more := when(len(roster.Watchers) > mostNamed, fmt.Sprintf(" and %d more", len(roster.Watchers)-mostNamed))
	return when(len(names) > 0, "Watching: "+strings.Join(names, ", ")+more)
}
