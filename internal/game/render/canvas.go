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
func floor(x float32) int    { return int(math.Floor(float64(x))) }
func round(x float32) int    { return floor(x + 0.5) }

// canvas draws smooth shapes on an image. Everything is clipped to it.
type canvas struct {
	pix          []colour
	w, h, stride int
}

func canvasOf(img *image.RGBA) canvas {
	pix := unsafe.Slice((*colour)(unsafe.Pointer(unsafe.SliceData(img.Pix))), len(img.Pix)/4)
	return canvas{pix, img.Rect.Dx(), img.Rect.Dy(), img.Stride / 4}
}

func (c *canvas) row(y int) []colour { return c.pix[y*c.stride:][:c.w] }

func (c *canvas) shows(at point, reach float32) bool {
	return at.x > -reach && at.y > -reach && at.x < float32(c.w)+reach && at.y < float32(c.h)+reach
}

// rows returns the rows of the canvas between two heights.
func (c *canvas) rows(top, bottom float32) (from, to int) {
	return max(0, floor(top)), min(c.h, floor(bottom)+1)
}

func (c *canvas) span(y, from, to int, col colour) {
	if from, to = max(from, 0), min(to, c.w); from >= to {
		return
	}
	run := c.row(y)[from:to]
	if !col.opaque() {
		for i, below := range run {
			run[i] = col.over(below)
		}
		return
	}
	filled := min(len(run), 16)
	for i := range filled {
		run[i] = col
	}
	for ; filled < len(run); filled *= 2 {
		copy(run[filled:], run[:filled])
	}
}

func (c *canvas) rect(x, y, w, h float32, col colour) {
	for row := max(0, round(y)); row < min(c.h, round(y+h)); row++ {
		c.span(row, round(x), round(x+w), col)
	}
}

func (c *canvas) disc(at point, radius float32, col colour) { c.band(at, -1, radius, col) }

// band fills what lies between two circles. Only pixels near an edge cost a square root.
func (c *canvas) band(at point, inner, outer float32, col colour) {
	if !c.shows(at, outer+1) {
		return
	}
	top, bottom := c.rows(at.y-outer-1, at.y+outer+1)
	for y := top; y < bottom; y++ {
		dy := float32(y) + 0.5 - at.y
		half := func(radius float32) float32 {
			if radius <= abs(dy) {
				return 0
			}
			return sqrt(radius*radius - dy*dy)
		}
		edge := func(from, to int) {
			row := c.row(y)
			for x := max(from, 0); x < min(to, c.w); x++ {
				d := point{float32(x) + 0.5 - at.x, dy}.length()
				row[x] = col.fade(clamp(outer+0.5-d) - clamp(inner+0.5-d)).over(row[x])
			}
		}
		out := half(outer + 0.5)
		if inner < 0 {
			solid := half(outer - 0.5)
			edge(round(at.x-out), round(at.x-solid))
			c.span(y, round(at.x-solid), round(at.x+solid), col)
			edge(round(at.x+solid), round(at.x+out))
		} else {
			hole := half(inner - 0.5)
			edge(round(at.x-out), round(at.x-hole))
			edge(round(at.x+hole), round(at.x+out))
		}
	}
}

// line draws a stroke with round ends.
func (c *canvas) line(a, b point, width float32, col colour) {
	if a.y > b.y {
		a, b = b, a
	}
	reach, way := width/2+0.5, b.sub(a)
	if max(a.x, b.x) < -reach || min(a.x, b.x) > float32(c.w)+reach {
		return
	}
	perLength, perHeight := 1/max(way.dot(way), 1e-6), 1/max(way.y, 1e-6)
	top, bottom := c.rows(a.y-reach, b.y+reach)
	for y := top; y < bottom; y++ {
		dy, row := float32(y)+0.5-a.y, c.row(y)
		left, right := a.x+way.x*clamp((dy-reach)*perHeight), a.x+way.x*clamp((dy+reach)*perHeight)
		if left > right {
			left, right = right, left
		}
		for x, end := max(0, round(left-reach)), min(c.w, round(right+reach)); x < end; x++ {
			p := point{float32(x) + 0.5 - a.x, dy}
			if cover := reach - p.sub(way.times(clamp(p.dot(way)*perLength))).length(); cover > 0 {
				row[x] = col.fade(cover).over(row[x])
			}
		}
	}
}

// facet fills a convex polygon. Its edges are hard, so that neighbours meet without a seam.
func (c *canvas) facet(col colour, corners ...point) {
	high, low := corners[0].y, corners[0].y
	for _, p := range corners {
		high, low = min(high, p.y), max(low, p.y)
	}
	top, bottom := c.rows(high, low)
	for y := top; y < bottom; y++ {
		mid, left, right := float32(y)+0.5, c.w, 0
		a := corners[len(corners)-1]
		for _, b := range corners {
			if (a.y <= mid) != (b.y <= mid) {
				x := round(a.x + (b.x-a.x)*(mid-a.y)/(b.y-a.y))
				left, right = min(left, x), max(right, x)
			}
			a = b
		}
		c.span(y, left, right, col)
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
