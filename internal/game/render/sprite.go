//go:build !js

package render

import (
	"image"
	"slices"
)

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

func newSprite(img *image.RGBA) *sprite {
	c := canvasOf(img)
	s := &sprite{size: c.w}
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
	s.runs, s.pix = slices.Clone(s.runs), slices.Clone(s.pix) // drops the spare capacity
	return s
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
