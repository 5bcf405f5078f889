package app

import (
	"fmt"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
)

// canSave reports whether this device keeps the run. A server keeps that of a pilot who is signed in.
func (r *room) canSave() bool { return (r.seated() || r.view.Hosting) && !signedIn(&r.view) }

func (r *room) save() {
	r.saveThen(func() { r.notices.tell("Saved. Find it under Saved runs.") })
}

// saveAndQuit stays in the run if that cannot be saved.
func (r *room) saveAndQuit() {
	r.saveThen(func() { r.confirmLeaving(leave{saved: true}) })
}

func (r *room) saveThen(saved func()) {
	r.tasks.Go(func() {
		_, err := r.node.Save("")
		r.tasks.post(func() {
			if r.try(err) {
				saved()
			}
		})
	})
}

func (r *room) askToEnd() {
	end := choice{"End the run", func() { r.try(r.node.Stop()) }}
	r.nav.ask("end-run", "End the run?", "Everyone keeps their gold, and goes back to the lobby.", cancel, end)
}

// leave is a wish to go.
type leave struct {
	// quit closes the window too, saved has just saved the run, and goldLost accepts that loss.
	quit, saved, goldLost bool
}

func (r *room) leave()      { r.sayGoodbye(false, false) }
func (r *room) askToLeave() { r.confirmLeaving(leave{}) }

// sayGoodbye leaves. With handOver a host's run goes on without it, and with quit the window closes.
func (r *room) sayGoodbye(handOver, quit bool) {
	r.left, r.quit = true, quit
	r.node.Leave(handOver)
	r.nav.show(leaving)
}

// confirmLeaving leaves the room, after a question if that would cost anyone something.
func (r *room) confirmLeaving(wish leave) {
	view, others := &r.view, othersPresent(&r.view)
	people := either(others == 1, "1 other person is", fmt.Sprintf("%d other people are", others))
	goodbye := func() { r.sayGoodbye(false, wish.quit) }
	closeRoom := choice{"Close the room", goodbye}
	switch {
	case r.left, view.Phase == netplay.Gone: // a save has taken that long
	case view.UnsavedGold != "" && !wish.goldLost:
		wish.goldLost = true
		r.nav.ask("unsaved", "Leave without your gold?", unsavedGoldText(view), stay,
			choice{"Leave anyway", func() { r.confirmLeaving(wish) }})
	case view.Hosting && view.Roster.Running && len(view.Roster.Successors()) > 0:
		r.nav.ask("leave", "Leave the run?", people+" in it. One of them can take over as host.", stay,
			choice{"Leave, and let them fly on", func() { r.sayGoodbye(true, wish.quit) }}, closeRoom)
	case view.Hosting && others > 0:
		r.nav.ask("leave", "Close the room?", people+" in it, and will be sent home.", stay, closeRoom)
	case view.Roster.Running && r.mayPause() && !wish.quit && !wish.saved && !wish.goldLost:
		cost := "You keep your gold" + when(!view.Hosting, ", and give up your seat") + "." +
			when(view.Places().Set().Len() > 1, " Everyone on this device leaves; Pilots lets one go alone.") +
			when(r.canSave(), " The run so far stays under Continue.")
		r.nav.ask("leave", "Leave the run?", cost, stay, choice{"Leave", goodbye})
	default:
		goodbye()
	}
}

// othersPresent counts the people who have a link to the room just now.
func othersPresent(view *station.View) int {
	others := view.Roster.Spectators
	for seat, m := range view.Roster.Seats {
		if m.Taken && !m.Away && !view.Places().Set().Has(uint8(seat)) {
			others++
		}
	}
	return others
}

func unsavedGoldText(view *station.View) string {
	return "Your gold is not saved yet: " + view.UnsavedGold + " Saving is tried again until you leave the room."
}

// unsavedGold stays in sight for as long as the disk refuses it.
func unsavedGold(view *station.View) kit.Element {
	return kit.If(view.UnsavedGold != "", kit.Panel{Edge: kit.Alarm, Child: kit.Body(unsavedGoldText(view))})
}
