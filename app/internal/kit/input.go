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

// Pad is one connected gamepad, or another device that the system calls a joystick.
type Pad struct {
	// Slot tells it from the others while it stays connected. It may come back in another, and another may take this one.
	Slot int
	// GUID is 32 hex digits that stand for its model, so two pads of a kind have the same GUID and Name.
	GUID, Name string
	// Mapped is true if its layout is known. Otherwise Buttons, Move and Aim are zero.
	Mapped    bool
	Buttons   Buttons
	Move, Aim Stick
	Raw       Raw
}

// Raw is a pad's controls as the device numbers them. It is empty while another window has the focus.
type Raw struct {
	Buttons []bool
	// Axes go from -1 to 1. A trigger may rest at either end.
	Axes []float64
	// Hats have the bits 1, 2, 4 and 8 for up, right, down and left.
	Hats []uint8
}
