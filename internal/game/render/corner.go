package render

import (
	"darkcosmos/internal/game"
	"darkcosmos/session"
)

// cornerHeight is that of a pilot's corner, in HUD units.
const cornerHeight = 112

// cornerWidth leaves room for the clock between two corners.
func (r *Renderer) cornerWidth() float32 { return min(230, r.hudWidth()/2-62) }

// drawCorners is the HUD of a shared screen. A seat always has the same corner, in reading order.
func (r *Renderer) drawCorners() {
	for seat := range uint8(session.Seats) {
		if !r.pilots[seat].Present {
			continue
		}
		width, height := r.cornerWidth(), float32(cornerHeight)
		if !r.crew.Has(seat) {
			width, height = min(width, 130), 28
		}
		at := r.offset(r.topLeft, 0, 14)
		if seat%2 == 1 {
			at.x = r.bottomRight.x - width*r.ui
		}
		if seat >= 2 {
			at.y = r.bottomRight.y - height*r.ui
		}
		if r.crew.Has(seat) {
			r.drawCorner(seat, at, width)
		} else {
			r.drawFriend(seat, r.offset(at, 0, 10), width, seat%2 == 1)
		}
	}
	r.drawShared()
}

func (r *Renderer) drawCorner(seat uint8, at point, width float32) {
	p := &r.pilots[seat]
	if p.HitTicks > 0 && !r.calm {
		hurt := alarm.fade(0.45 * float32(p.HitTicks) / game.EffectTicks)
		r.rect(at.x-6*r.ui, at.y-2*r.ui, (width+12)*r.ui, (cornerHeight+6)*r.ui, hurt)
	}
	note, col := condition(p), paper
	switch {
	case p.Downed && !p.Parked:
		col = alarm.mix(white, 0.4)
	case note == "":
		note = r.say(p.Health)
	}
	r.text(r.medium, note, r.offset(at, width, 12), alignRight, col)
	room := (width-8)*r.ui - r.font.Width(note, r.medium)
	r.textWithin(room, r.medium, r.label(seat), r.offset(at, 0, 12), alignLeft, tint(seat))
	r.bar(r.offset(at, 0, 27), width, 16, p.Health, p.MaxHealth, healthColour(seat, p))
	if p.Parked || p.Downed {
		return
	}
	pitch, first := min(abilityPitch, (width-44)/2), float32(22)
	if seat%2 == 1 {
		first = width - 22 - 2*pitch
	}
	r.drawAbilities(seat, r.offset(at, first, 72), pitch)
}

// drawShared puts the crew's level and gold at either side of the clock, or below it in a narrow window.
func (r *Renderer) drawShared() {
	level, _, _ := r.sim.Level()
	top, purse := point{r.centre().x, r.topLeft.y}, r.pilots[r.seat].Gold
	if r.hudWidth()-2*r.cornerWidth() < 320 {
		r.text(r.small, r.say("Level ", level, " · ", purse, " gold"), r.offset(top, 0, 91), alignCentre, muted)
		return
	}
	r.text(r.medium, r.say("Level ", level), r.offset(top, -62, 30), alignRight, gemBlue.mix(white, 0.4))
	r.draw(r.art.hudCoin, r.offset(top, 70, 30), 0, r.ui*1.15)
	r.text(r.medium, r.say(purse), r.offset(top, 84, 30), alignLeft, gold)
}
