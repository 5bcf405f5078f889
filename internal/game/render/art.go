package render

import (
	"image"

	"darkcosmos/internal/game"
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
		prongs := union(cross(7.5, 2.6), circle(0, 0, 6))
		return figure{10, []layer{fill(prongs, c), fill(circle(0, 0, 4.4), ink), fill(circle(0, 0, 2), c.mix(white, 0.5))}}
	case game.Bouncer:
		f := glowing(16, winged(11, 0, 1, 8, -3, 8, 3, 0), c, 3)
		f.layers = append(f.layers, fill(union(circle(-5, 0, 2.2), circle(-12, 0, 1.5)), c))
		return f
	case game.Warhead:
		orb := circle(3, 0, 7)
		return figure{17, []layer{
			halo(orb, c, 6), fill(winged(0, 6, -16, 0), c.fade(0.6)), fill(orb, c.mix(white, 0.6)), fill(grow(orb, -1.8), ink),
		}}
	case game.Bolt:
		return glowing(11, stroke(-8, 0, 7, 0, 4), c, 3)
	case game.Pellet:
		return glowing(5, stroke(-2, 0, 2, 0, 4), c, 2)
	case game.Missile:
		f := glowing(15, winged(9, 0, 4, 3, -3, 3, -7, 6, -6, 0), c, 2)
		f.layers = append(f.layers, fill(winged(-7, 2, -15, 0), fire))
		return f
	}
	// An enemy's shot is a burr, brighter than any enemy and edged in black, so that it shows on anything.
	// Its dark eye keeps it from looking like something to pick up.
	burr := union(star(16, 11.5, 6), circle(0, 0, 7.6))
	return figure{14, []layer{fill(grow(burr, 2), ink), fill(burr, c), fill(circle(0, 0, 4.4), ink), fill(circle(0, 0, 2.4), alarm)}}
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
	return figure{11, []layer{
		halo(coin, gold, 4), fill(coin, gold), fill(outline(circle(0, 0, 4.9), 0.9), dark), fill(stroke(0, -2, 0, 2, 1.7), dark),
	}}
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

func chestFigure() figure {
	box, wood := grow(polygon(-15, -10, 15, -10, 16, 11, -16, 11), 3), rgb(0x8a4a1c)
	bands := union(stroke(-17, -2, 17, -2, 2.4), mirroredAcross(stroke(10, -11, 10, 12, 2.4)))
	return figure{32, []layer{
		halo(box, gold, 9), fill(box, gold), fill(grow(box, -2.2), wood), fill(bands, gold),
		fill(circle(0, 0, 5), white), fill(stroke(0, -1, 0, 1.6, 2.2), ink),
	}}
}

func warningFigure() figure {
	sign := grow(polygon(0, -11, 11, 8, -11, 8), 2.5)
	mark := union(stroke(0, -5, 0, 1.5, 2.8), circle(0, 6, 1.6))
	return figure{18, []layer{fill(grow(sign, 1.5), ink), fill(sign, danger), fill(mark, ink)}}
}

func bombFigure() figure {
	body := union(circle(0, 1, 12), stroke(6, -8, 9, -11, 6))
	return figure{24, []layer{
		fill(body, danger), fill(grow(body, -2.2), ink), fill(circle(-4, -3, 2.2), white), fill(moved(star(10, 6, 2.5), 13, -15), white),
	}}
}

func meteorFigure() figure {
	rock, stone := polygon(19, 3, 12, 15, -3, 19, -16, 11, -19, -4, -9, -17, 8, -17), rgb(0x8a7268)
	craters := union(circle(-6, -5, 4.5), union(circle(7, 5, 3.2), circle(-4, 9, 2.2)))
	return figure{30, []layer{halo(rock, fire, 10), fill(rock, gold), fill(grow(rock, -2), stone), fill(craters, stone.mix(ink, 0.5))}}
}

// assistFigure is a small shield.
func assistFigure(c colour) figure {
	shield := polygon(0, -5, 4.4, -3.4, 4, 1.6, 0, 5.6, -4, 1.6, -4.4, -3.4)
	return figure{8, []layer{fill(grow(shield, 1.2), ink), fill(shield, c.mix(white, 0.5)), fill(grow(shield, -1.5), c.mix(ink, 0.4))}}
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

	enemies, elites            [game.EnemyKindCount]foeArt
	seats                      [session.Seats]seatArt
	gems                       [3]*sheet
	coin, plasma, chest, crown *sheet
	warning, bomb, meteor      *sheet
	// These are drawn at the HUD's scale.
	upgrades                             [game.UpgradeCount]*sheet
	hudCoin, hudDash, hudDecoy, hudDrone *sheet
}

type foeArt struct{ plain, struck *sheet }

func (a *art) newFoe(f figure, headings int, flash float32) foeArt {
	return foeArt{a.newSheet(f, headings), a.newSheet(struck(f, flash), headings)}
}

type seatArt struct {
	hulls, struck, ghosts [game.HullCount]*sheet
	shots                 [game.ShotKindCount]*sheet
	drones                [game.DroneKindCount]*sheet
	decoy, assist         *sheet
}

func newArt() *art {
	a := &art{}
	for i, gem := range [...]figure{gemFigure(6, gemBlue), gemFigure(8.5, gemBlue), gemFigure(12, wormhole)} {
		a.gems[i] = a.newSheet(gem, 1)
	}
	a.coin, a.plasma = a.newSheet(coinFigure(), 1), a.newSheet(shotFigure(game.Plasma, danger), 1)
	a.hudCoin, a.hudDash = a.newSheet(coinFigure(), 1), a.newSheet(dashFigure(), 1)
	a.hudDecoy, a.hudDrone = a.newSheet(decoyFigure(paper), 1), a.newSheet(droneFigure(game.Gunner, paper), 4)
	a.chest, a.crown = a.newSheet(chestFigure(), 1), a.newSheet(crownFigure(), 1)
	a.warning, a.bomb, a.meteor = a.newSheet(warningFigure(), 1), a.newSheet(bombFigure(), 1), a.newSheet(meteorFigure(), 1)
	for kind := range game.EnemyKindCount {
		headings := 1
		if kind <= game.Tackler || kind == game.Ram {
			headings = 32
		}
		if kind.Large() {
			a.enemies[kind] = a.newFoe(enemyFigure(kind), headings, 0.15) // it is hit all the time, and must not strobe
			continue
		}
		a.enemies[kind], a.elites[kind] = a.newFoe(enemyFigure(kind), headings, 0.8), a.newFoe(eliteFigure(kind), headings, 0.3)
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
		s.decoy, s.assist = a.newSheet(decoyFigure(c), 16), a.newSheet(assistFigure(c), 1)
	}
	return a
}
