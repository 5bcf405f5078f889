package desktop

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/mobile"

	"darkcosmos/app/internal/kit"
)

const (
	// slop is how far a finger may wander, in Fyne's units, and still be a tap.
	slop = 12
	// lostAfter is the silence after which a new touch starts afresh. iOS never reports a touch that it cancels.
	lostAfter = 2 * time.Second
)

// fingers makes a mouse of a touch screen. The first finger steers or scrolls, a second is the
// right button, and a third the middle one. They are told apart by where they are, since iOS
// numbers them anew whenever one lifts.
type fingers struct {
	down  []finger
	from  fyne.Position
	heard time.Time
	// noTap marks the latest lift as the end of a drag or of a further finger, which Fyne still calls a tap.
	dragged, noTap bool
}

type finger struct {
	at    fyne.Position
	first bool
}

func apart(a, b fyne.Position) float32 { return (a.X-b.X)*(a.X-b.X) + (a.Y-b.Y)*(a.Y-b.Y) }

// nearest returns the index of the finger that an event is about, or -1.
func (f *fingers) nearest(to fyne.Position) int {
	f.heard = time.Now()
	best := -1
	for i, finger := range f.down {
		if best < 0 || apart(finger.at, to) <= apart(f.down[best].at, to) {
			best = i
		}
	}
	return best
}

func (w *window) TouchDown(event *mobile.TouchEvent) {
	f := &w.fingers
	first := len(f.down) == 0 || time.Since(f.heard) > lostAfter
	switch {
	case first:
		*f = fingers{from: event.Position}
		w.movePointer(event.Position, true)
		w.beginClick(event.Position)
		w.stage.Using = kit.Touch
	case len(f.down) == 1:
		w.stage.Pointer.RightClick = true
	default:
		w.stage.Pointer.MiddleClick = true
	}
	f.down, f.heard = append(f.down, finger{event.Position, first}), time.Now()
}

func (w *window) TouchMoved(event *mobile.TouchEvent) {
	f := &w.fingers
	i := f.nearest(event.Position)
	if i < 0 {
		return
	}
	before := f.down[i].at
	f.down[i].at = event.Position
	if !f.down[i].first {
		return
	}
	f.dragged = f.dragged || apart(event.Position, f.from) > slop*slop
	if f.dragged && !w.stage.Page().Playing {
		w.stage.Visit().ScrollBy((before.Y - event.Position.Y) / w.layout.scale)
	}
	w.movePointer(event.Position, true)
}

func (w *window) TouchUp(event *mobile.TouchEvent) {
	f := &w.fingers
	i := f.nearest(event.Position)
	first := i >= 0 && f.down[i].first
	f.noTap = f.dragged || !first
	if first {
		w.stage.Pointer.Held = false
	}
	if i >= 0 {
		f.down = slices.Delete(f.down, i, i+1)
	}
}

func (w *window) TouchCancel(event *mobile.TouchEvent) { w.TouchUp(event) }
