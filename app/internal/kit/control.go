package kit

import "image/color"

// Control is anything that takes the focus and can be pressed.
type Control struct {
	// ID is unique on its page, and carries the focus from frame to frame.
	ID    string
	Child Element
	Press func()
	// Adjust, if set, takes Left and Right as -1 and 1.
	Adjust func(step int)
	// Point, if set, takes a click in place of Press, as a share of the width.
	Point func(share float32)
	// Edge marks it out, as the chosen one of several, and Fill as the main one. Both may be nil.
	Edge, Fill color.Color
	// Narrow leaves out the padding at its sides.
	Narrow bool
	// Careful is for what cannot be undone. It ignores a double click's second half, and a click as its page comes up.
	Careful bool
	// Label names it to a screen reader, if its words do not.
	Label string
}

// Button is a Control whose label is also its ID.
func Button(label string, press func()) Control {
	return Control{ID: label, Child: Strong(label).Sized(16).Centred(), Press: press}
}

// Primary is the Button that most people came for.
func Primary(label string, press func()) Control {
	return Control{ID: label, Child: Strong(label).Sized(20).In(Ink).Centred(), Press: press, Fill: Accent}
}

// KeyCap is one key of an on-screen keyboard.
func KeyCap(label string, press func()) Control {
	return Control{ID: "key " + label, Child: Strong(label).Centred(), Press: press, Narrow: true}
}

// As changes the ID, for a label that changes or repeats.
func (c Control) As(id string) Control { c.ID = id; return c }

// Setting is a button that shows a value beside its label.
func Setting(label, value string, press func()) Control {
	shown := Body(value).In(Accent).Right().Clipped(1)
	return Control{ID: label, Press: press, Child: Row(Strong(label).Sized(16), shown)}
}

// Switch is a setting that is on or off.
func Switch(label string, on bool, set func(on bool)) Control {
	row := Row(Strong(label).Sized(16), Fixed(30, Note(onOff[on]).Right()), Fixed(38, Knob(on)))
	return Control{ID: label, Press: func() { set(!on) }, Child: row}
}

var onOff = map[bool]string{true: "On", false: "Off"}

// Knob is the picture of a Switch.
type Knob bool

// Field is a line of text to type. It holds the text, so a screen makes it once. Whatever is typed
// or pasted anywhere on a page goes to its first Field.
type Field struct {
	ID, Placeholder string
	// Label names it to a screen reader.
	Label string
	// Secret hides the text, and Prose lets a phone's keyboard correct it.
	Secret, Prose bool
	// Text is kept up to date by the platform. A screen may set it, which puts the cursor at its end.
	Text string
	// Selected marks the text as a default, which typing replaces. The platform clears it at the first edit.
	Selected bool
	// Submit is what Enter does.
	Submit func()
	// Widget is the platform's own, for the cursor and the selection.
	Widget any
}

// Set gives the field a text that typing adds to.
func (f *Field) Set(text string) { f.Text, f.Selected = text, false }

// Offer gives the field a default.
func (f *Field) Offer(text string) { f.Text, f.Selected = text, text != "" }
