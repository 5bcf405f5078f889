package app

import (
	"fmt"
	"image"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/render"
	"darkcosmos/session"
)

type droneBayScreen struct {
	nav   *navigator
	room  *room
	place int
}

func (d droneBayScreen) page() kit.Page {
	seat := d.room.sofa.seat(d.place)
	if seat == session.NoSeat {
		return dialog("drone-bay", "This pilot has left", "", kit.Button("Close", d.nav.back))
	}
	bay := d.room.view.Sim.DroneBay(seat)
	var slots []kit.Element
	for slot, kind := range bay.Loadout {
		draw := func(n int) *image.RGBA { return render.DronePicture(kind, seat, n) }
		picture := kit.Picture{Name: fmt.Sprint("drone", kind, seat), Size: 44, Draw: draw}
		slots = append(slots, kit.Control{
			ID: fmt.Sprint("slot ", slot), Child: card(picture, kit.Strong(kind.String()), kit.Note(kind.Description())),
			Press: func() {
				if bay.Deployed {
					d.room.notices.tell("The drones are out. Change them when they are back.")
					return
				}
				loadout := bay.Loadout
				loadout[slot] = (kind + 1) % game.DroneKindCount
				d.room.requestFor(d.place, game.Loadout(seat, loadout))
			},
		})
	}
	state := "Ready. Press a drone to change its kind."
	if bay.Deployed {
		state = fmt.Sprintf("Escorting you for %d s more.", bay.SecondsLeft)
	} else if !bay.Ready {
		state = fmt.Sprintf("Recharging for %d s more. Press a drone to change its kind.", bay.SecondsLeft)
	}
	deploy := kit.Primary("Deploy", func() {
		if d.room.requestFor(d.place, game.DeployDrones(seat)) {
			d.nav.back()
		}
	})
	title := "Drone Bay" + when(!d.room.alone(), " of "+d.room.sofa.name(d.place))
	page := dialog("drone-bay", title, state, kit.Bar{Share: float32(bay.Percent) / 100, Color: tint(seat)},
		kit.Column(slots...), kit.Row(kit.If(bay.Ready, deploy), kit.Button("Close", d.nav.back)),
		kit.Note(when(d.room.view.Last.Pause == 0, "The run goes on meanwhile."))).FocusedOn(deploy.ID)
	if d.place != ownPlace {
		page.Key = d.room.sofa.ownKey
	}
	return page
}
