// Package render describes each frame of a game as a List of shapes, and paints lists in memory. It needs no
// image files.
//
// A frame depends only on the Sim and the View, so a paused game stands still and a replay looks
// the same after a seek. The one exception is the camera's short glide when the ships that it frames change.
package render

import (
	"time"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/session"
)

// View says how to look at a game. The zero value follows seat 0.
type View struct {
	// Seat is the pilot who aims with the pointer. Without a Crew the camera and the HUD follow it, or another if it is empty.
	Seat uint8
	// Crew is the pilots who share this screen. The camera frames them all, and two or more get a corner of the HUD each.
	Crew session.SeatSet
	// Watching is set if nobody here flies, so that no pilot is called "you".
	Watching bool
	// Behind is what the Sim has been given to Rewind, so that what turns and fades does so between ticks too.
	Behind int32
	// Zoom enlarges the world and Scale the HUD, from 0.5 to 3. 0 means 1. At 1 both grow with
	// the image, so that every screen shows the same area.
	Zoom, Scale float32
	// Resolution, from 0.5 to 1, is the share of the width and height that a slow device draws, and then stretches. 0 means 1.
	Resolution float32
	// Margin is the share of the width and height, up to 0.2, that the HUD leaves free on each
	// side. A TV needs 0.05.
	Margin float32
	// Overlay is a few lines of text for the top right corner.
	Overlay []string
	// NoHUD leaves out all but the world, as for a backdrop.
	NoHUD bool
	// Thumbs leaves the abilities to buttons on the screen, and makes room for those.
	Thumbs bool
	// Calm is the reduced-motion setting: nothing shakes or flashes, and nothing large moves only for show.
	Calm bool
	// Celebration is the time since the run was won, or 0. See CelebrationLength.
	Celebration time.Duration
}

// Surface is what a frame is for.
type Surface struct {
	Width, Height int
	// MinScale is the pixels per unit below which the HUD is hard to read there.
	MinScale float32
	// These are the pixels at each side that a notch or a rounded corner may hide.
	Left, Top, Right, Bottom float32
	Font                     Font
	// LastCost is how long the frame before took to describe and draw there.
	LastCost time.Duration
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
	font                   Font
	small, medium, large   float32 // sizes of text
	palette                int
	thumbs, watching, calm bool
	words

	sim    *game.Sim
	tun    content.Tunables
	pilots [session.Seats]game.Pilot
	// The frame is behind the end of its tick by that share of one.
	tick   uint32
	behind float32
	// crew is the present pilots whom the frame is about, and seat the foremost of them.
	crew    session.SeatSet
	seat    uint8
	corners bool

	glide   glide
	camera  point // in units
	aimFrom point // in pixels
	// zoom is the pixels per unit: fullZoom, which only the View and the Surface change, times shrink.
	zoom, fullZoom, shrink float32
	ui                     float32 // pixels per unit of the HUD
	// The HUD keeps between these corners.
	topLeft, bottomRight point
}

// New returns a Renderer.
func New() *Renderer {
	return &Renderer{List: List{art: newArt()}, words: words{known: make(map[string]string, maxWords)}, zoom: 1}
}

// viewArea is the number of square units on the screen at a Zoom of 1.
const viewArea = 1280 * 720

// Describe returns one frame, which holds until the next call. A nil or zero Sim gives the menus' backdrop.
func (r *Renderer) Describe(on Surface, s *game.Sim, view View) *List {
	r.Width, r.Height, r.Marks, r.Texts = on.Width, on.Height, r.Marks[:0], r.Texts[:0]
	if on.Width <= 0 || on.Height <= 0 {
		return &r.List
	}
	r.sim, r.font, r.thumbs, r.watching = s, on.Font, view.Thumbs, view.Watching
	r.corners, r.calm = view.Crew.Len() > 1, view.Calm
	r.measure(on, view)
	if s == nil || s.Content() == nil {
		r.drawSky(0)
		r.drawStarfield()
		r.add(Horizon, 0, white, [8]float32{float32(r.Height / 2), float32(r.Width), float32(r.Height)})
		return &r.List
	}
	r.tun = s.Tunables()
	r.follow(view)
	if !r.calm && s.Status().End == session.Running {
		r.shake()
	}
	arena, index := s.Arena()
	r.drawSky(int(index))
	r.drawArena(arena)
	if view.Celebration > 0 {
		r.drawVictory(view.Celebration)
	} else {
		r.drawWorld()
	}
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
	r.fullZoom = stepped(natural * factor(view.Zoom))
	r.zoom, r.shrink, r.aimFrom = r.fullZoom, 1, r.centre()

	inset := size.times(max(0, min(0.2, view.Margin)))
	from := point{max(inset.x, on.Left), max(inset.y, on.Top)}
	to := size.sub(point{max(inset.x, on.Right), max(inset.y, on.Bottom)})
	safe := to.sub(from)
	need := point{hudMinWidth, hudMinHeight}
	if r.corners {
		need = need.times(1.3) // or they would hide the ships of a small window
	}
	r.ui = stepped(min(max(on.MinScale, natural)*factor(view.Scale), safe.x/need.x, safe.y/need.y))
	r.topLeft, r.bottomRight = r.offset(from, 14, 14), r.offset(to, -14, -14)
	whole := func(size float32) float32 { return float32(max(6, round(size*r.ui))) }
	r.small, r.medium, r.large = whole(13), whole(18), whole(30)
	r.Resolution, r.smallestText = min(1, factor(view.Resolution)), r.small
}
