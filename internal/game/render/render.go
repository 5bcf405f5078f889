// Package render describes each frame of a game as a List of shapes, and paints lists in memory. It needs no
// image files.
//
// A frame depends only on the Sim and the View, so a paused game stands still and a replay looks
// the same after a seek.
package render

import (
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// View says how to look at a game. The zero value follows seat 0.
type View struct {
	// Seat is the pilot whom the camera and the HUD follow. If it is empty they follow another.
	Seat uint8
	// Pose, if set, is where to draw that pilot's ship, as from Sim.Predict.
	Pose *game.Pose
	// Zoom enlarges the world and Scale the HUD, from 0.5 to 3. 0 means 1. At 1 both grow with
	// the image, so that every screen shows the same area.
	Zoom, Scale float32
	// Margin is the share of the width and height, up to 0.2, that the HUD leaves free on each
	// side. A TV needs 0.05.
	Margin float32
	// Overlay is a few lines of text for the top right corner.
	Overlay []string
	// NoHUD leaves out all but the world, as for a backdrop.
	NoHUD bool
	// Thumbs leaves the abilities to buttons on the screen, and makes room for those.
	Thumbs bool
}

// Surface is what a frame is for.
type Surface struct {
	Width, Height int
	// MinScale is the pixels per unit below which the HUD is hard to read there.
	MinScale float32
	// These are the pixels at each side that a notch or a rounded corner may hide.
	Left, Top, Right, Bottom float32
	Font                     Font
}

// Font is the lettering of whatever draws a List.
type Font interface {
	Width(text string, size float32) float32
	// Covers reports whether it has every character.
	Covers(text string, size float32) bool
}

// Renderer describes frames. It is not safe for concurrent use, and its fields are those of the latest.
type Renderer struct {
	List
	font                 Font
	small, medium, large float32 // sizes of text
	palette              int
	thumbs               bool

	sim    *game.Sim
	pilots [session.Seats]game.Pilot
	seat   uint8
	// shift is how far the predicted ship is from the confirmed one.
	shift  fixed.Vec
	tick   uint32
	camera point   // in units
	zoom   float32 // pixels per unit
	ui     float32 // pixels per unit of the HUD
	// The HUD keeps between these corners.
	topLeft, bottomRight point
}

// New returns a Renderer.
func New() *Renderer { return &Renderer{List: List{art: newArt()}, zoom: 1} }

// viewArea is the number of square units on the screen at a Zoom of 1.
const viewArea = 1280 * 720

// Describe returns one frame, which holds until the next call. A nil or zero Sim gives the menus' backdrop.
func (r *Renderer) Describe(on Surface, s *game.Sim, view View) *List {
	r.Width, r.Height, r.Marks, r.Texts = on.Width, on.Height, r.Marks[:0], r.Texts[:0]
	if on.Width <= 0 || on.Height <= 0 {
		return &r.List
	}
	r.sim, r.font, r.thumbs = s, on.Font, view.Thumbs
	r.measure(on, view)
	if s == nil || s.Content() == nil {
		r.drawSky(0)
		r.drawStarfield()
		r.add(Horizon, 0, white, [8]float32{float32(r.Height / 2), float32(r.Width), float32(r.Height)})
		return &r.List
	}
	r.follow(view)
	arena, index := s.Arena()
	r.drawSky(int(index))
	r.drawArena(arena)
	r.drawWorld()
	if !view.NoHUD {
		r.drawHUD()
	}
	r.drawOverlay(view.Overlay)
	return &r.List
}

func (r *Renderer) measure(on Surface, view View) {
	factor := func(f float32) float32 {
		if f > 0 {
			return max(0.5, min(3, f))
		}
		return 1
	}
	// Steps keep a window that is being resized from repainting every sprite on every frame.
	stepped := func(f float32) float32 { return float32(max(2, round(f*16))) / 16 }
	size := point{float32(r.Width), float32(r.Height)}
	natural := sqrt(size.x * size.y / viewArea)
	r.zoom = stepped(natural * factor(view.Zoom))

	inset := size.times(max(0, min(0.2, view.Margin)))
	from := point{max(inset.x, on.Left), max(inset.y, on.Top)}
	to := size.sub(point{max(inset.x, on.Right), max(inset.y, on.Bottom)})
	safe := to.sub(from)
	r.ui = stepped(min(max(on.MinScale, natural)*factor(view.Scale), safe.x/hudMinWidth, safe.y/hudMinHeight))
	r.topLeft, r.bottomRight = r.offset(from, 14, 14), r.offset(to, -14, -14)
	whole := func(size float32) float32 { return float32(max(6, round(size*r.ui))) }
	r.small, r.medium, r.large = whole(13), whole(18), whole(30)
}

func (r *Renderer) follow(view View) {
	r.tick, r.seat, r.shift = r.sim.Status().Tick, view.Seat%session.Seats, fixed.Vec{}
	for seat := range uint8(session.Seats) {
		r.pilots[seat] = r.sim.Pilot(seat)
	}
	if own := &r.pilots[r.seat]; own.Present && view.Pose != nil {
		r.shift, own.Pose = view.Pose.At.Sub(own.At), *view.Pose
	}
	for seat := range uint8(session.Seats) {
		if !r.pilots[r.seat].Present {
			r.seat = seat
		}
	}
	r.camera = inUnits(r.pilots[r.seat].At)
	if arena, _ := r.sim.Arena(); !r.pilots[r.seat].Present {
		r.camera = point{float32(arena.Width), float32(arena.Height)}.times(0.5)
	}
}

func (r *Renderer) centre() point { return point{float32(r.Width), float32(r.Height)}.times(0.5) }

func (r *Renderer) onScreen(at fixed.Vec) point {
	return inUnits(at).sub(r.camera).times(r.zoom).add(r.centre())
}

// pixels turns a length of the game's into one on the screen.
func (r *Renderer) pixels(length int32) float32 { return float32(length) / fixed.Unit * r.zoom }

// Aim returns the aim stick, for session.Quantize, that points the followed ship at a pixel of the
// latest frame. On the ship itself it is at rest, which leaves aiming to the game.
func (r *Renderer) Aim(x, y float64) (aimX, aimY float64) {
	way := point{float32(x), float32(y)}.sub(r.centre())
	if way.length() < r.pixels(game.ShipRadius) {
		return 0, 0
	}
	return float64(way.x / way.length()), float64(way.y / way.length())
}
