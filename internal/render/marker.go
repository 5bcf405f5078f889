package render

import (
	"darkcosmos/internal/game"
	"darkcosmos/session"
)

// drawMarkers names the friends on the screen, and points at friends, portal and boss beyond it.
func (r *Renderer) drawMarkers() {
	for seat := range uint8(session.Seats) {
		p := &r.pilots[seat]
		if !p.Present {
			continue
		}
		at, label := r.onScreen(p.At), r.label(seat, 110)
		if note := condition(p); note != "" {
			label += " · " + note
		}
		if r.pointAt(at, label, tint(seat)) {
			continue
		}
		if seat != r.seat {
			r.text(&r.small, label, at.sub(point{0, 30*r.zoom + 8*r.ui}), alignCentre, tint(seat))
		}
		if p.Health < p.MaxHealth && !p.Downed {
			r.bar(at.add(point{-16 * r.ui, 28 * r.zoom}), 32, 3, p.Health, p.MaxHealth, healthColour(seat, p))
		}
	}
	if portal := r.sim.Portal(); portal.Stage == game.PortalOpen {
		r.pointAt(r.onScreen(portal.At), "Portal", wormhole)
	}
	if boss, phase := r.sim.Boss(); phase > 0 {
		r.pointAt(r.onScreen(boss.At), game.Boss.String(), alarm)
	}
}

// pointAt draws an arrow towards a place, if that is off the screen.
func (r *Renderer) pointAt(at point, label string, col colour) bool {
	if r.shows(at, 0) {
		return false
	}
	// Arrows keep clear of the HUD's top and bottom rows.
	way, room := at.sub(r.centre()), r.offset(r.centre().sub(r.topLeft), -4, -72)
	tip := r.centre().add(way.times(min(room.x/max(1, abs(way.x)), room.y/max(1, abs(way.y)))))
	dir := way.times(r.ui / way.length())
	left, right := tip.add(point{-16, -9}.turned(dir)), tip.add(point{-16, 9}.turned(dir))
	r.facet(col, tip, left, right)
	for _, side := range [...][2]point{{tip, left}, {left, right}, {right, tip}} {
		r.line(side[0], side[1], 2*r.ui, col.mix(white, 0.5))
	}
	r.text(&r.small, label, tip.sub(dir.times(30)), 0.5+dir.x/r.ui/2, col)
	return true
}
