package desktop

import (
	"image"
	"testing"

	"fyne.io/fyne/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/render"
	"darkcosmos/session"
)

func TestNoticesCoverNoGaugeOfTheHUD(t *testing.T) {
	c, err := content.Load("", []string{"run.boss_second=1"})
	require.NoError(t, err)
	s, err := game.New(c, session.Start{Pilots: [session.Seats]*session.Pilot{{}, {}, {}, {}}})
	require.NoError(t, err)
	for range 70 {
		s.Apply(&session.Row{})
	}
	notice := kit.Page{Playing: true, Body: kit.Column(), Notices: kit.Panel{Child: kit.Picture{Size: 20}}}
	for _, size := range []fyne.Size{{Width: 800, Height: 600}, {Width: 1280, Height: 720}, {Width: 1280, Height: 1024},
		{Width: 1920, Height: 1080}, {Width: 1080, Height: 1920}, {Width: 390, Height: 844}} {
		for _, view := range []render.View{{}, {Crew: session.SeatsOf(0, 1)}, {Margin: kit.TVMargin, Scale: 1.25}} {
			l := layout{painters: map[string]func(int) *image.RGBA{}}
			l.measure(size, view.Margin > 0)
			l.arrange(notice, 0)
			panel := l.shapes[0].Rect
			on := render.Surface{Width: int(size.Width), Height: int(size.Height), MinScale: minHUDScale, Font: &render.Painter{}}
			for _, m := range render.New().Describe(on, s, view).Marks {
				x, y, w, h := m.At[0]/l.scale, m.At[1]/l.scale, m.At[2]/l.scale, m.At[3]/l.scale
				if gauge := m.Kind == render.Rect && w > 60 && h < 40 && w < l.window.W; gauge {
					covered := x < panel.X+panel.W && x+w > panel.X && y < panel.Y+panel.H && y+h > panel.Y
					assert.False(t, covered, "%v, %+v: %v over %v", size, view, panel, m.At)
				}
			}
		}
	}
}
