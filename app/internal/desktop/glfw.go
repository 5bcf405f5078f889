//go:build !ci && !android && !ios && !mobile

package desktop

import (
	"math"
	"strings"
	"sync"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.4/glfw"

	"darkcosmos/app/internal/kit"
)

var buttons = map[glfw.GamepadButton]kit.Buttons{
	glfw.ButtonA: kit.A, glfw.ButtonB: kit.B, glfw.ButtonX: kit.X, glfw.ButtonY: kit.Y,
	glfw.ButtonLeftBumper: kit.LeftShoulder, glfw.ButtonRightBumper: kit.RightShoulder,
	glfw.ButtonBack: kit.Back, glfw.ButtonStart: kit.Start, glfw.ButtonDpadUp: kit.Up, glfw.ButtonDpadDown: kit.Down,
	glfw.ButtonDpadLeft: kit.Left, glfw.ButtonDpadRight: kit.Right,
}

func (w *window) ReadPad() (pad kit.Pad) {
	for joystick := glfw.Joystick1; joystick <= glfw.JoystickLast; joystick++ {
		state := joystick.GetGamepadState()
		if state == nil || w.blurred {
			continue
		}
		for theirs, ours := range buttons {
			if state.Buttons[theirs] == glfw.Press {
				pad.Buttons |= ours
			}
		}
		// A trigger rests at -1.
		if state.Axes[glfw.AxisLeftTrigger] > 0 {
			pad.Buttons |= kit.LeftShoulder
		}
		if state.Axes[glfw.AxisRightTrigger] > 0 {
			pad.Buttons |= kit.RightShoulder
		}
		pad.Move = further(pad.Move, state.Axes[glfw.AxisLeftX], state.Axes[glfw.AxisLeftY])
		pad.Aim = further(pad.Aim, state.Axes[glfw.AxisRightX], state.Axes[glfw.AxisRightY])
	}
	return pad
}

func further(s kit.Stick, x, y float32) kit.Stick {
	other := kit.Stick{X: float64(x), Y: float64(y)}
	if math.Hypot(other.X, other.Y) > math.Hypot(s.X, s.Y) {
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

// position names a key as a US keyboard would, so that WASD is in one place on every layout.
func position(event *fyne.KeyEvent) fyne.KeyName {
	if name, ok := positions()[event.Physical.ScanCode]; ok {
		return name
	}
	return event.Name
}

func (*window) KeyLabel(key kit.Key) string {
	if len(key) == 1 && strings.Contains(printable, string(key)) {
		if label := glfw.GetKeyName(glfw.Key(key[0]), 0); label != "" {
			return strings.ToUpper(label)
		}
	}
	return string(key)
}
