package render

import (
	"fmt"
	"image"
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

// sofa seats Ann, Bo, Cy and Di, as far as there are places for them.
func sofa(t testing.TB, places string, sets ...string) *game.Sim {
	c, err := content.Load("", append(sets, "arena.belt.rocks=[[300,2000,90]]", "arena.belt.spawns="+places))
	require.NoError(t, err)
	var start session.Start
	for seat := range strings.Count(places, "[") - 1 {
		start.Pilots[seat] = &session.Pilot{Name: []string{"Ann", "Bo", "Cy", "Di"}[seat]}
	}
	s, err := game.New(c, start)
	require.NoError(t, err)
	return s
}

var (
	pair     = session.SeatsOf(0, 1)
	everyone = session.SeatsOf(0, 1, 2, 3)
)

func (s *screen) describe(sim *game.Sim, view View) *List {
	return s.Describe(Surface{Width: 1280, Height: 720, Font: &s.painter}, sim, view)
}

func TestCameraFramesTheCrew(t *testing.T) {
	s, r := sofa(t, "[[1200,800],[2000,1600],[1600,1200],[100,100]]"), newScreen()
	img := frame(r, 1280, 720, s, View{Crew: session.SeatsOf(0, 1, 2), NoHUD: true})
	for seat, want := range []image.Point{{420, 140}, {860, 580}, {640, 360}} {
		ship := tinted(img.SubImage(image.Rectangle{want, want}.Inset(-20)).(*image.RGBA), seat)
		assert.True(t, want.In(ship) && ship.Dx() < 20, "seat %d at %v", seat, ship)
	}
	assert.True(t, tinted(img, 3).Empty())
	x, y := r.Aim(420, 300)
	assert.Equal(t, session.Input{AimY: 127}, session.Quantize(0, 0, x, y), "the pointer aims from its own ship")
}

func TestCrewTooFarApartKeepsTheFollowedShip(t *testing.T) {
	s, r := sofa(t, "[[100,1200],[3100,1200]]"), newScreen()
	list := r.describe(s, View{Seat: 1, Crew: pair})
	assert.True(t, r.shows(r.onScreen(s.Pilot(1).At), -50))
	assert.Contains(t, list.Texts, "1", "a badge points at the other")
}

func TestCameraGlidesAwayFromAParkedShip(t *testing.T) {
	s, r := sofa(t, "[[1600,900],[1600,1500]]"), newScreen()
	r.describe(s, View{Crew: pair})
	row := session.Row{Commands: []session.Command{{Pilot: 1, Kind: session.KindPark}}}
	for range glideTicks + 1 {
		at, zoom := r.camera, r.zoom
		s.Apply(&row)
		row.Commands = nil
		r.describe(s, View{Crew: pair})
		require.Less(t, r.camera.sub(at).length(), float32(12))
		require.InDelta(t, zoom, r.zoom, 0.015)
	}
	assert.Equal(t, framing{inUnits(s.Pilot(0).At), 1}, framing{r.camera, r.zoom})
}

// moveShip relies on the ships being the first bodies after the boss.
func moveShip(s *game.Sim, seat int, to fixed.Vec) { slices.Collect(s.Bodies())[1+seat].At = to }

func TestPullingBackIsSmoothAndPaintsNoFigureAgain(t *testing.T) {
	s, r := sofa(t, "[[1600,1200],[1600,1200]]"), newScreen()
	view, img := View{Crew: pair, NoHUD: true}, image.NewRGBA(image.Rect(0, 0, 320, 180))
	r.Draw(img, s, view)
	kept := r.painter.sheets[r.art.seats[1].hulls[0]]
	for range 200 {
		shrink := r.shrink
		moveShip(s, 1, s.Pilot(1).At.Add(fixed.Units(0, 4)))
		r.Draw(img, s, view)
		require.InDelta(t, shrink, r.shrink, 0.012)
	}
	assert.EqualValues(t, float32(minShrink), r.shrink)
	assert.Same(t, kept, r.painter.sheets[r.art.seats[1].hulls[0]])
	assert.True(t, slices.Equal(frame(newScreen(), 320, 180, s, view).Pix, img.Pix))
}

func TestEachOfTheCrewHasACorner(t *testing.T) {
	list := newScreen().describe(sofa(t, "[[1500,1200],[1600,1200],[1700,1200],[1800,1200]]"), View{Crew: session.SeatsOf(0, 1, 3)})
	var dials []image.Point
	for _, m := range list.Marks {
		if m.Kind == Text && list.Texts[m.Index] == "Decoy" {
			dials = append(dials, image.Pt(int(m.At[0])/320, int(m.At[1])/180))
		}
	}
	assert.Equal(t, []image.Point{{0, 0}, {3, 0}, {3, 3}}, dials)
}

// withAnnDown has enemies fall on Ann and Bo, who is sturdier.
func withAnnDown(t testing.TB) *game.Sim {
	s := sofa(t, "[[1200,1200]]", "hull.scout.health=1", "spawn.enemy_distance=200", "enemy.chaser.health=9000")
	bo := session.Pilot{Name: "Bo", Setup: game.Setup{Hull: game.Bulwark}.Encode()}
	s.Apply(&session.Row{Commands: []session.Command{session.Join(1, bo)}})
	for !s.Pilot(0).Downed {
		require.Less(t, s.Status().Tick, uint32(3000))
		s.Apply(&session.Row{})
	}
	return s
}

func TestBannerSaysWhoIsDown(t *testing.T) {
	s, r := withAnnDown(t), newScreen()
	assert.Contains(t, r.describe(s, View{}).Texts, "You are down. A friend can revive you.")
	assert.Contains(t, r.describe(s, View{Watching: true}).Texts, "Ann is down.")
	assert.Contains(t, r.describe(s, View{Seat: 1, Crew: pair}).Texts, "Ann is down. Fly close to revive.")
	assert.Equal(t, "Ann, Bo and Pilot 4 are", r.subject(session.SeatsOf(0, 1, 3)))
}

func TestSaveSharedFrames(t *testing.T) {
	if *framesDir == "" {
		t.Skip("give -frames DIR")
	}
	s := runTo(script(t, 4), 615*session.TickRate)
	centre := s.Pilot(0).At
	for pilots := 1; pilots <= session.Seats; pilots++ {
		for name, apart := range map[string]int32{"near": 70, "far": 420} {
			view := View{Crew: everyone >> (session.Seats - pilots)}
			for seat, way := range [...][2]int32{{-1, -1}, {1, 1}, {-2, 0}, {2, 0}} {
				moveShip(s, seat, centre.Add(fixed.Units(way[0]*apart, way[1]*apart)))
			}
			name = fmt.Sprint("crew-", pilots, "-", name)
			save(t, name+"-720", frame(newScreen(), 1280, 720, s, view))
			save(t, name+"-small", frame(newScreen(), 480, 400, s, view))
			view.Margin, view.Scale = 0.05, 1.25
			save(t, name+"-tv", frame(newScreen(), 1920, 1080, s, view))
		}
	}
	save(t, "crew-down", frame(newScreen(), 1280, 720, withAnnDown(t), View{Crew: pair, Overlay: []string{"Round trip 12 ms"}}))
}
