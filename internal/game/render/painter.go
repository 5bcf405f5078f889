//go:build !js

package render

import (
	"image"
	"slices"
)

// Painter draws lists in memory. It keeps sprites and glyphs between frames, in bounded memory, and is not safe
// for concurrent use. Its zero value is ready. It is the Font of the frames that it draws.
type Painter struct {
	canvas
	sky      sky
	sheets   map[*sheet]*stamps
	shrinker shrinker
	atlases  map[float32]*atlas
}

// Paint fills dst, which has the list's size.
func (p *Painter) Paint(dst *image.RGBA, l *List) {
	p.canvas = canvasOf(dst)
	for i := range l.Marks {
		m := &l.Marks[i]
		at := point{m.At[0], m.At[1]}
		switch m.Kind {
		case Sky:
			p.tile(int(m.Index), at, int(m.At[2]))
		case Rect:
			p.rect(at.x, at.y, m.At[2], m.At[3], m.colour)
		case Band:
			p.band(at, m.At[2], m.At[3], m.colour)
		case Line:
			p.line(at, point{m.At[2], m.At[3]}, m.At[4], m.colour)
		case Facet:
			third, fourth := point{m.At[4], m.At[5]}, point{m.At[6], m.At[7]}
			p.triangle(at, point{m.At[2], m.At[3]}, third, m.colour)
			if fourth != third {
				p.triangle(at, third, fourth, m.colour)
			}
		case Sprite:
			p.stamp(p.sprite(l.art.sheets[m.Index], m.At[2], m.At[3], m.At[4]), at)
		case Text:
			a, text := p.atlas(m.At[2]), l.Texts[m.Index]
			if m.At[4] > 0 {
				text = a.shorten(text, m.At[4])
			}
			p.text(a, text, at, m.At[3], m.colour)
		case Horizon:
			p.horizon(int(m.At[0]), p.h)
		}
	}
}

// stamps is a sheet's sprites at one scale, each painted when it is first needed.
type stamps struct {
	scale float32
	// These are by heading. Of the shrunk ones only the latest size is kept, since shrinking is quick.
	full, shrunk []sprite
}

func (p *Painter) sprite(s *sheet, scale, turns, shrink float32) *sprite {
	kept := p.sheets[s]
	if kept == nil || kept.scale != scale {
		if p.sheets == nil {
			p.sheets = map[*sheet]*stamps{}
		}
		kept = &stamps{scale, make([]sprite, s.headings), make([]sprite, s.headings)}
		p.sheets[s] = kept
	}
	i := int(turns * float32(s.headings))
	full, shrunk := &kept.full[i], &kept.shrunk[i]
	if full.size == 0 {
		full.cut(canvasOf(s.picture(scale, turns)))
		full.runs, full.pix = slices.Clone(full.runs), slices.Clone(full.pix) // drops the spare capacity
	}
	size := max(1, round(float32(full.size)*shrink))
	if size == full.size {
		return full
	}
	if shrunk.size != size {
		p.shrinker.shrink(shrunk, full, size)
	}
	return shrunk
}

// maxAtlases is above the number of sizes in a frame. Resizing a window passes through many more.
const maxAtlases = 8

func (p *Painter) atlas(size float32) *atlas {
	if p.atlases[size] == nil {
		if len(p.atlases) == 0 || len(p.atlases) == maxAtlases {
			p.atlases = map[float32]*atlas{}
		}
		p.atlases[size] = newAtlas(size)
	}
	return p.atlases[size]
}

// Width measures a line of text.
func (p *Painter) Width(text string, size float32) float32 { return p.atlas(size).width(text) }

// Covers reports whether the built-in font has every character.
func (p *Painter) Covers(text string, size float32) bool { return p.atlas(size).covers(text) }

// sky is a square of nebula that tiles without a seam.
type sky struct {
	palette, size int
	pix           []colour
}

func (s *sky) paint(palette, size int) {
	grid := canvasOf(paintClouds(palette))
	*s = sky{palette, size, make([]colour, size*size)}
	cell := size / cloudCells
	for y := range size {
		above, below := grid.row(y/cell), grid.row((y/cell+1)%cloudCells)
		for x := range size {
			// Picking a corner by chance blends without bands.
			dice := int(scramble(uint32(y*size+x)) >> 8)
			row := above
			if dice&(cell-1) < y&(cell-1) {
				row = below
			}
			s.pix[y*size+x] = row[(x+dice>>8&(cell-1))/cell%cloudCells]
		}
	}
}

func wrap(n, size int) int { return (n%size + size) % size }

func (p *Painter) tile(palette int, drift point, size int) {
	if p.sky.palette != palette || p.sky.size != size {
		p.sky.paint(palette, size)
	}
	for y := range p.h {
		from, row := p.sky.pix[wrap(y+round(drift.y), size)*size:][:size], p.row(y)
		for x := copy(row, from[wrap(round(drift.x), size):]); x < len(row); {
			x += copy(row[x:], from)
		}
	}
}
