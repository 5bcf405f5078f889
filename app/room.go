package app

import (
	"fmt"
	"time"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// room is this device's stay in one room, from the first attempt to connect.
type room struct {
	*clock
	nav     *navigator
	notices *notices
	tasks   *tasks

	node *station.Station
	view station.View
	// joined is nil for a room that this device opened. next, if set, is where to go once it is left.
	joined, next *joinRequest
	// warning is the latest notice from before being admitted, such as of a changed certificate.
	warning string
	// left is set once the player has chosen to go, and quit if the window is to close then.
	left, quit bool
	// inviteAfar has the QR code lead through the relay, and not to this host's own page.
	inviteAfar bool

	chatField *kit.Field
	// freshChat is the latest lines, which a run shows for a while. The view has them all.
	freshChat []freshLine
	run       run
	// summed is the run whose results have been shown.
	summed uint64
}

func (r *room) seated() bool                   { return r.view.Seat != session.NoSeat }
func (r *room) try(err error) bool             { return r.notices.try(err) }
func (r *room) request(c session.Command) bool { return r.try(r.node.Request(c)) }

// hear tells the player of an event, if it is worth that.
func (r *room) hear(event station.Event, inRun bool) {
	tell := r.notices.tell
	switch e := event.(type) {
	case netplay.Notice:
		if r.view.Roster.ID == 0 {
			r.warning = e.Text
		}
		tell(e.Text)
	case netplay.Chat:
		r.hearChat(e)
	case netplay.PilotJoined:
		if inRun && r.since(r.run.began) > time.Second {
			tell(shortName(e.Name) + " has joined.")
		}
	case netplay.PilotLeft:
		if inRun {
			tell(shortName(e.Name) + " has left.")
		}
	case station.Desync:
		tell("A device fell out of sync, and takes the host's state." + when(e.Report != "", " The report is "+e.Report))
	case netplay.Reconnected:
		tell("Connected again.")
	case netplay.HostChanged:
		tell("The run goes on under a new host.")
	}
}

// portFree holds a host back until its socket has closed, so that hosting again gets the same port.
func (r *room) portFree() bool { return !r.view.Hosting || ready(r.node.Done()) }

func (r *room) connectingScreen() screen {
	return waitScreen{"connecting", "Connecting…", dotted(r.joined.name, r.joined.address), r.busy(), r.leave}
}

func (r *room) loadingScreen() screen {
	w := waitScreen{"loading", "Joining " + r.view.Roster.Name, "Placing your ship…", 1, r.leave}
	if r.view.Syncing {
		w.text, w.share = fmt.Sprintf("Fetching the run · %.0f%%", 100*r.view.Progress), float32(r.view.Progress)
	}
	return w
}

func (r *room) save() {
	r.tasks.Go(func() {
		_, err := r.node.Save("")
		r.tasks.post(func() {
			if r.try(err) {
				r.notices.tell("Saved. Find it under Saved runs.")
			}
		})
	})
}

// setPassword takes longer than a frame.
func (r *room) setPassword(password string) {
	r.tasks.Go(func() {
		err := r.node.SetPassword(password)
		r.tasks.post(func() { r.try(err) })
	})
}

func (r *room) leave()      { r.sayGoodbye(false, false) }
func (r *room) askToLeave() { r.confirmLeaving(false) }

// sayGoodbye leaves. With handOver a host's run goes on without it, and with quit the window closes.
func (r *room) sayGoodbye(handOver, quit bool) {
	r.left, r.quit = true, quit
	r.node.Leave(handOver)
	r.nav.show(leaving)
}

// confirmLeaving leaves the room, after a question if that would cost anyone something.
func (r *room) confirmLeaving(quit bool) {
	view := &r.view
	pilots, _ := view.Roster.Count()
	others := view.Roster.Spectators + pilots - 1
	people := either(others == 1, "1 other person is", fmt.Sprintf("%d other people are", others))
	leave := func() { r.sayGoodbye(false, quit) }
	switch {
	case view.Hosting && view.Roster.Running && len(view.Roster.Successors()) > 0:
		r.nav.ask("leave", "Leave the run?", people+" in it. One of them can take over as host.", stay,
			choice{"Leave, and let them fly on", func() { r.sayGoodbye(true, quit) }}, choice{"Close the room", leave})
	case view.Hosting && others > 0:
		r.nav.ask("leave", "Close the room?", people+" in it, and will be sent home.", stay, choice{"Close the room", leave})
	case view.Roster.Running && r.seated() && !quit:
		cost := "You keep your gold, but this ship is gone" + when(!signedIn(view), " unless you save first") + "."
		r.nav.ask("leave", "Leave the run?", cost, stay, choice{"Leave", leave})
	default:
		leave()
	}
}
