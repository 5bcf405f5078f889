package desktop

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/mobile"

	"darkcosmos/app/internal/kit"
)

// slop is how far a finger may wander, in Fyne's units, and still be a tap.
const slop = 12

// fingers makes a mouse of a touch screen. The first finger steers or scrolls, a second is the
// right button, and a third the middle one.
type fingers struct {
	down     map[int]bool
	first    int
	from, at fyne.Position
	// noTap marks the latest lift as the end of a drag or of a further finger, which Fyne still calls a tap.
	dragged, noTap bool
}

func (w *window) TouchDown(event *mobile.TouchEvent) {
	f := &w.fingers
	switch len(f.down) {
	case 0:
		*f = fingers{down: map[int]bool{}, first: event.ID, from: event.Position, at: event.Position}
		w.movePointer(event.Position, true)
		w.beginClick(event.Position)
		w.stage.Using = kit.Touch
	case 1:
		w.stage.Pointer.RightClick = true
	default:
		w.stage.Pointer.MiddleClick = true
	}
	f.down[event.ID] = true
}

func (w *window) TouchMoved(event *mobile.TouchEvent) {
	f := &w.fingers
	if event.ID != f.first || !f.down[f.first] {
		return
	}
	away := event.Position.Subtract(f.from)
	f.dragged = f.dragged || away.X*away.X+away.Y*away.Y > slop*slop
	if f.dragged && !w.stage.Page().Playing {
		w.stage.Visit().ScrollBy((f.at.Y - event.Position.Y) / w.layout.scale)
	}
	f.at = event.Position
	w.movePointer(event.Position, true)
}

func (w *window) TouchUp(event *mobile.TouchEvent) {
	f := &w.fingers
	delete(f.down, event.ID)
	f.noTap = f.dragged || event.ID != f.first
	if event.ID == f.first {
		w.stage.Pointer.Held = false
	}
}

func (w *window) TouchCancel(event *mobile.TouchEvent) { w.TouchUp(event) }
