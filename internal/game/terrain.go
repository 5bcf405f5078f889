package game

import (
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
)

// Radii of what moves.
const (
	ShipRadius = 14 * unit
	shotRadius = 5 * unit
	// maxRadius is the largest that collides with rocks. Bosses and guardians fly over them.
	maxRadius = 20 * unit
)

var enemyRadii = [EnemyKindCount]int32{
	Chaser: 12 * unit, Shooter: 14 * unit, Tackler: 15 * unit, Suppressor: maxRadius, Healer: 15 * unit,
	Boss: 64 * unit, Hive: 64 * unit, Ram: 44 * unit, Sentry: 44 * unit, Weaver: 44 * unit,
}

// Radius is the size of that kind of enemy.
func (k EnemyKind) Radius() int32 { return enemyRadii[k] }

// rockCellShift makes cells of 128 units, and squareShift divides each into 8 by 8 squares.
const (
	rockCellShift = 15
	squareShift   = rockCellShift - 3
)

// terrain is an arena with an index of its rocks. It never changes.
type terrain struct {
	arena      *content.Arena
	size       fixed.Vec
	refuge     fixed.Vec // open space, for when even the fallback is wedged between rocks
	cols, rows int32
	// cells lists, for each cell, the rocks that something centred in it can touch.
	cells [][]rock
	// rocky has, for each cell, a bit for each square from which a rock may be touched. Most are
	// clear, which spares a crowd the lists.
	rocky []uint64
}

type rock struct {
	at     fixed.Vec
	radius int32
}

func newTerrain(a *content.Arena) *terrain {
	open, _ := a.OpenSpace()
	t := &terrain{arena: a, size: fixed.Units(a.Width, a.Height), refuge: fixed.Units(open.X, open.Y)}
	t.cols, t.rows = t.size.X>>rockCellShift+1, t.size.Y>>rockCellShift+1
	t.cells, t.rocky = make([][]rock, t.cols*t.rows), make([]uint64, t.cols*t.rows)
	for _, r := range a.Rocks {
		at, reach := fixed.Units(r.X, r.Y), r.Radius*unit+maxRadius
		for y := max(0, (at.Y-reach)>>rockCellShift); y <= min(t.rows-1, (at.Y+reach)>>rockCellShift); y++ {
			for x := max(0, (at.X-reach)>>rockCellShift); x <= min(t.cols-1, (at.X+reach)>>rockCellShift); x++ {
				t.cells[y*t.cols+x] = append(t.cells[y*t.cols+x], rock{at, r.Radius * unit})
				t.rocky[y*t.cols+x] |= squaresNear(at.Sub(fixed.Vec{X: x << rockCellShift, Y: y << rockCellShift}), reach)
			}
		}
	}
	return t
}

// squaresNear marks the squares of a cell that may be within reach of a point, given from its corner.
func squaresNear(at fixed.Vec, reach int32) (bits uint64) {
	const side = 1 << squareShift
	for i := range int32(64) {
		if at.Near(fixed.Vec{X: i%8*side + side/2, Y: i/8*side + side/2}, reach+side) {
			bits |= 1 << i
		}
	}
	return bits
}

func (t *terrain) holds(at fixed.Vec) bool { return at == t.clamp(at, 0) }

func (t *terrain) clamp(at fixed.Vec, radius int32) fixed.Vec {
	return fixed.Vec{X: max(radius, min(t.size.X-radius, at.X)), Y: max(radius, min(t.size.Y-radius, at.Y))}
}

// rockAt returns a rock that a circle overlaps, or nil. Its centre must be in the arena.
func (t *terrain) rockAt(at fixed.Vec, radius int32) *rock {
	cell := (at.Y>>rockCellShift)*t.cols + at.X>>rockCellShift
	if t.rocky[cell]>>(at.Y>>squareShift&7*8+at.X>>squareShift&7)&1 == 0 {
		return nil
	}
	rocks := t.cells[cell]
	for i := range rocks {
		if r := &rocks[i]; at.Near(r.at, r.radius+radius) {
			return r
		}
	}
	return nil
}

// open reports whether a circle is wholly in the arena and clear of rocks.
func (t *terrain) open(at fixed.Vec, radius int32) bool {
	return at == t.clamp(at, radius) && t.rockAt(at, radius) == nil
}

// pushOut moves a circle into the arena and out of rocks. It fails in a gap that is too narrow.
func (t *terrain) pushOut(at fixed.Vec, radius int32) (fixed.Vec, bool) {
	for range 4 {
		at = t.clamp(at, radius)
		r := t.rockAt(at, radius)
		if r == nil {
			return at, true
		}
		away := at.Sub(r.at)
		if away == (fixed.Vec{}) {
			away.X = 1
		}
		const slack = 4 // covers the rounding of Len and Scale
		at = r.at.Add(away.Scale(r.radius+radius+slack, away.Len()))
	}
	return at, false
}

// slide moves a circle by step, along any rock or edge in its way.
func (t *terrain) slide(from, step fixed.Vec, radius int32) fixed.Vec {
	if to, ok := t.pushOut(from.Add(step), radius); ok {
		return to
	}
	return from
}

func (t *terrain) spawnPoint(seat Seat) fixed.Vec {
	p := t.arena.Spawns[int(seat)%len(t.arena.Spawns)]
	return fixed.Units(p.X, p.Y)
}

// The search for open space goes out to 12 rings of 32 units.
const (
	spawnRings    = 12
	spawnRingStep = 32 * unit
)

// place is the one path of every spawn. It looks for open space in widening rings, takes the
// fallback if there is none, and then moves the circle until no part of it overlaps a rock.
func (t *terrain) place(wanted fixed.Vec, radius int32, tun *content.Tunables) fixed.Vec {
	at, found := t.search(wanted, radius)
	if !found {
		at = fixed.Units(tun.Spawn.FallbackX, tun.Spawn.FallbackY)
	}
	if at, ok := t.pushOut(at, radius); ok {
		return at
	}
	return t.refuge
}

func (t *terrain) search(around fixed.Vec, radius int32) (fixed.Vec, bool) {
	if t.open(around, radius) {
		return around, true
	}
	for ring := int32(1); ring <= spawnRings; ring++ {
		for turn := range 16 {
			if at := around.Add(fixed.Polar(fixed.Angle(turn*16), ring*spawnRingStep)); t.open(at, radius) {
				return at, true
			}
		}
	}
	return fixed.Vec{}, false
}

// Place says where a pilot's ship would appear if it were to spawn at wanted, in one of c's arenas.
func Place(c *content.Content, arena int, wanted fixed.Vec) Spawn {
	return Spawn{Wanted: wanted, At: newTerrain(&c.Arenas[arena]).place(wanted, ShipRadius, &c.Tunables)}
}
