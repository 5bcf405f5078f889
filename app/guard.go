package app

import (
	"time"

	"darkcosmos/app/internal/kit"
)

// A pilot goes on steering and dashing when the game stops unasked, and arrows and Enter also work a
// panel. So a guarded one starts with its focus on a control that does nothing, takes neither key at
// first, and takes Enter only after a rest from it.
const (
	waitID    = "wait"
	guardRest = 800 * time.Millisecond
)

// guard is the times that a guarded panel goes by.
type guard struct{ shown, lastEnter time.Time }

// waitControl holds the focus of a guarded page.
func waitControl(label string, share float32) kit.Element {
	return kit.Control{ID: waitID, Child: kit.Column(kit.Body(label).In(kit.Muted).Centred(), progress(share))}
}

// guarded makes a page with a waitControl safe from presses that are meant for the ship.
func (r *room) guarded(page kit.Page, back func()) kit.Page {
	page.Focus, page.Back, page.Key = waitID, back, r.meantForShip
	return page
}

func (r *room) meantForShip(key kit.Key) bool {
	early := r.since(r.guard.shown) < guardRest
	if key != kit.KeyEnter {
		return early && key.IsArrow()
	}
	repeated := r.since(r.guard.lastEnter) < guardRest
	r.guard.lastEnter = r.now
	return early || repeated
}

// armGuard starts a guarded page afresh whenever it comes up, wherever its focus was left.
func (r *room) armGuard(stage *kit.Stage) {
	if stage.Page().Focus == waitID {
		r.guard.shown = r.now
		stage.Visit().SetFocus("")
	}
}
