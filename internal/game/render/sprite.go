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

// run is pixels side by side, none of them clear. Those from solid up to soft are opaque, and the rest are blended.
type run struct{ x, y, solid, soft, length uint16 }

// minSolid is the length from which copying pixels is faster than blending them. One assignment copies that many.
const minSolid = 4

// cut makes s the sprite of a picture, in the memory that it has.
func (s *sprite) cut(c canvas) {
	s.w, s.h, s.runs, s.pix = c.w, c.h, s.runs[:0], s.pix[:0]
	s.starts = slices.Grow(s.starts[:0], c.h+1)[:c.h+1]
	for y := range c.h {
		row := c.row(y)
		for x := 0; x < len(row); x++ {
			if row[x].faint() {
				continue
			}
			r := runAt(row[x:])
			r.x, r.y = uint16(x), uint16(y)
			s.runs, s.pix = append(s.runs, r), append(s.pix, row[x:][:r.length]...)
			x += int(r.length)
		}
		s.starts[y+1].run, s.starts[y+1].pix = uint32(len(s.runs)), uint32(len(s.pix))
	}
}

// faint is true of what nobody would see, such as the outside of a halo.
func (c colour) faint() bool { return c>>24 < 3 }

// runAt finds the run that starts some pixels, and its longest opaque stretch.
func runAt(pix []colour) (r run) {
	for streak := uint16(0); int(r.length) < len(pix) && !pix[r.length].faint(); r.length++ {
		streak++
		if !pix[r.length].opaque() {
			streak = 0
		}
		if streak >= minSolid && streak > r.soft-r.solid {
			r.solid, r.soft = r.length+1-streak, r.length+1
		}
	}
	return r
}

// stamp puts a sprite's top left corner there.
func (c *canvas) stamp(s *sprite, corner image.Point) {
	from, to := max(0, c.top-corner.Y), min(s.h, c.bottom-corner.Y)
	if from >= to {
		return
	}
	runs, rest := s.runs[s.starts[from].run:s.starts[to].run], s.pix[s.starts[from].pix:]
	if corner.X >= 0 && corner.X+s.w <= c.w {
		stampWhole(c.pix, corner.Y*c.stride+corner.X, c.stride, runs, rest)
		return
	}
	for _, r := range runs {
		left := corner.X + int(r.x)
		dst, x := within(c.row(corner.Y+int(r.y)), left, left+int(r.length))
		for i, below := range dst {
			dst[i] = rest[x-left+i].over(below)
		}
		rest = rest[r.length:]
	}
}

func stampWhole(onto []colour, origin, stride int, runs []run, pix []colour) {
	next := 0
	for i := range runs {
		r := &runs[i]
		at, n := origin+int(r.y)*stride+int(r.x), int(r.length)
		dst, src := onto[at:at+n], pix[next:next+n]
		src, next = src[:len(dst)], next+n
		for x := range int(r.solid) {
			dst[x] = src[x].over(dst[x])
		}
		for x, last := int(r.solid), int(r.soft)-minSolid; x < int(r.soft); x += minSolid {
			from := min(x, last)
			copyBlock(dst[from:from+minSolid], src[from:from+minSolid])
		}
		for x := int(r.soft); x < len(dst); x++ {
			dst[x] = src[x].over(dst[x])
		}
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
