package desktop

import (
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/mobile"

	"darkcosmos/app/internal/android"
)

// Fyne's mobile driver has no KeyDown or KeyUp. These make the desktop driver's sequence out of what it does send.

// AndroidKey takes a key of a remote, a gamepad or a keyboard.
func (w *window) AndroidKey(e android.KeyEvent) {
	key := e.Key()
	event := &fyne.KeyEvent{Name: fyne.KeyName(key)}
	byPad := w.pads.Take(e)
	switch {
	case !e.Down && w.stage.Held[key]: // also an arrow that went down before its device was known for a pad
		w.KeyUp(event)
	case byPad || !e.Down:
	default:
		if !w.stage.Held[key] {
			w.KeyDown(event)
		}
		w.TypedKey(event)
		if unicode.IsPrint(e.Rune) {
			w.TypedRune(e.Rune)
		}
	}
}

// tapKey takes a key that comes with no release: Back, or one of the soft keyboard's.
func (w *window) tapKey(event *fyne.KeyEvent) {
	if event.Name == mobile.KeyBack {
		event = &fyne.KeyEvent{Name: fyne.KeyEscape}
	}
	w.KeyDown(event)
	w.TypedKey(event)
	w.KeyUp(event)
}
