package kit

import "time"

// Key names a key by its place on a US keyboard, as the settings do.
type Key string

// The keys that no setting can change.
const (
	KeyUp         Key = "Up"
	KeyDown       Key = "Down"
	KeyLeft       Key = "Left"
	KeyRight      Key = "Right"
	KeyEnter      Key = "Return"
	KeyEscape     Key = "Escape"
	KeyTab        Key = "Tab"
	KeySpace      Key = "Space"
	KeyLeftShift  Key = "LeftShift"
	KeyRightShift Key = "RightShift"
)

// Device is a kind of input.
type Device uint8

// The devices.
const (
	KeysOrMouse Device = iota
	Touch
	Gamepad
)

// Pointer is the state of the mouse, or of the fingers that stand for it.
type Pointer struct {
	// X and Y are both shares of the window's width.
	X, Y float64
	// Moved is when it last did, or zero while it is outside the window.
	Moved time.Time
	// Held is true while the main button is down, and not on a control.
	Held bool
	// Finger is true if it was a finger that last moved. A finger steers, and leaves aiming to the game.
	Finger bool
	// A click of another button stays until its reader clears it.
	RightClick, MiddleClick bool
}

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
