package render

import (
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// The enemies' pictures. A large one is a figure that never turns, with limbs that are drawn anew in each frame.

var (
	rust   = rgb(0xff7038)
	orchid = rgb(0xe060ff)
)

func enemyFigure(kind game.EnemyKind) figure {
	switch kind {
	case game.Chaser:
		return plated(16, winged(14, 0, 4, 6, 1, 13, -5, 7, -13, 8, -8, 0), alarm, fill(circle(2, 0, 2.4), white))
	case game.Shooter:
		body := union(circle(-2, 0, 12), winged(19, 3.5, 0, 3.5))
		return plated(21, body, plasma, fill(outline(circle(-2, 0, 5.5), 1.8), plasma), fill(circle(-2, 0, 2.2), white))
	case game.Tackler:
		body := winged(7, 0, 9, 6, 19, 9, 8, 15, -6, 13, -15, 6)
		return plated(22, body, rust, fill(mirrored(stroke(-1, 0, -7, 6, 2)), rust), fill(mirrored(circle(4, 7.5, 1.8)), white))
	case game.Suppressor:
		inner := fill(outline(star(6, 13, 13), 1.4), steel)
		return plated(22, star(6, 21, 21), steel, inner, fill(stroke(-5, 0, 5, 0, 4), white))
	case game.Healer:
		return plated(17, grow(star(4, 11, 11), 5), mint, fill(cross(6, 4.5), white))
	case game.Hive:
		return hiveFigure()
	case game.Ram:
		horn := mirrored(polygon(6, 22, 12, 44, 34, 50, 54, 38, 62, 14, 48, 29, 34, 33, 26, 20))
		return armoured(68, winged(44, 10, 30, 26, 4, 40, -26, 36, -46, 22, -36, 10, -46, 0), rust,
			fill(mirrored(union(stroke(-6, 0, -20, 24, 3), stroke(-20, 0, -30, 16, 3))), rust),
			fill(grow(horn, 1.5), ink), fill(horn, paper.mix(rust, 0.3)), fill(mirrored(stroke(26, 8, 16, 15, 5)), white))
	case game.Sentry:
		return armoured(58, star(8, 46, 46), steel,
			fill(outline(star(4, 36, 36), 2.5), steel), fill(circle(0, 0, 22), steel), fill(circle(0, 0, 19.5), ink))
	case game.Weaver:
		web := union(outline(star(16, 26, 21), 1.5), union(cross(30, 1.5), mirrored(stroke(-21, -21, 21, 21, 1.5))))
		return armoured(48, circle(0, 0, 34), plasma, fill(web, plasma), fill(circle(0, 0, 15), ink))
	}
	return armoured(82, star(16, 68, 54), alarm,
		fill(outline(star(8, 44, 44), 2), ink.mix(alarm, 0.7)), fill(circle(0, 0, 31), alarm), fill(circle(0, 0, 28.5), ink))
}

// armoured is plated, for what is large.
func armoured(radius float32, body shape, c colour, details ...layer) figure {
	base := []layer{halo(circle(0, 0, radius*0.68), c, radius*0.32), fill(body, c), fill(grow(body, -3), ink.mix(c, 0.22))}
	return figure{radius, append(base, details...)}
}

// hiveCell is the middle of one of the six cells around the Hive's eye.
func hiveCell(i int) point { return direction((float32(i) + 0.5) / 6).times(42) }

func hiveFigure() figure {
	cell := star(6, 23, 23)
	comb := cell
	for i := range 6 {
		comb = union(comb, moved(cell, hiveCell(i).x, hiveCell(i).y))
	}
	return armoured(82, grow(comb, 1.5), orchid, fill(grow(comb, -9), ink))
}

// eliteFigure is larger than its kind, in a double edge of gold.
func eliteFigure(kind game.EnemyKind) figure {
	const larger = 1.3
	f := enemyFigure(kind).enlarged(larger)
	body := f.layers[0].shape
	edge := []layer{halo(body, gold, 10), fill(grow(body, 3.6), gold), fill(grow(body, 1.6), ink)}
	return figure{f.radius + 10, append(edge, f.layers...)}
}

func crownFigure() figure {
	crown := polygon(-8, 5, -10, -5, -4, -1, 0, -8, 4, -1, 10, -5, 8, 5)
	return figure{13, []layer{fill(grow(crown, 1.4), ink), fill(crown, gold)}}
}

func (r *Renderer) drawEnemy(e game.Enemy) {
	at, radius := r.onScreen(e.At), r.pixels(e.Kind.Radius())
	if !r.shows(at, 4*radius) {
		return
	}
	look := &r.art.enemies[e.Kind]
	if e.Elite && !e.Kind.Large() {
		look = &r.art.elites[e.Kind]
		r.place(r.art.crown, at.sub(point{0, 1.3*radius + 19*r.zoom}), 0)
		if e.Health < e.MaxHealth {
			r.bar(at.add(point{-18 * r.ui, 1.3*radius + 12*r.zoom}), 36, 3, e.Health, e.MaxHealth, gold)
		}
	}
	if e.Stance == game.Charging {
		r.dotted(at, at.sub(heading(e.Heading).times(3*radius)), 4, fire)
	}
	sheet := look.plain
	if !r.calm && (e.Flash > 0 || e.Stance == game.WindingUp && r.tick/10%2 == 0) {
		sheet = look.struck
	}
	if !r.calm && !e.Kind.Large() {
		at = at.sub(heading(e.Heading).times(0.7 * float32(min(e.Flash, 5)) * r.zoom)) // it flinches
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
		r.drawLane(at, facing, 450*r.zoom, r.pixels(boss.Kind.Radius()))
	}
	if !r.shows(at, 120*r.zoom) {
		return
	}
	anger := [game.BossPhases]colour{plasma, fire, gold}[max(0, phase-1)]
	switch boss.Kind {
	case game.Hive:
		r.drawEnemy(boss)
		r.drawBrood(at, phase, anger)
		r.drawEye(at, facing, 11, anger)
	case game.Ram:
		r.drawEnemy(boss)
	case game.Sentry:
		r.drawBarrels(at)
		r.drawEnemy(boss)
		r.drawEye(at, facing, 11, alarm)
	case game.Weaver:
		r.drawLegs(at, facing)
		r.drawEnemy(boss)
		r.drawEye(at, facing, 9, plasma)
	default:
		r.drawBlades(at, phase, anger)
		r.drawEnemy(boss)
		r.drawEye(at, facing, 17, anger)
	}
}

func (r *Renderer) drawEye(at, facing point, size float32, col colour) {
	size *= r.zoom
	eye, slit := at.add(facing.times(size/2)), point{0, size * 0.47}.turned(facing)
	r.disc(eye, size, col)
	r.disc(eye, size*0.7, col.mix(white, 0.6))
	r.line(eye.add(slit), eye.sub(slit), size*0.35, ink)
}

// drawBlades gives the Devourer more of them with each phase.
func (r *Renderer) drawBlades(at point, phase int32, col colour) {
	blades := 2 + 2*phase
	for i := range blades {
		out := direction(float32(i)/float32(blades) + r.cycle(uint32(480/phase))).times(r.zoom)
		elbow := at.add(point{84, 0}.turned(out))
		r.line(at.add(point{50, -14}.turned(out)), elbow, 6*r.zoom, ink.mix(alarm, 0.7))
		r.line(elbow, at.add(point{88, 26}.turned(out)), 3.5*r.zoom, col)
	}
}

// drawBrood lights two more of the Hive's cells with each phase, and swells the swarm around it.
func (r *Renderer) drawBrood(at point, phase int32, col colour) {
	for i := range 6 {
		cell, glow := at.add(hiveCell(i).times(r.zoom)), ink.mix(orchid, 0.45)
		if int32(i%3) < phase {
			glow = col
		}
		r.disc(cell, (7+1.5*direction(r.cycle(90)+float32(i)/6).x)*r.zoom, glow)
	}
	for i := range 6 * phase {
		out := direction(float32(i)/float32(6*phase) + r.cycle(360))
		bee := at.add(out.times((82 + 7*direction(r.cycle(50)+float32(i)*0.38).x) * r.zoom))
		r.chevron(bee, point{-out.y, out.x}.times(4*r.zoom), 2*r.zoom, orchid)
	}
}

// drawBarrels points the Sentry's guns along its streams, which turn by a step in three ticks from its arrival.
func (r *Renderer) drawBarrels(at point) {
	arrival := (r.tun.Run.PortalSecond - r.tun.Guardian.LeadSeconds) * session.TickRate
	for i := range fixed.Angle(4) {
		out := heading(fixed.Angle((r.sim.Clock()-arrival)/3) + i*fixed.Quarter).times(r.zoom)
		muzzle := at.add(out.times(60))
		r.line(at.add(out.times(36)), muzzle, 17*r.zoom, steel)
		r.line(at.add(out.times(36)), muzzle, 11*r.zoom, ink.mix(steel, 0.25))
		r.disc(muzzle, 4*r.zoom, danger)
	}
}

func (r *Renderer) drawLegs(at, facing point) {
	for i := range 8 {
		side, pair := float32(i%2*2-1), float32(i/2)
		step := 0.02 * direction(r.cycle(24)+pair/2+side/4).x
		out := direction(side*(0.1+0.1*pair) + step).turned(facing).times(r.zoom)
		knee := at.add(point{58, 0}.turned(out))
		r.line(at.add(out.times(30)), knee, 5*r.zoom, ink.mix(plasma, 0.7))
		r.line(knee, at.add(point{76, side * (pair - 1.5) * 14}.turned(out)), 3*r.zoom, plasma)
	}
}
