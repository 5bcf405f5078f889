package app

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"darkcosmos/app/internal/device"
	"darkcosmos/internal/datadir/settings"
	"darkcosmos/internal/game"
	"darkcosmos/session"
)

// presses are what the pilot has pressed since the last frame.
type presses struct {
	dash, decoy bool
	// enterDown is when Enter went down, until it is let go or has dropped a decoy.
	enterDown time.Time
}

const (
	// holdForDecoy lets a remote with only arrows and Enter drop a decoy.
	holdForDecoy = 400 * time.Millisecond
	// mouseRest is how long a mouse that lies still goes on aiming.
	mouseRest = 3 * time.Second
)

// playKey takes a press while the game has the controls.
func (u *ui) playKey(key fyne.KeyName) bool {
	keys, r := &u.settings.Keys, &u.room.run
	name, pilot := string(key), u.room.view.Seat != session.NoSeat
	switch {
	case name == keys.Chat:
		u.openRunChat()
	case name == keys.Mute:
		u.change(func(s *settings.Settings) { s.Muted = !u.settings.Muted })
		u.tell("Sound is " + when(u.settings.Muted, "off.") + when(!u.settings.Muted, "on."))
	case name == keys.Overlay:
		u.change(func(s *settings.Settings) { s.Overlay = !u.settings.Overlay })
	case !pilot && (key == fyne.KeyLeft || name == keys.Left):
		u.watchNext(-1)
	case !pilot && (key == fyne.KeyRight || name == keys.Right):
		u.watchNext(1)
	case !pilot:
		return false
	case key == fyne.KeyReturn:
		r.dash, r.enterDown = true, u.now
	case name == keys.Dash:
		r.dash = true
	case name == keys.Decoy:
		r.decoy = true
	case name == keys.Drones:
		u.request(game.DeployDrones(u.room.view.Seat))
	case name == keys.Bay:
		u.open(u.droneBayPage)
	default:
		return false
	}
	return true
}

func (u *ui) mouseInUse() bool {
	return u.stage.Pointer.Held || u.now.Sub(u.stage.Pointer.Moved) < mouseRest
}

// steer hands the node what the pilot holds. Under a menu that is nothing.
func (u *ui) steer() {
	clicked := u.stage.Pointer.Clicked
	if u.stage.Pointer.Clicked = 0; u.room == nil {
		return
	}
	var in session.Input
	r := &u.room.run
	if u.stage.Page().Playing {
		move, aim := u.sticks()
		in = session.Quantize(move.X, move.Y, aim.X, aim.Y)
		if !u.stage.Held(fyne.KeyReturn) {
			r.enterDown = time.Time{}
		} else if !r.enterDown.IsZero() && u.now.Sub(r.enterDown) >= holdForDecoy {
			r.decoy, r.enterDown = true, time.Time{}
		}
		in.Dash, in.Decoy = r.dash || clicked&desktop.MouseButtonSecondary != 0, r.decoy || clicked&desktop.MouseButtonTertiary != 0
	}
	r.dash, r.decoy = false, false
	u.room.node.Steer(in)
}

// sticks merges the keyboard, the mouse and the gamepad.
func (u *ui) sticks() (move, aim device.Stick) {
	keys, pad := &u.settings.Keys, u.pad.state
	pull := func(bound string, arrow fyne.KeyName, button device.Buttons) float64 {
		if u.stage.Held(fyne.KeyName(bound)) || u.stage.Held(arrow) || pad.Buttons&button != 0 {
			return 1
		}
		return 0
	}
	move = device.Stick{
		X: pull(keys.Right, fyne.KeyRight, device.Right) - pull(keys.Left, fyne.KeyLeft, device.Left),
		Y: pull(keys.Down, fyne.KeyDown, device.Down) - pull(keys.Up, fyne.KeyUp, device.Up),
	}
	if aim = pad.Aim; u.mouseInUse() {
		aim.X, aim.Y = u.scene.toward(u.stage.Pointer.At)
	}
	switch {
	case move != device.Stick{}:
	case u.stage.Pointer.Held:
		move = aim
	default:
		move = pad.Move
	}
	return move, aim
}
