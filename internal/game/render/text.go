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

// maxGlyphs bounds an atlas, whatever names and overlay lines pass through it.
const maxGlyphs = 512

var typeface = func() *opentype.Font {
	f, err := opentype.Parse(gobold.TTF)
	if err != nil {
		panic(err) // the font is built in
	}
	return f
}()

// atlas holds the glyphs of one size, each painted when it is first needed.
type atlas struct {
	size   float32
	face   font.Face
	glyphs map[rune]*glyph
}

type glyph struct {
	mask    *image.Alpha // placed relative to the pen on the baseline
	advance float32
	missing bool
}

func newAtlas(size float32) *atlas {
	// NewFace has no failing case.
	face, _ := opentype.NewFace(typeface, &opentype.FaceOptions{Size: float64(size), DPI: 72})
	return &atlas{size, face, map[rune]*glyph{}}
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

// text writes one line with a shadow. at.y is the middle of its capitals.
func (c *canvas) text(a *atlas, text string, at point, align float32, col colour) {
	x, y := at.x-a.width(text)*align, round(at.y+a.size*0.36)
	drop := max(1, round(a.size/14))
	for _, r := range text {
		g := a.glyph(r)
		c.mask(g.mask, round(x)+drop, y+drop, ink)
		c.mask(g.mask, round(x), y, col)
		x += g.advance
	}
}

func (c *canvas) mask(m *image.Alpha, x, y int, col colour) {
	box := m.Rect.Add(image.Pt(x, y)).Intersect(image.Rect(0, 0, c.w, c.h))
	for row := box.Min.Y; row < box.Max.Y; row++ {
		dst := c.row(row)[box.Min.X:box.Max.X]
		for i, cover := range m.Pix[m.PixOffset(box.Min.X-x, row-y):][:len(dst)] {
			if cover != 0 {
				dst[i] = col.times(uint32(cover) + 1).over(dst[i])
			}
		}
	}
}
