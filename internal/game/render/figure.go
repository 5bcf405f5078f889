package render

import (
	"image"
	"slices"
)

// shape gives the distance from a point to its edge, in units: negative inside.
type shape func(p point) float32

// layer is one painted shape. With a glow it is a halo of that many units around the shape.
type layer struct {
	shape  shape
	colour colour
	glow   float32
}

// figure is a drawing that points along +x and fits within radius.
type figure struct {
	radius float32
	layers []layer
}

func fill(s shape, c colour) layer { return layer{shape: s, colour: c} }

func halo(s shape, c colour, units float32) layer { return layer{s, c.fade(0.55), units} }

// plated is the game's look for a body: a bright edge around a dark panel.
func plated(radius float32, body shape, c colour, details ...layer) figure {
	return figure{radius, append([]layer{fill(body, c), fill(grow(body, -1.8), ink.mix(c, 0.3))}, details...)}
}

func circle(x, y, radius float32) shape {
	return func(p point) float32 { return p.sub(point{x, y}).length() - radius }
}

func stroke(x0, y0, x1, y1, width float32) shape {
	a, way := point{x0, y0}, point{x1 - x0, y1 - y0}
	return func(p point) float32 {
		p = p.sub(a)
		return p.sub(way.times(clamp(p.dot(way)/way.dot(way)))).length() - width/2
	}
}

// polygon takes x, y of each corner in turn.
func polygon(xy ...float32) shape {
	return func(p point) float32 {
		least, sign := float32(1e9), float32(1)
		a := point{xy[len(xy)-2], xy[len(xy)-1]}
		for i := 0; i < len(xy); i += 2 {
			b := point{xy[i], xy[i+1]}
			way, to := b.sub(a), p.sub(a)
			if gap := to.sub(way.times(clamp(to.dot(way) / way.dot(way)))); gap.dot(gap) < least {
				least = gap.dot(gap)
			}
			if (a.y <= p.y) != (b.y <= p.y) && to.x < way.x*to.y/way.y {
				sign = -sign
			}
			a = b
		}
		return sign * sqrt(least)
	}
}

// winged is a polygon given by one side, from nose to tail, and mirrored across the x axis.
func winged(xy ...float32) shape {
	all := slices.Clone(xy)
	for i := len(xy) - 2; i >= 0; i -= 2 {
		if xy[i+1] != 0 {
			all = append(all, xy[i], -xy[i+1])
		}
	}
	return polygon(all...)
}

// star has corners that alternate between two radii. With equal ones it is a regular polygon.
func star(corners int, outer, inner float32) shape {
	var xy []float32
	for i := range corners {
		p := direction(float32(i) / float32(corners)).times([2]float32{outer, inner}[i%2])
		xy = append(xy, p.x, p.y)
	}
	return polygon(xy...)
}

func mirrored(s shape) shape { return func(p point) float32 { return s(point{p.x, abs(p.y)}) } }

func mirroredAcross(s shape) shape { return func(p point) float32 { return s(point{abs(p.x), p.y}) } }

func (f figure) enlarged(by float32) figure {
	large := figure{radius: f.radius * by}
	for _, l := range f.layers {
		scaled := func(p point) float32 { return l.shape(p.times(1/by)) * by }
		large.layers = append(large.layers, layer{scaled, l.colour, l.glow * by})
	}
	return large
}

func moved(s shape, x, y float32) shape {
	return func(p point) float32 { return s(p.sub(point{x, y})) }
}

func grow(s shape, by float32) shape { return func(p point) float32 { return s(p) - by } }

func outline(s shape, width float32) shape {
	return func(p point) float32 { return abs(s(p)) - width/2 }
}

func union(a, b shape) shape { return func(p point) float32 { return min(a(p), b(p)) } }

func cross(arm, width float32) shape {
	return union(stroke(-arm, 0, arm, 0, width), stroke(0, -arm, 0, arm, width))
}

// paint draws the figure, facing that way, in a new square picture.
func (f figure) paint(size int, pixelsPerUnit float32, facing point) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, size, size))
	c, back, centre := canvasOf(img), point{facing.x, -facing.y}, float32(size-1)/2
	for _, l := range f.layers {
		p, b := penOf(l.colour), brushOf(l.colour)
		for y := range size {
			dy := float32(y) - centre
			half := halfChord((f.radius+1)*(f.radius+1)*pixelsPerUnit*pixelsPerUnit, dy*dy)
			run, left := within(c.row(y), floor(centre-half)+1, floor(centre+half)+1)
			for i := 0; i < len(run); {
				d := l.shape(point{float32(left+i) - centre, dy}.times(1 / pixelsPerUnit).turned(back))
				// The distance to the edge also tells for how many pixels nothing changes.
				outside, inside := (d-l.glow)*pixelsPerUnit-0.5, -d*pixelsPerUnit-0.5
				switch {
				case outside >= 0:
					i += 1 + int(outside)
				case inside >= 0:
					end := min(len(run), i+1+int(inside))
					b.fill(run[i:end])
					i = end
				default:
					run[i] = run[i].toward(p.pure, int(l.cover(d, pixelsPerUnit)*float32(p.alpha)))
					i++
				}
			}
		}
	}
	return img
}

// cover is how much of the layer shows at a distance from its shape.
func (l *layer) cover(distance, pixelsPerUnit float32) float32 {
	if l.glow == 0 {
		return clamp(0.5 - distance*pixelsPerUnit)
	}
	near := clamp(1 - distance/l.glow)
	return near * near
}
