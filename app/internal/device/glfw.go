//go:build !ci && !wasm && !android && !ios && !mobile

package device

import (
	"math"
	"strings"
	"sync"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.4/glfw"
)

var buttons = map[glfw.GamepadButton]Buttons{
	glfw.ButtonA: A, glfw.ButtonB: B, glfw.ButtonX: X, glfw.ButtonY: Y,
	glfw.ButtonLeftBumper: LeftShoulder, glfw.ButtonRightBumper: RightShoulder, glfw.ButtonBack: Back, glfw.ButtonStart: Start,
	glfw.ButtonDpadUp: Up, glfw.ButtonDpadDown: Down, glfw.ButtonDpadLeft: Left, glfw.ButtonDpadRight: Right,
}

// ReadPad returns the gamepads' state now.
func ReadPad() (pad Pad) {
	for joystick := glfw.Joystick1; joystick <= glfw.JoystickLast; joystick++ {
		state := joystick.GetGamepadState()
		if state == nil {
			continue
		}
		for theirs, ours := range buttons {
			if state.Buttons[theirs] == glfw.Press {
				pad.Buttons |= ours
			}
		}
		// A trigger rests at -1.
		if state.Axes[glfw.AxisLeftTrigger] > 0 {
			pad.Buttons |= LeftShoulder
		}
		if state.Axes[glfw.AxisRightTrigger] > 0 {
			pad.Buttons |= RightShoulder
		}
		pad.Move = further(pad.Move, state.Axes[glfw.AxisLeftX], state.Axes[glfw.AxisLeftY])
		pad.Aim = further(pad.Aim, state.Axes[glfw.AxisRightX], state.Axes[glfw.AxisRightY])
	}
	return pad
}

func further(s Stick, x, y float32) Stick {
	if other := (Stick{float64(x), float64(y)}); math.Hypot(other.X, other.Y) > math.Hypot(s.X, s.Y) {
		return other
	}
	return s
}

// printable are the keys that layouts move about. GLFW numbers them by their US characters.
const printable = "ABCDEFGHIJKLMNOPQRSTUVWXYZ',-./;=[\\]`"

var positions = sync.OnceValue(func() map[int]fyne.KeyName {
	names := map[int]fyne.KeyName{}
	for _, key := range printable {
		names[glfw.GetKeyScancode(glfw.Key(key))] = fyne.KeyName(key)
	}
	return names
})

// Position names a key as a US keyboard would, so that WASD is in one place on every layout.
func Position(event *fyne.KeyEvent) fyne.KeyName {
	if name, ok := positions()[event.Physical.ScanCode]; ok {
		return name
	}
	return event.Name
}

// Label is what is printed on the key at a Position.
func Label(key fyne.KeyName) string {
	if len(key) == 1 && strings.Contains(printable, string(key)) {
		if label := glfw.GetKeyName(glfw.Key(key[0]), 0); label != "" {
			return strings.ToUpper(label)
		}
	}
	return string(key)
}
