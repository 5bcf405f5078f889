package app

import "darkcosmos/app/internal/kit"

// dialog is a page with a message, and what follows it.
func dialog(id, title, text string, rest ...kit.Element) kit.Page {
	top := []kit.Element{kit.Title(title).Clipped(3), kit.If(text != "", kit.Body(text)), kit.If(len(rest) > 0, kit.Space(0))}
	return kit.Page{ID: id, Width: dialogWidth, Body: kit.Panel{Roomy: true, Child: kit.Column(append(top, rest...)...)}}
}

// fixedScreen is a page that never changes.
type fixedScreen kit.Page

func (f fixedScreen) page() kit.Page { return kit.Page(f) }

// choice is one answer to a question.
type choice struct {
	label string
	then  func() // may be nil
}

var cancel, stay, understood = choice{label: "Cancel"}, choice{label: "Stay"}, choice{label: "OK"}

// ask opens a dialog, which any answer closes. So does Escape.
func (n *navigator) ask(id, title, text string, choices ...choice) {
	buttons := each(choices, func(c choice) kit.Element { return kit.Button(c.label, n.backThen(c.then)) })
	answers := kit.Grid(220, buttons...)
	if len(buttons) > 2 {
		answers = kit.Column(buttons...)
	}
	n.open(fixedScreen(dialog(id, title, text, answers)))
}

func (n *navigator) fail(title, why string) { n.ask("failure", title, why, understood) }

// waitScreen shows work under way. Without stop it has neither a bar nor a way out.
type waitScreen struct {
	id, title, text string
	share           float32
	stop            func()
}

func (w waitScreen) page() kit.Page {
	if w.stop == nil {
		return dialog(w.id, w.title, w.text)
	}
	page := dialog(w.id, w.title, w.text, progress(w.share), kit.Button("Cancel", w.stop))
	page.Back = w.stop
	return page
}

func progress(share float32) kit.Element { return kit.Bar{Share: share, Color: kit.Accent} }

// busy is a share that fills again and again, for a wait of unknown length.
func (c *clock) busy() float32 {
	const steps = 12
	return float32(c.now.UnixMilli()/125%(steps+1)) / steps
}
