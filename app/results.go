package app

import (
	"fmt"
	"image/color"
	"time"

	"fyne.io/fyne/v2"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/session"
)

// results are a run as it ended. They can outlive the room.
type results struct {
	station.Ended
	sim      game.Sim
	seat     uint8
	hosting  bool
	signedIn bool
	shown    time.Time
	// departure says why the room is gone, if it is.
	departure string
}

func newResults(view *station.View) *results {
	r := &results{Ended: *view.Result, seat: view.Seat, hosting: view.Hosting, signedIn: signedIn(view), shown: time.Now()}
	r.sim.CopyFrom(&view.Sim)
	return r
}

func outcome(end session.End) (string, color.Color) {
	switch end {
	case session.Finished:
		return "Victory", kit.Good
	case session.GameOver:
		return "Defeat", kit.Alarm
	case session.Stopped:
		return "Ended by the host", kit.Paper
	}
	return "Cut short", kit.Gold
}

func (u *ui) resultsPage() kit.Page {
	r := u.results
	title, shade := outcome(r.End)
	if r.End == session.Finished && r.sim.Status().End == session.Running {
		title = "Time is up"
	}
	level, _, _ := r.sim.Level()
	parts := []kit.Element{
		kit.Title(title).Sized(40).In(shade).Centred(),
		kit.Body(dotted(clockTime(r.sim.Clock()), fmt.Sprint("Wave ", r.sim.Wave()), fmt.Sprint("Level ", level))).Centred(),
		kit.If(r.departure != "", kit.Body(r.departure).In(kit.Gold).Centred()),
	}
	var crew []kit.Element
	for seat := range uint8(session.Seats) {
		if p := r.sim.Pilot(seat); p.Name != "" {
			crew = append(crew, kit.Panel{Edge: tint(seat), Child: card(hullPicture(p.Hull, seat, 44),
				kit.Strong(p.Name).In(tint(seat)).Clipped(1), kit.Note(dotted(fmt.Sprint("Kills ", p.Kills), fmt.Sprint("Gold ", p.Gold), when(!p.Present, "left"))),
			)})
		}
	}
	label := "Back to the lobby"
	if u.room == nil {
		label = "Home"
	}
	link := fmt.Sprintf("Round trip %s · input delay %s · %d of %d frames stalled", millis(r.Ping), millis(r.Stats.InputDelay()), r.Stats.Stalls, r.Stats.Frames)
	parts = append(parts, kit.Grid(250, crew...),
		kit.If(r.seat != session.NoSeat && (u.room != nil || !r.signedIn), kit.Body(fmt.Sprintf("You now have %d gold%s to spend in the shop.", u.profile.Gold, u.goldPlace())).In(kit.Gold).Centred()),
		kit.If(!r.hosting, kit.Note(link).Centred()), kit.Primary(label, u.closeResults).As("go"))
	return kit.Page{
		ID: "results", Width: 620, Dim: true, Body: kit.Panel{Roomy: true, Child: kit.Column(parts...)}, Back: u.closeResults,
		Key: func(key fyne.KeyName) bool { return key == fyne.KeyReturn && u.now.Sub(r.shown) < choiceGrace },
	}
}

func (u *ui) closeResults() {
	if u.results = nil; u.room == nil {
		u.enterHome()
	} else {
		u.show(inLobby)
	}
}
