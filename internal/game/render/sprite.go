//go:build !js

package render

import "slices"

// sprite is a square picture cut into runs, so that drawing skips what is clear and copies what is solid.
type sprite struct {
	size int
	runs []run
	pix  []colour // of all runs, in turn
}

type run struct {
	x, y, length uint16
	solid        bool
}

// minSolid is the length from which copying a run is faster than blending it.
const minSolid = 4

// cut makes s the sprite of a square picture, in the memory that it has.
func (s *sprite) cut(c canvas) {
	s.size, s.runs, s.pix = c.w, s.runs[:0], s.pix[:0]
	for y := range c.h {
		row := c.row(y)
		solidFrom := func(x int) (end int) {
			for end = x; end < len(row) && row[end].opaque(); {
				end++
			}
			return end
		}
		for x := 0; x < len(row); {
			end := solidFrom(x)
			solid := end-x >= minSolid
			for !solid && end < len(row) && row[end] != 0 && solidFrom(end)-end < minSolid {
				end++
			}
			if end > x {
				s.runs, s.pix = append(s.runs, run{uint16(x), uint16(y), uint16(end - x), solid}), append(s.pix, row[x:end]...)
			}
			x = max(end, x+1)
		}
	}
}

// shrinker scales sprites down, to half at most, far quicker than their figures could be painted again.
type shrinker struct{ from, to canvas }

func (k *shrinker) shrink(dst, src *sprite, size int) {
	k.from.clearSquare(src.size)
	k.to.clearSquare(size)
	k.from.stamp(src, point{float32(src.size), float32(src.size)}.times(0.5))
	// source gives the first of the two pixels that one is blended from, and the second's weight of 256.
	source := func(n int) (int, uint32) {
		at := (2*n+1)*src.size*128/size - 128
		return at >> 8, uint32(at & 0xff)
	}
	for y := range size {
		top, down := source(y)
		above, below, row := k.from.row(top), k.from.row(top+1), k.to.row(y)
		for x := range row {
			left, across := source(x)
			row[x] = above[left].blend(above[left+1], across).blend(below[left].blend(below[left+1], across), down)
		}
	}
	dst.cut(k.to)
}

func (c *canvas) clearSquare(size int) {
	*c = canvas{slices.Grow(c.pix[:0], size*size)[:size*size], size, size, size}
	clear(c.pix)
}

func (c *canvas) stamp(s *sprite, at point) {
	left, top := round(at.x-float32(s.size)/2), round(at.y-float32(s.size)/2)
	whole := left >= 0 && top >= 0 && left+s.size <= c.w && top+s.size <= c.h
	rest := s.pix
	for _, r := range s.runs {
		x, y, pix := left+int(r.x), top+int(r.y), rest[:r.length]
		rest = rest[r.length:]
		if !whole {
			from, to := max(0, -x), min(len(pix), c.w-x)
			if y < 0 || y >= c.h || from >= to {
				continue
			}
			x, pix = x+from, pix[from:to]
		}
		dst := c.pix[y*c.stride+x:][:len(pix)]
		if r.solid {
			copy(dst, pix)
			continue
		}
		for i, p := range pix {
			dst[i] = p.over(dst[i])
		}
	}
}
