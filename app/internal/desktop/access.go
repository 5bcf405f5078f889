package desktop

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"darkcosmos/app/internal/kit"
)

// spoken is one thing on a page, as a screen reader meets it.
type spoken struct {
	kit.Rect
	label string
	role  fyne.AccessibleRole
}

// accessible stands in for it. Fyne looks for these only in containers, never inside a widget, and paints none.
type accessible struct {
	canvas.Rectangle
	spoken spoken
}

func (a *accessible) AccessibilityLabel() string             { return a.spoken.label }
func (a *accessible) AccessibilityRole() fyne.AccessibleRole { return a.spoken.role }

// say adds an element in reading order, unless it is part of a control, whose label has its words.
func (l *layout) say(r kit.Rect, role fyne.AccessibleRole, label string) {
	if label != "" && !l.inControl {
		l.spoken = append(l.spoken, spoken{r, label, role})
	}
}

// wordsOf is all that an element says.
func wordsOf(e kit.Element) string {
	var items []kit.Element
	switch e := e.(type) {
	case kit.Text:
		return e.Words
	case kit.Banner:
		return e.Words
	case kit.Picture:
		return e.Label
	case kit.Panel:
		return wordsOf(e.Child)
	case kit.FixedWidth:
		return wordsOf(e.Element)
	case kit.Vertical:
		items = e.Items
	case kit.Horizontal:
		items = e.Items
	case kit.Tiles:
		items = e.Items
	}
	var words []string
	for _, item := range items {
		if said := wordsOf(item); said != "" {
			words = append(words, said)
		}
	}
	return strings.Join(words, ", ")
}

func fieldWords(f *kit.Field) string {
	if f.Secret || f.Text == "" {
		return f.Label
	}
	return f.Label + ", " + f.Text
}

func (w *window) showSpoken() {
	scale := w.layout.scale
	w.readable.Objects = nil
	for _, s := range w.layout.spoken {
		a := &accessible{spoken: s}
		a.Move(fyne.NewPos(s.X*scale, s.Y*scale))
		a.Resize(fyne.NewSize(s.W*scale, s.H*scale))
		w.readable.Objects = append(w.readable.Objects, a)
	}
	w.shownSpoken = append(w.shownSpoken[:0], w.layout.spoken...)
}
