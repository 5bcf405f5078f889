// Package android knows Android's key codes.
// It has no build tag, so that it is tested everywhere.
package android

import (
	"fmt"
	"slices"
	"strings"

	"darkcosmos/app/internal/kit"
)

// The codes are those of android.view.KeyEvent.
const (
	digit0, digit9   = 7, 16
	letterA, letterZ = 29, 54
)

// remoteKeys come from a remote, a keyboard or a gamepad. Android also makes the arrows out of a gamepad's left stick.
var remoteKeys = map[int]kit.Key{
	19: kit.KeyUp, 20: kit.KeyDown, 21: kit.KeyLeft, 22: kit.KeyRight, 23: kit.KeyEnter, 82: kit.KeyEscape,
}

var keyboardKeys = map[int]kit.Key{
	59: kit.KeyLeftShift, 60: kit.KeyRightShift, 61: kit.KeyTab, 62: kit.KeySpace, 66: kit.KeyEnter, 111: kit.KeyEscape,
	160: kit.KeyEnter,
}

var padButtons = map[int]kit.Buttons{
	96: kit.A, 97: kit.B, 99: kit.X, 100: kit.Y, 102: kit.LeftShoulder, 103: kit.RightShoulder, 104: kit.LeftShoulder,
	105: kit.RightShoulder, 108: kit.Start, 109: kit.Back,
}

var padArrows = map[kit.Key]kit.Buttons{kit.KeyUp: kit.Up, kit.KeyDown: kit.Down, kit.KeyLeft: kit.Left, kit.KeyRight: kit.Right}

// KeyEvent is a key going down, repeating or going up.
type KeyEvent struct {
	// Device is above 0 for one that is plugged in or paired. HDMI-CEC and the soft keyboard are not.
	Device, Code int
	// Rune is what the key types, if it is above 0.
	Rune rune
	Down bool
}

// Key returns the key that the event is about, or nothing. The soft keyboard's are left to its own text field.
func (e KeyEvent) Key() kit.Key {
	switch {
	case remoteKeys[e.Code] != "" || e.Device <= 0:
		return remoteKeys[e.Code]
	case e.Code >= letterA && e.Code <= letterZ:
		return kit.Key(rune('A' + e.Code - letterA))
	case e.Code >= digit0 && e.Code <= digit9:
		return kit.Key(rune('0' + e.Code - digit0))
	}
	return keyboardKeys[e.Code]
}

// IsOurs reports whether the app uses the event up. Android acts on the others, such as Back and the volume keys.
func (e KeyEvent) IsOurs() bool { return e.Key() != "" || padButtons[e.Code] != 0 }

// Pads puts gamepads together from their keys. A device counts as one from its first button, and stays.
type Pads struct{ pads []pad }

type pad struct {
	device int
	// tapped keeps a press that is over before the next Read.
	held, tapped kit.Buttons
}

// Take reports whether the event is a gamepad's.
func (p *Pads) Take(e KeyEvent) bool {
	at := slices.IndexFunc(p.pads, func(known pad) bool { return known.device == e.Device })
	button := padButtons[e.Code]
	if at < 0 && button != 0 {
		at, p.pads = len(p.pads), append(p.pads, pad{device: e.Device})
	}
	button |= padArrows[e.Key()]
	if at < 0 || button == 0 {
		return false
	}
	if pad := &p.pads[at]; e.Down {
		pad.held, pad.tapped = pad.held|button, pad.tapped|button
	} else {
		pad.held &^= button
	}
	return true
}

// LetGo releases every button.
func (p *Pads) LetGo() {
	for i := range p.pads {
		p.pads[i].held = 0
	}
}

// Read is kit.Platform's ReadPads. Android does not tell the app a pad's model.
func (p *Pads) Read() (pads []kit.Pad) {
	for slot := range p.pads {
		known := &p.pads[slot]
		pads = append(pads, kit.Pad{
			Slot: slot, GUID: strings.Repeat("0", 32), Name: fmt.Sprint("Gamepad ", slot+1),
			Mapped: true, Buttons: known.held | known.tapped,
		})
		known.tapped = 0
	}
	return pads
}
