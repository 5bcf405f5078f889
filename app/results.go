package app

import (
	"fmt"
	"image/color"
	"time"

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

type resultsScreen struct {
	*results
	clock  *clock
	wallet *wallet
	room   *room // nil once it is gone
	close  func()
}

func (r resultsScreen) page() kit.Page {
	title, shade := outcome(r.End)
	if r.End == session.Finished && r.sim.Status().End == session.Running {
		title = "Time is up"
	}
	var crew []kit.Element
	for seat := range uint8(session.Seats) {
		if p := r.sim.Pilot(seat); p.Name != "" {
			facts := dotted(fmt.Sprint("Kills ", p.Kills), fmt.Sprint("Gold ", p.Gold), when(!p.Present, "left"))
			crew = append(crew, pilotCard(seat, p.Name, hullPicture(p.Hull, seat, 44), kit.Note(facts)))
		}
	}
	level, _, _ := r.sim.Level()
	inRoom := r.departure == ""
	gold := kit.Body("You now have " + r.wallet.goldText() + " to spend in the shop.").In(kit.Gold).Centred()
	var unsaved kit.Element
	if r.room != nil {
		unsaved = unsavedGold(&r.room.view)
	}
	link := fmt.Sprintf("Round trip %s · input delay %s · %d of %d frames stalled",
		millis(r.Ping), millis(r.Stats.InputDelay()), r.Stats.Stalls, r.Stats.Frames)
	onward := kit.Primary(either(inRoom, "Back to the lobby", "Home"), r.close).As("go")
	onward.Careful = true
	body := kit.Column(
		kit.Title(title).Sized(40).In(shade).Centred(),
		kit.Body(dotted(clockTime(r.sim.Clock()), fmt.Sprint("Wave ", r.sim.Wave()), fmt.Sprint("Level ", level))).Centred(),
		kit.If(!inRoom, kit.Body(r.departure).In(kit.Gold).Centred()),
		kit.Grid(250, crew...),
		kit.If(r.seat != session.NoSeat && (inRoom || !r.signedIn), gold), unsaved,
		kit.If(!r.hosting, kit.Note(link).Centred()),
		onward,
	)
	return kit.Page{
		ID: "results", Width: 620, Dim: true, Body: kit.Panel{Roomy: true, Child: body}, Back: r.close,
		Key: func(key kit.Key) bool { return key == kit.KeyEnter && r.clock.since(r.shown) < choiceGrace },
	}
}
