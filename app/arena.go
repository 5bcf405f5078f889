package app

import (
	"fmt"
	"image"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/render"
)

func arenaPicture(a *content.Arena, size float32) kit.Picture {
	return kit.Picture{Name: fmt.Sprintf("arena %p", a), Size: size, Draw: func(n int) *image.RGBA { return render.ArenaPicture(a, n) }}
}

func arenaID(index uint8) string { return fmt.Sprint("arena ", index) }

func arenaCards(c *content.Content, chosen uint8, pick func(index uint8)) kit.Element {
	var cards []kit.Element
	for i := range uint8(len(c.Arenas)) {
		a := &c.Arenas[i]
		cards = append(cards, kit.Control{
			ID: arenaID(i), Edge: chosenEdge(i == chosen), Press: func() { pick(i) },
			Child: kit.Column(arenaPicture(a, 170), kit.Strong(a.Name).Centred().Clipped(2)),
		})
	}
	return kit.Grid(160, cards...)
}

func (u *ui) firstArenaPage() kit.Page {
	view := &u.room.view
	page := u.sheet("arena", "First arena", listWidth, arenaCards(view.Content, view.Roster.Arena, func(index uint8) {
		u.try(u.room.node.ChooseArena(index))
		u.back()
	}), kit.Note("Halfway through the run, a portal leads to the next."))
	page.Focus = arenaID(view.Roster.Arena)
	return page
}

// portalPage is the host's pick of the next arena. The others see who is choosing.
func (u *ui) portalPage() kit.Page {
	view := &u.room.view
	portal := view.Sim.Portal()
	if !view.Hosting {
		return u.playPage(fmt.Sprintf("The host has %d s to choose the next arena", portal.SecondsLeft))
	}
	return kit.Page{ID: "portal", Width: listWidth, Focus: arenaID(portal.Next), Key: u.choiceKeys(nil), Back: u.pause, Body: kit.Column(
		kit.Title("Through the portal").Sized(36).Centred(),
		kit.Body(fmt.Sprintf("%d s to choose the next arena", portal.SecondsLeft)).In(kit.Muted).Centred(),
		arenaCards(view.Content, portal.Next, func(index uint8) { u.request(game.PickArena(index)) }),
	)}
}
