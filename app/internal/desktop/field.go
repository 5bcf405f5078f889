package desktop

import (
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"darkcosmos/app/internal/kit"
)

// entry shows a kit.Field. It hands all keys to the window, which gives back those that edit.
type entry struct {
	widget.Entry
	window *window
	id     string
	// selected is the field's Selected, as it was last acted on.
	selected bool
}

// entryOf returns a field's entry, with any text that a screen has set since.
func entryOf(f *kit.Field) *entry {
	e, ok := f.Widget.(*entry)
	if !ok {
		e = &entry{id: f.ID}
		e.PlaceHolder, e.Password, e.Wrapping = f.Placeholder, f.Secret, fyne.TextWrap(fyne.TextTruncateClip)
		e.OnChanged = func(text string) {
			if text != f.Text { // it also hears what entryOf sets
				f.Set(text)
				e.selected = false
			}
		}
		e.ExtendBaseWidget(e)
		e.MinSize() // builds the renderer, without which Fyne's entry takes no key
		f.Widget = e
	}
	if e.Text != f.Text || e.selected != f.Selected {
		e.selected = f.Selected
		if e.SelectedText() != "" {
			e.Entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEnd}) // a selection would outlive its text
		}
		e.SetText(f.Text)
		e.CursorColumn = utf8.RuneCountInString(f.Text)
		if f.Selected {
			e.Entry.TypedShortcut(&fyne.ShortcutSelectAll{})
		}
		e.Refresh()
	}
	return e
}

// keeps reports whether the key edits the text, and does not leave the field.
func (e *entry) keeps(key kit.Key) bool {
	switch key {
	case kit.KeyLeft:
		return e.CursorColumn > 0
	case kit.KeyRight:
		return e.CursorColumn < utf8.RuneCountInString(e.Text) || e.SelectedText() != ""
	case kit.KeyUp, kit.KeyDown, kit.KeyEnter, kit.KeyEscape, kit.KeyTab:
		return false
	}
	return true
}

func (e *entry) AcceptsTab() bool                { return true }
func (e *entry) KeyDown(key *fyne.KeyEvent)      { e.window.KeyDown(key) }
func (e *entry) KeyUp(key *fyne.KeyEvent)        { e.window.KeyUp(key) }
func (e *entry) TypedRune(r rune)                { e.window.TypedRune(r) }
func (e *entry) TypedShortcut(cut fyne.Shortcut) { e.window.TypedShortcut(cut) }

func (e *entry) TypedKey(key *fyne.KeyEvent) {
	if e.window.ByTouch() {
		e.window.tapKey(key)
	} else {
		e.window.TypedKey(key)
	}
}

func (e *entry) FocusGained() {
	e.window.stage.Visit().Focus = e.id
	e.Entry.FocusGained()
}

func (e *entry) FocusLost() {
	e.window.FocusLost()
	e.Entry.FocusLost()
}

// maxPaste is above every field's own limit, so its check still names that. Laying out a whole
// pasted document would freeze the window.
const maxPaste = 4096

type boundedClipboard struct{ fyne.Clipboard }

func (c boundedClipboard) Content() string {
	text := c.Clipboard.Content()
	return text[:min(len(text), maxPaste)]
}
