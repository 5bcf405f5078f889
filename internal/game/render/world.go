package render

import (
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// maxCues bounds the fields and warning lines of a frame. More would only hide each other.
const maxCues = 16

// drawWorld goes from what matters least to what matters most.
func (r *Renderer) drawWorld() {
	r.drawPortal()
	r.drawCues()
	r.drawZones()
	r.drawChests()
	for g := range r.sim.Gems() {
		r.place(r.art.gem(g), r.onScreen(g.At), 0)
	}
	for e := range r.sim.Enemies() {
		r.drawEnemy(e)
	}
	r.drawBoss()
	for e := range r.sim.Effects() {
		r.drawEffect(e)
	}
	for s := range r.sim.Shots() {
		if s.Kind != game.Plasma {
			r.place(r.art.seats[s.Seat].shots[s.Kind], r.onScreen(s.At), s.Velocity.Angle())
		}
	}
	for i := range uint8(session.Seats) {
		r.drawPilot((r.seat + 1 + i) % session.Seats)
	}
	for s := range r.sim.Shots() {
		if s.Kind == game.Plasma {
			r.place(r.art.plasma, r.onScreen(s.At), 0)
		}
	}
}

// place draws a figure of the world. Its picture is that of the full zoom, so that pulling back paints nothing anew.
func (r *Renderer) place(s *sheet, at point, facing fixed.Angle) {
	r.drawShrunk(s, at, facing, r.fullZoom, r.shrink)
}

func (a *art) gem(g game.Gem) *sheet {
	switch {
	case g.Gold:
		return a.coin
	case g.Value >= 10:
		return a.gems[2]
	case g.Value >= 3:
		return a.gems[1]
	}
	return a.gems[0]
}

// cycle runs from 0 to 1 in that many ticks, again and again.
func (r *Renderer) cycle(ticks uint32) float32 {
	return (float32(r.tick%ticks) + 1 - r.behind) / float32(ticks)
}

func (r *Renderer) drawPortal() {
	portal := r.sim.Portal()
	if portal.Stage != game.PortalOpen && portal.Stage != game.PortalChoosing {
		return
	}
	at, radius := r.onScreen(portal.At), r.pixels(game.PortalRadius)
	r.disc(at, radius*1.2, wormhole.fade(0.1))
	r.disc(at, radius, ink.mix(wormhole, 0.12))
	for i := range 4 {
		depth := 1 - (float32(i)+r.cycle(30))/4
		r.ring(at, radius*depth, 2*r.zoom, wormhole.fade(depth*0.8))
	}
	r.ring(at, radius, 4*r.zoom, wormhole)
	for i := range 8 {
		r.disc(at.add(direction(float32(i)/8+r.cycle(300)).times(radius*1.2)), 3*r.zoom, white)
	}
}

// drawCues shows the suppressors' fields and where the tacklers will charge.
func (r *Renderer) drawCues() {
	field, cues := float32(r.sim.Tunables().Suppressor.Range)*r.zoom, 0
	for e := range r.sim.Enemies() {
		if cues == maxCues {
			break
		}
		if e.Kind != game.Suppressor && e.Stance != game.WindingUp {
			continue
		}
		at := r.onScreen(e.At)
		if !r.shows(at, field) {
			continue
		}
		if cues++; e.Stance == game.WindingUp {
			r.dotted(at, at.add(heading(e.Heading).times(260*r.zoom)), 2.2, fire)
			continue
		}
		r.ring(at, field, 1.2*r.zoom, steel.fade(0.28))
	}
}

// dotted draws dots that run from a to b and fade on the way.
func (r *Renderer) dotted(a, b point, radius float32, col colour) {
	const dots = 14
	for i := range dots {
		along := (float32(i) + r.cycle(12)) / dots
		r.disc(a.add(b.sub(a).times(along)), radius*r.zoom, col.fade(0.9-0.7*along))
	}
}

func (r *Renderer) drawEnemy(e game.Enemy) {
	at, sheet := r.onScreen(e.At), r.art.enemies[e.Kind]
	if e.Flash > 0 || e.Stance == game.WindingUp && r.tick/10%2 == 0 {
		sheet = r.art.struck[e.Kind]
	}
	if e.Stance == game.Charging {
		tail := at.sub(heading(e.Heading).times(3 * r.pixels(e.Kind.Radius())))
		r.dotted(at, tail, 4, fire)
	}
	if e.Elite {
		r.ring(at, 1.7*r.pixels(e.Kind.Radius()), 3*r.zoom, gold)
	}
	r.place(sheet, at, e.Heading)
}

func (r *Renderer) drawBoss() {
	boss, phase := r.sim.Boss()
	at, facing := r.onScreen(boss.At), heading(boss.Heading)
	if phase == 0 {
		return
	}
	if boss.Stance == game.WindingUp {
		r.dotted(at, at.add(facing.times(450*r.zoom)), 9, fire)
	}
	// It grows more blades with each phase.
	blades, col := 2+2*phase, [game.BossPhases]colour{plasma, fire, gold}[phase-1]
	for i := range blades {
		out := direction(float32(i)/float32(blades) + r.cycle(uint32(480/phase))).times(r.zoom)
		elbow := at.add(point{84, 0}.turned(out))
		r.line(at.add(point{50, -14}.turned(out)), elbow, 6*r.zoom, ink.mix(alarm, 0.7))
		r.line(elbow, at.add(point{88, 26}.turned(out)), 3.5*r.zoom, col)
	}
	r.drawEnemy(boss)
	eye := at.add(facing.times(9 * r.zoom))
	r.disc(eye, 17*r.zoom, col)
	r.disc(eye, 12*r.zoom, col.mix(white, 0.6))
	slit := point{0, 8 * r.zoom}.turned(facing)
	r.line(eye.add(slit), eye.sub(slit), 6*r.zoom, ink)
}

func (r *Renderer) drawPilot(seat uint8) {
	p, art, col := &r.pilots[seat], &r.art.seats[seat], tint(seat)
	if !p.Present {
		return
	}
	at := r.onScreen(p.At)
	if p.DecoyTicks > 0 {
		decoy := r.onScreen(p.DecoyAt)
		r.ring(decoy, (14+46*r.cycle(40))*r.zoom, 2*r.zoom, col.fade(1-r.cycle(40)))
		r.place(art.decoy, decoy, fixed.Angle(r.tick*4))
	}
	if p.Parked || p.Downed {
		r.place(art.ghosts[p.Hull], at, p.Heading)
		if !p.Parked {
			r.ring(at, float32(r.sim.Tunables().Pilot.ReviveRange)*r.zoom, 1.5*r.zoom, col.fade(0.8-0.5*r.cycle(50)))
			r.ring(at, 28*r.zoom, 4*r.zoom, track)
			r.arc(at, 28*r.zoom, 4*r.zoom, float32(p.RevivePercent)/100, col)
		}
		return
	}
	r.drawWake(p, at, col)
	r.drawBonds(p, at, col)
	if p.Tethered {
		r.drawTether(seat, at)
	}
	hull := art.hulls[p.Hull]
	if p.Dashing || p.HitTicks > game.EffectTicks/2 {
		hull = art.struck[p.Hull]
	}
	r.place(hull, at, p.Heading)
	if p.SafeTicks > 0 {
		r.ring(at, 26*r.zoom, 1.5*r.zoom, white.fade(min(0.6, float32(p.SafeTicks)/30)))
	}
	if bay := r.sim.DroneBay(seat); bay.Deployed {
		for slot, kind := range bay.Loadout {
			facing := [game.DroneKindCount]fixed.Angle{game.Gunner: p.Heading, game.Guard: fixed.Angle(r.tick * 8)}[kind]
			r.place(art.drones[kind], r.onScreen(bay.At[slot]), facing)
		}
	}
}

func (r *Renderer) drawWake(p *game.Pilot, at point, col colour) {
	const puffs = 9
	back := inUnits(p.Velocity).times(-r.zoom)
	for i := range puffs {
		age := (float32(i) + r.cycle(3)) / puffs
		r.disc(at.add(back.times(2+11*age)), (5.5-4*age)*r.zoom, white.mix(col, 0.4+age).fade(0.55*(1-age)))
	}
}

func (r *Renderer) drawTether(seat uint8, at point) {
	var way point
	for other, p := range r.pilots {
		if uint8(other) != seat && p.Present && !p.Parked && !p.Downed {
			way = way.add(r.onScreen(p.At).sub(at))
		}
	}
	r.dotted(at, at.add(way.times(220*r.zoom/max(1, way.length()))), 2.5, tint(seat))
}

func (r *Renderer) drawEffect(e game.Effect) {
	at, size, col := r.onScreen(e.At), r.pixels(e.Size), tint(e.Seat)
	if !r.shows(at, 2*size) {
		return
	}
	age := (float32(e.Age) + 1 - r.behind) / game.EffectTicks
	left := 1 - age
	spread := 1 - left*left*left // fast at first
	switch e.Kind {
	case game.Explosion, game.Impact, game.Treasure:
		if age < 0.4 {
			r.glint(at, heading(e.Heading).times(size*(1-age*2)), white.mix(fire, age*2.5))
		}
		r.ring(at, size*spread, 2*r.zoom, fire.fade(left*0.8))
		r.debris(e, at, size*1.6*spread, 7, 2.4*left, gold.mix(alarm, age))
	case game.Spark:
		if age < 0.5 {
			r.debris(e, at, size*4*spread, 3, 1.8*left, col.mix(white, 0.6))
		}
	case game.NovaRing, game.Shockwave, game.Evolved:
		r.ring(at, size*spread, (1+4*left)*r.zoom, col.fade(left*0.8))
	case game.Blast:
		r.ring(at, size*spread, (1+3*left)*r.zoom, col.fade(left*0.6))
	case game.Beam, game.Ray:
		if age < 0.7 {
			end := at.add(heading(e.Heading).times(size))
			r.line(at, end, 11*left*r.zoom, col.fade(left*0.7))
			r.line(at, end, 3*left*r.zoom, white.fade(left))
		}
	case game.HealRing:
		r.ring(at, size*spread, 1.5*r.zoom, mint.fade(left*0.4))
	case game.Pickup:
		r.ring(r.onScreen(r.pilots[e.Seat].At), size*(1.2+left), 1.5*r.zoom, gemBlue.fade(left*0.6))
	case game.Warp:
		r.ring(at, size*2*left, 3*r.zoom, col.fade(age))
		r.debris(e, at, size*2*left, 10, 2, col)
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

// debris scatters specks, the same way on every frame of one effect.
func (r *Renderer) debris(e game.Effect, at point, reach float32, specks uint32, radius float32, col colour) {
	id := scramble(uint32(e.At.X*31 + e.At.Y))
	for i := range specks {
		way := heading(fixed.Angle(scramble(id + i)))
		r.disc(at.add(way.times(reach*(0.45+0.55*chance(id+i+99)))), radius*r.zoom, col)
	}
}
