package app

import (
	"time"

	"darkcosmos/internal/station"
	"darkcosmos/netplay"
)

// hear tells the player of an event, if it is worth that.
func (r *room) hear(event station.Event, inRun bool) {
	tell := r.notices.tell
	flown := r.run.id != 0 && r.since(r.run.began) > time.Second
	switch e := event.(type) {
	case netplay.Notice:
		if r.view.Roster.ID == 0 {
			r.warning = e.Text
		}
		tell(e.Text)
	case netplay.Chat:
		r.hearChat(e)
	case netplay.PilotJoined:
		if inRun && flown {
			tell(shortName(e.Name) + " has joined.")
		}
	case netplay.PilotLeft:
		// The pilot may have left, or its seat have run out or been given away.
		if inRun {
			tell(shortName(e.Name) + " is no longer in the run.")
		}
	case netplay.Unseated:
		tell(e.Why.Text)
	case station.Desync:
		tell("A device fell out of sync, and takes the host's state." + when(e.Report != "", " The report is "+e.Report))
	case netplay.Reconnected:
		tell("Connected again.")
	case netplay.HostChanged:
		r.newHost = &hostChange{merged: e.Merged, flown: flown}
	}
}

// hostChange waits to be told until the view, which may trail an event, has the new host.
type hostChange struct {
	merged bool
	// flown is false on a device that came from the lobby of a saved run, and so had no part of its own.
	flown bool
}

// followLink keeps the screens in step with the link, and reports a new cause of its loss.
func (r *room) followLink(report func(cause)) {
	view := &r.view
	lost := causeOf(view)
	if lost != linked && r.lost == linked {
		r.nav.closeAll()
	}
	if lost != linked && lost != r.lost {
		report(lost)
	}
	r.lost = lost
	if roster := &view.Roster; r.follows && view.Leading {
		r.notices.tell(either(roster.Leader() == roster.Owner, "This room is yours now.", "You run this room until its owner is back."))
	}
	r.follows = view.Roster.Owned && !view.Leading
	if change := r.newHost; change != nil && lost == linked && (!change.merged || !view.Hosting) {
		r.newHost = nil
		r.notices.tell(r.hostNews(*change))
	}
}

func (r *room) hostNews(change hostChange) string {
	host := "a new host"
	for _, m := range r.view.Roster.Seats {
		if m.Host {
			host = shortName(m.Name)
			break
		}
	}
	switch {
	case r.view.Hosting:
		return "This device is the host now."
	case !change.merged:
		return "The run goes on under " + host + "."
	case !change.flown:
		return "This run is already under way, so you have joined it under " + host + "."
	}
	return "The run went on in two places. You have joined the other, under " + host + "." +
		when(r.seated(), " Your part is in Saved runs.")
}
