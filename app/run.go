package app

import (
	"fmt"
	"time"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/game"
	"darkcosmos/session"
)

// run is the window's own state during one run.
type run struct {
	id    uint64
	began time.Time
	// watched is the seat that a spectator follows.
	watched uint8
	// menu is true while this player has the pause menu open, and paused while the rows say so.
	menu, paused bool
	// hints shows the controls to a pilot who got here without the card.
	hints bool
	// choice is the level-up or portal that waits for this pilot.
	choice string
	// interrupted is when a panel last came up that the pilot had not asked for.
	interrupted time.Time
	// before is the profile as the run began here.
	before standing
	// askedAssist marks the places for which a change of the assist is on its way.
	askedAssist [session.Seats]bool
}

const (
	hintsFor = 12 * time.Second
	// choiceGrace is how long a panel that interrupts flying ignores Enter, which is also the dash.
	choiceGrace = 400 * time.Millisecond
)

// followRun keeps the screens in step with the run. page is what has been shown until now.
func (r *room) followRun(prefs *prefs, page kit.Page) {
	view, state := &r.view, &r.run
	if state.id != view.Run.ID {
		*state = run{id: view.Run.ID, began: r.now, hints: !prefs.ControlsSeen && r.sofa.has(ownPlace)}
		state.before = standing{r.sofa.wallet.Records, r.sofa.wallet.Banked(profile.RunID(view.Run.ID))}
	}
	if state.hints && r.since(state.began) > hintsFor {
		state.hints = false
		prefs.markControlsSeen()
	}
	// Anyone may resume, and then nobody should be left in a menu with a ship in play.
	paused := view.Last.Pause&^session.PausedByGame != 0
	if state.paused && !paused && r.mayPause() {
		state.menu = false
		r.closeMenus()
	}
	state.paused = paused
	if page.Focus == waitID || page.Playing && paused && r.mayPause() && !state.menu || r.composing() {
		state.interrupted = r.now
	}

	r.sofa.followOffers()
	r.sofa.followAssists()
	choice := ""
	if offer, ok := r.offer(); ok {
		choice = fmt.Sprint("roll ", offer.Roll)
	} else if view.Leading && view.Sim.Portal().Stage == game.PortalChoosing {
		choice = "portal"
	}
	if choice != state.choice {
		state.choice, state.interrupted = choice, r.now
		if choice != "" && !paused {
			r.closeMenus()
		}
	}
}

// offer returns the first level-up that waits for one of the device's pilots.
func (r *room) offer() (game.Offer, bool) {
	for seat := range r.view.Places().Set().All() {
		if offer, ok := r.view.Sim.Offer(seat); ok {
			return offer, true
		}
	}
	return game.Offer{}, false
}

// alone reports whether the device's own pilot is its only one.
func (r *room) alone() bool {
	return r.view.Places().Set().Len() == 1 && r.sofa.has(ownPlace) && r.sofa.isOwn(ownPlace)
}

// crew is the seats that the camera frames. A host that is only a screen shows them all, and a watcher follows one.
func (r *room) crew() session.SeatSet {
	if !r.seated() && r.view.Hosting {
		return session.SeatsOf(0, 1, 2, 3)
	}
	return r.view.Places().Set()
}

// lateDash keeps from a panel a press that was meant for the ship.
func (r *room) lateDash(key kit.Key) bool {
	return key == kit.KeyEnter && r.since(r.run.interrupted) < choiceGrace
}

// panelKey is the keys of a panel that interrupts flying.
func (r *room) panelKey(key kit.Key) bool { return r.chatKey(key) || r.lateDash(key) }

func (r *room) pause()  { r.setMenu(true) }
func (r *room) resume() { r.setMenu(false) }

// setMenu opens or closes the pause menu at once. Unless this device only watches, the run stops or goes on with it.
func (r *room) setMenu(open bool) {
	r.run.menu = open
	if r.mayPause() {
		r.request(session.Command{Kind: either(open, session.KindPause, session.KindResume)})
	}
}

// followed is the seat that the camera follows.
func (r *room) followed() uint8 {
	return either(r.seated(), r.view.Seat, presentFrom(&r.view.Sim, r.run.watched, 1))
}

func (r *room) watchNext(step int) {
	r.run.watched = presentFrom(&r.view.Sim, r.followed()+uint8(step), step)
}

// presentFrom returns the first seat with a pilot, going round from a seat in steps of 1 or -1.
func presentFrom(sim *game.Sim, seat uint8, step int) uint8 {
	for range session.Seats {
		if sim.Pilot(seat % session.Seats).Present {
			break
		}
		seat += uint8(step)
	}
	return seat % session.Seats
}
