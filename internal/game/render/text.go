//go:build !js

package render

import (
	"image"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// These bound an atlas, whatever names and overlay lines pass through it.
const maxGlyphs, maxLabels = 512, 64

var typeface = func() *opentype.Font {
	f, err := opentype.Parse(gobold.TTF)
	if err != nil {
		panic(err) // the font is built in
	}
	return f
}()

// Spare paints a character that the built-in font lacks, placed relative to the pen on the baseline. It may have none.
type Spare func(r rune, size float32) (mask *image.Alpha, advance float32)

// atlas holds the glyphs of one size, each painted when it is first needed.
type atlas struct {
	size    float32
	face    font.Face
	glyphs  map[rune]*glyph
	labels  map[wording]*label
	scratch canvas
	spare   Spare
}

type glyph struct {
	mask    *image.Alpha // placed relative to the pen on the baseline
	advance float32
	missing bool
}

func newAtlas(size float32, spare Spare) *atlas {
	// NewFace has no failing case.
	face, _ := opentype.NewFace(typeface, &opentype.FaceOptions{Size: float64(size), DPI: 72})
	return &atlas{size: size, face: face, spare: spare, glyphs: map[rune]*glyph{}, labels: map[wording]*label{}}
}

func (a *atlas) glyph(r rune) *glyph {
	if g := a.glyphs[r]; g != nil {
		return g
	}
	if len(a.glyphs) >= maxGlyphs {
		clear(a.glyphs)
	}
	box, mask, from, advance, ok := a.face.Glyph(fixed.Point26_6{}, r)
	g := &glyph{image.NewAlpha(box), float32(advance) / 64, !ok}
	if mask != nil {
		draw.Draw(g.mask, box, mask, from, draw.Src)
	}
	if !ok && a.spare != nil {
		if mask, advance := a.spare(r, a.size); mask != nil {
			g = &glyph{mask: mask, advance: advance}
		}
	}
	a.glyphs[r] = g
	return g
}

func (a *atlas) width(text string) (w float32) {
	for _, r := range text {
		w += a.glyph(r).advance
	}
	return w
}

// covers reports whether the font has every character.
func (a *atlas) covers(text string) bool {
	for _, r := range text {
		if a.glyph(r).missing {
			return false
		}
	}
	return true
}

// shorten cuts text to a width, with an ellipsis.
func (a *atlas) shorten(text string, width float32) string {
	if a.width(text) <= width {
		return text
	}
	width -= a.glyph('…').advance
	for i, r := range text {
		if width -= a.glyph(r).advance; width < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// wording is all that a label's picture depends on, beside its size.
type wording struct {
	text     string
	maxWidth float32 // or 0
	colour   colour
}

// label is one line with its shadow. Most stay the same for many frames.
type label struct {
	sprite
	width float32
	// offset is from the start of the baseline to the sprite's corner.
	offset image.Point
}

func (a *atlas) label(of wording) *label {
	if l := a.labels[of]; l != nil {
		return l
	}
	if len(a.labels) >= maxLabels {
		clear(a.labels)
	}
	text, l := of.text, &label{}
	if of.maxWidth > 0 {
		text = a.shorten(text, of.maxWidth)
	}
	var box image.Rectangle
	for _, r := range text {
		g := a.glyph(r)
		box = box.Union(g.mask.Rect.Add(image.Pt(round(l.width), 0)))
		l.width += g.advance
	}
	drop, x := max(1, round(a.size/14)), float32(0)
	a.scratch.blank(box.Dx()+drop, box.Dy()+drop)
	for _, r := range text {
		g, left := a.glyph(r), round(x)-box.Min.X
		a.scratch.mask(g.mask, left+drop, drop-box.Min.Y, ink)
		a.scratch.mask(g.mask, left, -box.Min.Y, of.colour)
		x += g.advance
	}
	l.cut(a.scratch)
	l.offset, a.labels[of] = box.Min, l
	return l
}

func (c *canvas) mask(m *image.Alpha, x, y int, col colour) {
	p := penOf(col)
	box := m.Rect.Add(image.Pt(x, y)).Intersect(image.Rect(0, 0, c.w, c.h))
	for row := box.Min.Y; row < box.Max.Y; row++ {
		dst := c.row(row)[box.Min.X:box.Max.X]
		for i, cover := range m.Pix[m.PixOffset(box.Min.X-x, row-y):][:len(dst)] {
			if cover != 0 {
				dst[i] = dst[i].toward(p.pure, (int(cover)+1)*p.alpha>>8)
			}
		}
	}
}
