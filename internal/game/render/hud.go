package render

import (
	"strings"

	"darkcosmos/internal/game"
	"darkcosmos/session"
)

// The HUD shrinks to keep this much room, in its own units.
const hudMinWidth, hudMinHeight = 420, 380

// maxOverlayLines is the most of View.Overlay that is drawn.
const maxOverlayLines = 12

// offset returns the place that many HUD units from another.
func (r *Renderer) offset(from point, x, y float32) point { return from.add(point{x, y}.times(r.ui)) }

func (r *Renderer) hudWidth() float32 { return (r.bottomRight.x - r.topLeft.x) / r.ui }

// bar draws a gauge. Its size is in HUD units.
func (r *Renderer) bar(at point, w, h float32, part, whole int32, col colour) {
	w, h = w*r.ui, h*r.ui
	r.rect(at.x-r.ui, at.y-r.ui, w+2*r.ui, h+2*r.ui, ink)
	r.rect(at.x, at.y, w, h, track)
	w *= clamp(float32(part) / float32(max(1, whole)))
	r.rect(at.x, at.y, w, h, col)
	r.rect(at.x, at.y, w, h/3, col.mix(white, 0.3))
}

func healthColour(seat uint8, p *game.Pilot) colour {
	if 4*p.Health <= p.MaxHealth {
		return alarm
	}
	return tint(seat)
}

func (r *Renderer) drawHUD() {
	r.drawMarkers()
	level, experience, needed := r.sim.Level()
	r.bar(r.topLeft, r.hudWidth(), 6, experience, needed, gemBlue)
	r.drawClock()
	r.drawBanner()
	own := &r.pilots[r.seat]
	if !own.Present {
		return
	}
	if r.corners {
		r.drawCorners()
		return
	}
	r.drawHurt(own)
	width := min(220, r.cornerWidth())
	r.bar(r.offset(r.topLeft, 0, 18), width, 16, own.Health, own.MaxHealth, healthColour(r.seat, own))
	r.text(r.small, r.say(own.Health, " / ", own.MaxHealth), r.offset(r.topLeft, 0, 47), alignLeft, paper)
	r.text(r.small, r.say("Level ", level), r.offset(r.topLeft, width, 47), alignRight, gemBlue.mix(white, 0.4))
	r.drawFriends(r.offset(r.topLeft, 0, 74), min(width, 130))

	corner := point{r.bottomRight.x, r.topLeft.y}
	r.draw(r.art.hudCoin, r.offset(corner, -8, 26), 0, r.ui*1.15)
	r.text(r.medium, r.say(own.Gold), r.offset(corner, -22, 26), alignRight, gold)
	r.text(r.small, r.say("Kills ", int(own.Kills)), r.offset(corner, 0, 47), alignRight, muted)
	r.drawUpgrades(own)
	if !r.thumbs {
		r.drawAbilities(r.seat, r.offset(r.bottomRight, -2*abilityPitch-24, -40), abilityPitch)
	}
}

func (r *Renderer) drawClock() {
	top, seconds := point{r.centre().x, r.topLeft.y}, r.sim.Clock()/session.TickRate
	r.text(r.large, r.say(minutes(seconds)), r.offset(top, 0, 30), alignCentre, paper)
	wave := r.say("Wave ", r.sim.Wave())
	if difficulty := r.sim.Flags().Difficulty(); difficulty != game.NormalRun {
		wave = r.say(wave, " · ", difficulty.String())
	}
	r.text(r.small, wave, r.offset(top, 0, 55), alignCentre, muted)

	next, col := r.nextEvent()
	boss, phase := r.sim.Boss()
	if phase == 0 {
		r.text(r.small, next, r.offset(top, 0, 73), alignCentre, col)
		return
	}
	// The bar goes between the friends and the overlay if there is room, or else above the abilities.
	sides, below := float32(400), float32(122)
	if r.corners {
		sides, below = 2*r.cornerWidth()+80, cornerHeight+32
	}
	width, at := min(460, r.hudWidth()-sides), r.offset(top, 0, 74)
	if width < 240 {
		width, at.y = min(460, r.hudWidth()), r.bottomRight.y-below*r.ui
		if r.thumbs {
			at.y = max(r.centre().y, at.y-80*r.ui)
		}
	}
	at = r.offset(at, -width/2, 0)
	r.text(r.small, bossTitles[boss.Kind], at, alignLeft, alarm.mix(white, 0.4))
	r.text(r.small, next, r.offset(at, width, 0), alignRight, col)
	at = r.offset(at, 0, 11)
	r.bar(at, width, 10, boss.Health, boss.MaxHealth, alarm)
	for i := 1; i < game.BossPhases && (boss.Kind == game.Boss || boss.Kind == game.Hive); i++ {
		r.rect(at.x+width*r.ui*float32(i)/game.BossPhases, at.y, 2*r.ui, 10*r.ui, ink)
	}
}

var bossTitles = func() (titles [game.EnemyKindCount]string) {
	for kind := range game.EnemyKindCount {
		titles[kind] = strings.ToUpper(kind.String())
	}
	return titles
}()

// nextEvent counts down to the portal, to its leaving, and then to the boss.
func (r *Renderer) nextEvent() (string, colour) {
	switch next, portal := r.sim.Schedule(), r.sim.Portal(); {
	case portal.Stage == game.PortalOpen:
		return r.say("Leaving in ", minutes(portal.SecondsLeft)), wormhole
	case next.PortalIn > 0:
		return r.say("Portal in ", minutes(next.PortalIn)), wormhole
	case next.BossIn > 0:
		return r.say("Boss in ", minutes(next.BossIn)), alarm.mix(white, 0.4)
	}
	return "", paper
}

// name is a pilot's own, or else the seat's, as for one in a script that the font lacks.
func (r *Renderer) name(seat uint8) (name string, own bool) {
	name = r.pilots[seat].Name
	if name == "" || !r.font.Covers(name, r.small) {
		return r.say("Pilot ", int(seat)+1), false
	}
	return name, true
}

// label has the seat's number, which tells pilots apart without colour.
func (r *Renderer) label(seat uint8) string {
	name, own := r.name(seat)
	if !own {
		return name
	}
	return r.say(int(seat)+1, " · ", name)
}

func condition(p *game.Pilot) string {
	switch {
	case p.Parked:
		return "away"
	case p.Downed:
		return "down"
	case p.Choosing:
		return "choosing"
	}
	return ""
}

func (r *Renderer) drawFriends(at point, width float32) {
	for seat := range uint8(session.Seats) {
		if seat != r.seat && r.pilots[seat].Present {
			r.drawFriend(seat, at, width, false)
			at.y += 30 * r.ui
		}
	}
}

// drawFriend is the small gauge of a pilot on another device.
func (r *Renderer) drawFriend(seat uint8, at point, width float32, atRightEdge bool) {
	p := &r.pilots[seat]
	r.textWithin(width*r.ui, r.small, r.label(seat), at, alignLeft, tint(seat))
	r.bar(r.offset(at, 0, 10), width, 5, p.Health, p.MaxHealth, healthColour(seat, p))
	if atRightEdge {
		r.text(r.small, condition(p), r.offset(at, -8, 11), alignRight, paper)
	} else {
		r.text(r.small, condition(p), r.offset(at, width+8, 11), alignLeft, paper)
	}
}

func (r *Renderer) drawUpgrades(p *game.Pilot) {
	const pitch = 36
	perRow, n := max(1, int((r.hudWidth()-180)/pitch)), 0
	for u, level := range p.Upgrades {
		if level == 0 || u < int(game.WeaponCount) && p.Upgrades[game.Recipes()[u].Evolution] > 0 {
			continue // an evolution stands for its weapon
		}
		at := r.offset(point{r.topLeft.x, r.bottomRight.y}, float32(n%perRow)*pitch+16, -24-44*float32(n/perRow))
		r.drawUpgrade(game.Upgrade(u), at)
		for pip := uint8(0); pip < game.MaxLevel && game.Upgrade(u).TopLevel() > 1; pip++ {
			col, corner := track, r.offset(at, float32(pip)*6-14, 20)
			if pip < level {
				col = paper
			}
			r.rect(corner.x, corner.y, 4*r.ui, 3*r.ui, col)
		}
		n++
	}
}

func (r *Renderer) drawUpgrade(u game.Upgrade, at point) {
	if u.TopLevel() == 1 {
		r.draw(r.art.upgrades[u], at, 0, r.ui) // a medal is its own ground
		return
	}
	r.disc(at, 16*r.ui, ink.mix(track, 0.6))
	r.draw(r.art.upgrades[u], at, 0, r.ui*0.8)
}

const abilityPitch = 56

// drawAbilities draws a row of three dials, from the middle of the first.
func (r *Renderer) drawAbilities(seat uint8, first point, pitch float32) {
	p, bay := &r.pilots[seat], r.sim.DroneBay(seat)
	for i, ability := range [...]struct {
		name    string
		icon    *sheet
		percent int32
	}{{"Dash", r.art.hudDash, p.DashPercent}, {"Decoy", r.art.hudDecoy, p.DecoyPercent}, {"Drones", r.art.hudDrone, bay.Percent}} {
		at := r.offset(first, float32(i)*pitch, 0)
		r.disc(at, 21*r.ui, ink.mix(track, 0.6))
		r.draw(ability.icon, at, 192, r.ui*0.95)
		col := paper
		if ability.percent < 100 {
			col = muted
			r.disc(at, 19*r.ui, ink.fade(0.6))
			r.arc(at, 21*r.ui, 2.5*r.ui, float32(ability.percent)/100, muted)
		} else {
			r.ring(at, 21*r.ui, 2.5*r.ui, tint(seat))
		}
		r.text(r.small, ability.name, r.offset(at, 0, 34), alignCentre, col)
	}
}

// drawHurt reddens the screen's edge after a hit.
func (r *Renderer) drawHurt(p *game.Pilot) {
	if p.HitTicks <= 0 || r.calm {
		return
	}
	const steps = 8
	w, h, t := float32(r.Width), float32(r.Height), float32(max(1, round(2.5*r.ui)))
	for i := range steps {
		in, col := float32(i)*t, alarm.fade(0.5*float32(p.HitTicks)/game.EffectTicks*float32(steps-i)/steps)
		r.rect(in, in, w-2*in, t, col)
		r.rect(in, h-in-t, w-2*in, t, col)
		r.rect(in, in+t, t, h-2*in-2*t, col)
		r.rect(w-in-t, in+t, t, h-2*in-2*t, col)
	}
}

func (r *Renderer) drawOverlay(lines []string) {
	lines = lines[:min(len(lines), maxOverlayLines)]
	var width float32
	for _, line := range lines {
		width = min(max(width, r.font.Width(line, r.small)), (r.hudWidth()-16)*r.ui)
	}
	if width == 0 {
		return
	}
	at := r.offset(point{r.bottomRight.x - width, r.topLeft.y}, -8, 80)
	if r.thumbs || r.corners {
		at.y += 66 * r.ui // below the Menu button, or a pilot's corner
	}
	r.rect(at.x-8*r.ui, at.y-13*r.ui, width+16*r.ui, float32(17*len(lines)+9)*r.ui, ink.fade(0.75))
	for i, line := range lines {
		r.textWithin(width+1, r.small, line, r.offset(at, 0, float32(17*i)), alignLeft, paper)
	}
}
