//go:build ci || android || ios || mobile

package desktop

import (
	"fyne.io/fyne/v2"

	"darkcosmos/app/internal/kit"
)

// Without GLFW the only gamepads are Android's, and a key goes by its own name.

func checkDisplay() error { return nil }

func (w *window) ReadPads() []kit.Pad            { return w.pads.Read() }
func (*window) KeyLabel(key kit.Key) string      { return string(key) }
func position(event *fyne.KeyEvent) fyne.KeyName { return event.Name }
