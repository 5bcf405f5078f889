package app

import (
	"cmp"
	"time"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/session"
)

const (
	// holdForDecoy lets a remote with only arrows and Enter drop a decoy.
	holdForDecoy = 400 * time.Millisecond
	// twiceForDrones lets it send the drones. The second press costs nothing, since the dash is still recharging.
	twiceForDrones = 400 * time.Millisecond
)

// action is what a pilot can do with one press.
type action uint8

const (
	dash action = iota
	dropDecoy
	sendDrones
	openBay
)

// presses are what a pilot has pressed since the last frame.
type presses struct {
	dash, decoy bool
	// enterDown is when Enter went down, until it is let go or has dropped a decoy.
	enterDown time.Time
	// lastEnter is when it last went down.
	lastEnter time.Time
}

// flies reports whether a pilot's controls are its ship's. While the run goes on, a panel takes only those of
// the pilot who has it open, and the arrows.
func (s *sofa) flies(place int) bool {
	r := s.room
	switch bay, inBay := r.nav.top().(droneBayScreen); {
	case s.seat(place) == session.NoSeat || r.nav.base != flying:
		return false
	case s.input.stage.Page().Playing:
		return true
	case r.view.Last.Pause != 0 || r.run.menu || causeOf(&r.view) != linked:
		return false
	case inBay:
		return bay.place != place
	}
	return place != ownPlace
}

func (s *sofa) act(place int, a action) {
	r, h := s.room, &s.hands[place]
	switch a {
	case dash:
		h.dash = true
	case dropDecoy:
		h.decoy = true
	case sendDrones:
		r.requestFor(place, game.DeployDrones(s.seat(place)))
	case openBay:
		if r.nav.top() == nil {
			r.nav.open(droneBayScreen{r.nav, r, place})
		}
	}
}

// ownKey acts on one of the own pilot's bound keys, and reports whether it is one.
func (s *sofa) ownKey(key kit.Key) bool {
	keys := &s.input.prefs.Keys
	a, bound := map[string]action{keys.Dash: dash, keys.Decoy: dropDecoy, keys.Drones: sendDrones, keys.Bay: openBay}[string(key)]
	if !bound || !s.flies(ownPlace) {
		return false
	}
	s.act(ownPlace, a)
	return true
}

// flightKey acts on a key of either half of the keyboard, and reports whether it had a use.
func (s *sofa) flightKey(key kit.Key) bool {
	switch place := s.arrowsPlace(); {
	case key == kit.KeyEnter && s.flies(place):
		s.pressEnter(place)
	case key == kit.KeyRightShift && s.hands[place].keys:
		s.act(place, dropDecoy)
	default:
		return s.ownKey(key)
	}
	return true
}

// pressEnter dashes, and sends the drones if it is the second press in quick succession.
func (s *sofa) pressEnter(place int) {
	r, h := s.room, &s.hands[place]
	if r.since(h.lastEnter) <= twiceForDrones && r.view.Sim.DroneBay(s.seat(place)).Ready {
		s.act(place, sendDrones)
	}
	h.dash, h.enterDown, h.lastEnter = true, r.now, r.now
}

// steer hands the node what each pilot holds, and uses up the presses.
func (s *sofa) steer(toward func(kit.Pointer) kit.Stick) {
	for place := range s.hands {
		var held session.Input
		if s.flies(place) {
			held = s.holding(place, toward)
		}
		s.room.node.Steer(place, held)
		s.hands[place].dash, s.hands[place].decoy = false, false
	}
}

// holding prefers keys to a held pointer, which flies where it points, and that to a stick.
func (s *sofa) holding(place int, toward func(kit.Pointer) kit.Stick) session.Input {
	in, h := s.input, &s.hands[place]
	if !in.stage.Held[kit.KeyEnter] {
		h.enterDown = time.Time{}
	} else if !h.enterDown.IsZero() && in.since(h.enterDown) >= holdForDecoy {
		h.decoy, h.enterDown = true, time.Time{}
	}
	var pad kit.Pad
	if p := in.pad(h.pad); p != nil {
		pad = p.Pad
	}
	move, aim := pad.Move, pad.Aim
	if pointer := in.stage.Pointer; place == ownPlace && in.stage.Page().Playing {
		pointed := toward(pointer)
		move = either(pointer.Held, pointed, cmp.Or(in.stage.Thumb, move))
		aim = either(in.mouseInUse() && !pointer.Finger, pointed, aim)
		h.dash, h.decoy = h.dash || pointer.RightClick, h.decoy || pointer.MiddleClick
	}
	move = cmp.Or(s.keyed(place, pad.Buttons), move)
	held := session.Quantize(move.X, move.Y, aim.X, aim.Y)
	held.Dash, held.Decoy = h.dash, h.decoy
	return held
}

// keyed is the direction of a pilot's keys and of its pad's cross.
func (s *sofa) keyed(place int, buttons kit.Buttons) kit.Stick {
	keys, stage := &s.input.prefs.Keys, s.input.stage
	hasArrows := place == s.arrowsPlace() && stage.Page().Playing
	pull := func(bound string, arrow kit.Key, button kit.Buttons) float64 {
		held := place == ownPlace && stage.Held[kit.Key(bound)] || hasArrows && stage.Held[arrow] || buttons&button != 0
		return either(held, 1.0, 0)
	}
	return kit.Stick{
		X: pull(keys.Right, kit.KeyRight, kit.Right) - pull(keys.Left, kit.KeyLeft, kit.Left),
		Y: pull(keys.Down, kit.KeyDown, kit.Down) - pull(keys.Up, kit.KeyUp, kit.Up),
	}
}
