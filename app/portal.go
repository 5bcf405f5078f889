package app

import (
	"fmt"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
)

// portalScreen is the pick of the next arena, by whoever leads the room.
type portalScreen struct{ room *room }

func (p portalScreen) page() kit.Page {
	r, portal := p.room, p.room.view.Sim.Portal()
	body := kit.Column(
		kit.Title("Through the portal").Sized(36).Centred(),
		kit.Body(fmt.Sprintf("%d s to choose the next arena", portal.SecondsLeft)).In(kit.Muted).Centred(),
		arenaCards(r.view.Content, portal.Next, func(index uint8) { r.request(game.PickArena(index)) }),
	)
	return kit.Page{ID: "portal", Width: listWidth, Focus: arenaID(portal.Next), Key: r.panelKey, Back: r.pause, Body: body}
}
