package app

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/render"
	"darkcosmos/session"
	"darkcosmos/session/replay"
)

func TestAReplayMovesEvenlyOnAnyDisplay(t *testing.T) {
	c, err := content.Load("", []string{"wave.first_per_minute=0", "arena.belt.rocks=[[300,2000,90]]"})
	require.NoError(t, err)
	run := session.Run{Number: 1, Start: session.Start{Pilots: [session.Seats]*session.Pilot{{Name: "Ann"}}}}
	var file bytes.Buffer
	writer := replay.NewWriter(&file, replay.Header{Rules: game.RulesVersion, Channel: game.Channel, Run: run, Content: c.Encode()})
	for number := range uint32(300) {
		writer.Row(session.Row{Number: number + 1, Inputs: [session.Seats]session.Input{{Moving: true}}})
	}
	require.NoError(t, writer.Finish())
	recording, err := replay.Read(&file)
	require.NoError(t, err)

	for _, hertz := range []float64{50, 59.94, 144} {
		r := replayScreen{}
		r.sim, err = game.New(c, run.Start)
		require.NoError(t, err)
		r.player = recording.NewPlayer(r.sim)
		s := scene{renderer: render.New(), now: time.Now}
		s.repaint = func(describe func(render.Surface) *render.List) { describe(render.Surface{}) }
		var shown int32
		for frame := range int(3 * hertz) {
			elapsed := time.Duration(float64(time.Second) / hertz * either(frame%17 == 16, 2.0, 1.0))
			r.advance(elapsed)
			s.show(look{sim: r.sim, behind: r.behind()}, nil)
			ship := either(s.look.behind == 0, r.sim, &s.between).Pilot(0)
			if r.tick() > 60 {
				require.InEpsilon(t, float64(ship.Speed)*elapsed.Seconds()*session.TickRate, ship.At.X-shown, 0.02, "%g Hz", hertz)
			}
			shown = ship.At.X
		}
	}
}
