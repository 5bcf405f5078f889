package render

import (
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// largeBlast is the size from which an explosion is that of a ship, a guardian or a boss.
const largeBlast = 4 * game.ShipRadius

// age is the share of its life that an effect has behind it.
func (r *Renderer) age(e game.Effect) float32 {
	return (float32(e.Age) + 1 - r.behind) / game.EffectTicks
}

// shake moves the camera by a few units after a hit on the crew, or a large blast in sight.
func (r *Renderer) shake() {
	var force float32
	for seat := range r.crew.All() {
		force = max(force, 0.7*clamp(float32(r.pilots[seat].HitTicks)/game.EffectTicks))
	}
	for e := range r.sim.Effects() {
		switch {
		case e.Kind == game.Explosion && e.Size >= largeBlast && r.shows(r.onScreen(e.At), 0):
			force = max(force, 1-r.age(e))
		case e.Kind == game.Impact && r.shows(r.onScreen(e.At), 0):
			force = max(force, 0.55*(1-r.age(e)))
		}
	}
	const most = 8 // units
	r.camera = r.camera.add(point{direction(r.cycle(7)).y, direction(r.cycle(5)).x}.times(most * force * force))
}

func (r *Renderer) drawEffects() {
	// A Lighthouse flashes many times a second. Only its latest flash is drawn, and turned on smoothly.
	var latest [session.Seats]uint8
	for e := range r.sim.Effects() {
		if e.Kind == game.Ray {
			latest[e.Seat] = max(latest[e.Seat], game.EffectTicks-e.Age)
		}
	}
	for e := range r.sim.Effects() {
		if e.Kind != game.Ray {
			r.drawEffect(e)
		} else if latest[e.Seat] == game.EffectTicks-e.Age {
			r.drawRay(e)
		}
	}
}

// rayTurn is how far the game turns a Lighthouse in a tick.
const rayTurn = 2

func (r *Renderer) drawRay(e game.Effect) {
	at, col := r.onScreen(r.pilots[e.Seat].At), tint(e.Seat)
	turns := (float32(e.Heading) + rayTurn*(float32(e.Age)-r.behind)) / 256
	end := func(turns float32) point { return at.add(direction(turns).times(r.pixels(e.Size))) }
	if !r.shows(at, r.pixels(e.Size)) {
		return
	}
	if !r.calm {
		r.facet(col.fade(0.3), at, end(turns), end(turns-0.01))
		r.facet(col.fade(0.12), at, end(turns-0.01), end(turns-0.024))
	}
	r.line(at, end(turns), 2.5*r.zoom, col.mix(white, 0.6).fade(r.glare(1)))
}

// glare is a brightness that the reduced-motion setting turns down.
func (r *Renderer) glare(share float32) float32 {
	if r.calm {
		return share * 0.4
	}
	return share
}

func (r *Renderer) drawEffect(e game.Effect) {
	at, size, col := r.onScreen(e.At), r.pixels(e.Size), tint(e.Seat)
	if !r.shows(at, 2*size) {
		return
	}
	age, id := r.age(e), scramble(uint32(e.At.X*31+e.At.Y))
	left := 1 - age
	spread := 1 - left*left*left // fast at first
	if r.calm {
		spread = 1 // it fades where it ends
	}
	switch e.Kind {
	case game.Explosion, game.Impact:
		r.drawBurst(id, at, size, age, e.Size >= largeBlast)
	case game.Spark:
		if age < 0.5 && !r.calm {
			r.debris(id, at, size*4*spread, 3, 1.8*left, col.mix(white, 0.6))
		}
	case game.NovaRing:
		r.ring(at, size*spread, (1+4*left)*r.zoom, col.fade(r.glare(left*0.8)))
	case game.Shockwave:
		for i := range 12 {
			out := heading(fixed.Angle(i * 256 / 12))
			tip := at.add(out.times(size*spread + 14*r.zoom))
			r.chevron(tip, out.times(11*r.zoom), 3.5*r.zoom, col.mix(white, 0.6).fade(r.glare(left)))
		}
	case game.Blast:
		r.ring(at, size*spread, (1+3*left)*r.zoom, col.fade(r.glare(left*0.6)))
	case game.Beam:
		if age < 0.7 {
			end := at.add(heading(e.Heading).times(size))
			r.line(at, end, 11*left*r.zoom, col.fade(r.glare(left*0.7)))
			r.line(at, end, 3*left*r.zoom, white.fade(r.glare(left)))
		}
	case game.HealRing:
		r.ring(at, size*spread, 1.5*r.zoom, mint.fade(r.glare(left*0.4)))
	case game.Pickup:
		ship := r.onScreen(r.pilots[e.Seat].At)
		r.ring(ship, size*(1.2+left), 1.5*r.zoom, gemBlue.fade(r.glare(left*0.6)))
		if !r.calm {
			r.glint(ship.add(direction(chance(id)).times(size*(1.4+spread))), point{0, 8 * left * r.zoom}, gemBlue.mix(white, 0.7))
		}
	case game.Warp:
		if !r.calm {
			size *= 2 * left
		}
		r.ring(at, size, 3*r.zoom, col.fade(r.glare(age)))
		r.debris(id, at, size, 10, 2, col)
	case game.Treasure, game.Evolved:
		r.ring(at, size*spread, (1+5*left)*r.zoom, gold.fade(r.glare(left)))
		for i := range uint32(12) {
			star := at.add(direction(float32(i) / 12).times(size * spread * (0.7 + 0.6*float32(i%2))))
			r.glint(star, point{0, 16 * left * r.zoom}, white.mix(gold, age).fade(r.glare(1)))
		}
	}
}

// drawBurst is a flash, a ring and flying embers.
func (r *Renderer) drawBurst(id uint32, at point, size, age float32, large bool) {
	left := 1 - age
	if r.calm {
		r.ring(at, size, 2*r.zoom, fire.fade(left*0.5))
		return
	}
	spread, embers := 1-left*left*left, gold.mix(alarm, age)
	if age < 0.4 {
		flash := min(size, 60*r.zoom) // a larger one would dazzle, and hide shots
		r.disc(at, flash*0.5*(1-age*2.5), white.mix(fire, age*2.5))
		r.glint(at, direction(chance(id)).times(flash*1.3*(1-age*2)), white.mix(fire, age*2.5))
	}
	r.ring(at, size*spread, 2*r.zoom, fire.fade(left*0.8))
	r.debris(id, at, size*1.6*spread, 7, 2.4*left, embers)
	if large {
		r.ring(at, size*0.7*spread, 7*left*r.zoom, gold.fade(left*0.7))
		r.streaks(id+7, at, size*1.5*spread, 14, 3*left, embers)
	}
}

// glint draws a star of four thin points, one of which reaches along ray.
func (r *Renderer) glint(at, ray point, col colour) {
	for range 2 {
		waist := point{-ray.y, ray.x}.times(0.2)
		r.facet(col, at.add(ray), at.add(waist), at.sub(ray), at.sub(waist))
		ray = point{-ray.y, ray.x}
	}
}

// scatter is where one piece of a burst flies, the same on every frame.
func scatter(id uint32) point {
	return heading(fixed.Angle(scramble(id))).times(0.45 + 0.55*chance(id+99))
}

func (r *Renderer) debris(id uint32, at point, reach float32, specks uint32, radius float32, col colour) {
	for i := range specks {
		r.disc(at.add(scatter(id+i).times(reach)), radius*r.zoom, col)
	}
}

func (r *Renderer) streaks(id uint32, at point, reach float32, count uint32, width float32, col colour) {
	for i := range count {
		way := scatter(id + i).times(reach)
		r.line(at.add(way.times(0.8)), at.add(way), width*r.zoom, col)
	}
}
