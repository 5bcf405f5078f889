//go:build !js

package render

// skyRows is the number of different rows in the sky's tile. Its clouds are so soft that a row can stand for
// several, and then a frame reads a quarter as much memory.
const skyRows = 2 * cloudCells

// sky is a square of nebula that tiles without a seam.
type sky struct {
	palette, size int
	pix           []colour
}

func (s *sky) paint(palette, size int) {
	grid := canvasOf(paintClouds(palette))
	*s = sky{palette, size, make([]colour, size*skyRows)}
	for y := range skyRows {
		down := y * 256 * cloudCells / skyRows
		above, below := grid.row(down>>8), grid.row((down>>8+1)%cloudCells)
		for x := range size {
			across := x * 256 * cloudCells / size
			left, right, share := across>>8, (across>>8+1)%cloudCells, uint32(across&0xff)
			// Rounding by chance blends without bands.
			dice := wide(scramble(uint32(y*size+x))&0xff) * (lowBytes / 0xff)
			mix := func(a, b colour, share uint32) colour {
				return (a.wide()*wide(256-share) + b.wide()*wide(share) + dice).narrow()
			}
			s.pix[y*size+x] = mix(mix(above[left], above[right], share), mix(below[left], below[right], share), uint32(down&0xff))
		}
	}
}

func wrap(n, size int) int { return (n%size + size) % size }

func (p *Painter) tile(palette int, drift point, size int) {
	if p.sky.palette != palette || p.sky.size != size {
		p.sky.paint(palette, size)
	}
	left, top, last := wrap(round(drift.x), size), round(drift.y), -1
	for y := p.top; y < p.bottom; y++ {
		n, row := wrap(y+top, size)*skyRows/size, p.row(y)
		if n == last {
			copy(row, p.row(y-1))
			continue
		}
		from := p.sky.pix[n*size:][:size]
		for x := copy(row, from[left:]); x < len(row); {
			x += copy(row[x:], from)
		}
		last = n
	}
}
