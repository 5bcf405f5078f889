package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

type keyboard struct {
	held map[fyne.KeyName]bool
	// fresh is true between a key's KeyDown and its first TypedKey. Any later one is a repeat.
	fresh bool
	// editing is true while the latest key belongs to a field.
	editing bool
	// spent silences the repeats and the letter of a key that has changed the page.
	spent bool
}

// Held reports whether a key is down.
func (s *Stage) Held(key fyne.KeyName) bool { return s.held[key] }

func (s *Stage) name(event *fyne.KeyEvent) fyne.KeyName {
	switch {
	case event.Name == fyne.KeyEnter:
		return fyne.KeyReturn
	case s.Rename != nil:
		return s.Rename(event)
	}
	return event.Name
}

// KeyDown implements desktop.Keyable.
func (s *Stage) KeyDown(event *fyne.KeyEvent) {
	key, f := s.name(event), s.focusedField()
	s.held[key], s.fresh, s.spent = true, true, false
	if s.editing = f != nil && f.keeps(key); s.editing {
		f.entry.Entry.KeyDown(event)
	} else {
		s.Press(key)
	}
}

// KeyUp implements desktop.Keyable.
func (s *Stage) KeyUp(event *fyne.KeyEvent) {
	delete(s.held, s.name(event))
	s.spent = s.spent && len(s.held) > 0
	if f := s.focusedField(); f != nil {
		f.entry.Entry.KeyUp(event)
	}
}

// TypedKey implements fyne.Focusable. Of the stage's own keys only arrows repeat.
func (s *Stage) TypedKey(event *fyne.KeyEvent) {
	repeat := !s.fresh
	s.fresh = false
	_, arrow := directions[event.Name]
	switch {
	case s.spent:
	case s.editing, event.Name == fyne.KeyBackspace:
		if f := s.typingField(); f != nil {
			f.entry.Entry.TypedKey(event)
		}
	case repeat && arrow && !s.page.Playing && s.held[event.Name]:
		s.Press(event.Name)
	}
}

// TypedRune implements fyne.Focusable.
func (s *Stage) TypedRune(r rune) {
	if s.spent || r == ' ' && s.focusedField() == nil {
		return
	}
	if f := s.typingField(); f != nil {
		f.entry.Entry.TypedRune(r)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (s *Stage) TypedShortcut(shortcut fyne.Shortcut) {
	f := s.focusedField()
	if paste, ok := shortcut.(*fyne.ShortcutPaste); ok {
		f, shortcut = s.typingField(), &fyne.ShortcutPaste{Clipboard: boundedClipboard{paste.Clipboard}}
	}
	if f != nil {
		f.entry.Entry.TypedShortcut(shortcut)
	}
}

// typingField returns the field with the focus, after moving that to the first one if need be.
func (s *Stage) typingField() *Field {
	if s.focusedField() == nil {
		if i := slices.IndexFunc(s.layout.targets, func(t target) bool { return t.field != nil }); i >= 0 {
			s.SetFocus(s.layout.targets[i].ID)
			s.Update()
		}
	}
	return s.focusedField()
}

// AcceptsTab implements fyne.Tabbable. If Fyne moved the focus, a held key's release would be lost.
func (*Stage) AcceptsTab() bool { return true }

// FocusGained implements fyne.Focusable.
func (*Stage) FocusGained() {}

// FocusLost implements fyne.Focusable. Releases go elsewhere from now on, so nothing stays held.
func (s *Stage) FocusLost() {
	clear(s.held)
	s.Pointer.Held = false
}

var directions = map[fyne.KeyName]struct{ x, y float32 }{
	fyne.KeyLeft: {-1, 0}, fyne.KeyRight: {1, 0}, fyne.KeyUp: {0, -1}, fyne.KeyDown: {0, 1},
}

// Press acts on one press of a key, or of the gamepad's button that stands for it.
func (s *Stage) Press(key fyne.KeyName) {
	defer s.Update()
	t := s.layout.find(s.layout.focus)
	way, arrow := directions[key]
	switch {
	case s.page.Key != nil && s.page.Key(key):
	case key == fyne.KeyEscape && s.page.Back != nil:
		s.page.Back()
	case t == nil:
	case key == fyne.KeyReturn:
		s.activate(t)
	case key == fyne.KeyTab:
		ids, step := s.Controls(), 1
		if s.held[desktop.KeyShiftLeft] || s.held[desktop.KeyShiftRight] {
			step = len(ids) - 1
		}
		s.SetFocus(ids[(slices.Index(ids, t.ID)+step)%len(ids)])
	case way.x != 0 && t.Adjust != nil:
		t.Adjust(int(way.x))
	case arrow:
		s.move(t.rect, way.x, way.y)
	}
}

func (s *Stage) activate(t *target) {
	if s.SetFocus(t.ID); t.Press == nil {
		return
	}
	if s.Pressed != nil {
		s.Pressed()
	}
	t.Press()
}

// move goes to the next control, or scrolls through text that has none.
func (s *Stage) move(from rect, dx, dy float32) {
	safe, next := s.layout.safe, s.layout.neighbour(from, dx, dy)
	step := safe.h / 2
	if next == nil || dy > 0 && next.y > safe.y+safe.h+step || dy < 0 && next.y+next.h < safe.y-step {
		s.scrollBy(dy * step)
		return
	}
	s.SetFocus(next.ID)
}
