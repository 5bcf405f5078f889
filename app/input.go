package app

import (
	"math"
	"slices"
	"time"

	"darkcosmos/app/internal/kit"
)

// input is the state of the keyboard, the pointer and the gamepads, whoever holds them.
type input struct {
	*clock
	stage *kit.Stage
	prefs *prefs
	// readPads lists the connected pads whose layout is known.
	readPads func() []kit.Pad

	pads []*pad
	// lastPad is the one on which a button was last pressed.
	lastPad padID
	// padUsed is true once a gamepad or a phone has been used, and keysUsed once a key, the mouse or a finger has.
	padUsed, keysUsed bool
}

// padID tells a connected pad from the others. The zero value is none.
type padID struct {
	slot      int
	guid      string
	connected bool
}

// pad is a gamepad in this frame.
type pad struct {
	kit.Pad
	// fresh is true in the frame in which it has been connected.
	fresh bool
	// pressed has the buttons that have just gone down, and step the direction that counts once in a menu.
	pressed kit.Buttons
	step    kit.Key
	// arrow is the direction that it holds, and again is when that next repeats, if it does.
	arrow kit.Key
	again time.Time
}

func (p *pad) id() padID                    { return padID{p.Slot, p.GUID, true} }
func (p *pad) hit(buttons kit.Buttons) bool { return p.pressed&buttons != 0 }

const (
	repeatAfter, repeatEvery = 400 * time.Millisecond, 110 * time.Millisecond
	// menuTilt is how far a stick must lean to count in a menu.
	menuTilt = 0.6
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

// pad returns a connected pad, or nil.
func (in *input) pad(id padID) *pad {
	if i := slices.IndexFunc(in.pads, func(p *pad) bool { return p.id() == id }); i >= 0 {
		return in.pads[i]
	}
	return nil
}

// pollPads works out what each pad has done since the last frame.
func (in *input) pollPads() {
	var pads []*pad
	for _, state := range in.readPads() {
		p := &pad{Pad: state, fresh: true, pressed: state.Buttons, arrow: arrowOf(state)}
		before := pad{}
		if known := in.pad(p.id()); known != nil {
			before, p.fresh, p.again = *known, false, known.again
		}
		p.pressed &^= before.Buttons
		switch {
		case p.arrow == "":
		case p.arrow != before.arrow:
			p.step, p.again = p.arrow, in.now.Add(repeatAfter)
		case !p.again.IsZero() && in.now.After(p.again):
			p.step, p.again = p.arrow, in.now.Add(repeatEvery)
		}
		if p.pressed != 0 {
			in.padUsed, in.lastPad = true, p.id()
		}
		if p.pressed != 0 || p.arrow != "" {
			in.stage.Using = kit.Gamepad
		}
		pads = append(pads, p)
	}
	in.pads = pads
}

// workMenu turns a pad into presses of keys.
func (in *input) workMenu(p *pad) {
	if p.hit(kit.A) {
		in.stage.Press(kit.KeyEnter)
	}
	if p.hit(kit.B | kit.Start) {
		in.stage.Press(kit.KeyEscape)
	}
	if p.step != "" {
		in.stage.Press(p.step)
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

// stepOf is an arrow as a step through a list, whichever way that runs.
func stepOf(arrow kit.Key) int {
	return map[kit.Key]int{kit.KeyUp: -1, kit.KeyLeft: -1, kit.KeyDown: 1, kit.KeyRight: 1}[arrow]
}
