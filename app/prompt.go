package app

import (
	"strings"
	"unicode/utf8"

	"darkcosmos/app/internal/kit"
)

// prompt asks for one line of text, from a real keyboard or the one on the screen.
type prompt struct {
	id, title, text, warning string
	// action labels the button that submits, and initial is a default that typing replaces.
	action, initial string
	secret          bool
	// picks are answers that take one press. They stand in for the on-screen keys until those are asked for.
	picks []string
	// draft, if set, is a field that outlives the prompt. Its own Submit takes the text, in place of done and then.
	draft *kit.Field
	// numeric starts with the number pad, and keys shows the on-screen keys whatever the mode.
	numeric, keys bool
	// preview, if set, says what the text so far would mean.
	preview func(text string) kit.Element
	// done, if set, takes the text. With an error the prompt stays open.
	done func(text string) error
	// then, if set, runs once the prompt has closed. other is a second button with its own then.
	then  func()
	other choice
	// next, if set, gets the text a frame after that, so that a prompt which it opens starts afresh.
	next func(text string)
}

// The on-screen keyboards, row by row.
var (
	numberKeys = []string{"123", "456", "789", ".0:"}
	letterKeys = []string{"1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm,.-"}
	symbolKeys = []string{`!@#$%^&*()`, `_=+[]{}\|/`, ":;\"<>?`~€£", "äöüßéèàçñå"}
)

type promptScreen struct {
	prompt
	nav     *navigator
	field   *kit.Field
	rows    []string
	capital bool
	// fault is why the text was not taken, for as long as that is still faulty.
	fault, faulty string
}

func (n *navigator) prompt(p prompt) {
	s := &promptScreen{prompt: p, nav: n, rows: either(p.numeric, numberKeys, letterKeys)}
	s.field = p.draft
	if s.field == nil {
		s.field = &kit.Field{ID: "text", Label: p.title, Secret: p.secret, Submit: func() { s.submit(p.then) }}
		s.field.Offer(p.initial)
	}
	n.open(s)
}

func (s *promptScreen) submit(then func()) {
	text := s.field.Text
	if s.done != nil {
		if err := s.done(text); err != nil {
			s.fault, s.faulty = sentence(err.Error()), text
			return
		}
	}
	s.nav.backThen(then)()
	if s.next != nil {
		s.nav.tasks.post(func() { s.next(text) })
	}
}

func (s *promptScreen) page() kit.Page {
	var status kit.Element
	if text := s.field.Text; s.fault != "" && text == s.faulty {
		status = kit.Live(kit.Note(s.fault).In(kit.Alarm))
	} else if s.preview != nil {
		status = s.preview(text)
	}
	thumbs := s.nav.input.thumbs()
	couch := s.nav.input.couch()
	onScreen := s.keys && !thumbs || couch && len(s.picks) == 0
	focus := when(onScreen, s.firstKey())
	if !onScreen && couch && (s.draft == nil || blank(s.draft.Text)) {
		focus = pickID(s.picks[0])
	}
	buttons := kit.Grid(96,
		kit.Button(s.action, s.field.Submit).As("submit"),
		kit.If(s.other.label != "", kit.Button(s.other.label, func() { s.submit(s.other.then) })),
		kit.Button("Cancel", s.cancel),
		kit.If(!onScreen && !thumbs, kit.Button("Keyboard", func() {
			s.keys = true
			s.nav.input.stage.Visit().SetFocus(s.firstKey())
		})),
	)
	return kit.Page{ID: s.id, Width: 600, Focus: focus, Back: s.cancel, Body: kit.Panel{Roomy: true, Child: kit.Column(
		kit.Title(s.title), kit.If(s.text != "", kit.Body(s.text)), kit.If(s.warning != "", kit.Body(s.warning).In(kit.Gold)),
		kit.Row(s.field, kit.If(onScreen, kit.Fixed(72, kit.Button("Clear", func() { s.field.Set("") })))),
		status, kit.If(onScreen, s.keyboard()),
		kit.If(!onScreen && len(s.picks) > 0, kit.Grid(140, each(s.picks, s.pick)...)), buttons,
	)}}
}

func (s *promptScreen) cancel() {
	s.field.Set("")
	s.nav.back()
}

func pickID(text string) string { return "offered " + text }

func (s *promptScreen) pick(text string) kit.Element {
	return kit.Control{ID: pickID(text), Child: kit.Body(text).In(kit.Accent).Centred().Clipped(2), Press: func() {
		s.field.Set(text)
		s.field.Submit()
	}}
}

func (s *promptScreen) firstKey() string { return "key " + s.rows[0][:1] }

func (s *promptScreen) keyboard() kit.Element {
	var rows []kit.Element
	for _, row := range s.rows {
		var keys []kit.Element
		for key := range strings.SplitSeq(row, "") {
			typed := either(s.capital, strings.ToUpper(key), key)
			keys = append(keys, kit.KeyCap(typed, s.typer(typed)).As("key "+key))
		}
		rows = append(rows, kit.Row(keys...))
	}
	switchTo := func(label string, rows []string) kit.Element {
		return kit.KeyCap(label, func() { s.rows = rows }).As("key layout")
	}
	erase := kit.KeyCap("Delete", func() {
		_, size := utf8.DecodeLastRuneInString(s.field.Text)
		s.field.Set(s.field.Text[:len(s.field.Text)-size])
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
	shift := kit.KeyCap("Shift", func() { s.capital = !s.capital })
	shift.Edge = chosenEdge(s.capital)
	return kit.Column(append(rows, kit.Row(next, shift, kit.KeyCap("Space", s.typer(" ")), erase))...)
}

func (s *promptScreen) typer(text string) func() {
	return func() { s.field.Set(when(!s.field.Selected, s.field.Text) + text) }
}
