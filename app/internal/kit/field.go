package kit

import (
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Field is a line of text to type. It holds the text, so a screen makes it once. Whatever is typed
// or pasted anywhere on a page goes to its first Field.
type Field struct {
	id     string
	entry  entry
	submit func()
}

// NewField makes an empty field. Enter calls submit.
func NewField(id, placeholder string, secret bool, submit func()) *Field {
	f := &Field{id: id, submit: submit}
	f.entry.PlaceHolder, f.entry.Password, f.entry.Wrapping = placeholder, secret, fyne.TextWrap(fyne.TextTruncateClip)
	f.entry.ExtendBaseWidget(&f.entry)
	return f
}

// Text is what the field holds.
func (f *Field) Text() string { return f.entry.Text }

// SetText replaces that, and puts the cursor at its end.
func (f *Field) SetText(text string) {
	f.entry.SetText(text)
	f.entry.CursorColumn = utf8.RuneCountInString(text)
	f.entry.Refresh()
}

func (*Field) height(*layout, float32) float32 { return controlHeight }

func (f *Field) place(l *layout, r rect) {
	r = r.inset(0, (r.h-controlHeight)/2)
	l.add(shape{kind: fieldShape, rect: r, field: f})
	l.target(target{Control: Control{ID: f.id, Press: f.submit}, rect: r, field: f})
}

// keeps reports whether the key edits the text, and does not leave the field.
func (f *Field) keeps(key fyne.KeyName) bool {
	switch key {
	case fyne.KeyLeft:
		return f.entry.CursorColumn > 0
	case fyne.KeyRight:
		return f.entry.CursorColumn < utf8.RuneCountInString(f.Text())
	case fyne.KeyUp, fyne.KeyDown, fyne.KeyReturn, fyne.KeyEscape, fyne.KeyTab:
		return false
	}
	return true
}

// entry hands all keys to the stage, which gives back those that edit.
type entry struct {
	widget.Entry
	stage *Stage
	id    string
}

func (e *entry) AcceptsTab() bool                { return true }
func (e *entry) KeyDown(key *fyne.KeyEvent)      { e.stage.KeyDown(key) }
func (e *entry) KeyUp(key *fyne.KeyEvent)        { e.stage.KeyUp(key) }
func (e *entry) TypedKey(key *fyne.KeyEvent)     { e.stage.TypedKey(key) }
func (e *entry) TypedRune(r rune)                { e.stage.TypedRune(r) }
func (e *entry) TypedShortcut(cut fyne.Shortcut) { e.stage.TypedShortcut(cut) }

func (e *entry) FocusGained() {
	e.stage.visit().focus = e.id
	e.Entry.FocusGained()
}

func (e *entry) FocusLost() {
	e.stage.FocusLost()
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
