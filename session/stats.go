package session

import (
	"math/bits"
	"time"
)

// Stats says how smoothly a run has gone on one device.
type Stats struct {
	// Frames counts the beats of the device's clock from its first tick on.
	Frames int
	// Stalls counts the frames in which the run was not paused and no tick ran.
	// CushionWaits is the part of those spent refilling the reserve.
	Stalls, CushionWaits int
	// PauseWaits counts the paused frames.
	PauseWaits int
	// Inputs counts the inputs that have been simulated, or passed by a later one, and InputTime
	// adds up how long each took from being read.
	Inputs    int
	InputTime time.Duration

	// Reserve is the number of rows now kept against a late one, and Queued the number waiting.
	Reserve, Queued int
	// Loss is the share of the host's latest datagrams that did not arrive, from 0 to 1.
	Loss float64
}

// InputDelay is the mean time from reading an input until the device simulated it or a later one.
func (s Stats) InputDelay() time.Duration { return s.InputTime / time.Duration(max(1, s.Inputs)) }

func (s *Stats) count(ticks int, paused, refilling bool) {
	if s.Frames == 0 && ticks == 0 {
		return
	}
	s.Frames++
	switch {
	case ticks > 0:
	case paused:
		s.PauseWaits++
	default:
		s.Stalls++
		if refilling {
			s.CushionWaits++
		}
	}
}

// Stats returns the figures so far.
func (c *Client) Stats() Stats {
	s := c.stats
	s.Reserve, s.Queued, s.Loss = c.reserve.rows, len(c.queue.ready), c.loss.share()
	return s
}

// Stats returns the figures so far. A host never stalls, and its inputs act at once.
func (h *Host) Stats() Stats { return h.stats }

// lossMeter notes which of the latest 256 datagrams arrived. Each row goes out in one that ends with it.
type lossMeter struct {
	first, newest uint32
	arrived       [4]uint64
}

func (l *lossMeter) observe(m rowsMessage) {
	const window = 256
	number := m.first + uint32(len(m.rows)) - 1
	if len(m.rows) < 2 || number+window <= l.newest {
		return // from the stream, or too old
	}
	if l.first == 0 || number-l.newest >= window && number > l.newest {
		*l = lossMeter{first: number, newest: number}
	}
	for l.newest < number {
		l.newest++
		l.arrived[l.newest%window/64] &^= 1 << (l.newest % 64)
	}
	l.arrived[number%window/64] |= 1 << (number % 64)
}

func (l *lossMeter) share() float64 {
	arrived := 0
	for _, word := range l.arrived {
		arrived += bits.OnesCount64(word)
	}
	if arrived == 0 {
		return 0
	}
	return max(0, 1-float64(arrived)/float64(min(l.newest-l.first+1, 256)))
}
