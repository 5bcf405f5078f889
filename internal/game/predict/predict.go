// Package predict makes the picture of a run: a copy of the confirmed game, run on to the tick in which
// this frame's inputs will act, with its corrections blended. It only ever reads the game itself.
package predict

import (
	"time"

	"darkcosmos/internal/game"
	"darkcosmos/session"
)

// MaxAhead is half a second of ticks. Beyond that a guess is worth less than saying so.
const MaxAhead = session.TickRate / 2

// Picture is the world to show from one beat to the next.
type Picture struct {
	// Sim is only for drawing and sounds. What the rules leave out of a guess is as confirmed.
	Sim game.Sim
	// Moving is true unless every body is where it was a beat ago.
	Moving bool
	// Stranded is true while the world stands still for want of rows.
	Stranded bool
}

// CopyFrom makes p an independent copy.
func (p *Picture) CopyFrom(from *Picture) {
	p.Sim.CopyFrom(&from.Sim)
	p.Moving, p.Stranded = from.Moving, from.Stranded
}

// Behind returns the fraction for Sim.Rewind in a frame that is drawn that long after the picture's beat
// was due. Bodies reach their places as the next is due, and fly on for a tick if that is late.
func (p *Picture) Behind(sinceBeat time.Duration) int32 {
	if !p.Moving {
		return 0
	}
	sinceBeat = max(-session.Interval, min(sinceBeat, 2*session.Interval))
	return game.WholeTick - int32(sinceBeat*game.WholeTick/session.Interval)
}

// Predictor makes the pictures of one run. The zero value is ready.
type Predictor struct {
	Picture
	// Frozen counts the frames outside a pause in which the picture did not advance.
	Frozen int
	// Thrift is for a slow device. Each level, up to 3, halves the ticks that a frame may run.
	Thrift int

	clock   clock
	plan    plan
	guesser guesser
	strain  strain
	arena   uint8
	blender blender
	effects effects
}

// Frame makes the next picture. Call it after each beat of the device's clock, with the number of beats missed before it.
func (p *Predictor) Frame(confirmed *game.Sim, o *session.Outlook, missed int) {
	tick, before := confirmed.Status().Tick, p.clock
	_, arena := confirmed.Arena()
	jumped := !p.clock.follows(tick) || arena != p.arena
	p.arena = arena

	beats := 1 + missed
	if o.Hosting {
		beats = max(1, int(tick)-int(p.plan.from)) // it makes up for only so many
	}
	if o.Paused || o.Lost {
		p.clock.hold(tick)
		p.plan.keep(tick, p.clock.ticksToShown())
	} else {
		p.clock.advance(tick, o.Ahead, beats)
		p.plan.fill(tick, o, p.clock.ticksToShown(), p.clock.ticksToNow())
	}
	p.guesser.hear(news{tick, o.Applied, len(o.Received)})
	p.guesser.guess(confirmed, &p.plan, p.strain.budget(missed, p.Thrift, p.blender.bodies), jumped)
	p.Sim.CopyFrom(&p.guesser.latest)

	advanced := p.clock.shown - before.shown
	p.Stranded = advanced <= 0 && !o.Paused && !jumped && tick > 0
	if p.Stranded {
		p.Frozen++
	}
	if before.held {
		advanced = min(advanced, whole) // what it makes up after a pause is blended
	}
	if jumped {
		p.blender.forget()
		p.effects.forget()
		advanced = 0
	}
	p.Moving = p.blender.blend(&p.Sim, p.clock.behind(), int32(min(advanced, MaxAhead*game.WholeTick)), int32(beats))
	p.effects.show(&p.Sim)
}
