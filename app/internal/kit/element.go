// Package kit draws menus that work from a sofa. A screen describes itself as a Page of Elements on
// every frame; the Stage lays that out for the window's size and moves the focus by arrow keys.
//
// Lengths are in units, which grow with the window. A nil Element takes no room.
package kit

import (
	"image/color"
	"slices"
)

// Element is a part of a page.
type Element interface {
	// height is what the element needs at that width.
	height(l *layout, width float32) float32
	// place puts it in a rectangle, which may be higher than it needs.
	place(l *layout, r rect)
}

type rect struct{ x, y, w, h float32 }

func (r rect) inset(x, y float32) rect { return rect{r.x + x, r.y + y, r.w - 2*x, r.h - 2*y} }

func (r rect) holds(x, y float32) bool { return x >= r.x && x < r.x+r.w && y >= r.y && y < r.y+r.h }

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

func (s Space) height(*layout, float32) float32 { return float32(s) }
func (Space) place(*layout, rect)               {}

type column struct {
	items   []Element
	gap     float32
	centred bool
}

// Column puts items below each other.
func Column(items ...Element) Element { return column{items: present(items), gap: Gap} }

// Lines is a Column with no gaps, in the middle of its height.
func Lines(items ...Element) Element { return column{items: present(items), centred: true} }

func (c column) height(l *layout, width float32) (sum float32) {
	for _, e := range c.items {
		sum += e.height(l, width) + c.gap
	}
	return max(0, sum-c.gap)
}

func (c column) place(l *layout, r rect) {
	if c.centred {
		r.y += (r.h - c.height(l, r.w)) / 2
	}
	for _, e := range c.items {
		r.h = e.height(l, r.w)
		e.place(l, r)
		r.y += r.h + c.gap
	}
}

type fixed struct {
	Element
	width float32
}

// Fixed gives an item of a Row its width. The others share what is left.
func Fixed(width float32, e Element) Element { return fixed{e, width} }

type row struct {
	items           []Element
	gap, stackBelow float32
}

// Row puts items side by side, all as high as the highest.
func Row(items ...Element) Element { return row{items: present(items), gap: Gap} }

// Split is a Row with wide gaps that becomes a Column when it has less than that width.
func Split(width float32, items ...Element) Element {
	return row{items: present(items), gap: 2 * Gap, stackBelow: width}
}

func (r row) widths(total float32) []float32 {
	widths, flexible := make([]float32, len(r.items)), 0
	total += r.gap
	for i, e := range r.items {
		if f, ok := e.(fixed); ok {
			widths[i] = f.width
		} else {
			flexible++
		}
		total -= widths[i] + r.gap
	}
	for i, w := range widths {
		if w == 0 {
			widths[i] = max(1, total/float32(flexible))
		}
	}
	return widths
}

func (r row) height(l *layout, width float32) (highest float32) {
	if width < r.stackBelow {
		return column{items: r.items, gap: r.gap}.height(l, width)
	}
	for i, w := range r.widths(width) {
		highest = max(highest, r.items[i].height(l, w))
	}
	return highest
}

func (r row) place(l *layout, in rect) {
	if in.w < r.stackBelow {
		column{items: r.items, gap: r.gap}.place(l, in)
		return
	}
	for i, w := range r.widths(in.w) {
		in.w = w
		r.items[i].place(l, in)
		in.x += w + r.gap
	}
}

type grid struct {
	items []Element
	cell  float32
}

// Grid fills rows with as many equal cells of at least that width as fit.
func Grid(cell float32, items ...Element) Element { return grid{present(items), cell} }

func (g grid) rows(width float32) Element {
	across := max(1, min(len(g.items), int((width+Gap)/(g.cell+Gap))))
	var rows []Element
	for cells := range slices.Chunk(g.items, across) {
		for len(cells) < across {
			cells = append(cells, Space(0))
		}
		rows = append(rows, Row(cells...))
	}
	return Column(rows...)
}

func (g grid) height(l *layout, width float32) float32 { return g.rows(width).height(l, width) }
func (g grid) place(l *layout, r rect)                 { g.rows(r.w).place(l, r) }

// Panel is a dark plate behind an element.
type Panel struct {
	Child Element
	// Edge is a quiet line unless set.
	Edge color.Color
	// Roomy doubles the padding, as for a dialog.
	Roomy bool
}

const padX, padY = 12, 8

func (p Panel) padding() (x, y float32) {
	if p.Roomy {
		return 20, 18
	}
	return padX, padY
}

func (p Panel) height(l *layout, width float32) float32 {
	x, y := p.padding()
	return p.Child.height(l, width-2*x) + 2*y
}

func (p Panel) place(l *layout, r rect) {
	if p.Edge == nil {
		p.Edge = line
	}
	l.plate(r, plate, p.Edge, 1)
	p.Child.place(l, r.inset(p.padding()))
}

// Bar is a gauge that is filled to a share from 0 to 1.
type Bar struct {
	Share float32
	Color color.Color
}

func (Bar) height(*layout, float32) float32 { return 14 }

func (b Bar) place(l *layout, r rect) {
	r = r.inset(0, r.h/2-3)
	l.add(shape{kind: plateShape, rect: r, fill: line, radius: 3})
	if r.w *= max(0, min(1, b.Share)); r.w >= 1 {
		l.add(shape{kind: plateShape, rect: r, fill: b.Color, radius: 3})
	}
}
