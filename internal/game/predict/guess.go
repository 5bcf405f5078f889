package predict

import (
	"darkcosmos/internal/game"
	"darkcosmos/session"
)

// plan is the inputs of the ticks from the confirmed one to the one shown.
type plan struct {
	from   uint32
	inputs [][session.Seats]session.Input
	own    session.SeatSet
}

func (p *plan) fill(tick uint32, o *session.Outlook, ticks, ticksToNow int) {
	p.from, p.inputs, p.own = tick, p.inputs[:0], o.Own
	for row := range ticks {
		p.inputs = append(p.inputs, o.Inputs(row+1, ticksToNow))
	}
}

// keep holds the picture where it is. A pause is heard of a round trip late, and so is its end:
// going back to its tick would mean a jump there and another forward.
func (p *plan) keep(tick uint32, ticks int) {
	p.from, p.inputs = tick, append(p.inputs[:0], p.inputs[len(p.inputs)-ticks:]...)
}

// left returns the number of ticks that a game still has to run, and whether the plan has their inputs.
func (p *plan) left(sim *game.Sim) (ticks int, covered bool) {
	done := int(sim.Status().Tick) - int(p.from)
	return len(p.inputs) - done, done >= 0 && done <= len(p.inputs)
}

func (p *plan) run(sim *game.Sim, ticks int) {
	for range ticks {
		sim.Guess(&p.inputs[sim.Status().Tick-p.from], p.own)
	}
}

// guesser runs the confirmed game through a plan. Where that is too much for one frame it takes several, and
// meanwhile the last guess goes on. So the device's own inputs always show at once, and only corrections wait.
type guesser struct {
	heard        news
	latest, next game.Sim
	// behind is true while next is on its way to the plan's end, and stale if rows have come since it set out.
	behind, stale bool
	// rested counts the frames since a guess was finished.
	rested int
}

// news tells whether anything has come from the host.
type news struct {
	tick, applied uint32
	received      int
}

func (g *guesser) hear(n news) {
	g.stale = g.stale || n != g.heard
	g.heard = n
}

// guess brings latest to the plan's end.
func (g *guesser) guess(confirmed *game.Sim, p *plan, b budget, jumped bool) {
	step, goesOn := p.left(&g.latest)
	goesOn = goesOn && !jumped
	// A browser has one thread, and takes in no row while beats fill it. So a beat without one must be cheap.
	resting := !g.stale || len(p.inputs) > max(step, b.ticks) && g.rested < b.rest
	if goesOn && !g.behind && resting {
		g.rested++
		p.run(&g.latest, step)
		return
	}
	_, covered := p.left(&g.next)
	if !g.behind || !covered || jumped {
		g.next.CopyFrom(confirmed)
		g.stale = false
	}
	left, _ := p.left(&g.next)
	// To catch up at all, next has to run faster than the picture.
	ticks := max(b.ticks-step, 2*max(1, step))
	g.behind = left > step+ticks && goesOn
	if g.behind {
		p.run(&g.latest, step)
		p.run(&g.next, ticks)
		return
	}
	p.run(&g.next, left)
	g.latest, g.next, g.rested = g.next, g.latest, 0
}
