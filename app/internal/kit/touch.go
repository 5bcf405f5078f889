package kit

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/driver/mobile"
)

// slop is how far a finger may wander, in Fyne's units, and still be a tap.
const slop = 12

// fingers makes a mouse of a touch screen. The first finger steers or scrolls, a second is the
// right button, and a third the middle one.
type fingers struct {
	down  map[int]bool
	first int
	from  fyne.Position
	// noTap marks the latest lift as the end of a drag or of a further finger, which Fyne still calls a tap.
	dragged, noTap bool
}

// TouchDown implements mobile.Touchable.
func (s *Stage) TouchDown(event *mobile.TouchEvent) {
	f := &s.fingers
	switch len(f.down) {
	case 0:
		*f = fingers{down: map[int]bool{}, first: event.ID, from: event.Position}
		s.Pointer.At, s.Pointer.Moved, s.Pointer.Held = event.Position, time.Now(), s.targetAt(event.Position) == nil
	case 1:
		s.Pointer.Clicked |= desktop.MouseButtonSecondary
	default:
		s.Pointer.Clicked |= desktop.MouseButtonTertiary
	}
	f.down[event.ID] = true
}

// TouchMoved implements mobile.Movable.
func (s *Stage) TouchMoved(event *mobile.TouchEvent) {
	f := &s.fingers
	if event.ID != f.first || !f.down[f.first] {
		return
	}
	away := event.Position.Subtract(f.from)
	if f.dragged = f.dragged || away.X*away.X+away.Y*away.Y > slop*slop; f.dragged && !s.page.Playing {
		s.scrollBy((s.Pointer.At.Y - event.Position.Y) / s.layout.scale)
	}
	s.Pointer.At, s.Pointer.Moved = event.Position, time.Now()
}

// TouchUp implements mobile.Touchable.
func (s *Stage) TouchUp(event *mobile.TouchEvent) {
	f := &s.fingers
	delete(f.down, event.ID)
	if f.noTap = f.dragged || event.ID != f.first; event.ID == f.first {
		s.Pointer.Held = false
	}
}

// TouchCancel implements mobile.Touchable.
func (s *Stage) TouchCancel(event *mobile.TouchEvent) { s.TouchUp(event) }
