// Package kit describes menus that work from a sofa, as plain data. A screen builds a Page of Elements
// on every frame, a Platform draws it, and the Stage moves the focus through it by arrow keys.
//
// Lengths are in units, which grow with the window. A nil Element takes no room.
package kit

import (
	"image"
	"image/color"
	"slices"
)

// Element is a part of a page. A platform draws each of this package's kinds, and there are no others.
type Element interface{ element() }

func (Space) element()      {}
func (Vertical) element()   {}
func (Horizontal) element() {}
func (Tiles) element()      {}
func (Panel) element()      {}
func (Bar) element()        {}
func (Picture) element()    {}
func (Text) element()       {}
func (Banner) element()     {}
func (Control) element()    {}
func (Knob) element()       {}
func (*Field) element()     {}

// Gap is the usual space between two elements.
const Gap = 8

// If returns e, or nothing.
func If(shown bool, e Element) Element {
	if shown {
		return e
	}
	return nil
}

func present(items []Element) []Element {
	return slices.DeleteFunc(items, func(e Element) bool { return e == nil })
}

// Space is an empty stretch of that height.
type Space float32

// Vertical is items below each other.
type Vertical struct {
	Items   []Element
	Gap     float32
	Centred bool
	// Live has a screen reader say each text that appears in it.
	Live bool
}

// Live is an element whose new texts a screen reader says.
func Live(e Element) Element { return If(e != nil, Vertical{Items: []Element{e}, Live: true}) }

// Column puts items below each other.
func Column(items ...Element) Element { return Vertical{Items: present(items), Gap: Gap} }

// Lines is a Column with no gaps, in the middle of its height.
func Lines(items ...Element) Element { return Vertical{Items: present(items), Centred: true} }

// Horizontal is items side by side, or below each other in less than the width StackBelow.
type Horizontal struct {
	Items           []Element
	Gap, StackBelow float32
}

// Row puts items side by side, all as high as the highest.
func Row(items ...Element) Element { return Horizontal{Items: present(items), Gap: Gap} }

// Split is a Row with wide gaps that becomes a Column when it has less than that width.
func Split(width float32, items ...Element) Element {
	return Horizontal{Items: present(items), Gap: 2 * Gap, StackBelow: width}
}

// FixedWidth is an item of a Row with a width of its own.
type FixedWidth struct {
	Element
	Width float32
}

// Fixed gives an item of a Row its width. The others share what is left.
func Fixed(width float32, e Element) Element { return FixedWidth{e, width} }

// Tiles is items in rows of equal cells.
type Tiles struct {
	Items    []Element
	MinWidth float32
}

// Grid fills rows with as many equal cells of at least that width as fit.
func Grid(cell float32, items ...Element) Element { return Tiles{present(items), cell} }

// Panel is a dark plate behind an element.
type Panel struct {
	Child Element
	// Edge is a quiet line unless set.
	Edge color.Color
	// Roomy doubles the padding, as for a dialog.
	Roomy bool
}

// Bar is a gauge that is filled to a share from 0 to 1.
type Bar struct {
	Share float32
	Color color.Color
}

// Picture is a square image, in the middle of its room.
type Picture struct {
	// Name stands for what Draw draws, which is kept under it.
	Name string
	Size float32
	// Label describes it to a screen reader. One that only adorns its words has none.
	Label string
	// Draw returns an image whose longer side has that many pixels.
	Draw func(pixels int) *image.RGBA
}
