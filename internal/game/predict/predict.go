// Package predict moves the local ship ahead of the rows, for drawing only, so that it answers
// a key in the next frame on any link. It only ever reads the game.
package predict

import (
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

const (
	// maxAhead stops the ship after half a second of silence, rather than flying it into the unknown.
	maxAhead = session.TickRate / 2
	// keepPercent of a correction is left after each frame: under a tenth after ten.
	keepPercent = 78
	// snapTicks of travel is the largest correction that is blended. More is a jump, as through a portal.
	snapTicks = 16
)

// Ship predicts one seat's ship. The zero value is ready.
type Ship struct {
	last   fixed.Vec // the previous frame's prediction, before blending
	offset fixed.Vec // what is left of earlier corrections
	known  bool
}

// Frame returns the pose to draw. Call it once a frame with the inputs that the host has not
// used yet, the last of which is this frame's; or with none while the run is paused.
func (s *Ship) Frame(sim *game.Sim, seat uint8, unconfirmed []session.Input) game.Pose {
	pose := sim.Predict(seat, unconfirmed[:min(len(unconfirmed), maxAhead)])
	if s.known {
		// What the previous frame would have predicted, had it known what is known now.
		revised := sim.Predict(seat, unconfirmed[:min(max(0, len(unconfirmed)-1), maxAhead)])
		s.offset = s.offset.Add(s.last.Sub(revised.At)).Scale(keepPercent, 100)
		if !s.offset.Near(fixed.Vec{}, snapTicks*sim.Pilot(seat).Speed) {
			s.offset = fixed.Vec{}
		}
	}
	s.last, s.known = pose.At, true
	pose.At = pose.At.Add(s.offset)
	return pose
}
