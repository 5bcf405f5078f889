package app

import (
	"slices"
	"time"

	"darkcosmos/app/internal/governor"
	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/render"
	"darkcosmos/session"
)

// scene is the one picture behind every page: a run, a replay or empty space.
type scene struct {
	repaint  func(func(render.Surface) *render.List)
	renderer *render.Renderer
	look     look
	overlay  []string
	// between is the game as it was between two ticks.
	between game.Sim

	now      func() time.Time
	governor governor.Governor
	// surface is what the latest picture was for, and drawn when it was asked for, if that was a run's in the last frame.
	surface render.Surface
	drawn   time.Time
}

// look is all but the overlay that tells one frame from the next.
type look struct {
	sim  *game.Sim // nil is empty space
	tick uint32
	// These are as in render.View.
	seat     uint8
	crew     session.SeatSet
	watching bool
	behind   int32

	celebration time.Duration

	hud, tv, thumbs, calm bool
}

// listeners is the pilots whose own sounds play.
func (l look) listeners() session.SeatSet {
	return either(l.crew != 0, l.crew, session.SeatsOf(l.seat))
}

func newScene(platform kit.Platform) *scene {
	s := &scene{repaint: platform.Repaint, renderer: render.New(), now: time.Now}
	s.repaint(s.describe)
	return s
}

// show repaints if anything has changed, so that a menu costs next to nothing.
func (s *scene) show(l look, overlay []string) {
	now := s.now()
	if !s.drawn.IsZero() {
		s.governor.Frame(now.Sub(s.drawn), s.surface.LastCost)
		s.drawn = time.Time{}
	}
	if l.sim != nil {
		l.tick = l.sim.Status().Tick
	}
	if l != s.look || !slices.Equal(overlay, s.overlay) {
		s.look, s.overlay = l, overlay
		s.drawn = either(l.sim != nil, now, time.Time{})
		s.repaint(s.describe)
	}
}

// level is how much a slow device spares itself, in pixels and in prediction.
func (s *scene) level() governor.Level { return s.governor.Level() }

func (s *scene) describe(on render.Surface) *render.List {
	if on.Width != s.surface.Width || on.Height != s.surface.Height {
		s.governor = governor.Governor{} // what it has learnt was of another number of pixels
	}
	s.surface = on
	l := &s.look
	view := render.View{
		Seat: l.seat, Crew: l.crew, Watching: l.watching, Behind: l.behind,
		NoHUD: !l.hud, Overlay: s.overlay, Thumbs: l.thumbs, Calm: l.calm, Celebration: l.celebration,
	}
	if l.sim != nil {
		view.Resolution = s.level().Resolution()
	}
	if l.tv {
		view.Margin, view.Scale = kit.TVMargin, 1.25
	}
	if l.behind == 0 {
		return s.renderer.Describe(on, l.sim, view)
	}
	s.between.CopyFrom(l.sim)
	s.between.Rewind(l.behind)
	return s.renderer.Describe(on, &s.between, view)
}

// toward returns the stick that points from the followed ship to the pointer.
func (s *scene) toward(p kit.Pointer) kit.Stick {
	width := float64(s.renderer.Width)
	x, y := s.renderer.Aim(p.X*width, p.Y*width)
	return kit.Stick{X: x, Y: y}
}
