package render

import (
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

const (
	// minShrink is how far the camera pulls back. That holds a crew at the end of its tether, and ships stay legible.
	minShrink = 0.55
	// The camera pulls back to keep the ships within these shares of the screen, so that each sees what is coming.
	roomAcross, roomDown = 0.6, 0.5
	// maxStray is the share of the screen that a flying ship may be from its centre.
	maxStray = 0.42
	// glideTicks is how long the camera takes to move over when a ship comes, goes, falls or is revived.
	glideTicks = 45
)

// framing is what the camera shows: the place in the middle, in units, and the share of its size that the world has.
type framing struct {
	at     point
	shrink float32
}

// glide hides the jump of a framing whose ships have changed. It is all that one frame hands on to the next.
type glide struct {
	framed, flying session.SeatSet
	last           framing
	lastTick       uint32
	// gap is how far the camera was from its goal at the tick since.
	gap   framing
	since uint32
}

func (g *glide) toward(goal framing, framed, flying session.SeatSet, tick uint32, behind float32) framing {
	switch step := int32(tick - g.lastTick); {
	case step < -glideTicks || step > glideTicks || framed&g.framed == 0: // a seek, or other ships altogether
		g.gap = framing{}
	case framed != g.framed || flying != g.flying:
		g.gap, g.since = framing{g.last.at.sub(goal.at), g.last.shrink - goal.shrink}, tick
	}
	left := 1 - clamp((float32(int32(tick-g.since))-behind)/glideTicks)
	if left == 0 {
		g.gap = framing{}
	}
	left *= left * (3 - 2*left)
	g.last = framing{goal.at.add(g.gap.at.times(left)), max(minShrink, min(1, goal.shrink+g.gap.shrink*left))}
	g.framed, g.flying, g.lastTick = framed, flying, tick
	return g.last
}

// follow reads the pilots, and points the camera.
func (r *Renderer) follow(view View) {
	r.tick, r.behind = r.sim.Status().Tick, clamp(float32(view.Behind)/game.WholeTick)
	var present, parked, downed session.SeatSet
	for seat := range uint8(session.Seats) {
		p := &r.pilots[seat]
		*p = r.sim.Pilot(seat)
		if !p.Present {
			continue
		}
		present |= session.SeatsOf(seat)
		if p.Parked {
			parked |= session.SeatsOf(seat)
		}
		if p.Downed {
			downed |= session.SeatsOf(seat)
		}
	}
	asked := session.SeatsOf(view.Seat % session.Seats)
	r.crew = firstFilled(view.Crew&present, asked&present, session.SeatsOf(present.First()))
	r.seat = firstFilled(asked&r.crew, r.crew, asked).First()

	framed := firstFilled(r.crew&^parked, r.crew)
	flying := framed &^ downed
	shown := r.glide.toward(r.frame(framed, flying), framed, flying, r.tick, r.behind)
	r.camera, r.shrink, r.zoom = shown.at, shown.shrink, r.fullZoom*shown.shrink
	r.aimFrom = r.onScreen(r.pilots[firstFilled(asked&present, session.SeatsOf(r.seat)).First()].At)
}

func firstFilled(sets ...session.SeatSet) session.SeatSet {
	for _, set := range sets {
		if set != 0 {
			return set
		}
	}
	return 0
}

// frame fits ships on the screen. If they are too far apart, those that fly come first, and the followed one before all.
func (r *Renderer) frame(framed, flying session.SeatSet) framing {
	if framed == 0 {
		arena, _ := r.sim.Arena()
		return framing{point{float32(arena.Width), float32(arena.Height)}.times(0.5), 1}
	}
	from := inUnits(r.pilots[framed.First()].At)
	to := from
	for seat := range framed.All() {
		at := inUnits(r.pilots[seat].At)
		from, to = point{min(from.x, at.x), min(from.y, at.y)}, point{max(to.x, at.x), max(to.y, at.y)}
	}
	span, screen := to.sub(from), r.centre().times(2/r.fullZoom)
	need := max(1, span.x/(roomAcross*screen.x), span.y/(roomDown*screen.y))
	f := framing{from.add(span.times(0.5)), max(minShrink, 1/need)}

	reach := screen.times(maxStray / f.shrink)
	for i := range uint8(session.Seats) {
		if seat := (r.seat + 1 + i) % session.Seats; flying.Has(seat) {
			at := inUnits(r.pilots[seat].At)
			f.at = point{max(at.x-reach.x, min(at.x+reach.x, f.at.x)), max(at.y-reach.y, min(at.y+reach.y, f.at.y))}
		}
	}
	return f
}

func (r *Renderer) centre() point { return point{float32(r.Width), float32(r.Height)}.times(0.5) }

func (r *Renderer) onScreen(at fixed.Vec) point {
	return inUnits(at).sub(r.camera).times(r.zoom).add(r.centre())
}

// pixels turns a length of the game's into one on the screen.
func (r *Renderer) pixels(length int32) float32 { return float32(length) / fixed.Unit * r.zoom }

// Aim returns the aim stick, for session.Quantize, that points the ship of View.Seat at a pixel of the
// latest frame. On the ship itself it is at rest, which leaves aiming to the game.
func (r *Renderer) Aim(x, y float64) (aimX, aimY float64) {
	way := point{float32(x), float32(y)}.sub(r.aimFrom)
	if way.length() < r.pixels(game.ShipRadius) {
		return 0, 0
	}
	return float64(way.x / way.length()), float64(way.y / way.length())
}
