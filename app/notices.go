package app

import (
	"slices"
	"time"
	"unicode/utf8"

	"darkcosmos/app/internal/kit"
)

// notices are messages that need no answer.
type notices struct {
	*clock
	// problems stay at the top of the home screen and the lobby until they are dismissed.
	problems []string
	passing  []toast
}

type toast struct {
	text  string
	until time.Time
}

const maxToasts = 3

// problem keeps an error, such as a damaged file, until the player has seen it.
func (n *notices) problem(err error) {
	if err != nil && !slices.Contains(n.problems, err.Error()) {
		n.problems = append(n.problems, err.Error())
	}
}

// urgent is a problem that goes before the others.
func (n *notices) urgent(err error) { n.problems = slices.Insert(n.problems, 0, err.Error()) }

func (n *notices) banner() kit.Element {
	if len(n.problems) == 0 {
		return nil
	}
	dismiss := kit.Button("Dismiss", func() { n.problems = n.problems[1:] })
	return kit.Panel{Edge: kit.Alarm, Child: kit.Split(500, kit.Body(n.problems[0]), kit.Fixed(110, kit.Lines(dismiss)))}
}

// tell shows a message for as long as it takes to read.
func (n *notices) tell(text string) {
	n.passing = slices.DeleteFunc(n.passing, func(t toast) bool { return t.text == text || n.now.After(t.until) })
	reading := 2*time.Second + time.Duration(utf8.RuneCountInString(text))*60*time.Millisecond
	n.passing = last(append(n.passing, toast{text, n.now.Add(reading)}), maxToasts)
}

// try tells the player of an error, and reports whether there was none.
func (n *notices) try(err error) bool {
	if err != nil {
		n.tell(sentence(err.Error()))
	}
	return err == nil
}

func (n *notices) toasts() kit.Element {
	var panels []kit.Element
	for _, t := range n.passing {
		if !n.now.After(t.until) {
			panels = append(panels, kit.Panel{Edge: kit.Gold, Child: kit.Body(t.text).Centred()})
		}
	}
	return kit.If(len(panels) > 0, kit.Column(panels...))
}
