package kit

import (
	"image"
	"image/color"

	"fyne.io/fyne/v2"
)

// Page is one screen as it is now.
type Page struct {
	// ID tells screens apart. Going back to one finds its focus and scrolling as they were.
	ID   string
	Body Element
	// Width bounds the body's, unless it is 0. A body that is too high scrolls.
	Width  float32
	Anchor Anchor
	// Dim darkens what is behind the page.
	Dim bool
	// Notices float over the top of the page.
	Notices Element
	// Focus is the ID that has the focus until the player moves it. The default is the first control.
	Focus string
	// Back is what Escape does.
	Back func()
	// Key, if set, sees each press first, and returns true to keep it.
	Key func(fyne.KeyName) bool
	// Playing gives arrows and Enter to the game. Controls then take only clicks.
	Playing bool
}

// Anchor is where a body sits, as the share of the spare height that is above it.
type Anchor float32

// The anchors. The zero value is the middle.
const (
	Top    Anchor = -0.5
	Bottom Anchor = 0.5
)

type shapeKind uint8

const (
	plateShape shapeKind = iota
	textShape
	pictureShape
	fieldShape
)

// shape is one thing to draw. It is comparable, so that an unchanged page repaints nothing.
type shape struct {
	kind shapeKind
	rect
	fill, edge     color.Color
	radius, stroke float32
	text           string // or a Picture's name
	font           font
	align          fyne.TextAlign
	field          *Field
}

// target is a Control or a Field where it was placed.
type target struct {
	Control
	rect
	field *Field
}

// layout is one page, placed in a window.
type layout struct {
	// scale is Fyne's units for one of ours.
	scale float32
	// window is all of it, and safe is the part inside the margins.
	window, safe rect
	// overflow is how far the body can scroll.
	overflow     float32
	focus, hover string

	shapes   []shape
	targets  []target
	painters map[string]func(int) *image.RGBA
	wrapped  map[wrapping][]string
}

const (
	radius = 8
	// TVMargin is the share of each side that a TV may cut off.
	TVMargin = 0.05
)

// measure picks the scale, so that a larger window shows the same page larger.
func (l *layout) measure(size fyne.Size, tv bool) {
	l.scale = max(1, min(size.Width/960, size.Height/590))
	if tv {
		l.scale = max(1, min(size.Width/960, size.Height/540))
	} else if size.Width > size.Height {
		l.scale = min(l.scale, max(0.75, size.Height/520))
	}
	l.window = rect{0, 0, size.Width / l.scale, size.Height / l.scale}
	if l.safe = l.window.inset(16, 16); tv {
		l.safe = l.window.inset(l.window.w*TVMargin, l.window.h*TVMargin)
	}
}

func (l *layout) narrowed(width float32) rect {
	if width == 0 {
		return l.safe
	}
	return l.safe.inset(max(0, l.safe.w-width)/2, 0)
}

// arrange places a page that is scrolled down by that much.
func (l *layout) arrange(page Page, scroll float32) {
	l.shapes, l.targets = l.shapes[:0], l.targets[:0]
	clear(l.painters)
	if page.Dim {
		l.add(shape{kind: plateShape, rect: l.window, fill: shade})
	}
	body := l.narrowed(page.Width)
	body.h = page.Body.height(l, body.w)
	l.overflow = max(0, body.h-l.safe.h)
	body.y += max(0, l.safe.h-body.h)*float32(page.Anchor+0.5) - scroll
	page.Body.place(l, body)
	if l.overflow > 0 {
		thumb := rect{l.safe.x + l.safe.w + 7, l.safe.y + l.safe.h*scroll/body.h, 4, l.safe.h * l.safe.h / body.h}
		l.add(shape{kind: plateShape, rect: thumb, fill: Muted, radius: 2})
	}
	if page.Notices != nil {
		notices := l.narrowed(560)
		if page.Playing {
			// A run has its clock at the top, and its crew and overlay at the sides.
			notices = l.narrowed(400)
			if notices.y += 84; l.safe.w < 700 {
				notices.y += 100
			}
		}
		notices.h = page.Notices.height(l, notices.w)
		page.Notices.place(l, notices)
	}
}

// add keeps a shape if it is in sight. A field always stays, since it may hold Fyne's focus.
func (l *layout) add(s shape) {
	if s.y < l.window.h && s.y+s.h > 0 || s.kind == fieldShape {
		l.shapes = append(l.shapes, s)
	}
}

func (l *layout) plate(r rect, fill, edge color.Color, stroke float32) {
	l.add(shape{kind: plateShape, rect: r, fill: fill, edge: edge, radius: radius, stroke: stroke})
}

func (l *layout) target(t target) {
	l.targets = append(l.targets, t)
	if t.ID == l.focus {
		l.add(shape{kind: plateShape, rect: t.inset(-4, -4), fill: color.Transparent, edge: color.White, radius: radius + 4, stroke: 2.5})
	}
}

// find returns the target with an ID, or nil.
func (l *layout) find(id string) *target {
	for i := range l.targets {
		if l.targets[i].ID == id {
			return &l.targets[i]
		}
	}
	return nil
}

// neighbour returns the nearest target in a direction, favouring those in line, or nil.
func (l *layout) neighbour(from rect, dx, dy float32) (nearest *target) {
	// Turning every rectangle leaves only the case of going down.
	turn := func(r rect) rect {
		if dx != 0 {
			r = rect{r.y, r.x, r.h, r.w}
		}
		if dx+dy < 0 {
			r.y = -r.y - r.h
		}
		return r
	}
	from = turn(from)
	var best float32
	for i := range l.targets {
		to := turn(l.targets[i].rect)
		ahead, aside := to.y-from.y-from.h, max(0, to.x-from.x-from.w+1, from.x-to.x-to.w+1)
		cost := ahead + 0.05*max(to.x-from.x, from.x-to.x)
		if aside > 0 {
			cost += 40 + 3*aside
		}
		if ahead > -1 && (nearest == nil || cost < best) {
			nearest, best = &l.targets[i], cost
		}
	}
	return nearest
}
