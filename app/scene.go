package app

import (
	"image"
	"math"
	"slices"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/render"
)

// scene is the one picture behind every page: a run, a replay or empty space.
type scene struct {
	repaint  func(func(width, height int) image.Image)
	renderer *render.Renderer
	buffer   *image.RGBA
	look     look
	overlay  []string
}

// look is all but the overlay that tells one frame from the next.
type look struct {
	sim                *game.Sim // nil is empty space
	tick               uint32
	seat               uint8
	pose               game.Pose
	predicted, hud, tv bool
}

// maxScenePixels keeps drawing within a frame on a 4K screen, where the GPU enlarges the result.
const maxScenePixels = 2_400_000

func newScene(platform kit.Platform) *scene {
	s := &scene{repaint: platform.Repaint, renderer: render.New(), buffer: &image.RGBA{}}
	s.repaint(s.draw)
	return s
}

// show repaints if anything has changed, so that a menu costs next to nothing.
func (s *scene) show(l look, overlay []string) {
	if l.sim != nil {
		l.tick = l.sim.Status().Tick
	}
	if l != s.look || !slices.Equal(overlay, s.overlay) {
		s.look, s.overlay = l, overlay
		s.repaint(s.draw)
	}
}

func (s *scene) draw(w, h int) image.Image {
	// In a browser one thread draws and simulates, and a phone's screen is very fine.
	most := either[float64](inBrowser, maxScenePixels/3, maxScenePixels)
	shrink := max(1, math.Sqrt(float64(w)*float64(h)/most))
	if bounds := image.Rect(0, 0, int(float64(w)/shrink), int(float64(h)/shrink)); bounds != s.buffer.Rect {
		s.buffer = image.NewRGBA(bounds)
	}
	view := render.View{Seat: s.look.seat, NoHUD: !s.look.hud, Overlay: s.overlay}
	if s.look.predicted {
		view.Pose = &s.look.pose
	}
	if s.look.tv {
		view.Margin, view.Scale = kit.TVMargin, 1.25
	}
	s.renderer.Draw(s.buffer, s.look.sim, view)
	if s.look.sim == nil {
		drawHorizon(s.buffer)
	}
	return s.buffer
}

// toward returns the stick that points from the followed ship to the pointer.
func (s *scene) toward(p kit.Pointer) kit.Stick {
	width := float64(s.buffer.Rect.Dx())
	x, y := s.renderer.Aim(p.X*width, p.Y*width)
	return kit.Stick{X: x, Y: y}
}
