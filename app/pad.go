package app

import (
	"math"
	"time"

	"fyne.io/fyne/v2"

	"darkcosmos/app/internal/device"
	"darkcosmos/session"
)

// pad turns a gamepad into presses of keys.
type pad struct {
	read  func() device.Pad
	state device.Pad
	// used is true once a button has been pressed, and ignored while another window has the focus.
	used, ignored bool
	// arrow is the direction that is held in a menu, and again is when it next repeats.
	arrow fyne.KeyName
	again time.Time
}

const (
	repeatAfter, repeatEvery = 400 * time.Millisecond, 110 * time.Millisecond
	// menuTilt is how far a stick must lean to count in a menu.
	menuTilt = 0.6
)

func (u *ui) readPad() {
	p, before := &u.pad, u.pad.state.Buttons
	if p.state = p.read(); p.ignored {
		p.state = device.Pad{}
	}
	pressed := p.state.Buttons &^ before
	p.used = p.used || pressed != 0
	piloting := u.stage.Page().Playing && u.room != nil && u.room.view.Seat != session.NoSeat
	press := func(buttons device.Buttons, key string) {
		if pressed&buttons != 0 {
			u.stage.Press(fyne.KeyName(key))
		}
	}
	if piloting {
		keys := u.settings.Keys
		press(device.A|device.RightShoulder, keys.Dash)
		press(device.X|device.LeftShoulder, keys.Decoy)
		press(device.Y, keys.Drones)
		press(device.Back, keys.Bay)
		press(device.Start, string(fyne.KeyEscape))
	} else {
		press(device.A, string(fyne.KeyReturn))
		press(device.B|device.Start, string(fyne.KeyEscape))
	}

	switch arrow := arrowOf(p.state); {
	case piloting:
		// A direction that was steering when a menu came up does not move through it.
		p.arrow, p.again = arrow, time.Time{}
	case arrow != p.arrow:
		if p.arrow, p.again = arrow, u.now.Add(repeatAfter); arrow != "" {
			u.stage.Press(arrow)
		}
	case arrow != "" && !p.again.IsZero() && u.now.After(p.again):
		p.again = u.now.Add(repeatEvery)
		u.stage.Press(arrow)
	}
}

func arrowOf(p device.Pad) fyne.KeyName {
	x, y := p.Move.X, p.Move.Y
	if math.Abs(x) > math.Abs(y) {
		y = 0
	} else {
		x = 0
	}
	switch {
	case p.Buttons&device.Up != 0, y < -menuTilt:
		return fyne.KeyUp
	case p.Buttons&device.Down != 0, y > menuTilt:
		return fyne.KeyDown
	case p.Buttons&device.Left != 0, x < -menuTilt:
		return fyne.KeyLeft
	case p.Buttons&device.Right != 0, x > menuTilt:
		return fyne.KeyRight
	}
	return ""
}
