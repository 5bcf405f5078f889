package systemfont

import (
	"bytes"
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

func TestGlyphsMatchAnotherPaintersAndMissingOnesAreNil(t *testing.T) {
	fonts := Fonts{newFontMap()}
	require.NoError(t, fonts.found.AddFont(bytes.NewReader(gobold.TTF), "gobold", ""))
	parsed, err := opentype.Parse(gobold.TTF)
	require.NoError(t, err)
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 26, DPI: 72})
	require.NoError(t, err)
	for _, r := range "gÅ8 " {
		mask, advance := fonts.Glyph(r, 26)
		require.NotNil(t, mask, "%c", r)
		box, want, from, wantAdvance, _ := face.Glyph(fixed.Point26_6{}, r)
		assert.InDelta(t, float32(wantAdvance)/64, advance, 0.05)
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				cover := want.(*image.Alpha).AlphaAt(from.X+x-box.Min.X, from.Y+y-box.Min.Y).A
				require.InDelta(t, cover, mask.AlphaAt(x, y).A, 40, "%c at %d, %d", r, x, y)
			}
		}
	}
	for _, r := range "太بЖ" {
		mask, _ := fonts.Glyph(r, 26)
		assert.Nil(t, mask, "%c", r)
	}
}
