package app

import (
	"image"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/render"
	"darkcosmos/session"
)

// thumbs is the buttons for flying by touch, or nil while other input is in use.
func (p playScreen) thumbs() *kit.Thumbs {
	if !p.input.thumbs() {
		return nil
	}
	r, seat, keys := p.room, p.room.sofa.seat(ownPlace), &p.prefs.Keys
	thumbs := &kit.Thumbs{Menu: kit.Button("Menu", r.pause)}
	if seat == session.NoSeat {
		return thumbs
	}
	action := func(label, key string, percent int32, draw func(int) *image.RGBA) kit.Action {
		return kit.Action{
			Label: label, Icon: kit.Picture{Name: label + string('0'+rune(seat)), Size: 26, Draw: draw},
			Charge: float32(percent) / 100, Press: func() { p.key(kit.Key(key)) },
		}
	}
	own := r.view.Sim.Pilot(seat)
	drone := func(n int) *image.RGBA { return render.DronePicture(game.Gunner, seat, n) }
	thumbs.Actions = []kit.Action{
		action("Dash", keys.Dash, own.DashPercent, render.DashPicture),
		action("Decoy", keys.Decoy, own.DecoyPercent, render.DecoyPicture),
		action("Drones", keys.Drones, r.view.Sim.DroneBay(seat).Percent, drone),
	}
	return thumbs
}
