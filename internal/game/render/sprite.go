//go:build !js

package render

import (
	"image"
	"slices"
)

// sprite is a picture cut into runs, so that drawing skips what is clear and copies what is solid.
type sprite struct {
	w, h int
	runs []run
	pix  []colour // of all runs, in turn
	// starts is where each row begins in both, and lastly where they end.
	starts []struct{ run, pix uint32 }
}

type run struct {
	x, y, length uint16
	solid        bool
}

// minSolid is the length from which copying a run is faster than blending it. One assignment copies that many.
const minSolid = 4

// cut makes s the sprite of a picture, in the memory that it has.
func (s *sprite) cut(c canvas) {
	s.w, s.h, s.runs, s.pix = c.w, c.h, s.runs[:0], s.pix[:0]
	s.starts = slices.Grow(s.starts[:0], c.h+1)[:c.h+1]
	for y := range c.h {
		row := c.row(y)
		solidFrom := func(x int) (end int) {
			for end = x; end < len(row) && row[end].opaque(); {
				end++
			}
			return end
		}
		for x := 0; x < len(row); {
			if row[x] == 0 {
				x++
				continue
			}
			end := solidFrom(x)
			solid := end-x >= minSolid
			for !solid && end < len(row) && row[end] != 0 && solidFrom(end)-end < minSolid {
				end++
			}
			s.runs, s.pix = append(s.runs, run{uint16(x), uint16(y), uint16(end - x), solid}), append(s.pix, row[x:end]...)
			x = end
		}
		s.starts[y+1].run, s.starts[y+1].pix = uint32(len(s.runs)), uint32(len(s.pix))
	}
}

// stamp puts a sprite's top left corner there.
func (c *canvas) stamp(s *sprite, corner image.Point) {
	from, to := max(0, c.top-corner.Y), min(s.h, c.bottom-corner.Y)
	if from >= to {
		return
	}
	whole := corner.X >= 0 && corner.X+s.w <= c.w
	rest := s.pix[s.starts[from].pix:]
	for _, r := range s.runs[s.starts[from].run:s.starts[to].run] {
		x, pix, solid := corner.X+int(r.x), rest[:r.length], r.solid
		rest = rest[r.length:]
		if !whole {
			from, to := max(0, -x), min(len(pix), c.w-x)
			if from >= to {
				continue
			}
			x, pix, solid = x+from, pix[from:to], solid && to-from >= minSolid
		}
		dst := c.pix[(corner.Y+int(r.y))*c.stride+x:][:len(pix)]
		if !solid {
			for i, p := range pix {
				dst[i] = p.over(dst[i])
			}
			continue
		}
		last := len(pix) - minSolid
		for i := 0; i < last; i += minSolid {
			copyBlock(dst[i:], pix[i:])
		}
		copyBlock(dst[last:], pix[last:])
	}
}

// copyBlock goes through a variable, or else the compiler would call a function in case the two overlap.
func copyBlock(dst, src []colour) {
	block := [minSolid]colour(src)
	*(*[minSolid]colour)(dst) = block
}

// shrinker scales sprites down, to half at most, far quicker than their figures could be painted again.
type shrinker struct{ from, to canvas }

func (k *shrinker) shrink(dst, src *sprite, size int) {
	k.from.blank(src.w, src.h)
	k.to.blank(size, size)
	k.from.stamp(src, image.Point{})
	// source gives the first of the two pixels that one is blended from, and the second's weight of 256.
	source := func(n int) (int, int) {
		at := (2*n+1)*src.w*128/size - 128
		return at >> 8, at & 0xff
	}
	for y := range size {
		top, down := source(y)
		above, below, row := k.from.row(top), k.from.row(top+1), k.to.row(y)
		for x := range row {
			left, across := source(x)
			upper, lower := above[left].toward(above[left+1].wide(), across), below[left].toward(below[left+1].wide(), across)
			row[x] = upper.toward(lower.wide(), down)
		}
	}
	dst.cut(k.to)
}

// blank makes c a clear canvas of that size, in the memory that it has.
func (c *canvas) blank(w, h int) {
	*c = canvas{pix: slices.Grow(c.pix[:0], w*h)[:w*h], w: w, h: h, stride: w, bottom: h}
	clear(c.pix)
}
