package app

import (
	"fmt"
	"strings"
	"time"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
	"darkcosmos/session"
)

// downScreen is for a pilot who is down while every whole ship is parked. The game stands still then.
type downScreen struct{ room *room }

func (d downScreen) page() kit.Page {
	r, view := d.room, &d.room.view
	var share float32
	for _, seat := range awaited(view) {
		share = max(share, float32(view.Health[seat].Kept.Round(time.Second))/float32(lobby.SeatHold))
	}
	// It asks first, so it is the one that a stray arrow may reach.
	giveUp := kit.Button("Give up", either(view.Leading, r.askToEnd, r.askToLeave))
	names := r.downed()
	title := either(r.alone(), "You are", strings.Join(names, " and ")+either(len(names) == 1, " is", " are")) + " down"
	page := r.guarded(dialog("down", title, "Only a pilot who comes back can revive you. "+awaitedText(view),
		waitControl("Waiting…", share),
		kit.Grid(200, giveUp, kit.If(r.canSave(), kit.Button("Save and quit", r.saveAndQuit))),
		r.askPanel(""), linkWarning(view),
	), r.pause)
	page.Dim = true
	return page
}

// downed names the device's pilots who are down.
func (r *room) downed() (names []string) {
	for seat := range r.view.Places().Set().All() {
		if ship := r.view.Sim.Pilot(seat); ship.Downed {
			names = append(names, shortName(ship.Name))
		}
	}
	return names
}

// awaited returns the seats of the whole ships, if all of those are parked and a pilot lies waiting for them.
func awaited(view *station.View) (seats []uint8) {
	down := false
	for seat := range uint8(session.Seats) {
		switch ship := view.Sim.Pilot(seat); {
		case !ship.Present:
		case ship.Downed:
			down = down || !ship.Parked
		case ship.Parked:
			seats = append(seats, seat)
		default:
			return nil
		}
	}
	return either(down, seats, nil)
}

// awaitedText says who is awaited and for how long, or nothing.
func awaitedText(view *station.View) string {
	var sentences []string
	for _, seat := range awaited(view) {
		m, kept := view.Roster.Seats[seat], view.Health[seat].Kept
		name := shortName(view.Sim.Pilot(seat).Name)
		switch {
		case kept > 0:
			left := clockTime(int32((kept + time.Second - 1) / time.Second * session.TickRate))
			sentences = append(sentences, fmt.Sprintf("%s is away, and has %s left to return.", name, left))
		case m.Saved:
			sentences = append(sentences, name+" has not joined this saved run yet, and is awaited with no time limit.")
		default:
			sentences = append(sentences, "Waiting for "+name+".")
		}
	}
	return strings.Join(sentences, " ")
}
