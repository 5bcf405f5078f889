package session

import (
	"slices"
	"time"
)

// sentInputs is a client's record of its inputs for one seat.
type sentInputs struct {
	seq         uint32
	latest      []sample // at most inputCopies
	unconfirmed []sentInput
}

type sentInput struct {
	seq    uint32
	input  Input
	readAt time.Duration
}

// add notes this frame's input and returns what is sent for it.
func (s *sentInputs) add(now time.Duration, seat uint8, in Input) seatSamples {
	next := sample{held: in.held(), dashes: bit(in.Dash, 1), decoys: bit(in.Decoy, 1)}
	if n := len(s.latest); n > 0 {
		next.dashes += s.latest[n-1].dashes
		next.decoys += s.latest[n-1].decoys
	}
	if s.latest = append(s.latest, next); len(s.latest) > inputCopies {
		s.latest = slices.Delete(s.latest, 0, 1)
	}
	s.seq++
	if s.unconfirmed = append(s.unconfirmed, sentInput{s.seq, in, now}); len(s.unconfirmed) > maxUnconfirmed {
		s.unconfirmed = s.unconfirmed[1:]
	}
	return seatSamples{seat: seat, seq: s.seq, samples: s.latest}
}

// confirm forgets the inputs up to seq, and tells when each was read.
func (s *sentInputs) confirm(seq uint32, each func(readAt time.Duration)) {
	for len(s.unconfirmed) > 0 && s.unconfirmed[0].seq <= seq {
		each(s.unconfirmed[0].readAt)
		s.unconfirmed = s.unconfirmed[1:]
	}
}
