package app

import (
	"fmt"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/session"
)

const assistNote = "An assisted ship takes less damage, mends itself and gets up again. The others fly as usual."

// difficultyScreen is the pick for the next run, by whoever leads the room.
type difficultyScreen struct{ room *room }

func (d difficultyScreen) page() kit.Page {
	r := d.room
	flags := game.Flags(r.view.Roster.Flags)
	cards := difficultyCards(flags, func(flags game.Flags) {
		r.try(r.node.ChooseFlags(flags))
		r.nav.back()
	})
	var assists []kit.Element
	for place := range session.Seats {
		if r.sofa.has(place) {
			assists = append(assists, r.sofa.assistSwitch(place, "Assist for "+r.sofa.name(place)).As(fmt.Sprint("assist ", place)))
		}
	}
	page := r.nav.sheet("difficulty", "Difficulty", listWidth, cards, kit.Note(assistNote), kit.Grid(320, assists...))
	return page.FocusedOn(flags.Difficulty().String())
}

func difficultyCards(flags game.Flags, set func(game.Flags)) kit.Element {
	var cards []kit.Element
	for d := range game.DifficultyCount {
		chosen := d == flags.Difficulty()
		name := kit.Strong(d.String()).Sized(22).In(either(chosen, kit.Accent, kit.Paper)).Centred()
		cards = append(cards, kit.Control{
			ID: d.String(), Edge: chosenEdge(chosen), Press: func() { set(flags.With(d)) },
			Child: kit.Column(name, kit.Note(d.Description()).Centred()),
		})
	}
	return kit.Grid(180, cards...)
}

// flagSwitches has one for each flag but those left out.
func flagSwitches(flags, leftOut game.Flags, set func(game.Flags)) []kit.Element {
	var switches []kit.Element
	for _, s := range game.Switches() {
		if s.Flag&leftOut == 0 {
			switches = append(switches, kit.Switch(s.Name, flags&s.Flag != 0, func(bool) { set(flags ^ s.Flag) }))
		}
	}
	return switches
}

// assists reports whether a pilot wants the assist.
func (s *sofa) assists(place int) bool {
	return either(s.isOwn(place), s.input.prefs.comfort.Assist, s.hands[place].assist)
}

func (s *sofa) assistSwitch(place int, label string) kit.Control {
	return kit.Switch(label, s.assists(place), func(on bool) { s.setAssist(place, on) })
}

func (s *sofa) setAssist(place int, on bool) {
	if s.isOwn(place) {
		s.input.prefs.setAssist(on)
		return
	}
	s.hands[place].assist = on
	s.remember(place, s.room.view.Locals[place].Name)
}

// followAssists asks once for each change that a ship in the run lacks. A saved ship has the assist that it was saved with,
// and a signed-in pilot's comes without.
func (s *sofa) followAssists() {
	r := s.room
	for place := range s.hands {
		ship, wanted := r.view.Sim.Pilot(s.seat(place)), s.assists(place)
		if asked := &r.run.askedAssist[place]; ship.Assist == wanted || !ship.Present {
			*asked = false
		} else if !*asked && causeOf(&r.view) == linked {
			*asked = true
			r.requestFor(place, game.SetAssist(s.seat(place), wanted))
		}
	}
}
