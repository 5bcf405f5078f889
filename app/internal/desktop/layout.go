package desktop

import (
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2"

	"darkcosmos/app/internal/kit"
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
	kit.Rect
	fill, edge     color.Color
	radius, stroke float32
	text           string // or a Picture's name
	font           font
	align          kit.Align
	entry          *entry
}

// layout is one page, placed in a window.
type layout struct {
	kit.Placement
	// scale is Fyne's units for one of ours.
	scale  float32
	window kit.Rect
	hover  string
	tv     bool

	shapes []shape
	spoken []spoken
	// inControl is true while a control's child is being placed.
	inControl bool
	painters  map[string]func(int) *image.RGBA
	wrapped   map[wrapping][]string
}

// measure picks the scale, so that a larger window shows the same page larger.
func (l *layout) measure(size fyne.Size, tv bool) {
	l.scale, l.tv = max(1, min(size.Width/960, size.Height/590)), tv
	if tv {
		l.scale = max(1, min(size.Width/960, size.Height/540))
	} else if size.Width > size.Height {
		l.scale = min(l.scale, max(0.75, size.Height/520))
	}
	l.window = kit.Rect{W: size.Width / l.scale, H: size.Height / l.scale}
	l.Safe = l.window.Inset(16, 16)
	if tv {
		l.Safe = l.window.Inset(l.window.W*kit.TVMargin, l.window.H*kit.TVMargin)
	}
}

func (l *layout) narrowed(width float32) kit.Rect {
	if width == 0 {
		return l.Safe
	}
	return l.Safe.Inset(max(0, l.Safe.W-width)/2, 0)
}

// arrange places a page that is scrolled down by that much.
func (l *layout) arrange(page kit.Page, scroll float32) {
	l.shapes, l.spoken, l.Targets = l.shapes[:0], l.spoken[:0], l.Targets[:0]
	clear(l.painters)
	if page.Dim {
		l.fill(l.window, shade, 0)
	}
	safe, body := l.Safe, l.narrowed(page.Width)
	body.H = l.height(page.Body, body.W)
	l.Overflow = max(0, body.H-safe.H)
	body.Y += max(0, safe.H-body.H)*float32(page.Anchor+0.5) - scroll
	l.place(page.Body, body)
	if l.Overflow > 0 {
		thumb := kit.Rect{X: safe.X + safe.W + 7, Y: safe.Y + safe.H*scroll/body.H, W: 4, H: safe.H * safe.H / body.H}
		l.fill(thumb, kit.Muted, 2)
	}
	notices := l.narrowed(560)
	if page.Playing {
		// A run has its clock and the boss's bar at the top, and its crew at the sides. They grow as the picture does.
		hud := max(minHUDScale/l.scale, float32(math.Sqrt(float64(l.window.W*l.window.H)/(1280*720))))
		if l.tv {
			hud *= 1.25
		}
		notices = l.narrowed(400)
		notices.Y += 116 * hud
		if safe.W < notices.W+2*240*hud {
			notices.Y += 60 * hud
		}
	}
	notices.H = l.height(page.Notices, notices.W)
	l.place(page.Notices, notices)
}

// add keeps a shape if it is in sight. A field always stays, since it may hold Fyne's focus.
func (l *layout) add(s shape) {
	if s.Y < l.window.H && s.Y+s.H > 0 || s.kind == fieldShape {
		l.shapes = append(l.shapes, s)
	}
}

func (l *layout) fill(r kit.Rect, c color.Color, radius float32) {
	l.add(shape{kind: plateShape, Rect: r, fill: c, radius: radius})
}

func (l *layout) target(t kit.Target) {
	l.Targets = append(l.Targets, t)
	if t.ID == l.Focus {
		ring := t.Inset(-4, -4)
		l.add(shape{kind: plateShape, Rect: ring, fill: color.Transparent, edge: color.White, radius: radius + 4, stroke: 2.5})
	}
}
