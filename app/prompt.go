package app

import (
	"strings"
	"unicode/utf8"

	"darkcosmos/app/internal/kit"
)

// prompt asks for one line of text, from a real keyboard or the one on the screen.
type prompt struct {
	id, title, text, warning string
	// action labels the button that submits.
	action, initial string
	secret          bool
	// numeric starts with the number pad, and keys shows the on-screen keys whatever the mode.
	numeric, keys bool
	// preview, if set, says what the text so far would mean.
	preview func(text string) kit.Element
	// done takes the text. With an error the prompt stays open.
	done func(text string) error
	// then, if set, runs once the prompt has closed. other is a second button with its own then.
	then  func()
	other choice
}

// The on-screen keyboards, row by row.
var (
	numberKeys = []string{"123", "456", "789", ".0:"}
	letterKeys = []string{"1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm,.-"}
	symbolKeys = []string{`!@#$%^&*()`, `_=+[]{}\|/`, ":;\"<>?`~€£", "äöüßéèàçñå"}
)

type promptScreen struct {
	prompt
	u       *ui
	field   *kit.Field
	rows    []string
	capital bool
	// fault is why the text was not taken, for as long as that is still faulty.
	fault, faulty string
}

// couch reports whether there may be no keyboard within reach.
func (u *ui) couch() bool {
	return u.stage.TV || u.pad.used || byTouch()
}

func (u *ui) openPrompt(p prompt) {
	s := &promptScreen{prompt: p, u: u, rows: letterKeys}
	if p.numeric {
		s.rows = numberKeys
	}
	s.field = kit.NewField("text", "", p.secret, func() { s.submit(p.then) })
	s.field.SetText(p.initial)
	u.open(s.page)
}

func (s *promptScreen) submit(then func()) {
	if err := s.done(s.field.Text()); err != nil {
		s.fault, s.faulty = sentence(err.Error()), s.field.Text()
		return
	}
	if s.u.back(); then != nil {
		then()
	}
}

func (s *promptScreen) page() kit.Page {
	var status kit.Element
	if text := s.field.Text(); s.fault != "" && text == s.faulty {
		status = kit.Note(s.fault).In(kit.Alarm)
	} else if s.preview != nil {
		status = s.preview(text)
	}
	buttons := []kit.Element{
		kit.Button(s.action, func() { s.submit(s.then) }).As("submit"),
		kit.If(s.other.label != "", kit.Button(s.other.label, func() { s.submit(s.other.then) })), kit.Button("Cancel", s.u.back),
	}
	var keys kit.Element
	if s.keys || s.u.couch() {
		keys = s.keyboard()
	} else {
		buttons = append(buttons, kit.Button("Keyboard", func() {
			s.keys = true
			s.u.stage.SetFocus(s.firstKey())
		}))
	}
	page := kit.Page{ID: s.id, Width: 600, Body: kit.Panel{Roomy: true, Child: kit.Column(
		kit.Title(s.title), kit.If(s.text != "", kit.Body(s.text)), kit.If(s.warning != "", kit.Body(s.warning).In(kit.Gold)),
		kit.Row(s.field, kit.If(keys != nil, kit.Fixed(72, kit.Button("Clear", func() { s.field.SetText("") })))), status, keys, kit.Grid(96, buttons...),
	)}}
	if keys != nil {
		page.Focus = s.firstKey()
	}
	return page
}

func (s *promptScreen) firstKey() string { return "key " + s.rows[0][:1] }

func (s *promptScreen) keyboard() kit.Element {
	var rows []kit.Element
	for _, row := range s.rows {
		var keys []kit.Element
		for key := range strings.SplitSeq(row, "") {
			typed := key
			if s.capital {
				typed = strings.ToUpper(key)
			}
			keys = append(keys, kit.Key(typed, s.typer(typed)).As("key "+key))
		}
		rows = append(rows, kit.Row(keys...))
	}
	switchTo := func(label string, rows []string) kit.Element {
		return kit.Key(label, func() { s.rows = rows }).As("key layout")
	}
	erase := kit.Key("Delete", func() {
		text := s.field.Text()
		_, last := utf8.DecodeLastRuneInString(text)
		s.field.SetText(text[:len(text)-last])
	})
	next := switchTo("abc", letterKeys)
	switch {
	case s.rows[0] == numberKeys[0]:
		return kit.Column(append(rows, kit.Row(next, erase))...)
	case s.rows[0] == letterKeys[0]:
		next = switchTo("#+=", symbolKeys)
	case s.numeric:
		next = switchTo("123", numberKeys)
	}
	shift := kit.Key("Shift", func() { s.capital = !s.capital })
	shift.Edge = chosenEdge(s.capital)
	return kit.Column(append(rows, kit.Row(next, shift, kit.Key("Space", s.typer(" ")), erase))...)
}

func (s *promptScreen) typer(text string) func() {
	return func() { s.field.SetText(s.field.Text() + text) }
}
