package render

import (
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// Whatever is about to hurt, and is no enemy, has the colour danger.

// drawZones shows the hazards, the Hive's attacks and the vortices.
func (r *Renderer) drawZones() {
	r.drawCurrent()
	r.drawBeacon()
	vortices := 0
	for z := range r.sim.Zones() {
		at, radius := r.onScreen(z.At), r.pixels(z.Radius)
		done := clamp((float32(z.Age) + 1 - r.behind) / float32(max(1, z.Ticks)))
		switch {
		case z.Kind == game.Pulse:
			r.drawPulse(&z, at, radius)
		case !r.shows(at, 4*radius):
		case z.Kind != game.Vortex:
			r.drawStrike(z.Kind, at, radius, done)
		case r.shows(at, radius) && vortices < maxCues:
			vortices++
			r.drawVortex(at, radius*clamp(min(8*done, 5*(1-done))), chance(uint32(z.At.X)), tint(z.Seat))
		}
	}
}

// drawStrike marks where a meteor or a bomb will land. It does when the inner ring meets the outer.
func (r *Renderer) drawStrike(kind game.ZoneKind, at point, radius, done float32) {
	r.ring(at, radius, 3*r.zoom, danger)
	r.ring(at, radius*done, 2*r.zoom, danger.fade(0.3+0.5*done))
	for i := range fixed.Angle(8) {
		out := heading(i * 32).times(radius)
		r.line(at.add(out.times(0.86)), at.add(out), 3*r.zoom, danger)
	}
	if kind == game.Bomb {
		r.place(r.art.bomb, at, 0)
		return
	}
	r.place(r.art.warning, at, 0)
	const falling = 0.3 // of the warning's time
	if height := (1 - done) / falling; height < 1 && !r.calm {
		back := point{0.5, -0.87}.times(radius)
		rock := at.add(back.times(3.5 * height))
		r.line(rock, rock.add(back.times(1.1)), 6*r.zoom, fire.fade(0.4))
		r.line(rock, rock.add(back.times(0.55)), 18*r.zoom, fire.fade(0.6))
		r.place(r.art.meteor, rock, 0)
	}
}

func (r *Renderer) drawVortex(at point, radius, turns float32, col colour) {
	if !r.calm {
		turns -= r.cycle(60)
	}
	const arms, steps = 3, 7
	bend := direction(0.065)
	for arm := range arms {
		out := direction(turns + float32(arm)/arms)
		from := at.add(out.times(radius * 0.12))
		for step := range steps {
			share := float32(step+1) / steps
			out = out.turned(bend)
			to := at.add(out.times(radius * (0.12 + 0.88*share*sqrt(share))))
			r.line(from, to, (4.6-3*share)*r.zoom, ink.mix(col, 1.15-0.5*share))
			from = to
		}
	}
	r.disc(at, radius*0.14, col.mix(white, 0.5))
	r.disc(at, radius*0.12, ink)
}

// drawPulse draws the wall, and dots ahead of it that show early where its gaps will pass.
func (r *Renderer) drawPulse(z *game.Zone, at point, radius float32) {
	radius = max(0, radius-r.behind*r.pixels(game.PulseSpeed))
	for turn := range 256 {
		a := fixed.Angle(turn)
		if !z.Solid(a) {
			continue
		}
		out := heading(a)
		if from := at.add(out.times(radius)); r.shows(from, 60*r.zoom) {
			r.line(from, at.add(heading(a+1).times(radius)), 7*r.zoom, danger)
		}
		for i := float32(1); i <= 4 && radius > 150*r.zoom; i++ {
			r.disc(at.add(out.times(radius+45*i*r.zoom)), 2*r.zoom, danger.fade(0.75-0.15*i))
		}
	}
}

// pulseWarning is how many ticks before a pulse its source and the banner say so.
const pulseWarning = 2 * session.TickRate

// pulseDue reports whether the arena is about to send out a pulse, and in how many ticks.
func (r *Renderer) pulseDue() (ticks int32, due bool) {
	every := max(1, r.tun.Hazard.PulseTicks)
	ticks = every - r.sim.Clock()%every
	return ticks, ticks <= pulseWarning && r.sim.Hazard(content.Pulses)
}

func (r *Renderer) arenaCentre() point {
	arena, _ := r.sim.Arena()
	return r.onScreen(fixed.Units(arena.Width/2, arena.Height/2))
}

// drawBeacon marks where the arena's pulses start. A ring closes in on it before each.
func (r *Renderer) drawBeacon() {
	if !r.sim.Hazard(content.Pulses) {
		return
	}
	at := r.arenaCentre()
	r.ring(at, 30*r.zoom, 2*r.zoom, danger.fade(0.35))
	if ticks, due := r.pulseDue(); due {
		r.ring(at, (30+90*float32(ticks)/pulseWarning)*r.zoom, 3*r.zoom, danger)
		r.place(r.art.warning, at, 0)
	}
}

// drawCurrent fills the arena with arrows, each of which drifts a little way and fades.
func (r *Renderer) drawCurrent() {
	flow := inUnits(r.sim.Current())
	if flow == (point{}) {
		return
	}
	const cell = 210
	flow = flow.times(r.zoom / flow.length())
	corner := r.camera.sub(r.centre().times(1 / r.zoom))
	for y := floor(corner.y/cell) - 1; (float32(y)*cell-corner.y)*r.zoom < float32(r.Height)+cell; y++ {
		for x := floor(corner.x/cell) - 1; (float32(x)*cell-corner.x)*r.zoom < float32(r.Width)+cell; x++ {
			id, life := scramble(uint32(y)<<14+uint32(x)), float32(0.5)
			if !r.calm {
				life = r.cycle(120) + chance(id+2)
				life -= float32(floor(life))
			}
			at := point{float32(x) + chance(id), float32(y) + chance(id+1)}.times(cell).sub(corner).times(r.zoom)
			at, col := at.add(flow.times(160*(life-0.5))), wormhole.fade(1.3*life*(1-life))
			r.line(at.sub(flow.times(38)), at, 1.5*r.zoom, col)
			r.chevron(at, flow.times(6), 1.5*r.zoom, col)
		}
	}
}

// drawLane shows where something is about to charge, and how wide it is.
func (r *Renderer) drawLane(from, way point, length, half float32) {
	side, run := point{-way.y, way.x}.times(half), float32(0.5)
	if !r.calm {
		run = r.cycle(20)
	}
	if half > 30*r.zoom {
		r.line(from.add(side), from.add(side).add(way.times(length)), 2*r.zoom, danger.fade(0.7))
		r.line(from.sub(side), from.sub(side).add(way.times(length)), 2*r.zoom, danger.fade(0.7))
	}
	const arrows = 6
	for i := range arrows {
		along := (float32(i) + run) / arrows
		r.chevron(from.add(way.times(half+(length-half)*along)), way.times(half*0.5), 2.5*r.zoom, danger.fade(1-0.65*along))
	}
}

func (r *Renderer) drawChests() {
	for c := range r.sim.Chests() {
		at := r.onScreen(c.At)
		if !r.calm {
			r.ring(at, r.pixels(game.ChestRadius)*(1.3+r.cycle(60)), 2*r.zoom, gold.fade(1-r.cycle(60)))
		}
		r.place(r.art.chest, at, 0)
	}
}
