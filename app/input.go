package app

import (
	"cmp"
	"math"
	"time"

	"darkcosmos/app/internal/kit"
	"darkcosmos/session"
)

// input merges the keyboard, the pointer and the gamepad.
type input struct {
	*clock
	stage *kit.Stage
	prefs *prefs
	// readPads lists the connected pads whose layout is known.
	readPads func() []kit.Pad

	pad kit.Pad
	// padUsed is true once a button has been pressed.
	padUsed bool
	// arrow is the direction that the pad holds in a menu, and again is when it next repeats.
	arrow kit.Key
	again time.Time
}

const (
	repeatAfter, repeatEvery = 400 * time.Millisecond, 110 * time.Millisecond
	// menuTilt is how far a stick must lean to count in a menu.
	menuTilt = 0.6
	// holdForDecoy lets a remote with only arrows and Enter drop a decoy.
	holdForDecoy = 400 * time.Millisecond
	// twiceForDrones lets it send the drones. The second press costs nothing, since the dash is still recharging.
	twiceForDrones = 400 * time.Millisecond
	// mouseRest is how long a mouse that lies still goes on aiming.
	mouseRest = 3 * time.Second
)

// couch reports whether there may be no keyboard within reach. A browser brings up the phone's own.
func (in *input) couch() bool {
	if inBrowser {
		return in.stage.Using == kit.Gamepad || in.prefs.tv && in.stage.Using != kit.Touch
	}
	return in.prefs.tv || in.padUsed || in.stage.Platform.ByTouch()
}

// thumbs reports whether the player's fingers have a stick, buttons and the system's keyboard.
func (in *input) thumbs() bool { return inBrowser && in.stage.Using == kit.Touch }

func (in *input) mouseInUse() bool {
	return in.stage.Pointer.Held || in.since(in.stage.Pointer.Moved) < mouseRest
}

// merged is all pads as one: every button that is held, and the sticks that lean furthest.
func merged(pads []kit.Pad) (all kit.Pad) {
	further := func(a, b kit.Stick) kit.Stick { return either(math.Hypot(b.X, b.Y) > math.Hypot(a.X, a.Y), b, a) }
	for _, pad := range pads {
		all.Buttons |= pad.Buttons
		all.Move, all.Aim = further(all.Move, pad.Move), further(all.Aim, pad.Aim)
	}
	return all
}

// pressPad turns the gamepad into presses of keys.
func (in *input) pressPad(piloting bool) {
	before := in.pad.Buttons
	in.pad = merged(in.readPads())
	pressed := in.pad.Buttons &^ before
	in.padUsed = in.padUsed || pressed != 0
	if pressed != 0 || math.Hypot(in.pad.Move.X, in.pad.Move.Y) > menuTilt {
		in.stage.Using = kit.Gamepad
	}
	press := func(buttons kit.Buttons, key kit.Key) {
		if pressed&buttons != 0 {
			in.stage.Press(key)
		}
	}
	if piloting {
		keys := in.prefs.Keys
		press(kit.A|kit.RightShoulder, kit.Key(keys.Dash))
		press(kit.X|kit.LeftShoulder, kit.Key(keys.Decoy))
		press(kit.Y, kit.Key(keys.Drones))
		press(kit.Back, kit.Key(keys.Bay))
		press(kit.Start, kit.KeyEscape)
	} else {
		press(kit.A, kit.KeyEnter)
		press(kit.B|kit.Start, kit.KeyEscape)
	}

	switch arrow := arrowOf(in.pad); {
	case piloting, arrow == "":
		// A direction that was steering when a menu came up does not move through it.
		in.arrow, in.again = arrow, time.Time{}
	case arrow != in.arrow:
		in.arrow, in.again = arrow, in.now.Add(repeatAfter)
		in.stage.Press(arrow)
	case !in.again.IsZero() && in.now.After(in.again):
		in.again = in.now.Add(repeatEvery)
		in.stage.Press(arrow)
	}
}

func arrowOf(p kit.Pad) kit.Key {
	sideways := math.Abs(p.Move.X) > math.Abs(p.Move.Y)
	switch {
	case p.Buttons&kit.Up != 0, !sideways && p.Move.Y < -menuTilt:
		return kit.KeyUp
	case p.Buttons&kit.Down != 0, !sideways && p.Move.Y > menuTilt:
		return kit.KeyDown
	case p.Buttons&kit.Left != 0, sideways && p.Move.X < -menuTilt:
		return kit.KeyLeft
	case p.Buttons&kit.Right != 0, sideways && p.Move.X > menuTilt:
		return kit.KeyRight
	}
	return ""
}

// presses are what the pilot has pressed since the last frame.
type presses struct {
	dash, decoy bool
	// enterDown is when Enter went down, until it is let go or has dropped a decoy.
	enterDown time.Time
	// lastEnter is when it last went down.
	lastEnter time.Time
}

// steering is what the pilot holds, and uses up the presses. Under a menu it is nothing.
func (in *input) steering(p *presses, toward func(kit.Pointer) kit.Stick) (held session.Input) {
	if in.stage.Page().Playing {
		if !in.stage.Held[kit.KeyEnter] {
			p.enterDown = time.Time{}
		} else if !p.enterDown.IsZero() && in.since(p.enterDown) >= holdForDecoy {
			p.decoy, p.enterDown = true, time.Time{}
		}
		aim, pointed := in.pad.Aim, toward(in.stage.Pointer)
		if in.mouseInUse() && !in.stage.Pointer.Finger {
			aim = pointed
		}
		move := in.move(pointed)
		held = session.Quantize(move.X, move.Y, aim.X, aim.Y)
		held.Dash, held.Decoy = p.dash || in.stage.Pointer.RightClick, p.decoy || in.stage.Pointer.MiddleClick
	}
	p.dash, p.decoy = false, false
	return held
}

// move prefers keys to a held pointer, which flies where it points, and that to a stick.
func (in *input) move(pointed kit.Stick) kit.Stick {
	keys, held := &in.prefs.Keys, in.stage.Held
	pull := func(bound string, arrow kit.Key, button kit.Buttons) float64 {
		return either(held[kit.Key(bound)] || held[arrow] || in.pad.Buttons&button != 0, 1.0, 0)
	}
	move := kit.Stick{
		X: pull(keys.Right, kit.KeyRight, kit.Right) - pull(keys.Left, kit.KeyLeft, kit.Left),
		Y: pull(keys.Down, kit.KeyDown, kit.Down) - pull(keys.Up, kit.KeyUp, kit.Up),
	}
	switch {
	case move != (kit.Stick{}):
		return move
	case in.stage.Pointer.Held:
		return pointed
	}
	return cmp.Or(in.stage.Thumb, in.pad.Move)
}
