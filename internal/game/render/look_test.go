package render

import (
	"image"
	"image/draw"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/internal/game/render/systemfont"
	"darkcosmos/session"
)

func (l *List) has(s *sheet) bool {
	return slices.ContainsFunc(l.Marks, func(m Mark) bool { return m.Kind == Sprite && int(m.Index) == s.index })
}

func TestEachThingShowsItsOwnPicture(t *testing.T) {
	r := newScreen()
	a := r.art
	for name, want := range map[string]*sheet{
		"chest": a.chest, "elite": a.crown, "meteor": a.warning, "bomb": a.bomb, "assist": a.seats[0].assist,
		"devourer": a.enemies[game.Boss].plain, "hive": a.enemies[game.Hive].plain, "ram": a.enemies[game.Ram].plain,
		"sentry": a.enemies[game.Sentry].plain, "weaver": a.enemies[game.Weaver].plain,
	} {
		sc := sceneOf(t, name)
		assert.True(t, r.describe(sc.sim, View{Seat: sc.seat, Calm: true}).has(want), name)
		assert.False(t, r.describe(sofa(t, "[[1600,1200]]"), View{}).has(want), name)
	}
}

func TestHUDCountsDown(t *testing.T) {
	sc, r := script(t, 2, "run.portal_second=4", "run.boss_second=70", "run.portal_open_seconds=3"), newScreen()
	assert.Contains(t, r.describe(runTo(sc, 60), View{}).Texts, "Portal in 0:03")
	assert.Subset(t, r.describe(runTo(sc, 250), View{}).Texts, []string{"Leaving in 0:03", "Gather at the portal"})
	assert.Contains(t, r.describe(runTo(sc, 540), View{}).Texts, "Boss in 1:01")
	assert.Contains(t, r.describe(sceneOf(t, "countdown").sim, View{}).Texts, "3")
}

func TestHazardsAreAnnounced(t *testing.T) {
	for _, hazard := range []content.Hazard{content.Meteors, content.Pulses, content.Current} {
		s := runTo(script(t, 1, "wave.seconds=6", "arena.belt.hazard="+hazard.String()), 3*session.TickRate)
		require.False(t, s.Hazard(hazard))
		assert.Contains(t, newScreen().describe(s, View{}).Texts, hazardNews[hazard].advice)
	}
}

func TestCalmNeitherShakesNorFlashes(t *testing.T) {
	s, r := sofa(t, "[[1200,1200]]", "spawn.enemy_distance=200", "enemy.chaser.health=9000"), newScreen()
	var shaken, flashed bool
	for s.Status().End == session.Running && s.Status().Tick < 1200 {
		s.Apply(&session.Row{})
		flashes := func(l *List) bool { return l.has(r.art.enemies[game.Chaser].struck) || l.has(r.art.seats[0].struck[0]) }
		require.False(t, flashes(r.describe(s, View{Calm: true})))
		require.Equal(t, inUnits(s.Pilot(0).At), r.camera)
		flashed = flashes(r.describe(s, View{})) || flashed
		shaken = shaken || r.camera != inUnits(s.Pilot(0).At)
		require.Less(t, r.camera.sub(inUnits(s.Pilot(0).At)).length(), float32(12))
	}
	assert.True(t, shaken && flashed)
}

func TestCelebrationComesToRest(t *testing.T) {
	r, won := newScreen(), sceneOf(t, "victory").sim
	at := func(since time.Duration, calm bool) []Mark {
		return slices.Clone(r.describe(won, View{Celebration: since, Calm: calm}).Marks)
	}
	assert.False(t, slices.Equal(at(3*time.Second, false), at(4*time.Second, false)))
	assert.True(t, slices.Equal(at(CelebrationLength, false), at(time.Hour, false)))
	assert.True(t, slices.Equal(at(time.Millisecond, true), at(4*time.Second, true)))
	assert.False(t, slices.Equal(at(0, true), at(time.Second, true)))
}

func TestRaysTurnAsTheGameTurnsThem(t *testing.T) {
	ship, compared := sceneOf(t, "lighthouse").sim, 0
	ahead := map[game.Seat]fixed.Angle{}
	var s game.Sim
	s.CopyFrom(ship)
	for range 30 {
		s.Apply(&session.Row{Commands: s.Due(nil)})
		for e := range s.Effects() {
			if e.Kind == game.Ray {
				start := (e.Heading + rayTurn*(fixed.Angle(e.Age)-fixed.Angle(s.Clock()))) % fixed.Half
				if was, known := ahead[e.Seat]; known {
					require.Equal(t, was, start)
					compared++
				}
				ahead[e.Seat] = start
			}
		}
	}
	assert.Greater(t, compared, 30)
}

// Brightness tells them apart where colour does not.
func TestDangerIsBrighterThanEveryEnemy(t *testing.T) {
	brightness := func(f figure) float64 {
		img, sum, pixels := f.paint(200, 1, right), 0.0, 0.0
		for i := 0; i < len(img.Pix); i += 4 {
			if p := img.Pix[i:]; p[3] == 0xff {
				sum, pixels = sum+0.21*float64(p[0])+0.72*float64(p[1])+0.07*float64(p[2]), pixels+1
			}
		}
		return sum / pixels
	}
	lit := brightness(figure{9, []layer{fill(circle(0, 0, 8), danger)}})
	for kind := range game.EnemyKindCount {
		assert.Greater(t, lit, 1.5*brightness(enemyFigure(kind)), kind)
	}
}

func namedCrew(t *testing.T) *game.Sim {
	var start session.Start
	for seat, name := range []string{"小明", "たろう・太郎", "민준", "سارة"} {
		start.Pilots[seat] = &session.Pilot{Name: name}
	}
	s, err := game.New(content.Default(), start)
	require.NoError(t, err)
	return s
}

func TestASpareFontShowsANameAsItself(t *testing.T) {
	r := newScreen()
	r.painter.Spare = func(c rune, _ float32) (*image.Alpha, float32) {
		if c != '小' && c != '明' {
			return nil, 0
		}
		block := image.NewAlpha(image.Rect(0, -12, 12, 0))
		draw.Draw(block, block.Rect, image.Opaque, image.Point{}, draw.Src)
		return block, 12
	}
	img := frame(r, 1280, 720, namedCrew(t), View{Seat: 1})
	assert.Subset(t, r.Texts, []string{"1 · 小明", "Pilot 3"})
	assert.Equal(t, Tints[0], img.RGBAAt(48, 86))
}

func TestSaveFramesOfNames(t *testing.T) {
	if *framesDir == "" {
		t.Skip("give -frames DIR")
	}
	r := newScreen()
	r.painter.Spare = new(systemfont.Fonts).Glyph
	save(t, "names", frame(r, 1280, 720, namedCrew(t), View{Crew: everyone}))
}
