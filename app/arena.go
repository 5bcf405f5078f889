package app

import (
	"fmt"
	"image"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/render"
)

func arenaPicture(a *content.Arena, size float32) kit.Picture {
	draw := func(n int) *image.RGBA { return render.ArenaPicture(a, n) }
	return kit.Picture{Name: fmt.Sprintf("arena %p", a), Size: size, Draw: draw}
}

func arenaID(index uint8) string { return fmt.Sprint("arena ", index) }

func arenaCards(c *content.Content, chosen uint8, pick func(index uint8)) kit.Element {
	var cards []kit.Element
	for i := range uint8(len(c.Arenas)) {
		a := &c.Arenas[i]
		cards = append(cards, kit.Control{
			ID: arenaID(i), Edge: chosenEdge(i == chosen), Press: func() { pick(i) }, Careful: true,
			Child: kit.Column(arenaPicture(a, 170), kit.Strong(a.Name).Centred().Clipped(2), kit.Note(a.Hazard.Description()).Centred()),
		})
	}
	return kit.Grid(160, cards...)
}

// arenaScreen is the pick of the first arena, by whoever leads the room.
type arenaScreen struct {
	nav  *navigator
	room *room
}

func (a arenaScreen) page() kit.Page {
	view := &a.room.view
	cards := arenaCards(view.Content, view.Roster.Arena, func(index uint8) {
		a.room.try(a.room.node.ChooseArena(index))
		a.nav.back()
	})
	return a.nav.sheet("arena", "First arena", listWidth, cards,
		kit.Note("Halfway through the run, a portal leads to the next.")).FocusedOn(arenaID(view.Roster.Arena))
}
