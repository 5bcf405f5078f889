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
	beat   int
}

// add notes this frame's input and returns what is sent for it.
func (s *sentInputs) add(now time.Duration, beat int, seat uint8, in Input) seatSamples {
	next := sample{held: in.held(), dashes: bit(in.Dash, 1), decoys: bit(in.Decoy, 1)}
	if n := len(s.latest); n > 0 {
		next.dashes += s.latest[n-1].dashes
		next.decoys += s.latest[n-1].decoys
	}
	if s.latest = append(s.latest, next); len(s.latest) > inputCopies {
		s.latest = slices.Delete(s.latest, 0, 1)
	}
	s.seq++
	if s.unconfirmed = append(s.unconfirmed, sentInput{s.seq, in, now, beat}); len(s.unconfirmed) > maxUnconfirmed {
		s.unconfirmed = s.unconfirmed[1:]
	}
	return seatSamples{seat: seat, seq: s.seq, samples: s.latest}
}

// after returns the unconfirmed inputs that came after seq.
func (s *sentInputs) after(seq uint32) []sentInput {
	rest := s.unconfirmed
	for len(rest) > 0 && rest[0].seq <= seq {
		rest = rest[1:]
	}
	return rest
}

// confirm forgets the inputs up to seq, and returns them.
func (s *sentInputs) confirm(seq uint32) []sentInput {
	rest := s.after(seq)
	confirmed := s.unconfirmed[:len(s.unconfirmed)-len(rest)]
	s.unconfirmed = rest
	return confirmed
}
