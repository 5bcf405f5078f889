package predict

import (
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/fixed"
)

const (
	// keepPercent of a correction is left after each frame: under a tenth after ten.
	keepPercent = 78
	// maxBlend holds a friend's whole dash, which is the most that a guess can miss. More is a jump.
	maxBlend = 160 * fixed.Unit
)

// blender hides the corrections of bodies. Each is shown where it would have gone on to, and drifts to where it is.
type blender struct {
	last, next table
	bodies     int // in the latest frame
}

// shownBody is a body in one frame: where the game had it, and how far from there it was shown.
type shownBody struct {
	tag        uint32
	at, offset fixed.Vec
}

func (bl *blender) forget() { bl.last.reset(0) }

// blend moves each body to where it is shown, behind the end of its tick by a fraction, and sets Was to
// where it was shown a beat ago. The picture has advanced by that fraction in those beats.
func (bl *blender) blend(sim *game.Sim, behind, advanced, beats int32) (moving bool) {
	bl.bodies = 0
	for range sim.Bodies() {
		bl.bodies++
	}
	bl.next.reset(bl.bodies)
	for b := range sim.Bodies() {
		now := shownBody{tag: b.Tag, at: b.Before(behind)}
		from := b.Before(behind + advanced) // its place in the last frame, by what is known now
		if last := bl.last.slot(b.Tag); last.tag != 0 {
			if shown := last.at.Add(last.offset); shown.Near(from, maxBlend) {
				now.offset, from = shown.Sub(from).Scale(keepPercent, 100), shown
			}
		}
		*bl.next.slot(b.Tag) = now
		b.At = now.at.Add(now.offset)
		b.Was = b.At.Add(from.Sub(b.At).Scale(1, beats))
		moving = moving || b.Was != b.At
	}
	bl.last, bl.next = bl.next, bl.last
	return moving
}

// table finds bodies by tag. Unlike a map it never allocates once it has grown. Its length is a power of two.
type table []shownBody

func (t *table) reset(bodies int) {
	size := 64
	for size < 2*bodies {
		size *= 2
	}
	if size > cap(*t) {
		*t = make(table, size)
	}
	*t = (*t)[:size]
	clear(*t)
}

// slot returns a tag's entry, or the empty one where it belongs.
func (t table) slot(tag uint32) *shownBody {
	for i := int(tag * 0x9e3779b1 >> 12); ; i++ {
		if entry := &t[i&(len(t)-1)]; entry.tag == tag || entry.tag == 0 {
			return entry
		}
	}
}
