package render

import (
	"image"
	"math"
	"unsafe"

	"darkcosmos/internal/game/fixed"
)

// point is a place or a direction, in pixels or in units.
type point struct{ x, y float32 }

func (p point) add(q point) point      { return point{p.x + q.x, p.y + q.y} }
func (p point) sub(q point) point      { return point{p.x - q.x, p.y - q.y} }
func (p point) times(k float32) point  { return point{p.x * k, p.y * k} }
func (p point) dot(q point) float32    { return p.x*q.x + p.y*q.y }
func (p point) length() float32        { return sqrt(p.dot(p)) }
func (p point) turned(dir point) point { return point{p.x*dir.x - p.y*dir.y, p.x*dir.y + p.y*dir.x} }

// direction returns the vector of length 1 at a share of a full turn.
func direction(turns float32) point {
	sin, cos := math.Sincos(2 * math.Pi * float64(turns))
	return point{float32(cos), float32(sin)}
}

func heading(a fixed.Angle) point { return inUnits(fixed.Polar(a, 64*fixed.Unit)).times(1.0 / 64) }

func inUnits(v fixed.Vec) point { return point{float32(v.X) / fixed.Unit, float32(v.Y) / fixed.Unit} }

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
func abs(x float32) float32  { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// far is beyond any place on a screen. Adding it makes a conversion round down, which is quicker than math.Floor.
const far = 1 << 24

func floor(x float32) int { return int(float64(x)+far) - far }
func round(x float32) int { return int(float64(x)+(far+0.5)) - far }

// canvas draws smooth shapes on an image. Everything is clipped to its width, and to the rows from top up to bottom.
type canvas struct {
	pix          []colour
	w, h, stride int
	top, bottom  int
}

func canvasOf(img *image.RGBA) canvas {
	pix := unsafe.Slice((*colour)(unsafe.Pointer(unsafe.SliceData(img.Pix))), len(img.Pix)/4)
	return canvas{pix, img.Rect.Dx(), img.Rect.Dy(), img.Stride / 4, 0, img.Rect.Dy()}
}

func (c *canvas) row(y int) []colour { return c.pix[y*c.stride:][:c.w] }

// rows returns the rows of the canvas whose middles lie between two heights.
func (c *canvas) rows(top, bottom float32) (from, to int) {
	return max(c.top, round(top)), min(c.bottom, round(bottom))
}

// brush fills runs of pixels with one colour.
type brush struct {
	// block is the colour over and over, so that one assignment sets many pixels.
	block [8]colour
}

func brushOf(col colour) brush { return brush{[8]colour{col, col, col, col, col, col, col, col}} }

func (b *brush) fill(run []colour) {
	col, n := b.block[0], len(run)
	switch {
	case !col.opaque():
		veil(run, col)
	case n >= 16:
		for rest := run; len(rest) > 16; rest = rest[16:] {
			*(*[8]colour)(rest), *(*[8]colour)(rest[8:]) = b.block, b.block
		}
		*(*[8]colour)(run[n-16:]), *(*[8]colour)(run[n-8:]) = b.block, b.block
	case n >= 8:
		*(*[8]colour)(run), *(*[8]colour)(run[n-8:]) = b.block, b.block
	case n >= 4:
		*(*[4]colour)(run), *(*[4]colour)(run[n-4:]) = [4]colour(b.block[:]), [4]colour(b.block[:])
	case n > 0:
		run[0], run[n/2], run[n-1] = col, col, col
	}
}

// veil lays a colour that is not opaque over a run, two pixels at a time.
func veil(run []colour, col colour) {
	both, keep := uint64(col)|uint64(col)<<32, uint64(256-col>>24)
	for ; len(run) >= 2; run = run[2:] {
		pair := uint64(run[0]) | uint64(run[1])<<32
		pair = both + ((pair&lowBytes*keep)>>8&lowBytes | (pair>>8&lowBytes*keep)&^lowBytes)
		run[0], run[1] = colour(pair), colour(pair>>32)
	}
	if len(run) == 1 {
		run[0] = col.over(run[0])
	}
}

// within returns the part of a row between two columns, and where that starts.
func within(row []colour, from, to int) (run []colour, start int) {
	from, to = max(from, 0), min(to, len(row))
	if from >= to {
		return nil, 0
	}
	return row[from:to], from
}

// minCopy is the length from which copying a run is quicker than filling it.
const minCopy = 128

func (c *canvas) rect(x, y, w, h float32, col colour) {
	b, left, right := brushOf(col), round(x), round(x+w)
	var above []colour
	for y, bottom := c.rows(y, y+h); y < bottom; y++ {
		run, _ := within(c.row(y), left, right)
		if len(above) >= minCopy && col.opaque() {
			copy(run, above)
			continue
		}
		b.fill(run)
		above = run
	}
}

// scramble turns a number into one that looks random, for scenery that never changes.
func scramble(n uint32) uint32 {
	n = (n ^ n>>16) * 0x7feb352d
	n = (n ^ n>>15) * 0x846ca68b
	return n ^ n>>16
}

// chance is scramble as a share from 0 to 1.
func chance(n uint32) float32 { return float32(scramble(n)>>8) / (1 << 24) }
