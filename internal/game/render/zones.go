package render

import (
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/fixed"
)

// drawZones shows the hazards, the Hive's attacks and the vortices.
func (r *Renderer) drawZones() {
	for z := range r.sim.Zones() {
		at, radius := r.onScreen(z.At), r.pixels(z.Radius)
		switch z.Kind {
		case game.Pulse:
			r.drawPulse(&z, at, radius)
		case game.Vortex:
			r.ring(at, radius*(1-r.cycle(30)), 2*r.zoom, tint(z.Seat).fade(0.6))
		default:
			r.ring(at, radius, 2*r.zoom, fire)
			r.disc(at, radius*float32(z.Age)/float32(z.Ticks), fire.fade(0.25))
		}
	}
	if flow := inUnits(r.sim.Current()); flow != (point{}) {
		from := r.centre().add(point{0, 120 * r.zoom})
		r.dotted(from, from.add(flow.times(160*r.zoom)), 2, gemBlue)
	}
}

func (r *Renderer) drawPulse(z *game.Zone, at point, radius float32) {
	for turn := range 256 {
		a := fixed.Angle(turn)
		from, to := at.add(heading(a).times(radius)), at.add(heading(a+1).times(radius))
		if z.Solid(a) && r.shows(from, 60*r.zoom) {
			r.line(from, to, 8*r.zoom, fire)
		}
	}
}

func (r *Renderer) drawChests() {
	for c := range r.sim.Chests() {
		at, radius := r.onScreen(c.At), r.pixels(game.ChestRadius)
		r.disc(at, radius*0.7, gold)
		r.ring(at, radius*(1+r.cycle(40)), 2*r.zoom, gold.fade(1-r.cycle(40)))
	}
}

// drawBonds shows a ship's Tripwire and Lifeline, and the halo of a Legend.
func (r *Renderer) drawBonds(p *game.Pilot, at point, col colour) {
	for friend := range p.Wired.All() {
		r.line(at, r.onScreen(r.pilots[friend].At), 2*r.zoom, col.fade(0.7))
	}
	for friend := range p.Mending.All() {
		r.dotted(at, r.onScreen(r.pilots[friend].At), 1.5, mint)
	}
	if p.Feats.Has(game.Legend) {
		r.ring(at, 22*r.zoom, 1.5*r.zoom, gold)
	}
}
