package app

import (
	"image"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/render"
)

// scene is the one raster behind every page: a run, a replay or empty space.
type scene struct {
	raster   *canvas.Raster
	renderer *render.Renderer
	buffer   *image.RGBA

	sim     *game.Sim
	look    look
	overlay []string
}

// look is all but the overlay that tells one frame from the next.
type look struct {
	tick               uint32
	seat               uint8
	pose               game.Pose
	predicted, hud, tv bool
}

// maxScenePixels keeps drawing within a frame on a 4K screen, where the GPU enlarges the result.
const maxScenePixels = 2_400_000

func newScene() *scene {
	s := &scene{renderer: render.New(), buffer: &image.RGBA{}}
	s.raster = canvas.NewRaster(s.draw)
	s.raster.ScaleMode = canvas.ImageScaleFastest
	return s
}

// show repaints if anything has changed, so that a menu costs next to nothing.
func (s *scene) show(sim *game.Sim, l look, overlay []string) {
	if sim != nil {
		l.tick = sim.Status().Tick
	}
	if sim != s.sim || l != s.look || !slices.Equal(overlay, s.overlay) {
		s.sim, s.look, s.overlay = sim, l, overlay
		s.raster.Refresh()
	}
}

func (s *scene) draw(w, h int) image.Image {
	shrink := max(1, math.Sqrt(float64(w)*float64(h)/maxScenePixels))
	if inBrowser {
		// One thread draws and simulates there, and a phone's screen is very fine.
		shrink = max(1, math.Sqrt(float64(w)*float64(h)/(maxScenePixels/3)))
	}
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
	if s.renderer.Draw(s.buffer, s.sim, view); s.sim == nil {
		drawHorizon(s.buffer)
	}
	return s.buffer
}

// toward returns the stick that points from the followed ship to a place in the window.
func (s *scene) toward(at fyne.Position) (x, y float64) {
	pixels := float64(s.buffer.Rect.Dx()) / float64(max(1, s.raster.Size().Width))
	return s.renderer.Aim(float64(at.X)*pixels, float64(at.Y)*pixels)
}

func (u *ui) drawScene() {
	l := look{tv: u.stage.TV}
	switch {
	case u.replay != nil:
		l.seat, l.hud = u.replay.seat, true
		u.scene.show(u.replay.sim, l, nil)
		u.sound.Observe(u.replay.sim, l.seat)
	case u.base == flying:
		view := &u.room.view
		l.seat, l.pose, l.predicted, l.hud = u.room.followed(), view.Predicted, view.Predicting, !u.stage.Page().Dim
		u.scene.show(&view.Sim, l, u.overlayLines())
		u.sound.Observe(&view.Sim, l.seat)
	case u.base == atResults:
		l.seat = u.results.seat
		u.scene.show(&u.results.sim, l, nil)
		u.sound.Observe(&u.results.sim, l.seat)
	default:
		u.scene.show(nil, l, nil)
	}
}
