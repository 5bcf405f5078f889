package render

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The canvas is high enough for three strips, and shapes reach over its sides.
const testW, testH = 100, 2*stripRows + 20

func painted(draw func(*List)) canvas {
	l, img := &List{Width: testW, Height: testH}, image.NewRGBA(image.Rect(0, 0, testW, testH))
	draw(l)
	new(Painter).Paint(img, l)
	return canvasOf(img)
}

func TestShapesCoverWhatTheirGeometrySays(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	anywhere := func() point { return point{float32(random.IntN(testW+60) - 30), float32(random.IntN(testH+60) - 30)} }
	for i := range 300 {
		a, b, radius, width := anywhere(), anywhere(), 16+80*random.Float32(), 1+4*random.Float32()
		b = [...]point{b, {b.x + 0.3, a.y}, {a.x, b.y + 0.3}, a.add(point{2, 1}), {b.x, a.y + 1}}[i%5]
		col, loose := white.fade([]float32{1, 0.5}[i%2]), a.add(point{0.3, 0.6})
		for name, test := range map[string]struct {
			draw func(*List)
			want shape
		}{
			"line": {func(l *List) { l.line(loose, b, width, col) }, stroke(loose.x, loose.y, b.x, b.y, width)},
			"flat": {func(l *List) { l.line(a, b, 3*width, col) }, stroke(a.x, a.y, b.x, b.y, 3*width)},
			"ring": {func(l *List) { l.ring(a, radius, width, col) }, outline(circle(a.x, a.y, radius), width)},
			"disc": {func(l *List) { l.disc(a, radius, col) }, circle(a.x, a.y, radius)},
			"dot":  {func(l *List) { l.disc(loose, width/2+1, col) }, circle(loose.x, loose.y, width/2+1)},
		} {
			for n, got := range painted(test.draw).pix {
				at := point{float32(n%testW) + 0.5, float32(n/testW) + 0.5}
				if want := clamp(0.5-test.want(at)) * float32(col>>24); abs(want-float32(got&0xff)) > 40 {
					t.Fatalf("%s %d at %v is %d, not %.0f", name, i, at, got&0xff, want)
				}
			}
		}
	}
}

func TestFacetsMeetWithoutGapOrOverlap(t *testing.T) {
	random, half := rand.New(rand.NewPCG(1, 1)), white.fade(0.5)
	for range 100 {
		centre, turn := point{testW * random.Float32(), testH * random.Float32()}, random.Float32()
		c := painted(func(l *List) {
			spoke := func(i int) point { return centre.add(direction(turn + float32(i%14)/14).times(300)) }
			for i := 0; i < 14; i += 2 {
				l.facet(half, centre, spoke(i), spoke(i+1), spoke(i+2))
			}
		})
		require.Equal(t, []colour{half}, slices.Compact(c.pix))
	}
}

func TestSpritesAreStampedWholeAndClipped(t *testing.T) {
	var s sprite
	picture := canvasOf(HullPicture(0, 0, 80))
	s.cut(picture)
	for _, corner := range []image.Point{{10, 10}, {-38, -30}, {62, 110}} {
		c := painted(func(l *List) { l.rect(0, 0, testW, testH, track) })
		c.stamp(&s, corner)
		for n, got := range c.pix {
			want, at := track, image.Pt(n%testW, n/testW).Sub(corner)
			if at.In(image.Rect(0, 0, 80, 80)) && !picture.row(at.Y)[at.X].faint() {
				want = picture.row(at.Y)[at.X].over(track)
			}
			require.Equal(t, want, got, "%v from %v", at, corner)
		}
	}
}

func TestALowerResolutionShowsTheSameWithReadableText(t *testing.T) {
	s, r := runTo(script(t, 4, hurried...), 700), newScreen()
	full := frame(r, 1920, 1080, s, View{})
	r.Resolution = 0.8
	small := image.NewRGBA(image.Rectangle{Max: r.PaintedSize()})
	require.Equal(t, image.Pt(1536, 864), small.Rect.Max)
	r.painter.Paint(small, &r.List)
	for seat := range Tints {
		was, is := tinted(full, seat), tinted(small, seat)
		assert.InDelta(t, 0.8*float64(was.Max.X+was.Max.Y), is.Max.X+is.Max.Y, 12, "seat %d", seat)
	}
	assert.Equal(t, image.Pt(1056, 594), r.Describe(Surface{Width: 1920, Height: 1080}, nil, View{Resolution: 0.5}).PaintedSize())
	assert.Equal(t, image.Pt(480, 400), r.Describe(Surface{Width: 480, Height: 400}, nil, View{Resolution: 0.5}).PaintedSize())
}
