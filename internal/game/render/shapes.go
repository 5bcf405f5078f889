package render

// Most of a frame's time goes to these loops. They work out what they can once a shape or a row, and then step
// through the pixels with few branches.

// stroker shades pixels by their distance from the middle of a stroke. That distance is in fixed point, and
// scaled so that a pixel's width is the pen's alpha.
type stroker struct {
	pen
	// edge is the distance at which nothing shows any more.
	edge int64
}

// fraction is the bits below the point in fixed-point numbers.
const fraction = 20

func (s stroker) cover(distance int64) int {
	return max(0, min(s.alpha, int((s.edge-max(distance, -distance))>>fraction)))
}

// halfChord is half the width of a circle at some height. Both are given as squares.
func halfChord(radius, height float32) float32 {
	if radius <= height {
		return 0
	}
	return sqrt(radius - height)
}

// maxDot is the radius up to which a disc is drawn as a dot.
const maxDot = 4

// dot draws a star or a spark. It may lie between pixels, so that it drifts evenly.
func (c *canvas) dot(at point, radius float32, col colour) {
	p, reach := penOf(col), radius+0.5
	left, right := max(0, round(at.x-reach)), min(c.w, round(at.x+reach))
	if left >= right {
		return
	}
	scale := float32(p.alpha) / (1 + max0(2*radius-1))
	for y, bottom := c.rows(at.y-reach, at.y+reach); y < bottom; y++ {
		run, dx, dy := c.pix[y*c.stride+left:y*c.stride+right], float32(left)+0.5-at.x, float32(y)+0.5-at.y
		room := reach*reach - dy*dy
		for i, below := range run {
			run[i] = below.toward(p.pure, max(0, min(p.alpha, int((room-dx*dx)*scale))))
			dx++
		}
	}
}

// band fills what lies between two circles, of which the inner may be missing. Like a sprite it is centred on
// a pixel's corner, so that its halves mirror each other. Its edges go by the square of the distance, which saves a root.
func (c *canvas) band(at point, inner, outer float32, col colour) {
	solid := inner < 0.5
	if solid && outer <= maxDot {
		c.dot(at, outer, col)
		return
	}
	s, b := stroker{pen: penOf(col)}, brushOf(col)
	hole, outside := (inner-0.5)*(inner-0.5), (outer+0.5)*(outer+0.5)
	middle, scale := (hole+outside)/2, float32(s.alpha<<fraction)/(inner+outer)
	if solid {
		hole, middle, scale = (outer-0.5)*(outer-0.5), 0, float32(s.alpha<<fraction)/(2*outer)
	}
	s.edge = int64((outside - middle) * scale)
	x, centre := round(at.x), float32(round(at.y))
	nearest, furthest := max(0, -x, x-c.w), max(x, c.w-x)
	for y, bottom := c.rows(centre-outer-0.5, centre+outer+0.5); y < bottom; y++ {
		row, dy := c.row(y), float32(y)+0.5-centre
		from, to := max(nearest, int(halfChord(hole, dy*dy)+0.5)), min(furthest, int(halfChord(outside, dy*dy)+0.5))
		if solid {
			run, _ := within(row, x-from, x+from)
			b.fill(run)
		}
		dx := float32(from) + 0.5
		distance, step, bend := int64((dx*dx+dy*dy-middle)*scale), int64((2*dx+1)*scale), int64(2*scale)
		s.mirror(row, x+from, x-from-1, to-from, distance, step, bend)
	}
}

// mirror draws n pixels outward from two columns. The distance grows by step with each, and step by bend.
func (s stroker) mirror(row []colour, right, left, n int, distance, step, bend int64) {
	for end := right + n; right < end; right, left = right+1, left-1 {
		cover := s.cover(distance)
		if uint(right) < uint(len(row)) {
			row[right] = row[right].toward(s.pure, cover)
		}
		if uint(left) < uint(len(row)) {
			row[left] = row[left].toward(s.pure, cover)
		}
		distance, step = distance+step, step+bend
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
	length, dir := way.length(), point{1, 0}
	if length > 0.01 {
		dir = way.times(1 / length)
	}
	// A row crosses the endless stroke within half of its middle. A level stroke is bounded by its ends alone.
	slope, half := float32(0), float32(far/2)
	s, bodyFrom, bodyTo := stroker{pen: penOf(col)}, 0, 0
	scale := float32(s.alpha << fraction)
	s.edge = int64(reach * scale)
	step := int64(dir.y * scale)
	if dir.y > 0.001 {
		slope, half = dir.x/dir.y, reach/dir.y
		bodyFrom, bodyTo = c.rows(a.y+reach*abs(dir.x), b.y-reach*abs(dir.x))
	}
	for y, bottom := c.rows(a.y-reach, b.y+reach); y < bottom; y++ {
		dy := float32(y) + 0.5 - a.y
		middle := a.x + slope*dy
		if y == bodyFrom && y < bodyTo {
			c.strokeRows(s, y, bodyTo, side{toFixed(middle - half + 0.5), toFixed(slope)}, toFixed(2*half), step)
			y = bodyTo - 1
			continue
		}
		// Near an end, the pixels beyond it go by their distance from it.
		run, x := within(c.row(y), max(left, round(middle-half)), min(right, round(middle+half)))
		dx := float32(x) + 0.5 - a.x
		aside, ahead := dx*dir.y-dy*dir.x, dx*dir.x+dy*dir.y-length/2
		for i, below := range run {
			distance := aside
			if beyond := abs(ahead) - length/2; beyond > 0 {
				distance = point{aside, beyond}.length()
			}
			run[i] = below.toward(s.pure, s.cover(int64(distance*scale)))
			aside, ahead = aside+dir.y, ahead+dir.x
		}
	}
}

func toFixed(x float32) int64 { return int64(x * (1 << fraction)) }

// strokeRows draws rows of a stroke between its ends, from its left side. The distance grows by step with each pixel.
func (c *canvas) strokeRows(s stroker, top, bottom int, left side, width, step int64) {
	for at, end := top*c.stride, bottom*c.stride; at < end; at += c.stride {
		from, to := max(0, left.x>>fraction), min(int64(c.w), (left.x+width)>>fraction)
		distance := ((from+1)<<fraction-left.x)>>8*step>>(fraction-8) - s.edge
		if from < to {
			s.cross(c.pix[at+int(from):at+int(to)], distance, step)
		}
		left.x += left.step
	}
}

func (s stroker) cross(run []colour, distance, step int64) {
	for i, below := range run {
		run[i] = below.toward(s.pure, s.cover(distance))
		distance += step
	}
}

// max0 is max(0, x) with no branch.
func max0(x float32) float32 { return (x + abs(x)) / 2 }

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
		c.between(one, other, y, end, &b)
	}
}

// between fills rows from one side to the other.
func (c *canvas) between(one, other side, top, bottom int, b *brush) {
	for at, end := top*c.stride, bottom*c.stride; at < end; at += c.stride {
		from, to := max(0, int(min(one.x, other.x)>>fraction)), min(c.w, int(max(one.x, other.x)>>fraction))
		if from < to {
			b.fill(c.pix[at+from : at+to])
		}
		one.x, other.x = one.x+one.step, other.x+other.step
	}
}

// side is the column at which an edge crosses a row, and how that moves with each row, in fixed point.
type side struct{ x, step int64 }

// sideOf steps from the edge's own first row, so that two triangles which share it agree on each pixel.
func sideOf(top, bottom point, y int) side {
	first, slope := round(top.y), float64(bottom.x-top.x)/float64(bottom.y-top.y)
	x := float64(top.x) + slope*(float64(first)+0.5-float64(top.y)) + 0.5
	step := int64(slope * (1 << fraction))
	return side{int64(x*(1<<fraction)) + step*int64(y-first), step}
}
