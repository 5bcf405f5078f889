//go:build ci || android || ios || mobile

package desktop

import (
	"fyne.io/fyne/v2"

	"darkcosmos/app/internal/kit"
)

// Without GLFW there is no gamepad, and a key goes by its own name.

func (*window) ReadPads() []kit.Pad              { return nil }
func (*window) KeyLabel(key kit.Key) string      { return string(key) }
func position(event *fyne.KeyEvent) fyne.KeyName { return event.Name }
