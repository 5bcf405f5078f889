package app

import (
	"slices"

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
}

// look is all but the overlay that tells one frame from the next.
type look struct {
	sim  *game.Sim // nil is empty space
	tick uint32
	// These are as in render.View.
	seat     uint8
	crew     session.SeatSet
	watching bool
	poses    [session.Seats]game.Pose
	posed    session.SeatSet

	hud, tv, thumbs bool
}

// listeners is the pilots whose own sounds play.
func (l look) listeners() session.SeatSet {
	return either(l.crew != 0, l.crew, session.SeatsOf(l.seat))
}

func newScene(platform kit.Platform) *scene {
	s := &scene{repaint: platform.Repaint, renderer: render.New()}
	s.repaint(s.describe)
	return s
}

// show repaints if anything has changed, so that a menu costs next to nothing.
func (s *scene) show(l look, overlay []string) {
	if l.sim != nil {
		l.tick = l.sim.Status().Tick
	}
	if l != s.look || !slices.Equal(overlay, s.overlay) {
		s.look, s.overlay = l, overlay
		s.repaint(s.describe)
	}
}

func (s *scene) describe(on render.Surface) *render.List {
	l := &s.look
	view := render.View{
		Seat: l.seat, Crew: l.crew, Watching: l.watching, Poses: l.poses, Posed: l.posed,
		NoHUD: !l.hud, Overlay: s.overlay, Thumbs: l.thumbs,
	}
	if l.tv {
		view.Margin, view.Scale = kit.TVMargin, 1.25
	}
	return s.renderer.Describe(on, s.look.sim, view)
}

// toward returns the stick that points from the followed ship to the pointer.
func (s *scene) toward(p kit.Pointer) kit.Stick {
	width := float64(s.renderer.Width)
	x, y := s.renderer.Aim(p.X*width, p.Y*width)
	return kit.Stick{X: x, Y: y}
}
