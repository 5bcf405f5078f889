//go:build !js

package render

import (
	"image"
	"slices"
)

// Painter draws lists in memory. It keeps sprites and glyphs between frames, in bounded memory, and is not safe
// for concurrent use. Its zero value is ready. It is the Font of the frames that it draws.
type Painter struct {
	// Spare may be nil. Set it before the first frame.
	Spare Spare

	canvas
	scaled   []Mark
	strips   [][]job
	sky      sky
	sheets   map[*sheet]*stamps
	shrinker shrinker
	atlases  map[float32]*atlas
}

// stripRows is the height of the strips that a frame is painted in. One stays in the processor's cache from
// its sky to its last mark, where a whole frame would be fetched from memory twice.
const stripRows = 64

// job is a mark to paint, with its picture if it has one.
type job struct {
	*Mark
	sprite *sprite
	corner image.Point
}

// Paint fills dst, which has the list's size or its PaintedSize.
func (p *Painter) Paint(dst *image.RGBA, l *List) {
	p.canvas = canvasOf(dst)
	for len(p.strips)*stripRows < p.h {
		p.strips = append(p.strips, nil)
	}
	marks := p.fit(l)
	for i := range marks {
		j := p.prepare(l, &marks[i])
		top, bottom := p.rows(j.heights())
		for strip := top / stripRows; strip*stripRows < bottom; strip++ {
			p.strips[strip] = append(p.strips[strip], j)
		}
	}
	for strip, jobs := range p.strips {
		p.top, p.bottom = strip*stripRows, min(p.h, (strip+1)*stripRows)
		for i := range jobs {
			p.paint(&jobs[i])
		}
		p.strips[strip] = jobs[:0]
	}
}

// fit returns a list's marks at the canvas's size.
func (p *Painter) fit(l *List) []Mark {
	if p.w == l.Width {
		return l.Marks
	}
	p.scaled = p.scaled[:0]
	for _, m := range l.Marks {
		p.scaled = append(p.scaled, m.scaled(float32(p.w)/float32(l.Width)))
	}
	return p.scaled
}

func (p *Painter) prepare(l *List, m *Mark) job {
	switch at := &m.At; m.Kind {
	case Sprite:
		s := p.sprite(l.art.sheets[m.Index], at[2], at[3], at[4])
		return job{m, s, image.Pt(round(at[0]-float32(s.w)/2), round(at[1]-float32(s.h)/2))}
	case Text:
		t := p.atlas(at[2]).label(wording{l.Texts[m.Index], at[4], m.colour})
		return job{m, &t.sprite, t.offset.Add(image.Pt(round(at[0]-t.width*at[3]), round(at[1]+at[2]*0.36)))}
	}
	return job{Mark: m}
}

// heights returns those between which the job's pixels lie.
func (j *job) heights() (top, bottom float32) {
	switch at := &j.At; j.Kind {
	case Rect:
		return at[1], at[1] + at[3]
	case Band:
		return at[1] - at[3] - 1, at[1] + at[3] + 1
	case Line:
		return min(at[1], at[3]) - at[4]/2 - 1, max(at[1], at[3]) + at[4]/2 + 1
	case Facet:
		return min(at[1], at[3], at[5], at[7]), max(at[1], at[3], at[5], at[7])
	case Sprite, Text:
		return float32(j.corner.Y), float32(j.corner.Y + j.sprite.h)
	}
	return 0, far
}

func (p *Painter) paint(j *job) {
	first, second := point{j.At[0], j.At[1]}, point{j.At[2], j.At[3]}
	switch at := &j.At; j.Kind {
	case Sky:
		p.tile(int(j.Index), first, int(at[2]))
	case Rect:
		p.rect(at[0], at[1], at[2], at[3], j.colour)
	case Band:
		p.band(first, at[2], at[3], j.colour)
	case Line:
		p.line(first, second, at[4], j.colour)
	case Facet:
		third, fourth := point{at[4], at[5]}, point{at[6], at[7]}
		p.triangle(first, second, third, j.colour)
		if fourth != third {
			p.triangle(first, third, fourth, j.colour)
		}
	case Sprite, Text:
		p.stamp(j.sprite, j.corner)
	case Horizon:
		p.horizon(int(at[0]), p.h)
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
	if full.w == 0 {
		full.cut(canvasOf(s.picture(scale, turns)))
		full.runs, full.pix = slices.Clone(full.runs), slices.Clone(full.pix) // drops the spare capacity
	}
	size := max(1, round(float32(full.w)*shrink))
	if size == full.w {
		return full
	}
	if shrunk.w != size {
		p.shrinker.shrink(shrunk, full, size)
	}
	return shrunk
}

// maxAtlases is above the number of sizes that a frame measures and paints. Resizing a window passes through many more.
const maxAtlases = 8

func (p *Painter) atlas(size float32) *atlas {
	if p.atlases[size] == nil {
		if len(p.atlases) == 0 || len(p.atlases) == maxAtlases {
			p.atlases = map[float32]*atlas{}
		}
		p.atlases[size] = newAtlas(size, p.Spare)
	}
	return p.atlases[size]
}

// Width measures a line of text.
func (p *Painter) Width(text string, size float32) float32 { return p.atlas(size).width(text) }

// Covers reports whether the built-in font or the Spare has every character.
func (p *Painter) Covers(text string, size float32) bool { return p.atlas(size).covers(text) }
