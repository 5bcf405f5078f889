package app

import (
	"fmt"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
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
	sofa *sofa
	// noted is the name under which the device has noted its seat, or empty.
	noted string
	// joined is nil for a room that this device opened. next, if set, is where to go once it is left.
	joined, next *joinRequest
	// warning is the latest notice from before being admitted, such as of a changed certificate.
	warning string
	// left is set once the player has chosen to go, and quit if the window is to close then.
	left, quit bool
	// inviteAfar has the QR code lead through the relay, and not to this host's own page.
	inviteAfar bool

	// linked is the host that the address bar leads to.
	linked netplay.Target

	chatField *kit.Field
	// drafting is true if a line was being written when the lobby was last shown.
	drafting bool
	// freshChat is the latest lines, which a run shows for a while. The view has them all.
	freshChat []freshLine
	run       run
	// again is true from Play again until the run starts.
	again bool
	// summed is the run whose results have been shown.
	summed uint64
	// lost and asks are as at the last frame.
	lost cause
	asks []lobby.Ask
	// newHost is nil unless there is one to tell of.
	newHost *hostChange
	// follows is true while another device leads this one's room on a server.
	follows bool
	guard   guard
}

func (r *room) seated() bool                   { return r.view.Seat != session.NoSeat }
func (r *room) try(err error) bool             { return r.notices.try(err) }
func (r *room) request(c session.Command) bool { return r.try(r.node.Request(c)) }

func (r *room) requestFor(place int, c session.Command) bool {
	return r.try(r.node.RequestFor(place, c))
}

// mayPause reports whether this device's menu stops the run. A watcher's does not.
func (r *room) mayPause() bool { return r.seated() || r.view.Leading }

// renameWith keeps a hosted room's name that of its host.
func (r *room) renameWith(former, name string) {
	if r.view.Hosting && r.view.Roster.Name == former {
		r.try(r.node.SetName(name))
	}
}

// keepWayBack gives a browser the way back to the room. A page that hosts has none, since the room goes with it.
func (r *room) keepWayBack() {
	if view := &r.view; view.Roster.ID != 0 && view.Host != r.linked {
		r.linked = view.Host
		showLink(when(!view.Hosting, r.node.Link()))
	}
}

// closed holds a host back until its socket has closed, so that hosting again gets the same port, and
// a window that is to close until it knows whether the gold was saved.
func (r *room) closed() bool { return !r.view.Hosting && !r.quit || ready(r.node.Done()) }

func (r *room) connectingScreen() screen {
	if asking := r.view.Asking; asking != nil {
		return r.askingScreen(*asking)
	}
	return waitScreen{"connecting", "Connecting…", dotted(r.joined.name, r.joined.address), r.busy(), r.leave}
}

func (r *room) loadingScreen() screen {
	w := waitScreen{"loading", "Joining " + r.view.Roster.Name, "Placing your ship…", 1, r.leave}
	if r.view.Syncing {
		w.text, w.share = fmt.Sprintf("Fetching the run · %.0f%%", 100*r.view.Progress), float32(r.view.Progress)
	}
	return w
}

// setPassword takes longer than a frame.
func (r *room) setPassword(password string) {
	r.tasks.Go(func() {
		err := r.node.SetPassword(password)
		r.tasks.post(func() { r.try(err) })
	})
}
