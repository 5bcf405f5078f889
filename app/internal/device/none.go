//go:build ci || wasm || android || ios || mobile

package device

import "fyne.io/fyne/v2"

// ReadPad finds no gamepad without GLFW.
func ReadPad() Pad { return Pad{} }

// Position is the key's own name without GLFW.
func Position(event *fyne.KeyEvent) fyne.KeyName { return event.Name }

// Label is the key's own name without GLFW.
func Label(key fyne.KeyName) string { return string(key) }
