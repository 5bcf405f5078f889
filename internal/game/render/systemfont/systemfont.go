// Package systemfont paints Chinese, Japanese and Korean characters with the fonts that the device has.
package systemfont

import (
	"image"
	"io"
	"log"
	"log/slog"
	"math"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"golang.org/x/image/vector"
)

// Fonts finds the device's fonts when a character is first asked for. Its zero value is ready, and it is not
// safe for concurrent use.
type Fonts struct{ found *fontscan.FontMap }

// standalone is the scripts whose characters can be set one by one. Others join or run from the right.
// Common has their punctuation.
var standalone = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Bopomofo, unicode.Latin, unicode.Common,
}

func newFontMap() *fontscan.FontMap {
	fonts := fontscan.NewFontMap(log.New(io.Discard, "", 0))
	fonts.SetQuery(fontscan.Query{Families: []string{fontscan.SansSerif}, Aspect: font.Aspect{Weight: font.WeightBold}})
	return fonts
}

// Glyph is a render.Spare.
func (f *Fonts) Glyph(r rune, size float32) (mask *image.Alpha, advance float32) {
	if !unicode.IsOneOf(standalone, r) {
		return nil, 0
	}
	if f.found == nil {
		f.found = newFontMap()
		// A process scans once. The menus have done so by now, in the folder that the platform needs.
		if err := f.found.UseSystemFonts(""); err != nil {
			slog.Debug("no system fonts", "cause", err)
		}
	}
	f.found.SetScript(language.LookupScript(r))
	face := f.found.ResolveFace(r)
	if face == nil {
		return nil, 0
	}
	id, has := face.NominalGlyph(r)
	outline, drawn := face.GlyphData(id).(font.GlyphOutline)
	if !has || !drawn {
		return nil, 0
	}
	scale := size / float32(face.Upem())
	return paint(outline, scale), face.HorizontalAdvance(id) * scale
}

func paint(outline font.GlyphOutline, scale float32) *image.Alpha {
	var box image.Rectangle
	for _, segment := range outline.Segments {
		for _, p := range segment.ArgsSlice() {
			x, y := int(math.Floor(float64(p.X*scale))), int(math.Floor(float64(-p.Y*scale)))
			box = box.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	pen := vector.NewRasterizer(box.Dx(), box.Dy())
	for _, segment := range outline.Segments {
		var x, y [3]float32
		for i, p := range segment.Args {
			x[i], y[i] = p.X*scale-float32(box.Min.X), -p.Y*scale-float32(box.Min.Y)
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			pen.ClosePath()
			pen.MoveTo(x[0], y[0])
		case opentype.SegmentOpLineTo:
			pen.LineTo(x[0], y[0])
		case opentype.SegmentOpQuadTo:
			pen.QuadTo(x[0], y[0], x[1], y[1])
		case opentype.SegmentOpCubeTo:
			pen.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	pen.ClosePath()
	mask := image.NewAlpha(box)
	pen.Draw(mask, box, image.Opaque, image.Point{})
	return mask
}
