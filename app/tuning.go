package app

import (
	"slices"
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
)

const noRecordNote = "A run with a kind of enemy switched off, or a number changed, sets no record."

// tuningScreen is the host's plain changes to a run.
type tuningScreen struct {
	nav  *navigator
	room *room
}

func (t tuningScreen) page() kit.Page {
	r, flags := t.room, t.room.view.Sim.Flags()
	set := func(changed game.Flags) {
		if changed != flags {
			r.request(game.SetFlags(changed))
		}
	}
	unharmed := kit.Switch("Pilots take no damage", r.view.Sim.Tunables().Pilot.Invulnerable, func(on bool) {
		r.request(game.Patch("pilot.invulnerable", either[int32](on, 1, 0)))
	})
	return t.nav.sheet("tuning", "Change the run", listWidth,
		difficultyCards(flags, set), kit.Grid(300, append(flagSwitches(flags, game.Hard, set), unharmed)...),
		kit.Note(noRecordNote), t.nav.link("Advanced", sectionsScreen(t)),
	).FocusedOn(flags.Difficulty().String())
}

// sectionsScreen leads to every number of the content.
type sectionsScreen tuningScreen

func (s sectionsScreen) page() kit.Page {
	var names []string
	var sections []kit.Element
	for _, key := range content.Keys() {
		if name, _, _ := strings.Cut(key.Name, "."); !slices.Contains(names, name) {
			names = append(names, name)
			sections = append(sections, s.nav.link(strings.ToUpper(name[:1])+name[1:], patchScreen{s.nav, s.room, name}))
		}
	}
	return s.nav.sheet("advanced", "Advanced", listWidth,
		kit.Note("Every number of the game, for everyone and for the rest of this run"), kit.Grid(130, sections...))
}
