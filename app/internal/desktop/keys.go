package desktop

import (
	"slices"

	"fyne.io/fyne/v2"

	"darkcosmos/app/internal/kit"
)

type keyboard struct {
	// fresh is true between a key's KeyDown and its first TypedKey. Any later one is a repeat.
	fresh bool
	// editing is true while the latest key belongs to a field.
	editing bool
	// spent silences the repeats and the letter of a key that has changed the page.
	spent bool
}

// keyOf relies on kit's keys having Fyne's names.
func keyOf(event *fyne.KeyEvent) kit.Key {
	if event.Name == fyne.KeyEnter {
		return kit.KeyEnter
	}
	return kit.Key(position(event))
}

func (w *window) KeyDown(event *fyne.KeyEvent) {
	key, e := keyOf(event), w.focusedEntry()
	w.stage.Using, w.keyHeard = kit.KeysOrMouse, true
	w.stage.Hold(key, true)
	w.keyboard = keyboard{fresh: true, editing: e != nil && e.keeps(key)}
	if w.editing {
		e.Entry.KeyDown(event)
	} else {
		w.stage.Press(key)
	}
}

func (w *window) KeyUp(event *fyne.KeyEvent) {
	w.stage.Hold(keyOf(event), false)
	w.spent = w.spent && len(w.stage.Held) > 0
	if e := w.focusedEntry(); e != nil {
		e.Entry.KeyUp(event)
	}
}

// TypedKey also comes for repeats, which outside a field count only for arrows.
func (w *window) TypedKey(event *fyne.KeyEvent) {
	key, repeat := kit.Key(event.Name), !w.fresh
	w.fresh = false
	switch {
	case w.spent:
	case w.editing, event.Name == fyne.KeyBackspace:
		if e := w.typingEntry(); e != nil {
			e.Entry.TypedKey(event)
		}
	case repeat && key.IsArrow() && !w.stage.Page().Playing && w.stage.Held[key]:
		w.stage.Press(key)
	}
}

func (w *window) TypedRune(r rune) {
	if w.spent || r == ' ' && w.focusedEntry() == nil {
		return
	}
	if e := w.typingEntry(); e != nil {
		e.Entry.TypedRune(r)
	}
}

func (w *window) TypedShortcut(shortcut fyne.Shortcut) {
	e := w.focusedEntry()
	if paste, ok := shortcut.(*fyne.ShortcutPaste); ok {
		e, shortcut = w.typingEntry(), &fyne.ShortcutPaste{Clipboard: boundedClipboard{paste.Clipboard}}
	}
	if e != nil {
		e.Entry.TypedShortcut(shortcut)
	}
}

func (w *window) focusedEntry() *entry {
	if t := w.layout.Find(w.layout.Focus); t != nil && t.Field != nil {
		return entryOf(t.Field)
	}
	return nil
}

// typingEntry returns the field with the focus, after moving that to the first one if need be.
func (w *window) typingEntry() *entry {
	first := slices.IndexFunc(w.layout.Targets, func(t kit.Target) bool { return t.Field != nil })
	if w.focusedEntry() == nil && first >= 0 {
		w.stage.Visit().SetFocus(w.layout.Targets[first].ID)
		w.stage.Update()
	}
	return w.focusedEntry()
}

// AcceptsTab keeps Fyne from moving the focus, which would lose a held key's release.
func (*window) AcceptsTab() bool { return true }

func (*window) FocusGained() {}

// FocusLost lets go of everything, since releases go elsewhere from now on.
func (w *window) FocusLost() {
	clear(w.stage.Held)
	w.stage.Pointer.Held = false
}
