package game

import "darkcosmos/internal/game/fixed"

// gridShift makes cells of 32 units, a little wider than a common enemy.
const gridShift = 13

// grid finds enemies by place. It is filled anew on every tick.
type grid struct {
	origin     fixed.Vec
	cols, rows int32
	// first holds, for each cell, 1 + the index of an enemy in it, and next the one after that enemy.
	first, next []uint16
}

func (g *grid) cell(at fixed.Vec) (x, y int32) {
	return max(0, min(g.cols-1, (at.X-g.origin.X)>>gridShift)), max(0, min(g.rows-1, (at.Y-g.origin.Y)>>gridShift))
}

// fill indexes the enemies, and eases apart those that share a cell. The cells shift by half on
// each tick, so that neighbours across a border meet too and no lattice shows in a crowd.
func (g *grid) fill(t *terrain, enemies []Enemy, tick uint32) {
	const half = 1 << (gridShift - 1)
	g.origin = fixed.Vec{X: -half * int32(tick&1), Y: -half * int32(tick>>1&1)}
	g.cols, g.rows = t.size.X>>gridShift+2, t.size.Y>>gridShift+2
	g.first, g.next = zeroed(g.first, int(g.cols*g.rows)), zeroed(g.next, len(enemies))
	for i := range enemies {
		e := &enemies[i]
		x, y := g.cell(e.At)
		head := &g.first[y*g.cols+x]
		// Two neighbours each keep the cost linear however dense the crowd.
		for other, n := *head, 0; other != 0 && n < 2; other, n = g.next[other-1], n+1 {
			separate(t, e, &enemies[other-1])
		}
		g.next[i], *head = *head, uint16(i+1)
	}
}

func zeroed(list []uint16, n int) []uint16 {
	if n > cap(list) {
		return make([]uint16, n, 2*n)
	}
	clear(list[:n])
	return list[:n]
}

// jostle is how far one enemy pushes another in a tick.
const jostle = 3 * unit / 2

func separate(t *terrain, a, b *Enemy) {
	if !a.At.Near(b.At, a.Kind.Radius()+b.Kind.Radius()) {
		return
	}
	push := fixed.Polar(a.At.Sub(b.At).Angle(), jostle)
	if to := a.At.Add(push); t.open(to, a.Kind.Radius()) {
		a.At = to
	}
	if to := b.At.Sub(push); t.open(to, b.Kind.Radius()) {
		b.At = to
	}
}

// touching returns the living enemies, the boss included, that a circle overlaps: at most limit
// of them. The list is good until the next call.
func (s *Sim) touching(at fixed.Vec, radius int32, limit int) []*Enemy {
	found, g := s.found[:0], &s.grid
	if s.boss.Health > 0 && at.Near(s.boss.At, radius+s.boss.Kind.Radius()) {
		found = append(found, &s.boss)
	}
	reach := radius + maxRadius + 2*jostle
	left, top := g.cell(at.Sub(fixed.Vec{X: reach, Y: reach}))
	right, bottom := g.cell(at.Add(fixed.Vec{X: reach, Y: reach}))
	for y := top; y <= bottom && left <= right && len(found) < limit; y++ {
		for _, i := range g.first[y*g.cols+left : y*g.cols+right+1] {
			for ; i != 0 && len(found) < limit; i = g.next[i-1] {
				if e := &s.enemies[i-1]; e.Health > 0 && at.Near(e.At, radius+e.Kind.Radius()) {
					found = append(found, e)
				}
			}
		}
	}
	s.found = found
	return found
}

// nearest returns the living enemy closest to a point and within reach of it, or nil.
// It needs no grid, so it also serves readers.
func (s *Sim) nearest(at fixed.Vec, reach int32) *Enemy {
	var best *Enemy
	least := int64(reach) * int64(reach)
	if s.boss.Health > 0 && at.Near(s.boss.At, reach+s.boss.Kind.Radius()) {
		gap := int64(max(0, s.boss.At.Sub(at).Len()-s.boss.Kind.Radius()))
		best, least = &s.boss, gap*gap
	}
	for i := range s.enemies {
		e := &s.enemies[i]
		if d := e.At.Sub(at).Square(); d < least && e.Health > 0 {
			best, least = e, d
		}
	}
	return best
}
