package app

import (
	"errors"
	"fmt"
	"os"
	"time"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/station"
	"darkcosmos/session"
)

// room is this device's stay in one room, from the first attempt to connect.
type room struct {
	node *station.Station
	view station.View
	// errand is how it was joined, or nil for a room that this device opened.
	errand *errand
	// warning is the latest notice from before being admitted, such as of a changed certificate.
	warning string
	// left is set once the player has chosen to go, and quit if the window is to close then.
	left, quit bool

	server onServer
	chat   chat
	run    run
	// summed is the run whose results have been shown.
	summed uint64
}

// enter opens a node, and follows it from now on.
func (u *ui) enter(e *errand, open func(station.Options) (*station.Station, error)) error {
	r := &room{errand: e}
	o := u.options
	o.OnEvent = func(event station.Event) {
		u.printer.Event(event)
		switch event := event.(type) {
		case station.Checkpoint:
			return
		case station.Seated:
			if event.Seat != session.NoSeat {
				u.seat.Take(o.Name, event.RoomID)
			}
		}
		u.post(func() { u.hear(r, event) })
	}
	var err error
	if r.node, err = open(o); err != nil {
		u.printer.Failure(os.Stderr, err)
		return err
	}
	r.chat.field = kit.NewField("chat", "Say something", false, func() { u.sayTyped() })
	u.room = r
	u.home.stopBrowsing(u)
	u.follow()
	return nil
}

func (u *ui) host(h station.HostOptions) {
	h.Port = u.launch.port
	if err := u.enter(nil, func(o station.Options) (*station.Station, error) { return station.Host(o, h) }); err != nil {
		u.ask("failure", "Can't host", err.Error(), understood)
	}
}

func (u *ui) hear(r *room, event station.Event) {
	inRun := u.room == r && u.base == flying
	switch e := event.(type) {
	case station.Notice:
		if r.view.Roster.ID == 0 {
			r.warning = e.Text
		}
		u.tell(e.Text)
	case station.Ended:
		u.loadProfile()
	case station.Chat:
		r.chat.hear(e, u.now)
	case station.PilotJoined:
		if inRun && u.now.Sub(r.run.began) > time.Second {
			u.tell(shortName(e.Name) + " has joined.")
		}
	case station.PilotLeft:
		if inRun {
			u.tell(shortName(e.Name) + " has left.")
		}
	case station.Desync:
		u.tell("A device fell out of sync, and takes the host's state." + when(e.Report != "", " The report is "+e.Report))
	case station.Reconnected:
		u.tell("Connected again.")
	case station.HostChanged:
		u.tell("The run goes on under a new host.")
	}
}

// follow reads the node's view, and goes to the screen that fits it.
func (u *ui) follow() {
	r := u.room
	view := &r.view
	r.node.Read(view)
	u.followAccount()
	if view.Result != nil && view.RunID != r.summed && !r.left {
		r.summed, u.results = view.RunID, newResults(view)
	}
	switch {
	case view.Phase == station.Gone && r.portFree():
		u.depart()
	case r.left:
		u.show(leaving)
	case view.Phase == station.Connecting:
		u.show(connecting)
	case view.Phase == station.InLobby && u.results != nil:
		u.show(atResults)
	case view.Phase == station.InLobby:
		u.show(inLobby)
	case view.Phase == station.Loading:
		u.results = nil
		u.show(loading)
	case view.Phase == station.Flying:
		u.results = nil
		u.show(flying)
		u.followRun()
	}
}

// portFree holds a host back until its socket has closed, so that hosting again gets the same port.
func (r *room) portFree() bool {
	select {
	case <-r.node.Done():
		return true
	default:
		return !r.view.Hosting
	}
}

// depart is the end of a stay, wanted or not.
func (u *ui) depart() {
	r := u.room
	err := r.view.Err
	u.room = nil
	u.closing.Go(func() { <-r.node.Done() })
	departure, admitted := errors.AsType[*station.Departure](err)
	switch {
	case r.view.Roster.ID == 0 || r.view.Seat == session.NoSeat:
	case admitted && departure.Reason != station.Kicked && r.view.Roster.Running:
		u.seat.Lose()
	default:
		u.seat.Leave()
	}
	if err != nil {
		u.printer.Failure(os.Stderr, err)
	}
	u.loadProfile()
	if u.results != nil && err != nil {
		u.results.departure = err.Error()
		u.show(atResults)
		return
	}
	u.results = nil
	u.enterHome()
	switch {
	case r.quit:
		u.app.Quit()
	case r.server.next != nil:
		u.join(*r.server.next)
	case r.left || err == nil:
	case admitted || r.errand == nil:
		u.ask("failure", "Out of the room", err.Error(), understood)
	default:
		u.refused(*r.errand, err, r.warning)
	}
}

// leave says goodbye. With handOver a host's run goes on without it.
func (u *ui) leave(handOver, quit bool) {
	u.room.left, u.room.quit = true, quit
	u.room.node.Leave(handOver)
	u.show(leaving)
}

// askToLeave leaves the room, after a question if that would cost anyone something.
func (u *ui) askToLeave(quit bool) {
	view := &u.room.view
	pilots, _ := view.Roster.Count()
	others := view.Roster.Spectators + pilots - 1
	stay := choice{label: "Stay"}
	closeRoom := choice{"Close the room", func() { u.leave(false, quit) }}
	people := fmt.Sprintf("%d other people are", others)
	if others == 1 {
		people = "1 other person is"
	}
	switch {
	case view.Hosting && view.Roster.Running && len(view.Roster.Successors()) > 0:
		handOver := choice{"Leave, and let them fly on", func() { u.leave(true, quit) }}
		u.ask("leave", "Leave the run?", people+" in it. One of them can take over as host.", stay, handOver, closeRoom)
	case view.Hosting && others > 0:
		u.ask("leave", "Close the room?", people+" in it, and will be sent home.", stay, closeRoom)
	case view.Roster.Running && view.Seat != session.NoSeat && !quit:
		u.ask("leave", "Leave the run?", "You keep your gold, but this ship is gone"+when(!signedIn(view), " unless you save first")+".", stay, choice{"Leave", closeRoom.then})
	default:
		closeRoom.then()
	}
}

// askToQuit is what closing the window does. Closing it again while it asks means yes.
func (u *ui) askToQuit() {
	if u.room == nil || u.room.left || u.stage.Page().ID == "leave" {
		u.app.Quit()
		return
	}
	u.askToLeave(true)
}
