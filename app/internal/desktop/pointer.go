package desktop

import (
	"time"

	"fyne.io/fyne/v2"
	driver "fyne.io/fyne/v2/driver/desktop"

	"darkcosmos/app/internal/kit"
)

func (w *window) targetAt(at fyne.Position) *kit.Target {
	x, y := at.X/w.layout.scale, at.Y/w.layout.scale
	for i, t := range w.layout.Targets {
		if x >= t.X && x < t.X+t.W && y >= t.Y && y < t.Y+t.H {
			return &w.layout.Targets[i]
		}
	}
	return nil
}

func (w *window) movePointer(to fyne.Position, finger bool) {
	p, width := &w.stage.Pointer, float64(max(1, w.Size().Width))
	p.X, p.Y, p.Moved = float64(to.X)/width, float64(to.Y)/width, time.Now()
	p.Finger = finger
}

// beginClick flies the ship, unless it is on a control.
func (w *window) beginClick(at fyne.Position) {
	var id string
	if t := w.targetAt(at); t != nil {
		id = t.ID
	}
	w.stage.Pointer.Held = id == ""
	w.stage.BeginClick(id, at.X/w.layout.scale, at.Y/w.layout.scale, time.Now())
}

// Tapped comes for every release, wherever the press began.
func (w *window) Tapped(event *fyne.PointEvent) {
	if t := w.targetAt(event.Position); t != nil && !w.fingers.noTap {
		w.stage.EndClick(t.ID, (event.Position.X/w.layout.scale-t.X-padX)/(t.W-2*padX))
	}
}

func (w *window) MouseDown(event *driver.MouseEvent) {
	switch event.Button {
	case driver.MouseButtonPrimary:
		w.beginClick(event.Position)
		w.stage.Using = kit.KeysOrMouse
	case driver.MouseButtonSecondary:
		w.stage.Pointer.RightClick = true
	case driver.MouseButtonTertiary:
		w.stage.Pointer.MiddleClick = true
	}
}

func (w *window) MouseUp(event *driver.MouseEvent) {
	if event.Button == driver.MouseButtonPrimary {
		w.stage.Pointer.Held = false
	}
}

// MouseIn is no movement, since it also comes when the window opens under a mouse that lies still.
func (w *window) MouseIn(event *driver.MouseEvent) {
	moved := w.stage.Pointer.Moved
	w.movePointer(event.Position, false)
	w.stage.Pointer.Moved = moved
}

func (w *window) MouseMoved(event *driver.MouseEvent) {
	w.movePointer(event.Position, false)
	w.layout.hover = ""
	if t := w.targetAt(event.Position); t != nil {
		w.layout.hover = t.ID
	}
}

// MouseOut lets go, since a release outside the window is never heard.
func (w *window) MouseOut() { w.stage.Pointer, w.layout.hover = kit.Pointer{}, "" }

func (w *window) Cursor() driver.Cursor {
	if w.stage.Page().Playing && w.layout.hover == "" {
		return driver.CrosshairCursor
	}
	return driver.DefaultCursor
}

func (w *window) Scrolled(event *fyne.ScrollEvent) { w.stage.Visit().ScrollBy(-2 * event.Scrolled.DY) }
