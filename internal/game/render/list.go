package render

import (
	"image"

	"darkcosmos/internal/game/fixed"
)

// List is one frame, as marks to draw in turn. A Painter draws it in memory, and the browser's script on a GPU.
type List struct {
	Width, Height int
	// Resolution is the share of that size to draw it at.
	Resolution float32
	Marks      []Mark
	Texts      []string

	art          *art
	smallestText float32
}

// minText is the size in pixels below which stretched text is hard to read.
const minText = 11

// PaintedSize is that of the image for a Painter. It has the text in it, and so may need more than the Resolution.
func (l *List) PaintedSize() image.Point {
	share := min(1, max(l.Resolution, minText/l.smallestText))
	return image.Pt(round(float32(l.Width)*share), round(float32(l.Height)*share))
}

// Mark is one shape. The page's script reads marks as memory: see internal/page/src/marks.ts.
type Mark struct {
	Kind Kind
	// Index is a sprite's sheet, a sky's palette, or a text's place in Texts.
	Index  uint16
	colour colour
	// At holds the numbers that the Kind lists. Lengths are in pixels.
	At [8]float32
}

// Kind says what a Mark is.
type Kind uint16

// The kinds. A frame starts with its Sky.
const (
	Sky     Kind = iota // how far the tile is shifted in x and y, and its side
	Rect                // x, y, width, height
	Band                // x, y, and the inner and outer radius; a disc's inner one is negative
	Line                // x and y of each end, and the width; the ends are round
	Facet               // x and y of four corners of a convex shape
	Sprite              // x, y, its picture's pixels per unit, the heading in turns, and the share of that size to draw
	Text                // x, y of the middle of its capitals, size, the share left of x, and the most width or 0
	Horizon             // the top of the menus' planet, and the frame's width and height
)

// lengths says which numbers of each kind are in pixels, from the lowest bit up.
var lengths = [...]uint8{Sky: 0b111, Rect: 0b1111, Band: 0b1111, Line: 0b11111, Facet: 0xff, Sprite: 0b111, Text: 0b10111, Horizon: 0b111}

func (m Mark) scaled(by float32) Mark {
	for i := range m.At {
		if lengths[m.Kind]>>i&1 != 0 {
			m.At[i] *= by
		}
	}
	return m
}

func (l *List) add(kind Kind, index int, col colour, at [8]float32) {
	l.Marks = append(l.Marks, Mark{kind, uint16(index), col, at})
}

func (l *List) shows(at point, reach float32) bool {
	return at.x > -reach && at.y > -reach && at.x < float32(l.Width)+reach && at.y < float32(l.Height)+reach
}

func (l *List) rect(x, y, w, h float32, col colour) {
	if w > 0 && h > 0 && x < float32(l.Width) && y < float32(l.Height) && x+w > 0 && y+h > 0 {
		l.add(Rect, 0, col, [8]float32{x, y, w, h})
	}
}

func (l *List) disc(at point, radius float32, col colour) { l.band(at, -1, radius, col) }

func (l *List) ring(at point, radius, width float32, col colour) {
	l.band(at, radius-width/2, radius+width/2, col)
}

func (l *List) band(at point, inner, outer float32, col colour) {
	if l.shows(at, outer+1) {
		l.add(Band, 0, col, [8]float32{at.x, at.y, inner, outer})
	}
}

func (l *List) line(a, b point, width float32, col colour) {
	if l.shows(a, abs(b.x-a.x)+abs(b.y-a.y)+width) {
		l.add(Line, 0, col, [8]float32{a.x, a.y, b.x, b.y, width})
	}
}

// chevron is an arrowhead with its tip at a place. The way's length is its size.
func (l *List) chevron(tip, way point, width float32, col colour) {
	l.line(tip, tip.add(point{-1, 1}.turned(way)), width, col)
	l.line(tip, tip.add(point{-1, -1}.turned(way)), width, col)
}

// arcCorners go round a circle, clockwise from the top.
var arcCorners = func() (corners [25]point) {
	for i := range corners {
		corners[i] = direction(float32(i)/float32(len(corners)-1) - 0.25)
	}
	return corners
}()

// arc draws a share of a ring, clockwise from the top, in an opaque colour.
func (l *List) arc(at point, radius, width, share float32, col colour) {
	pieces := min(1, share) * float32(len(arcCorners)-1)
	for i := 0; float32(i) < pieces; i++ {
		from, to := arcCorners[i].times(radius), arcCorners[i+1].times(radius)
		l.line(at.add(from), at.add(from).add(to.sub(from).times(min(1, pieces-float32(i)))), width, col)
	}
}

// facet has three corners or four.
func (l *List) facet(col colour, corners ...point) {
	a, b, c, d := corners[0], corners[1], corners[2], corners[len(corners)-1]
	l.add(Facet, 0, col, [8]float32{a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y})
}

// draw puts the sheet's figure at that many pixels per unit, at the nearest of its headings.
func (l *List) draw(s *sheet, at point, facing fixed.Angle, scale float32) {
	l.drawShrunk(s, at, facing, scale, 1)
}

func (l *List) drawShrunk(s *sheet, at point, facing fixed.Angle, scale, shrink float32) {
	if l.shows(at, s.radius*scale*shrink) {
		nearest := (int(facing)*s.headings + 128) >> 8 & (s.headings - 1)
		l.add(Sprite, s.index, white, [8]float32{at.x, at.y, scale, float32(nearest) / float32(s.headings), shrink})
	}
}

// The share of a text's width that lies left of where it is put.
const (
	alignLeft   = 0
	alignCentre = 0.5
	alignRight  = 1
)

// text writes one line with a shadow.
func (l *List) text(size float32, text string, at point, align float32, col colour) {
	l.textWithin(0, size, text, at, align, col)
}

// textWithin ends the line with an ellipsis if it needs more than that width.
func (l *List) textWithin(width, size float32, text string, at point, align float32, col colour) {
	if text != "" {
		l.add(Text, len(l.Texts), col, [8]float32{at.x, at.y, size, align, width})
		l.Texts = append(l.Texts, text)
	}
}

// maxHorizonWidth keeps the planet quick to paint. It is soft enough to stretch.
const maxHorizonWidth = 900

// Picture paints what a Sky, a Sprite or the Horizon shows, for a GPU to stretch and turn. A sprite faces right.
func (l *List) Picture(m Mark) *image.RGBA {
	switch m.Kind {
	case Sky:
		return paintClouds(int(m.Index))
	case Sprite:
		return l.art.sheets[m.Index].picture(m.At[2], 0)
	}
	shrink := min(1, maxHorizonWidth/max(m.At[1], m.At[2]))
	frame := image.Pt(max(1, round(m.At[1]*shrink)), max(2, round(m.At[2]*shrink)))
	img := image.NewRGBA(image.Rect(0, 0, frame.X, frame.Y-frame.Y/2))
	c := canvasOf(img)
	c.horizon(0, frame.Y)
	return img
}
