package game

import (
	"iter"
	"unsafe"

	"darkcosmos/internal/game/fixed"
)

// trace lets a picture follow something from tick to tick. It stands just before the position of
// whatever moves, and that is all it takes to have it drawn between ticks and its corrections blended.
// It is no part of the state: snapshots and checksums leave it out, so no rule may read it.
type trace struct {
	tag uint32 // 0 until Bodies has met it
	was fixed.Vec
}

// Tag is that of its Body.
func (t trace) Tag() uint32 { return t.tag }

// Body is a trace with the position that follows it: a ship, an enemy, a shot or a gem.
type Body struct {
	// Tag names it for as long as it lasts. What is born in the same tick of two copies of a game has the same.
	Tag uint32
	// Was is its place before the latest tick.
	Was, At fixed.Vec
}

// Bodies yields all that moves. Change them only in a copy that is to be drawn.
func (s *Sim) Bodies() iter.Seq[*Body] {
	return func(yield func(*Body) bool) {
		for i := range s.rules.sections {
			sec := &s.rules.sections[i]
			records, births := sec.memory(&s.state), uint32(i)<<16
			for _, first := range sec.traces {
				for at := first; at < len(records); at += sec.stride {
					b := (*Body)(unsafe.Pointer(&records[at]))
					if b.Tag == 0 {
						births++
						b.Tag, b.Was = s.tick*tagsApart+births, b.At
					}
					if !yield(b) {
						return
					}
				}
			}
		}
	}
}

// tagsApart is 2³² over the golden ratio, which spreads the ticks' first tags evenly.
const tagsApart = 2654435761

// WholeTick is a tick in the fractions that pictures are timed in.
const WholeTick = 256

// Before returns where the body was that long before the end of its latest tick. Below 0 it goes on in a line.
func (b *Body) Before(fraction int32) fixed.Vec {
	return b.At.Add(b.Was.Sub(b.At).Scale(fraction, WholeTick))
}

// Rewind moves every body as Before says, in a copy that is to be drawn.
func (s *Sim) Rewind(fraction int32) {
	for b := range s.Bodies() {
		b.At = b.Before(fraction)
	}
}

// ShowEffects replaces the effects of a copy that is to be drawn.
func (s *Sim) ShowEffects(effects []Effect) { s.effects = append(s.effects[:0], effects...) }
