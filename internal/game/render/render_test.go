package render

import (
	"fmt"
	"image"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

func script(t testing.TB, pilots int, sets ...string) *game.Script {
	c, err := content.Load("", sets)
	require.NoError(t, err)
	sc, err := game.NewScript(c, 1234, pilots, game.NormalRun)
	require.NoError(t, err)
	return sc
}

func runTo(sc *game.Script, tick uint32) *game.Sim {
	for sc.Sim.Status().Tick < tick && sc.Next().End == session.Running {
	}
	return sc.Sim
}

var hurried = []string{"run.portal_second=4", "run.boss_second=9", "run.portal_open_seconds=2", "wave.seconds=1", "spawn.enemy_distance=300"}

// screen is a renderer and a painter, as the window pairs them.
type screen struct {
	*Renderer
	painter Painter
}

func newScreen() *screen { return &screen{Renderer: New()} }

func (s *screen) Draw(dst *image.RGBA, sim *game.Sim, view View) {
	on := Surface{Width: dst.Rect.Dx(), Height: dst.Rect.Dy(), MinScale: 0.9, Font: &s.painter}
	s.painter.Paint(dst, s.Describe(on, sim, view))
}

func frame(r *screen, w, h int, s *game.Sim, view View) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, w, h))
	r.Draw(img, s, view)
	return img
}

// tinted returns the box around the pixels in a seat's tint.
func tinted(img *image.RGBA, seat int) (box image.Rectangle) {
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
			if img.RGBAAt(x, y) == Tints[seat] {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func TestEverySizeIsFilledAndFollowsTheSeat(t *testing.T) {
	s, r := runTo(script(t, 4, hurried...), 700), newScreen()
	before := s.AppendState(nil)
	for _, size := range []image.Point{{1, 1}, {40, 900}, {390, 844}, {1280, 720}, {3840, 2160}} {
		img := frame(r, size.X, size.Y, s, View{Seat: 2, Overlay: []string{strings.Repeat("long ", 99)}})
		c := canvasOf(img)
		require.False(t, slices.ContainsFunc(c.pix, func(p colour) bool { return !p.opaque() }), "%v", size)
		if size.X >= 390 {
			middle := image.Rectangle{size.Div(2), size.Div(2)}.Inset(-round(20 * r.zoom))
			assert.False(t, tinted(img.SubImage(middle).(*image.RGBA), 2).Empty(), "%v", size)
		}
	}
	assert.Equal(t, before, s.AppendState(nil))
}

func TestFrameDependsOnlyOnStateAndView(t *testing.T) {
	sc, used := script(t, 4, hurried...), newScreen()
	for tick := uint32(0); tick < 700; tick += 35 {
		frame(used, 640+int(tick), 400, runTo(sc, tick), View{Seat: uint8(tick)})
	}
	want := frame(newScreen(), 640, 360, sc.Sim, View{})
	assert.True(t, slices.Equal(want.Pix, frame(used, 640, 360, sc.Sim, View{}).Pix))

	whole := image.NewRGBA(image.Rect(0, 0, 700, 400))
	used.Draw(whole.SubImage(want.Rect.Add(image.Pt(30, 20))).(*image.RGBA), sc.Sim, View{})
	assert.Equal(t, want.RGBAAt(320, 180), whole.RGBAAt(350, 200))
	assert.Zero(t, whole.RGBAAt(670, 200), "nothing is drawn outside a sub-image")
}

// world returns the place under a pixel of the latest frame.
func (r *Renderer) world(x, y float64) fixed.Vec {
	at := point{float32(x), float32(y)}.sub(r.centre()).times(1 / r.zoom).add(r.camera).times(fixed.Unit)
	return fixed.Vec{X: int32(at.x), Y: int32(at.y)}
}

func TestCameraAndAimFollowAShipBetweenTicks(t *testing.T) {
	s, r := runTo(script(t, 1), 30), newScreen()
	atTick := s.Pilot(0).At
	s.Rewind(game.WholeTick / 2)
	pose, view := s.Pilot(0).Pose, View{Behind: game.WholeTick / 2, NoHUD: true}
	require.False(t, pose.At.Near(atTick, fixed.Unit))
	ship := tinted(frame(r, 1280, 720, s, view).SubImage(image.Rect(620, 340, 660, 380)).(*image.RGBA), 0)
	assert.False(t, ship.Empty())
	assert.True(t, r.world(640, 460).Near(pose.At.Add(fixed.Units(0, 100)), 4))
	x, y := r.Aim(640, 460)
	assert.Equal(t, session.Input{AimY: 127}, session.Quantize(0, 0, x, y))
	x, y = r.Aim(642, 361)
	assert.Zero(t, session.Quantize(0, 0, x, y))
}

func TestArrowPointsAtAFriendOffTheScreen(t *testing.T) {
	s := script(t, 2, "arena.belt.spawns=[[1600,1200],[3000,1200]]").Sim
	rightHalf := image.Rect(640, 0, 1280, 720)
	arrow := tinted(frame(newScreen(), 1280, 720, s, View{}).SubImage(rightHalf).(*image.RGBA), 1)
	assert.True(t, !arrow.Empty() && arrow.In(image.Rect(1200, 330, 1280, 390)), "%v", arrow)
}

func TestHUDKeepsInsideTheMargin(t *testing.T) {
	// The friends are still near, since the names over their ships go wherever they do.
	s, r := runTo(script(t, 4, "run.boss_second=1", "hull.scout.speed=30", "hull.striker.speed=30", "hull.bulwark.speed=30"), 70), newScreen()
	for _, size := range []image.Point{{390, 844}, {1920, 1080}} {
		view := View{Scale: 1.5, Margin: 0.05, Overlay: []string{"Round trip 12 ms"}}
		hud, bare := frame(r, size.X, size.Y, s, view), frame(r, size.X, size.Y, s, View{NoHUD: true})
		var box image.Rectangle
		for i := 0; i < len(hud.Pix); i += 4 {
			if x, y := i/4%size.X, i/4/size.X; hud.RGBAAt(x, y) != bare.RGBAAt(x, y) {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
		assert.True(t, box.In(image.Rectangle{size.Div(20), size.Sub(size.Div(20))}), "%v in %v", box, size)
		assert.Greater(t, box.Dx(), size.X*3/4)
	}
}

func TestNames(t *testing.T) {
	st := session.Start{Pilots: [session.Seats]*session.Pilot{{Name: "Zoë"}, {Name: "太郎"}, {Name: strings.Repeat("W", 64)}}}
	s, err := game.New(content.Default(), st)
	require.NoError(t, err)
	r := newScreen()
	frame(r, 1280, 720, s, View{Seat: 3})
	small := r.painter.atlas(r.small)
	labels := []string{r.label(0), r.label(1), small.shorten(r.label(2), 110)}
	assert.Equal(t, []string{"1 · Zoë", "Pilot 2", "3 · WWWWWW…"}, labels)
	for c := range rune(5000) {
		small.width(string(c))
	}
	assert.LessOrEqual(t, len(small.glyphs), maxGlyphs)
}

func TestHUDKeepsClearOfANotch(t *testing.T) {
	on := Surface{Width: 844, Height: 390, MinScale: 1, Left: 47, Right: 60, Bottom: 21, Font: &Painter{}}
	list := New().Describe(on, runTo(script(t, 1), 30), View{})
	require.Contains(t, list.Texts, "Drones")
	for _, m := range list.Marks {
		if m.Kind == Text {
			assert.True(t, m.At[0] > 47 && m.At[0] < 844-60 && m.At[1] < 390-21, list.Texts[m.Index])
			assert.GreaterOrEqual(t, m.At[2], float32(12), list.Texts[m.Index])
		}
	}
}

// A host can send any state that Restore accepts, and the window must be able to draw it.
func TestAnyAcceptedStateCanBeDrawn(t *testing.T) {
	s, r, random := runTo(script(t, 4, hurried...), 700), newScreen(), rand.New(rand.NewPCG(1, 1))
	good, img, drawn := s.AppendState(nil), image.NewRGBA(image.Rect(0, 0, 320, 180)), 0
	for range 2000 {
		state := slices.Clone(good)
		for range 3 {
			state[random.IntN([]int{1200, len(state)}[random.IntN(2)])] = []byte{0, 1, 0x7f, 0x80, 0xff}[random.IntN(5)]
		}
		if s.Restore(state) == nil {
			r.Draw(img, s, View{Seat: uint8(drawn), Crew: session.SeatSet(drawn / 4 % 16)})
			drawn++
		}
	}
	assert.Greater(t, drawn, 300)
	r.Draw(img, &game.Sim{}, View{})
	r.Draw(&image.RGBA{}, nil, View{})
}

// Outlines are compared without colour, at the size that they have in play.
func TestShapesDifferWithoutColour(t *testing.T) {
	var figures []figure
	for kind := range game.Boss {
		figures = append(figures, enemyFigure(kind))
	}
	for hull := range game.HullCount {
		figures = append(figures, hullFigure(hull, white))
	}
	figures = append(figures, gemFigure(6, white), coinFigure())
	for i, f := range figures {
		for j, g := range figures[:i] {
			a, b := f.paint(48, 1, right), g.paint(48, 1, right)
			var either, one int
			for p := 3; p < len(a.Pix); p += 4 {
				if x, y := a.Pix[p] > 200, b.Pix[p] > 200; x || y {
					if either++; x != y {
						one++
					}
				}
			}
			assert.Greater(t, 100*one/either, 15, "figures %d and %d", j, i)
		}
	}
}

func TestPictures(t *testing.T) {
	seen := map[string]bool{}
	add := func(img *image.RGBA) {
		assert.Equal(t, 48, img.Rect.Dx())
		assert.False(t, seen[string(img.Pix)], "picture %d repeats one", len(seen))
		seen[string(img.Pix)] = true
	}
	add(image.NewRGBA(image.Rect(0, 0, 48, 48)))
	for u := range game.UpgradeCount {
		add(UpgradePicture(u, 48))
	}
	for i := range 3 {
		add(HullPicture(game.Hull(i), 0, 48))
		add(DronePicture(game.DroneKind(i), 0, 48))
		add(ArenaPicture(&content.Default().Arenas[i], 48))
	}
}

// BenchmarkDraw has a real fight at 7:40, and a horde of 2,000 entities that all fit on the screen.
func BenchmarkDraw(b *testing.B) {
	fight := runTo(script(b, 4), 460*session.TickRate)
	horde := runTo(script(b, 4, "arena.belt.width=1000", "arena.belt.height=800", "arena.belt.spawns=[[500,400]]",
		"arena.belt.rocks=[[200,200,90],[800,600,90]]", "spawn.enemy_distance=300", "wave.first_per_minute=20000",
		"enemy.limit=2000", "enemy.chaser.health=9000"), 150)
	for _, bench := range []struct {
		name string
		sim  *game.Sim
		w, h int
	}{{"fight/720", fight, 1280, 720}, {"fight/1080", fight, 1920, 1080}, {"fight/2160", fight, 3840, 2160}, {"horde/720", horde, 1280, 720}} {
		b.Run(bench.name, func(b *testing.B) {
			r := newScreen()
			img := frame(r, bench.w, bench.h, bench.sim, View{})
			b.ReportAllocs()
			for b.Loop() {
				r.Draw(img, bench.sim, View{})
			}
			b.ReportMetric(float64(bench.sim.Entities()), "entities")
		})
	}
}

// BenchmarkTenMinutes draws every tick of a run, and reports the live heap along the way.
func BenchmarkTenMinutes(b *testing.B) {
	for b.Loop() {
		sc, r, img := script(b, 4), newScreen(), image.NewRGBA(image.Rect(0, 0, 1280, 720))
		for tick := uint32(1); tick <= 36000; tick++ {
			r.Draw(img, runTo(sc, tick), View{Overlay: []string{fmt.Sprint("Tick ", tick)}})
			if minute := tick / 3600; tick%3600 == 0 && (minute == 1 || minute%5 == 0) {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				b.ReportMetric(float64(stats.HeapAlloc)/1e6, fmt.Sprintf("MB-at-%d-min", minute))
			}
		}
		runtime.KeepAlive(r)
		runtime.KeepAlive(img)
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/36000/float64(b.N), "ms/frame")
}
