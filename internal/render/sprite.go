package render

import (
	"image"

	"darkcosmos/internal/fixed"
)

// sprite is a square picture cut into runs, so that drawing skips what is clear and copies what is solid.
type sprite struct {
	size int
	runs []run
}

type run struct {
	x, y  int
	pix   []colour
	solid bool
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
				s.runs = append(s.runs, run{x, y, row[x:end], solid})
			}
			x = max(end, x+1)
		}
	}
	return s
}

func (c *canvas) stamp(s *sprite, at point) {
	left, top := round(at.x-float32(s.size)/2), round(at.y-float32(s.size)/2)
	whole := left >= 0 && top >= 0 && left+s.size <= c.w && top+s.size <= c.h
	for i := range s.runs {
		r := &s.runs[i]
		x, y, pix := left+r.x, top+r.y, r.pix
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

// sheet is a figure's sprites at one scale, each painted when it is first needed.
type sheet struct {
	figure
	scale   float32
	sprites []*sprite // one for each of a power of two of headings
}

func newSheet(f figure, headings int) *sheet {
	return &sheet{figure: f, sprites: make([]*sprite, headings)}
}

// draw stamps the sheet's figure at that many pixels per unit.
func (c *canvas) draw(s *sheet, at point, facing fixed.Angle, scale float32) {
	if !c.shows(at, s.radius*scale) {
		return
	}
	if s.scale != scale {
		s.scale = scale
		clear(s.sprites)
	}
	n := len(s.sprites)
	i := (int(facing)*n + 128) >> 8 & (n - 1)
	if s.sprites[i] == nil {
		s.sprites[i] = newSprite(s.paint(2*round(s.radius*scale)+2, scale, direction(float32(i)/float32(n))))
	}
	c.stamp(s.sprites[i], at)
}
