package render

import (
	"image"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// Each thing has an outline of its own, so that colour is never the only way to tell. Pilots'
// ships are bright and solid; enemies are dark with a lit edge.

func hullFigure(hull game.Hull, c colour) figure {
	body := [game.HullCount]shape{
		game.Scout:   winged(20, 0, 5, 6, -11, 16, -14, 14, -9, 5, -12, 0),
		game.Striker: winged(22, 0, 2, 4.5, -2, 9, 12, 12, 11, 14, -12, 15, -8, 6, -15, 0),
		game.Bulwark: winged(17, 5, 9, 9, 8, 16, -10, 17, -14, 12, -10, 7, -14, 4),
	}[hull]
	return figure{30, []layer{
		halo(body, c, 8), fill(grow(body, 1.2), ink), fill(body, c.mix(white, 0.6)), fill(grow(body, -1.4), c),
		fill(mirrored(stroke(-1, 5.5, -9, 12, 1.2)), c.mix(ink, 0.5)),
		fill(stroke(0, 0, 7, 0, 5), ink), fill(stroke(4, 0, 7, 0, 2), white),
	}}
}

func enemyFigure(kind game.EnemyKind) figure {
	switch kind {
	case game.Chaser:
		return plated(16, winged(14, 0, 4, 6, 1, 13, -5, 7, -13, 8, -8, 0), alarm, fill(circle(2, 0, 2.4), white))
	case game.Shooter:
		body := union(circle(-2, 0, 12), winged(19, 3.5, 0, 3.5))
		return plated(21, body, plasma, fill(outline(circle(-2, 0, 5.5), 1.8), plasma), fill(circle(-2, 0, 2.2), white))
	case game.Tackler:
		body, c := winged(7, 0, 9, 6, 19, 9, 8, 15, -6, 13, -15, 6), rgb(0xff7038)
		return plated(22, body, c, fill(mirrored(stroke(-1, 0, -7, 6, 2)), c), fill(mirrored(circle(4, 7.5, 1.8)), white))
	case game.Suppressor:
		return plated(22, star(6, 21, 21), steel, fill(outline(star(6, 13, 13), 1.4), steel), fill(stroke(-5, 0, 5, 0, 4), white))
	case game.Healer:
		return plated(17, grow(star(4, 11, 11), 5), mint, fill(cross(6, 4.5), white))
	}
	if kind != game.Boss {
		radius := float32(kind.Radius()) / fixed.Unit
		return plated(radius+6, star(2*int(kind-game.Boss)+4, radius+4, radius*0.7), alarm, fill(circle(0, 0, radius/3), ink))
	}
	body := star(16, 68, 54)
	return figure{82, []layer{
		halo(circle(0, 0, 56), alarm, 26), fill(body, alarm), fill(grow(body, -3), ink.mix(alarm, 0.22)),
		fill(outline(star(8, 44, 44), 2), ink.mix(alarm, 0.7)), fill(circle(0, 0, 31), alarm), fill(circle(0, 0, 28.5), ink),
	}}
}

// struck is a figure as it flashes on a hit.
func struck(f figure, share float32) figure {
	lit := figure{radius: f.radius}
	for _, l := range f.layers {
		if l.glow == 0 {
			l.colour = l.colour.mix(white, share)
		}
		lit.layers = append(lit.layers, l)
	}
	return lit
}

func glowing(radius float32, body shape, c colour, glow float32) figure {
	return figure{radius + glow, []layer{halo(body, c, glow), fill(body, c), fill(grow(body, -1.3), c.mix(white, 0.8))}}
}

func shotFigure(kind game.ShotKind, c colour) figure {
	switch kind {
	case game.Mine:
		return glowing(10, star(8, 9, 5), c, 3)
	case game.Bolt, game.Bouncer:
		return glowing(11, stroke(-8, 0, 7, 0, 4), c, 3)
	case game.Pellet:
		return glowing(5, stroke(-2, 0, 2, 0, 4), c, 2)
	case game.Missile, game.Warhead:
		f := glowing(15, winged(9, 0, 4, 3, -3, 3, -7, 6, -6, 0), c, 2)
		f.layers = append(f.layers, fill(winged(-7, 2, -15, 0), fire))
		return f
	}
	orb := circle(0, 0, 7)
	return figure{11, []layer{halo(orb, plasma, 4), fill(orb, white), fill(grow(orb, -1.3), plasma), fill(circle(0, 0, 2.6), ink)}}
}

func gemFigure(size float32, c colour) figure {
	w := size * 0.68
	return figure{size + 1, []layer{
		fill(polygon(0, -size, w, 0, 0, size, -w, 0), c), fill(polygon(0, -size+1, 0, 0, -w+1, 0), c.mix(white, 0.7)),
		fill(polygon(0, size-1, 0, 0, w-1, 0), c.mix(ink, 0.35)),
	}}
}

func coinFigure() figure {
	coin, dark := circle(0, 0, 7), gold.mix(ink, 0.45)
	return figure{11, []layer{halo(coin, gold, 4), fill(coin, gold), fill(outline(circle(0, 0, 4.9), 0.9), dark), fill(stroke(0, -2, 0, 2, 1.7), dark)}}
}

func droneFigure(kind game.DroneKind, c colour) figure {
	switch kind {
	case game.Gunner:
		return plated(12, winged(11, 0, -7, 8, -4, 0), c, fill(circle(0, 0, 1.8), white))
	case game.Guard:
		return plated(12, star(12, 11, 7), c, fill(circle(0, 0, 2.4), white))
	}
	return plated(10, circle(0, 0, 8.5), c, fill(cross(3.2, 2.4), white))
}

func decoyFigure(c colour) figure {
	return figure{18, []layer{halo(circle(0, 0, 6), c, 12), fill(outline(star(4, 13, 13), 2), c), fill(star(8, 8, 3), white)}}
}

func dashFigure() figure {
	chevron := mirrored(stroke(4, 0, -3, 8, 3.4))
	return figure{16, []layer{fill(moved(chevron, -5, 0), muted), fill(moved(chevron, 5, 0), paper)}}
}

func upgradeFigure(u game.Upgrade) figure {
	c, main, light := tint(uint8(0)), shape(nil), shape(nil)
	switch u {
	case game.Blaster:
		main, light = mirrored(stroke(-11, 7, 3, 7, 3.6)), stroke(-4, 0, 12, 0, 3.6)
	case game.Scatter:
		main = mirrored(union(stroke(-11, 1, 7, 11, 2.4), stroke(-11, 0, 3, 0, 2.4)))
		light = mirrored(union(circle(11, 0, 2.4), circle(9, 6, 2)))
	case game.Nova:
		main, light = outline(circle(0, 0, 12.5), 2.2), star(16, 9, 4.5)
	case game.Seeker:
		main, light = winged(14, 0, 7, 4.5, -3, 4.5, -9, 10, -7, 0), union(winged(-9, 2.5, -15, 0), circle(5, 0, 1.8))
	case game.Lance:
		main, light = union(stroke(-12, 0, 13, 0, 4.6), outline(circle(3, 0, 7.5), 1.6)), union(stroke(-12, 0, 13, 0, 1.6), moved(star(8, 6, 2), -9, 0))
	case game.Power:
		c, main, light = fire, star(16, 14, 8), star(8, 6.5, 3)
	case game.RapidFire:
		c, main = gold, polygon(4, -14, -9, 2, -1, 2, -4, 14, 9, -3, 1, -3)
	case game.Thrusters:
		c, main, light = fire, winged(-2, 7, -9, 6, -6, 3, -15, 0), winged(13, 4, 5, 4, 0, 9)
	case game.Plating:
		c, main, light = steel, polygon(0, -13, 11, -9, 10, 4, 0, 14, -10, 4, -11, -9), polygon(0, -9, 0, 9.5, -6.6, 2.6, -7.4, -6.4)
	case game.Magnet:
		bend := func(p point) float32 { return max(abs(point{min(p.x, 0), p.y}.length()-8.5)-3.2, p.x-7) }
		c, main, light = alarm, bend, mirrored(polygon(7, 5.3, 12, 5.3, 12, 11.7, 7, 11.7))
	case game.Repair:
		c, main, light = tint(uint8(3)), cross(9, 8), cross(8, 2)
	case game.Reactor:
		c, main, light = tint(uint8(2)), union(outline(star(6, 13, 13), 2.2), outline(circle(0, 0, 7), 1.4)), circle(0, 0, 3.6)
	case game.Tripwire:
		main, light = stroke(-10, 7, 10, -7, 2.4), union(circle(-10, 7, 4), circle(10, -7, 4))
	case game.Lifeline:
		c, main, light = mint, outline(circle(0, 0, 12.5), 2.2), cross(6, 4)
	case game.Ricochet, game.Minelayer, game.Repulsor, game.Singularity, game.Lighthouse:
		f := upgradeFigure(u - game.Ricochet)
		f.layers[0].colour = gold
		return f
	default:
		c, main, light = gold, outline(polygon(-11, -10, 11, -10, 11, 10, -11, 10), 2.6), cross(4.5, 3)
	}
	f := figure{17, []layer{fill(main, c)}}
	if light != nil {
		f.layers = append(f.layers, fill(light, white))
	}
	return f
}

// sheet is a figure as a List names it. In one frame it has one scale.
type sheet struct {
	figure
	index    int
	headings int // a power of two
}

func (s *sheet) picture(scale, turns float32) *image.RGBA {
	return s.paint(2*round(s.radius*scale)+2, scale, direction(turns))
}

func (a *art) newSheet(f figure, headings int) *sheet {
	s := &sheet{f, len(a.sheets), headings}
	a.sheets = append(a.sheets, s)
	return s
}

// art holds every sheet. Painting is put off until a sprite is drawn.
type art struct {
	sheets []*sheet

	enemies, struck [game.EnemyKindCount]*sheet
	seats           [session.Seats]seatArt
	gems            [3]*sheet
	coin, plasma    *sheet
	// These are drawn at the HUD's scale.
	upgrades                             [game.UpgradeCount]*sheet
	hudCoin, hudDash, hudDecoy, hudDrone *sheet
}

type seatArt struct {
	hulls, struck, ghosts [game.HullCount]*sheet
	shots                 [game.ShotKindCount]*sheet
	drones                [game.DroneKindCount]*sheet
	decoy                 *sheet
}

func newArt() *art {
	a := &art{}
	for i, gem := range [...]figure{gemFigure(6, gemBlue), gemFigure(8.5, gemBlue), gemFigure(12, wormhole)} {
		a.gems[i] = a.newSheet(gem, 1)
	}
	a.coin, a.plasma = a.newSheet(coinFigure(), 1), a.newSheet(shotFigure(game.Plasma, plasma), 1)
	a.hudCoin, a.hudDash = a.newSheet(coinFigure(), 1), a.newSheet(dashFigure(), 1)
	a.hudDecoy, a.hudDrone = a.newSheet(decoyFigure(paper), 1), a.newSheet(droneFigure(game.Gunner, paper), 4)
	for kind := range game.EnemyKindCount {
		headings, flash := 1, float32(0.8)
		if kind <= game.Tackler {
			headings = 32
		} else if kind.Large() {
			flash = 0.15 // it is hit all the time, and must not strobe
		}
		a.enemies[kind] = a.newSheet(enemyFigure(kind), headings)
		a.struck[kind] = a.newSheet(struck(enemyFigure(kind), flash), headings)
	}
	for u := range game.UpgradeCount {
		a.upgrades[u] = a.newSheet(upgradeFigure(u), 1)
	}
	for seat := range uint8(session.Seats) {
		s, c := &a.seats[seat], tint(seat)
		for hull := range game.HullCount {
			s.hulls[hull] = a.newSheet(hullFigure(hull, c), 64)
			s.struck[hull] = a.newSheet(struck(hullFigure(hull, c), 0.7), 64)
			s.ghosts[hull] = a.newSheet(hullFigure(hull, track.mix(c, 0.25)), 16)
		}
		for kind := range game.ShotKindCount {
			s.shots[kind] = a.newSheet(shotFigure(kind, c), 32)
		}
		for kind := range game.DroneKindCount {
			s.drones[kind] = a.newSheet(droneFigure(kind, c), 16)
		}
		s.decoy = a.newSheet(decoyFigure(c), 16)
	}
	return a
}
