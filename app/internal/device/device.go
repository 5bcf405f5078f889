// Package device reads what Fyne does not: gamepads, and the places of keys. Call it only from the
// window's own goroutine, once the app runs.
package device

// Buttons is a set of a gamepad's buttons, named as on an Xbox pad.
type Buttons uint16

// The buttons. Each shoulder includes its trigger.
const (
	A Buttons = 1 << iota
	B
	X
	Y
	LeftShoulder
	RightShoulder
	Back
	Start
	Up
	Down
	Left
	Right
)

// Stick has axes from -1 to 1, pointing right and down.
type Stick struct{ X, Y float64 }

// Pad is all connected gamepads as one.
type Pad struct {
	Buttons   Buttons
	Move, Aim Stick
}
