package kit

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// Pointer is the state of the mouse, for steering.
type Pointer struct {
	At fyne.Position
	// Moved is when it last did, or zero while it is outside the window.
	Moved time.Time
	// Held is true while the main button is down, and not on a control.
	Held bool
	// Clicked collects the other buttons until its reader clears it.
	Clicked desktop.MouseButton
}

func (s *Stage) targetAt(at fyne.Position) *target {
	for i, t := range s.layout.targets {
		if t.holds(at.X/s.layout.scale, at.Y/s.layout.scale) {
			return &s.layout.targets[i]
		}
	}
	return nil
}

// Tapped implements fyne.Tappable.
func (s *Stage) Tapped(event *fyne.PointEvent) {
	switch t := s.targetAt(event.Position); {
	case t == nil, t.field != nil, s.fingers.noTap:
	case t.Point != nil:
		s.SetFocus(t.ID)
		t.Point(max(0, min(1, (event.Position.X/s.layout.scale-t.x-padX)/(t.w-2*padX))))
	default:
		s.activate(t)
	}
	s.Update()
}

// MouseDown implements desktop.Mouseable.
func (s *Stage) MouseDown(event *desktop.MouseEvent) {
	if event.Button == desktop.MouseButtonPrimary {
		s.Pointer.Held = s.targetAt(event.Position) == nil
	} else {
		s.Pointer.Clicked |= event.Button
	}
}

// MouseUp implements desktop.Mouseable.
func (s *Stage) MouseUp(event *desktop.MouseEvent) {
	if event.Button == desktop.MouseButtonPrimary {
		s.Pointer.Held = false
	}
}

// MouseIn implements desktop.Hoverable.
func (s *Stage) MouseIn(event *desktop.MouseEvent) { s.Pointer.At = event.Position }

// MouseMoved implements desktop.Hoverable.
func (s *Stage) MouseMoved(event *desktop.MouseEvent) {
	s.Pointer.At, s.Pointer.Moved, s.layout.hover = event.Position, time.Now(), ""
	if t := s.targetAt(event.Position); t != nil {
		s.layout.hover = t.ID
	}
}

// MouseOut implements desktop.Hoverable. A release outside the window is never heard.
func (s *Stage) MouseOut() { s.Pointer, s.layout.hover = Pointer{}, "" }

// Cursor implements desktop.Cursorable.
func (s *Stage) Cursor() desktop.Cursor {
	if s.page.Playing && s.layout.hover == "" {
		return desktop.CrosshairCursor
	}
	return desktop.DefaultCursor
}

// Scrolled implements fyne.Scrollable.
func (s *Stage) Scrolled(event *fyne.ScrollEvent) { s.scrollBy(-2 * event.Scrolled.DY) }
