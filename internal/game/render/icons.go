package render

import "darkcosmos/internal/game"

func upgradeFigure(u game.Upgrade) figure {
	if u >= game.Ricochet {
		return evolutionFigure(u)
	}
	c, main, light := tint(uint8(0)), shape(nil), shape(nil)
	switch u {
	case game.Blaster:
		main, light = mirrored(stroke(-11, 7, 3, 7, 3.6)), stroke(-4, 0, 12, 0, 3.6)
	case game.Scatter:
		main = mirrored(union(stroke(-11, 1, 7, 11, 2.4), stroke(-11, 0, 3, 0, 2.4)))
		light = mirrored(union(circle(11, 0, 2.4), circle(9, 6, 2)))
	case game.Nova:
		main, light = outline(circle(0, 0, 12.5), 2.2), star(16, 9, 4.5)
	case game.Seeker:
		main, light = winged(14, 0, 7, 4.5, -3, 4.5, -9, 10, -7, 0), union(winged(-9, 2.5, -15, 0), circle(5, 0, 1.8))
	case game.Lance:
		main = union(stroke(-12, 0, 13, 0, 4.6), outline(circle(3, 0, 7.5), 1.6))
		light = union(stroke(-12, 0, 13, 0, 1.6), moved(star(8, 6, 2), -9, 0))
	case game.Power:
		c, main, light = fire, star(16, 14, 8), star(8, 6.5, 3)
	case game.RapidFire:
		c, main = gold, polygon(4, -14, -9, 2, -1, 2, -4, 14, 9, -3, 1, -3)
	case game.Thrusters:
		c, main, light = fire, winged(-2, 7, -9, 6, -6, 3, -15, 0), winged(13, 4, 5, 4, 0, 9)
	case game.Plating:
		c, main, light = steel, polygon(0, -13, 11, -9, 10, 4, 0, 14, -10, 4, -11, -9), polygon(0, -9, 0, 9.5, -6.6, 2.6, -7.4, -6.4)
	case game.Magnet:
		bend := func(p point) float32 { return max(abs(point{min(p.x, 0), p.y}.length()-8.5)-3.2, p.x-7) }
		c, main, light = alarm, bend, mirrored(polygon(7, 5.3, 12, 5.3, 12, 11.7, 7, 11.7))
	case game.Repair:
		c, main, light = tint(uint8(3)), cross(9, 8), cross(8, 2)
	case game.Reactor:
		c, main, light = tint(uint8(2)), union(outline(star(6, 13, 13), 2.2), outline(circle(0, 0, 7), 1.4)), circle(0, 0, 3.6)
	case game.Tripwire:
		main = union(union(stroke(-11, 8, -5, -3, 2.4), stroke(-5, -3, 5, 3, 2.4)), stroke(5, 3, 11, -8, 2.4))
		light = union(circle(-11, 8, 3.6), circle(11, -8, 3.6))
	case game.Lifeline:
		heart := mirroredAcross(union(circle(6, -4.5, 7.2), polygon(0, -4, 11.3, 0.4, 0, 13, -4, 0)))
		c, main, light = tint(uint8(3)), heart, moved(cross(4, 3), 0, 0.5)
	default:
		c, main, light = gold, outline(polygon(-11, -10, 11, -10, 11, 10, -11, 10), 2.6), cross(4.5, 3)
	}
	f := figure{17, []layer{fill(main, c)}}
	if light != nil {
		f.layers = append(f.layers, fill(light, white))
	}
	return f
}

// evolutionFigure is a medal, which tells an evolution from all else even when it is small.
func evolutionFigure(u game.Upgrade) figure {
	var main, light shape
	switch u {
	case game.Ricochet:
		main = union(stroke(-9, 4, -4, -6, 2.2), union(stroke(-4, -6, 2, 6, 2.2), stroke(2, 6, 7, -3, 2.2)))
		light = union(polygon(9.5, -7.5, 9.6, -0.5, 3.6, -3.8), union(circle(-4, -6, 2.2), circle(2, 6, 2.2)))
	case game.Minelayer:
		main = union(circle(0, 0, 6.8), union(cross(9, 2.4), mirrored(mirroredAcross(stroke(0, 0, 6.4, 6.4, 2.4)))))
		light = circle(0, 0, 2.8)
	case game.Repulsor:
		arrow := mirrored(mirroredAcross(stroke(10, 0, 6.4, 3.6, 2.2)))
		main, light = union(arrow, func(p point) float32 { return arrow(point{p.y, p.x}) }), circle(0, 0, 3.2)
	case game.Singularity:
		light = circle(0, 0, 2.4)
		main = light
		for i := range 18 {
			arm, step := float32(i/6)/3, float32(i%6)
			a, b := direction(arm+step*0.07).times(2+1.4*step), direction(arm+(step+1)*0.07).times(3.4+1.4*step)
			main = union(main, stroke(a.x, a.y, b.x, b.y, 2.4-0.2*step))
		}
	default:
		main = mirroredAcross(polygon(2, -4, 10.5, -7.5, 11.5, 0))
		light = union(polygon(-2, -1, 2, -1, 4, 10, -4, 10), circle(0, -4.4, 2.8))
	}
	medal := grow(star(24, 16, 14.2), 0.5)
	return figure{17, []layer{
		fill(medal, gold), fill(circle(0, 0, 13), ink), fill(main, tint(uint8(0))), fill(light, white),
	}}
}
