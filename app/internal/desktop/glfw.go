//go:build !ci && !android && !ios && !mobile

package desktop

import (
	"runtime"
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

func (w *window) ReadPads() (pads []kit.Pad) {
	for joystick := glfw.Joystick1; joystick <= glfw.JoystickLast; joystick++ {
		if !joystick.Present() {
			continue
		}
		pad := kit.Pad{Slot: int(joystick), GUID: joystick.GetGUID(), Name: joystick.GetName(), Mapped: joystick.IsGamepad()}
		if !w.blurred {
			pad.Raw = readRaw(joystick)
			readMapped(joystick, &pad)
		}
		// Any of those calls may have found it unplugged.
		if joystick.Present() {
			pads = append(pads, pad)
		}
	}
	return pads
}

func readMapped(joystick glfw.Joystick, pad *kit.Pad) {
	state := joystick.GetGamepadState()
	if state == nil {
		return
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
	pad.Move = kit.Stick{X: float64(state.Axes[glfw.AxisLeftX]), Y: float64(state.Axes[glfw.AxisLeftY])}
	pad.Aim = kit.Stick{X: float64(state.Axes[glfw.AxisRightX]), Y: float64(state.Axes[glfw.AxisRightY])}
}

func readRaw(joystick glfw.Joystick) (raw kit.Raw) {
	for _, axis := range joystick.GetAxes() {
		raw.Axes = append(raw.Axes, float64(axis))
	}
	for _, hat := range joystick.GetHats() {
		raw.Hats = append(raw.Hats, uint8(hat))
	}
	// GLFW repeats each hat as four last buttons, which SDL's numbering does not have.
	all := joystick.GetButtons()
	for _, button := range all[:max(0, len(all)-4*len(raw.Hats))] {
		raw.Buttons = append(raw.Buttons, button == glfw.Press)
	}
	return raw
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
	if runtime.GOOS != "linux" || event.Name != fyne.KeyUnknown {
		return event.Name
	}
	const x11Offset = 8
	if glfw.GetPlatform() == glfw.PlatformX11 {
		return remoteKeys[event.Physical.ScanCode-x11Offset]
	}
	return remoteKeys[event.Physical.ScanCode]
}

// remoteKeys are Linux's KEY_MENU, KEY_BACK, KEY_EXIT, KEY_OK and KEY_SELECT, which infrared and HDMI-CEC remotes send
// and GLFW has no names for. X11 cannot carry the last two.
var remoteKeys = map[int]fyne.KeyName{
	139: fyne.KeyEscape, 158: fyne.KeyEscape, 174: fyne.KeyEscape, 352: fyne.KeyReturn, 353: fyne.KeyReturn,
}

func (w *window) KeyLabel(key kit.Key) string {
	// On Wayland GLFW crashes if it is asked before a keyboard has sent its layout, and a TV box may have none.
	hasLayout := w.keyHeard || glfw.GetPlatform() != glfw.PlatformWayland
	if hasLayout && len(key) == 1 && strings.Contains(printable, string(key)) {
		if label := glfw.GetKeyName(glfw.Key(key[0]), 0); label != "" {
			return strings.ToUpper(label)
		}
	}
	return string(key)
}
