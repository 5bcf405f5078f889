//go:build unix

package browser

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/predict"
	"darkcosmos/internal/game/render"
	"darkcosmos/session"
)

func decode(t testing.TB, screenshot []byte) image.Image {
	picture, err := png.Decode(bytes.NewReader(screenshot))
	require.NoError(t, err)
	return picture
}

// apart is how far two colours differ, in the channel that differs most.
func apart(a, b color.Color) int {
	x, y := color.RGBAModel.Convert(a).(color.RGBA), color.RGBAModel.Convert(b).(color.RGBA)
	gap := func(a, b uint8) int { return int(max(a, b) - min(a, b)) }
	return max(gap(x.R, y.R), gap(x.G, y.G), gap(x.B, y.B))
}

// hasShip looks for the guest's colour in the middle.
func hasShip(picture image.Image) bool {
	middle := picture.Bounds().Size().Div(2)
	for y := middle.Y - 12; y < middle.Y+12; y++ {
		for x := middle.X - 12; x < middle.X+12; x++ {
			if apart(picture.At(x, y), render.Tints[guest]) < 60 {
				return true
			}
		}
	}
	return false
}

func (p *page) showsShip() bool { return hasShip(decode(p.t, p.screenshot("ship"))) }

// The script reads marks as memory, so this also holds it to their layout and to each kind's meaning.
func TestTheWorldLooksAsInTheWindow(t *testing.T) {
	if !isolated(t, "chromium") {
		return
	}
	r, p := newRun(t, laptop)
	r.request(game.DeployDrones(0))
	r.patch("spawn.enemy_distance", 300)
	r.patch("enemy.suppressor.first_wave", 1)
	r.patch("enemy.suppressor.share", 100)
	r.patch("wave.first_per_minute", 1200)
	r.await("a fight", func() bool { return r.view.Sim.Entities() > 40 })
	p.press("Escape")
	r.await("a pause", func() bool { return r.view.Last.Pause != 0 })
	p.pause()
	p.become(device{"fine", 640, 400, 2, false}) // only now, since a new size undoes what slow frames did to the resolution
	p.eval(`document.getElementById("page").hidden = true`)
	p.frames()
	got := decode(t, p.screenshot("world"))
	assert.EqualValues(t, 1280, p.eval(`document.getElementById("world").width`), "it has the screen's own pixels")

	var painter render.Painter
	want := image.NewRGBA(got.Bounds())
	on := render.Surface{Width: 1280, Height: 800, MinScale: 2, Font: &painter}
	// The paused page shows its guess, which is some ticks ahead, and so the nearest of those counts.
	var guess game.Sim
	guess.CopyFrom(&r.view.Sim)
	renderer, bright, wrong := render.New(), 0, len(want.Pix)
	for range predict.MaxAhead + 1 {
		painter.Paint(want, renderer.Describe(on, &guess, render.View{Seat: guest, NoHUD: true}))
		if n := differing(want, got); n < wrong {
			bright, wrong = differing(want, image.Black), n
		}
		guess.Guess(&[session.Seats]session.Input{}, session.SeatsOf(guest))
	}
	t.Log(wrong, "pixels differ, and", bright, "are bright")
	assert.Greater(t, bright, 3000)
	assert.Less(t, wrong, bright/10)
}

func differing(a *image.RGBA, b image.Image) (pixels int) {
	for y := range a.Rect.Dy() {
		for x := range a.Rect.Dx() {
			if apart(a.RGBAAt(x, y), b.At(x, y)) > 128 {
				pixels++
			}
		}
	}
	return pixels
}
