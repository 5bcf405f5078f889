package render

import (
	"image"

	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
)

// palette is the look of one arena.
type palette struct{ cloud, wisp, rock colour }

var palettes = [...]palette{
	{rgb(0x14265c), rgb(0x3a1c5c), rgb(0x69738f)},
	{rgb(0x3c1638), rgb(0x48281c), rgb(0x8a7268)},
	{rgb(0x0b3640), rgb(0x152452), rgb(0x5c7f86)},
}

// noise is smooth, from 0 to 1, and repeats when x or y grows by 1.
func noise(seed uint32, x, y float32) (sum float32) {
	weight := float32(0.53)
	for cells := 3; cells <= 24; cells *= 2 {
		cx, cy := floor(x*float32(cells)), floor(y*float32(cells))
		ease := func(t float32) float32 { return t * t * (3 - 2*t) }
		u, v := ease(x*float32(cells)-float32(cx)), ease(y*float32(cells)-float32(cy))
		at := func(dx, dy int) float32 {
			return chance(seed<<24 + uint32(cells<<16+(cx+dx)%cells<<8+(cy+dy)%cells))
		}
		sum += weight * ((at(0, 0)*(1-u)+at(1, 0)*u)*(1-v) + (at(0, 1)*(1-u)+at(1, 1)*u)*v)
		weight /= 2
	}
	return sum
}

// cloudCells is the side of the grid that the clouds are worked out on. They are soft enough to stretch.
const cloudCells = 128

func paintClouds(palette int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, cloudCells, cloudCells))
	grid, p := canvasOf(img), palettes[palette]
	for y := range cloudCells {
		for x := range cloudCells {
			thick := func(seed int) float32 {
				return (noise(uint32(2*palette+seed), float32(x)/cloudCells, float32(y)/cloudCells) - 0.42) * 1.9
			}
			grid.row(y)[x] = ink.mix(p.cloud, thick(0)).mix(p.wisp, thick(1)*0.8)
		}
	}
	return img
}

func (r *Renderer) drawSky(arena int) {
	size := float32(1024)
	if r.fullZoom > 1.5 {
		size = 2048
	}
	r.palette = arena % len(palettes)
	drift := r.camera.times(0.1 * r.fullZoom)
	r.add(Sky, r.palette, white, [8]float32{drift.x, drift.y, size})
}

func (r *Renderer) drawStarfield() {
	r.drawStars(1, 0.15, 58, 0.6)
	r.drawStars(2, 0.3, 120, 0.9)
	r.drawStars(3, 0.55, 260, 1.25)
}

var starColours = func() (colours [256]colour) {
	for i := range colours {
		colours[i] = paper.mix(gemBlue, float32(i/16)/32).fade(0.25 + 0.55*float32(i%16)/16)
	}
	return colours
}()

// drawStars puts one star in each cell of a layer that moves by a share of the camera's travel.
// Stars are too far away to shrink when the camera pulls back.
func (r *Renderer) drawStars(layer uint32, parallax, cell, radius float32) {
	corner := r.camera.times(parallax).sub(r.centre().times(1 / r.fullZoom))
	for y := floor(corner.y / cell); (float32(y)*cell-corner.y)*r.fullZoom < float32(r.Height); y++ {
		for x := floor(corner.x / cell); (float32(x)*cell-corner.x)*r.fullZoom < float32(r.Width); x++ {
			id := scramble(layer<<28 + uint32(y)<<14 + uint32(x))
			// The top 12 bits place it across its cell, the next 12 down it, and the last 8 pick its colour.
			in := point{float32(id >> 20), float32(id >> 8 & 0xfff)}.times(1.0 / 0x1000)
			at := point{float32(x), float32(y)}.add(in).times(cell).sub(corner).times(r.fullZoom)
			r.disc(at, radius*r.fullZoom, starColours[id&0xff])
		}
	}
}

func (r *Renderer) drawArena(a *content.Arena) {
	w, h := float32(r.Width), float32(r.Height)
	from, to := r.onScreen(fixed.Vec{}), r.onScreen(fixed.Units(a.Width, a.Height))
	void := rgb(0x04060e)
	r.rect(0, 0, w, from.y, void)
	r.rect(0, to.y, w, h-to.y, void)
	r.rect(0, 0, from.x, h, void)
	r.rect(to.x, 0, w-to.x, h, void)
	r.drawStarfield()
	for _, fence := range [...]struct{ width, share float32 }{{12, 0.08}, {6, 0.16}, {2, 0.7}} {
		t, col := fence.width*r.zoom, steel.fade(fence.share)
		r.rect(from.x-t, from.y-t, to.x-from.x+2*t, t, col)
		r.rect(from.x-t, to.y, to.x-from.x+2*t, t, col)
		r.rect(from.x-t, from.y, t, to.y-from.y, col)
		r.rect(to.x, from.y, t, to.y-from.y, col)
	}
	for _, rock := range a.Rocks {
		if at, radius := r.onScreen(fixed.Units(rock.X, rock.Y)), float32(rock.Radius)*r.zoom; r.shows(at, radius*1.1) {
			r.drawRock(at, radius, min(maxRockSides, 8+2*int(rock.Radius/35)), scramble(uint32(rock.X<<16+rock.Y)))
		}
	}
}

const maxRockSides = 24

// drawRock cuts a rock like a gem, lit from the top left. Its corners stay close to the circle
// that ships collide with.
func (r *Renderer) drawRock(at point, radius float32, sides int, id uint32) {
	stone, light := palettes[r.palette].rock, point{-0.6, -0.8}
	var rim, ridge [maxRockSides]point
	for i := range sides {
		n := id + uint32(4*i)
		turns := chance(id) + (float32(i)+0.5*chance(n+1))/float32(sides)
		rim[i] = direction(turns).times(0.94 + 0.13*chance(n+2))
		ridge[i] = direction(turns + 0.5/float32(sides)).times(0.5 + 0.2*chance(n+3)).add(light.times(0.08))
	}
	place := func(p point) point { return at.add(p.times(radius)) }
	face := func(a, b, c point, n int) {
		lit := 0.42 + 0.34*a.add(b).add(c).times(1.0/3).dot(light) + 0.09*chance(id+uint32(n)+999)
		r.facet(ink.mix(stone, lit), place(a), place(b), place(c))
	}
	peak := direction(chance(id + 7)).times(0.15)
	for i := range sides / 2 {
		a, b, c := 2*i, 2*i+1, (2*i+2)%sides
		face(rim[a], rim[b], ridge[a], 4*i)
		face(rim[b], ridge[c], ridge[a], 4*i+1)
		face(rim[b], rim[c], ridge[c], 4*i+2)
		face(ridge[a], ridge[c], peak, 4*i+3)
	}
	for i := range sides {
		a, b := rim[i], rim[(i+1)%sides]
		r.line(place(a), place(b), 1.6*r.zoom, ink.mix(stone, 0.68+0.16*a.add(b).dot(light)))
	}
}
