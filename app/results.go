package app

import (
	"fmt"
	"image/color"
	"time"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/session"
)

// resultsGrace keeps a pilot who is still dashing from starting the next run.
const resultsGrace = time.Second

// results are a run as it ended. They can outlive the room.
type results struct {
	station.Ended
	sim      game.Sim
	seat     uint8
	signedIn bool
	shown    time.Time
	// before is the profile as the run began here, and achieved what the device's pilots did in it.
	before   standing
	achieved profile.Records
	gold     int32
	// departure says why the room is gone, if it is.
	departure string
}

// standing is what a profile holds of records, and of one run's gold.
type standing struct {
	records profile.Records
	paid    int32
}

func newResults(view *station.View, before standing) *results {
	r := &results{Ended: *view.Result, seat: view.Seat, signedIn: signedIn(view), shown: time.Now(), before: before}
	r.sim.CopyFrom(&view.Sim)
	for seat := range view.Places().Set().All() {
		r.achieved, r.gold = r.achieved.Merge(profile.RecordsOf(&r.sim, seat)), max(r.gold, r.sim.Pilot(seat).Gold)
	}
	return r
}

func (r *results) won() bool { return r.sim.Status().End == session.Finished }

func outcome(end session.End) (string, color.Color) {
	switch end {
	case session.Finished:
		return "Victory", kit.Gold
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
	var crew []kit.Element
	for seat := range uint8(session.Seats) {
		if p := r.sim.Pilot(seat); p.Name != "" {
			crew = append(crew, scoreCard(seat, p))
		}
	}
	var unsaved kit.Element
	if r.room != nil {
		unsaved = unsavedGold(&r.room.view)
	}
	body := kit.Column(
		r.heading(), kit.If(r.departure != "", kit.Body(r.departure).In(kit.Gold).Centred()),
		kit.Grid(360, crew...), r.rewards(), unsaved, r.buttons(),
	)
	return kit.Page{
		ID: "results", Width: either[float32](len(crew) > 1, 840, 620), Dim: !r.won(), Body: body, Back: r.close, Focus: "Play again",
		Key: func(key kit.Key) bool { return key == kit.KeyEnter && r.clock.since(r.shown) < resultsGrace },
	}
}

func (r resultsScreen) heading() kit.Element {
	level, _, _ := r.sim.Level()
	difficulty := r.sim.Flags().Difficulty()
	facts := dotted(clockTime(r.sim.Clock()), difficulty.String(), fmt.Sprint("Wave ", r.sim.Wave()), fmt.Sprint("Level ", level))
	if r.won() {
		return kit.Lines(kit.Banner{Words: "V I C T O R Y", Color: kit.Gold, Largest: 64}, kit.Strong(facts).Centred())
	}
	title, shade := outcome(r.End)
	if r.End == session.Finished {
		title, shade = "Time is up", kit.Paper
	}
	return kit.Lines(kit.Title(title).Sized(36).In(shade).Centred(), kit.Body(facts).Centred())
}

func scoreCard(seat uint8, p game.Pilot) kit.Element {
	score := dotted(fmt.Sprint("Kills ", p.Kills), when(p.Damage > 0, fmt.Sprint("Damage ", p.Damage)),
		when(p.Revives > 0, fmt.Sprint("Revives ", p.Revives)), when(p.Assist, "assisted"), when(!p.Present, "left"))
	return kit.Panel{Edge: tint(seat), Child: card(hullPicture(p.Hull, seat, 44),
		kit.Strong(p.Name).In(tint(seat)).Clipped(1), kit.Note(score).In(kit.Paper), kit.Note(buildText(p)).Sized(13).Clipped(3),
	)}
}

// rewards is the gold, the record and the feats that the run has brought this device.
func (r resultsScreen) rewards() kit.Element {
	if r.seat == session.NoSeat || r.signedIn && r.departure != "" {
		return nil
	}
	earned := fmt.Sprintf("You earned %d gold", r.gold)
	if paid := min(r.before.paid, r.gold); paid == r.gold && paid > 0 {
		earned = fmt.Sprintf("This run's %d gold was paid before, and is not paid again", paid)
	} else if paid > 0 {
		earned = fmt.Sprintf("You earned %d gold more than the %d that this run had paid before", r.gold-paid, paid)
	}
	lines := []kit.Element{kit.Body(earned + ". You now have " + r.wallet.goldText() + ".").In(kit.Gold).Centred(), r.record()}
	for feat := range game.FeatCount {
		if r.achieved.Feats.Has(feat) && !r.before.records.Feats.Has(feat) {
			lines = append(lines, kit.Body("New feat, "+feat.String()+": "+feat.Reward()).Sized(15).In(kit.Good).Centred())
		}
	}
	return kit.Panel{Child: kit.Lines(lines...)}
}

func (r resultsScreen) record() kit.Element {
	results := r.achieved.Results()
	if len(results) == 0 {
		return nil
	}
	result := results[0] // a run has one at most
	kind := fmt.Sprintf("%s with %s", result.Difficulty, either(result.Crew == 1, "one pilot", fmt.Sprint(result.Crew, " pilots")))
	if best, flown := r.before.records.Best(result.Difficulty, result.Crew); flown && !result.Beats(best) {
		return kit.Note("Your best on " + kind + ": " + resultText(best)).Centred()
	}
	return kit.Strong("A new record on " + kind).Sized(15).In(kit.Good).Centred()
}

func (r resultsScreen) buttons() kit.Element {
	onward := kit.Button(either(r.departure == "", "Back to the lobby", "Home"), r.close).As("go")
	onward.Careful = true
	if r.room == nil || !r.room.mayPause() {
		return onward
	}
	again := kit.Primary("Play again", func() {
		r.close()
		r.room.playAgain()
	})
	again.Careful = true
	return kit.Grid(180, again, r.room.nav.link("Shop", shopScreen{nav: r.room.nav, wallet: r.wallet, room: r.room}), onward)
}

// playAgain readies the device's pilots. Whoever leads the room then starts as soon as everyone is ready.
func (r *room) playAgain() {
	for place := range session.Seats {
		if r.sofa.has(place) {
			r.sofa.setReady(place, true)
		}
	}
	r.again = r.view.Leading
}

// followAgain gives that up if a menu is opened meanwhile.
func (r *room) followAgain() {
	pilots, ready := r.view.Roster.Count()
	r.again = r.again && r.view.Leading && r.nav.base == inLobby && r.nav.top() == nil
	if r.again && pilots > 0 && ready == pilots {
		r.again = false
		r.try(r.node.Start())
	}
}
