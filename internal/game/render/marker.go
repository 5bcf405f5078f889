package render

import (
	"darkcosmos/internal/game"
	"darkcosmos/session"
)

// maxChestBadges keeps a crew that leaves its chests lying from being ringed by arrows.
const maxChestBadges = 3

// drawMarkers names the friends on the screen, and points at friends, chests, portal and boss beyond it.
func (r *Renderer) drawMarkers() {
	chests := 0
	for c := range r.sim.Chests() {
		if chests++; chests <= maxChestBadges {
			r.pointAt(r.onScreen(c.At), "$", gold)
		}
	}
	if portal := r.sim.Portal(); portal.Stage == game.PortalOpen {
		r.pointAt(r.onScreen(portal.At), "»", wormhole)
	}
	if boss, phase := r.sim.Boss(); phase > 0 {
		r.pointAt(r.onScreen(boss.At), "!", alarm)
	}
	for seat := range uint8(session.Seats) {
		p := &r.pilots[seat]
		if !p.Present {
			continue
		}
		at, note := r.onScreen(p.At), condition(p)
		if badge, off := r.pointAt(at, r.say(int(seat)+1), tint(seat)); off {
			r.text(r.small, note, r.offset(badge, 0, 24), alignCentre, paper)
			continue
		}
		if note == "" && p.Suppressed && r.crew.Has(seat) {
			r.text(r.small, "Fire slowed", at.add(point{0, 34*r.zoom + 10*r.ui}), alignCentre, steel.mix(white, 0.4))
		}
		if seat != r.seat || r.corners {
			above := at.sub(point{0, 30*r.zoom + 8*r.ui})
			r.textWithin(110*r.ui, r.small, r.label(seat), above, alignCentre, tint(seat))
			r.text(r.small, note, at.add(point{0, 34*r.zoom + 10*r.ui}), alignCentre, paper)
		}
		if p.Health < p.MaxHealth && !p.Downed {
			r.bar(at.add(point{-16 * r.ui, 28 * r.zoom}), 32, 3, p.Health, p.MaxHealth, healthColour(seat, p))
		}
	}
	for seat := range r.crew.All() {
		if p := &r.pilots[seat]; p.PrizeTicks > 0 && r.shows(r.onScreen(p.At), 0) {
			r.drawPrize(p, r.onScreen(p.At).sub(point{0, 30*r.zoom + 62*r.ui}))
		}
	}
}

// drawPrize shows what a chest has given.
func (r *Renderer) drawPrize(p *game.Pilot, at point) {
	text := p.Prize.String()
	if p.Prize.TopLevel() > 1 {
		text = r.say(text, " ", int(p.Upgrades[p.Prize]))
	}
	r.drawUpgrade(p.Prize, at)
	r.ring(at, 17*r.ui, 2*r.ui, gold)
	r.text(r.medium, text, r.offset(at, 0, 31), alignCentre, gold)
}

// pointAt draws a badge with an arrow towards a place, if that is off the screen.
func (r *Renderer) pointAt(at point, mark string, col colour) (badge point, drawn bool) {
	if r.shows(at, 0) {
		return point{}, false
	}
	// Badges keep clear of the HUD's top and bottom rows.
	way, room := at.sub(r.centre()), r.offset(r.centre().sub(r.topLeft), -24, -124)
	if r.corners {
		room.y -= 32 * r.ui
	}
	room.y = max(room.y, r.centre().y/2)
	badge = r.centre().add(way.times(min(room.x/max(1, abs(way.x)), room.y/max(1, abs(way.y)))))
	dir := way.times(r.ui / way.length())
	tip, left, right := badge.add(dir.times(25)), badge.add(point{7, -9}.turned(dir)), badge.add(point{7, 9}.turned(dir))
	r.facet(col, tip, left, right)
	r.line(tip, left, 1.5*r.ui, col)
	r.line(tip, right, 1.5*r.ui, col)
	r.disc(badge, 12.5*r.ui, col)
	r.disc(badge, 10.5*r.ui, ink)
	r.text(r.small, mark, badge, alignCentre, col.mix(white, 0.5))
	return badge, true
}
