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
	// Edge marks it out, as the chosen one of several.
	Edge color.Color

	fill color.Color
}

const controlHeight = 40

func (c Control) height(l *layout, width float32) float32 {
	return max(controlHeight, c.Child.height(l, width-2*padX)+2*padY)
}

func (c Control) place(l *layout, r rect) {
	fill, edge := c.fill, c.Edge
	if fill == nil {
		fill = raised
		if c.ID == l.focus || c.ID == l.hover {
			fill = lit
		}
	}
	if edge == nil {
		edge = line
	}
	l.plate(r, fill, edge, 1.5)
	l.target(target{Control: c, rect: r})
	c.Child.place(l, r.inset(padX, padY))
}

// Button is a Control whose label is also its ID.
func Button(label string, press func()) Control {
	return Control{ID: label, Child: Strong(label).Sized(16).Centred(), Press: press}
}

// Primary is the Button that most people came for.
func Primary(label string, press func()) Control {
	return Control{ID: label, Child: Strong(label).Sized(20).In(Ink).Centred(), Press: press, fill: Accent}
}

// As changes the ID, for a label that changes or repeats.
func (c Control) As(id string) Control { c.ID = id; return c }

// Setting is a button that shows a value beside its label.
func Setting(label, value string, press func()) Control {
	return Control{ID: label, Press: press, Child: Row(Strong(label).Sized(16), Body(value).In(Accent).Right().Clipped(1))}
}

// Switch is a setting that is on or off.
func Switch(label string, on bool, set func(on bool)) Control {
	return Control{ID: label, Press: func() { set(!on) }, Child: Row(Strong(label).Sized(16), Fixed(30, Note(onOff[on]).Right()), Fixed(38, knob(on)))}
}

var onOff = map[bool]string{true: "On", false: "Off"}

type knob bool

func (knob) height(*layout, float32) float32 { return 20 }

func (k knob) place(l *layout, r rect) {
	r = r.inset(0, r.h/2-10)
	track, dot := shape{kind: plateShape, rect: r, fill: Ink, radius: 10}, shape{kind: plateShape, rect: rect{r.x + 3, r.y + 3, 14, 14}, fill: Muted, radius: 7}
	if k {
		track.fill, dot.fill, dot.x = Accent, Ink, r.x+r.w-17
	}
	l.add(track)
	l.add(dot)
}

// Key is one key of an on-screen keyboard. It is narrower than a Button can be.
func Key(label string, press func()) Control {
	return Control{ID: "key " + label, Child: unpadded{Strong(label).Centred()}, Press: press}
}

type unpadded struct{ Element }

func (u unpadded) height(l *layout, width float32) float32 { return u.Element.height(l, width+2*padX) }
func (u unpadded) place(l *layout, r rect)                 { u.Element.place(l, r.inset(-padX, 0)) }
