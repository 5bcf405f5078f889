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
	r.drawBonds()
	r.drawEffects()
	for s := range r.sim.Shots() {
		if s.Kind != game.Plasma {
			r.place(r.art.seats[s.Seat].shots[s.Kind], r.onScreen(s.At), s.Velocity.Angle())
		}
	}
	r.drawPilots()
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
	if portal.Needed > 1 {
		r.ring(at, r.pixels(game.GatherRadius), 1.5*r.zoom, wormhole.fade(0.5))
	}
	for i := range 4 {
		depth := 1 - float32(i)/4
		if !r.calm {
			depth -= r.cycle(30) / 4
		}
		r.ring(at, radius*depth, 2*r.zoom, wormhole.fade(depth*0.8))
	}
	r.ring(at, radius, 4*r.zoom, wormhole)
	for i := range 8 {
		r.disc(at.add(direction(float32(i)/8+r.cycle(300)).times(radius*1.2)), 3*r.zoom, white)
	}
}

// drawCues shows the suppressors' fields and where the tacklers will charge.
func (r *Renderer) drawCues() {
	field, cues := float32(r.tun.Suppressor.Range)*r.zoom, 0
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
			r.drawLane(at, heading(e.Heading), 260*r.zoom, r.pixels(e.Kind.Radius()))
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

// drawPilots puts the followed ship on top.
func (r *Renderer) drawPilots() {
	for i := range uint8(session.Seats) {
		r.drawPilot((r.seat + 1 + i) % session.Seats)
	}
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
			r.ring(at, float32(r.tun.Pilot.ReviveRange)*r.zoom, 1.5*r.zoom, col.fade(0.8-0.5*r.cycle(50)))
			r.ring(at, 28*r.zoom, 4*r.zoom, track)
			r.arc(at, 28*r.zoom, 4*r.zoom, float32(p.RevivePercent)/100, col)
		}
		return
	}
	r.drawWake(p, at, col)
	if p.Feats.Has(game.Legend) {
		r.ring(at, 22*r.zoom, 1.5*r.zoom, gold)
	}
	if p.Tethered {
		r.drawTether(seat, at)
	}
	hull := art.hulls[p.Hull]
	if p.Dashing || p.HitTicks > game.EffectTicks/2 && !r.calm {
		hull = art.struck[p.Hull]
	}
	r.place(hull, at, p.Heading)
	if p.Assist {
		r.place(art.assist, at.add(point{21, 17}.times(r.zoom)), 0)
	}
	if hurt := clamp(float32(p.HitTicks) / game.EffectTicks); hurt > 0 {
		r.ring(at, 30*r.zoom, 4*hurt*r.zoom, alarm.fade(hurt))
	}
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

// drawBonds shows the Tripwires and the Lifelines.
func (r *Renderer) drawBonds() {
	for seat := range uint8(session.Seats) {
		p := &r.pilots[seat]
		for friend := range p.Wired.All() {
			if friend > seat || !r.pilots[friend].Wired.Has(seat) {
				r.drawWire(r.onScreen(p.At), r.onScreen(r.pilots[friend].At), tint(seat), tint(friend))
			}
		}
		for friend := range p.Mending.All() {
			r.drawLifeline(r.onScreen(p.At), r.onScreen(r.pilots[friend].At))
		}
	}
}

// drawWire is a zigzag that crackles, from one ship's tint to the other's.
func (r *Renderer) drawWire(a, b point, first, last colour) {
	const kinks = 14
	way, from, seed := b.sub(a), a, r.tick/4*kinks
	if r.calm {
		seed = 0
	}
	side := point{-way.y, way.x}.times(r.zoom / max(1, way.length()))
	for i := range uint32(kinks) {
		along := float32(i+1) / kinks
		to := a.add(way.times(along)).add(side.times((float32(i%2)*2 - 1) * (2 + 5*chance(seed+i))))
		r.line(from, to, 2*r.zoom, first.mix(last, along).mix(white, 0.35))
		from = to
	}
}

// drawLifeline sends crosses to a friend.
func (r *Renderer) drawLifeline(a, b point) {
	const crosses = 4
	arm, thick := 4.5*r.zoom, 1.5*r.zoom
	for i := range crosses {
		at := a.add(b.sub(a).times((float32(i) + r.cycle(40)) / crosses))
		r.rect(at.x-arm, at.y-thick, 2*arm, 2*thick, tint(uint8(3)))
		r.rect(at.x-thick, at.y-arm, 2*thick, 2*arm, tint(uint8(3)))
	}
}
