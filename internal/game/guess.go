package game

import "darkcosmos/session"

// guess is set while a copy of the game runs ahead of the rows. The rules then leave out what would be
// worse to take back than to show late: going down, level-ups, gold, the portal and the end. They also
// spawn nothing, since one kill more or less changes where chance puts all that follows.
type guess struct {
	on bool
	// own are the seats whose inputs are known.
	own session.SeatSet
}

// Guess runs a tick that the host has not decided yet, in a copy that is to be drawn.
func (s *Sim) Guess(inputs *[session.Seats]session.Input, own session.SeatSet) {
	s.guess = guess{on: true, own: own}
	s.step(inputs)
	s.guess = guess{}
}

// leastHealth is what a blow leaves of a ship or the boss.
func (g guess) leastHealth() int32 {
	if g.on {
		return 1
	}
	return 0
}

// aims reports whether a pilot's aim is guessed. What it fires then is seen, but does no damage until it is confirmed.
func (g guess) aims(seat Seat) bool { return g.on && !g.own.Has(uint8(seat)) }
