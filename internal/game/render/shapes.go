package render

// Most of a frame's time goes to these loops. They work out what they can once a shape or a row, and then step
// through the pixels with few branches.

// full is the cover of a pixel that lies wholly inside a shape.
const full = 256

func bounded(cover int32) uint32 { return uint32(max(0, min(full, cover))) }

// rim is the soft edge of a circle, one pixel wide. It goes by the square of the distance, which saves a root.
type rim struct{ outside, slope float32 }

func rimOf(radius float32) rim { return rim{(radius + 0.5) * (radius + 0.5), full / max(1, 2*radius)} }

func (r rim) cover(squared float32) uint32 { return bounded(int32((r.outside - squared) * r.slope)) }

// halfChord is half the width of a circle at some height. Both are given as squares.
func halfChord(radius, height float32) float32 {
	if radius <= height {
		return 0
	}
	return sqrt(radius - height)
}

// maxDot is the radius up to which a disc is quickest to draw as a square of pixels, as stars and sparks are.
const maxDot = 4

func (c *canvas) disc(at point, radius float32, col colour) {
	p, b, edge := penOf(col), brushOf(col), rimOf(radius)
	left, right := round(at.x-radius-0.5), round(at.x+radius+0.5)
	shade := func(row []colour, from, to int, height float32) {
		run, x := within(row, from, to)
		dx := float32(x) + 0.5 - at.x
		for i, below := range run {
			run[i] = p.over(below, edge.cover(dx*dx+height))
			dx++
		}
	}
	for y, bottom := c.rows(at.y-radius-0.5, at.y+radius+0.5); y < bottom; y++ {
		row, dy := c.row(y), float32(y)+0.5-at.y
		if radius <= maxDot {
			shade(row, left, right, dy*dy)
			continue
		}
		out, solid := halfChord(edge.outside, dy*dy), halfChord((radius-0.5)*(radius-0.5), dy*dy)
		from, to := round(at.x-solid), round(at.x+solid)
		shade(row, round(at.x-out), from, dy*dy)
		run, _ := within(row, from, to)
		b.fill(run)
		shade(row, to, round(at.x+out), dy*dy)
	}
}

// band fills what lies between two circles.
func (c *canvas) band(at point, inner, outer float32, col colour) {
	if inner < 0.5 {
		c.disc(at, outer, col)
		return
	}
	p, in, out := penOf(col), rimOf(inner), rimOf(outer)
	for y, bottom := c.rows(at.y-outer-0.5, at.y+outer+0.5); y < bottom; y++ {
		row, dy := c.row(y), float32(y)+0.5-at.y
		chord, hole := halfChord(out.outside, dy*dy), halfChord((inner-0.5)*(inner-0.5), dy*dy)
		run, x := within(row, round(at.x-chord), round(at.x-hole))
		p.shadeBand(run, float32(x)+0.5-at.x, dy*dy, in, out)
		run, x = within(row, round(at.x+hole), round(at.x+chord))
		p.shadeBand(run, float32(x)+0.5-at.x, dy*dy, in, out)
	}
}

func (p pen) shadeBand(run []colour, dx, height float32, in, out rim) {
	for i, below := range run {
		squared := dx*dx + height
		cover := min(int32((out.outside-squared)*out.slope), full) - max(0, int32((in.outside-squared)*in.slope))
		run[i] = p.over(below, uint32(max(0, cover)))
		dx++
	}
}

// line draws a stroke with round ends.
func (c *canvas) line(a, b point, width float32, col colour) {
	if a.y > b.y {
		a, b = b, a
	}
	reach, way := width/2+0.5, b.sub(a)
	left, right := max(0, round(min(a.x, b.x)-reach)), min(c.w, round(max(a.x, b.x)+reach))
	if left >= right {
		return
	}
	p, length, dir := penOf(col), way.length(), point{1, 0}
	if length > 0.01 {
		dir = way.times(1 / length)
	}
	// A row crosses the endless stroke within half of its middle. A level stroke is bounded by its ends alone.
	slope, half := float32(0), float32(far/2)
	if dir.y > 0.001 {
		slope, half = dir.x/dir.y, reach/dir.y
	}
	// Between these heights the round ends play no part.
	bodyFrom, bodyTo := c.rows(a.y+reach, b.y-reach)
	edge, step := int32(reach*full*256), int32(dir.y*full*256)
	for y, bottom := c.rows(a.y-reach, b.y+reach); y < bottom; y++ {
		dy := float32(y) + 0.5 - a.y
		middle := a.x + slope*dy
		run, x := within(c.row(y), max(left, round(middle-half)), min(right, round(middle+half)))
		dx := float32(x) + 0.5 - a.x
		across := dx*dir.y - dy*dir.x
		if y >= bodyFrom && y < bodyTo {
			p.shadeBody(run, int32(across*full*256), step, edge)
			continue
		}
		along := dx*dir.x + dy*dir.y - length/2
		for i, below := range run {
			beyond := abs(along) - length/2
			beyond = (beyond + abs(beyond)) / 2
			run[i] = p.over(below, bounded(int32((reach-sqrt(across*across+beyond*beyond))*full)))
			along, across = along+dir.x, across+dir.y
		}
	}
}

// shadeBody draws across a stroke. Its distances are in 256ths of a cover.
func (p pen) shadeBody(run []colour, across, step, edge int32) {
	for i, below := range run {
		run[i] = p.over(below, bounded((edge-max(across, -across))>>8))
		across += step
	}
}

// triangle has hard edges, so that neighbours meet without a seam.
func (c *canvas) triangle(top, middle, bottom point, col colour) {
	if top.y > middle.y {
		top, middle = middle, top
	}
	if middle.y > bottom.y {
		middle, bottom = bottom, middle
	}
	if top.y > middle.y {
		top, middle = middle, top
	}
	b := brushOf(col)
	for _, short := range [...][2]point{{top, middle}, {middle, bottom}} {
		y, end := c.rows(short[0].y, short[1].y)
		if y >= end {
			continue
		}
		one, other := sideOf(top, bottom, y), sideOf(short[0], short[1], y)
		for ; y < end; y++ {
			from, to := int(one.x>>sideBits), int(other.x>>sideBits)
			run, _ := within(c.row(y), min(from, to), max(from, to))
			b.fill(run)
			one.x, other.x = one.x+one.step, other.x+other.step
		}
	}
}

// side is the column at which an edge crosses a row, and how that moves with each row, in fixed point.
type side struct{ x, step int64 }

const sideBits = 20

// sideOf steps from the edge's own first row, so that two triangles which share it agree on each pixel.
func sideOf(top, bottom point, y int) side {
	first, slope := round(top.y), float64(bottom.x-top.x)/float64(bottom.y-top.y)
	x := float64(top.x) + slope*(float64(first)+0.5-float64(top.y)) + 0.5
	step := int64(slope * (1 << sideBits))
	return side{int64(x*(1<<sideBits)) + step*int64(y-first), step}
}
