package app

import (
	"slices"
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
)

// tuningScreen is the host's changes to a run: its flags, and patches to the content by section.
type tuningScreen struct {
	nav  *navigator
	room *room
}

func (t tuningScreen) page() kit.Page {
	var names []string
	var sections []kit.Element
	for _, key := range content.Keys() {
		if name, _, _ := strings.Cut(key.Name, "."); !slices.Contains(names, name) {
			names = append(names, name)
			sections = append(sections, t.nav.link(strings.ToUpper(name[:1])+name[1:], patchScreen{t.nav, t.room, name}))
		}
	}
	return t.nav.sheet("tuning", "Change the run", listWidth,
		flagSwitches(t.room.view.Sim.Flags(), func(flags game.Flags) { t.room.request(game.SetFlags(flags)) }),
		kit.Note("Numbers, for everyone and for the rest of this run"), kit.Grid(130, sections...),
	).FocusedOn(game.Switches()[0].Name)
}
