package session

// inputQueue turns the inputs that one seat's client sent, with gaps and bursts, into one a row.
type inputQueue struct {
	waiting []sample // consecutive; the last has sequence number newest
	newest  uint32
	current sample
	seq     uint32 // that of current
	// dashes and decoys count the presses that have acted; current says how many were made.
	dashes, decoys uint8
	dry, spare     int // rows in a row with nothing waiting, and with one left over
	steady         int // rows since the last that found nothing waiting
}

func (q *inputQueue) add(m seatSamples) {
	if m.seq <= q.newest || len(m.samples) == 0 {
		return
	}
	fresh := min(m.seq-q.newest, uint32(len(m.samples)))
	q.waiting = append(q.waiting, m.samples[len(m.samples)-int(fresh):]...)
	q.newest = m.seq
	q.trim(maxBacklog)
}

// forget drops what was sent for a pilot who has left the seat.
func (q *inputQueue) forget() {
	if n := len(q.waiting); n > 0 {
		q.current = q.waiting[n-1]
	}
	q.waiting, q.current.held = q.waiting[:0], Input{}
	q.dashes, q.decoys = q.current.dashes, q.current.decoys
}

func (q *inputQueue) trim(keep int) {
	q.waiting = append(q.waiting[:0], q.waiting[max(0, len(q.waiting)-keep):]...)
}

// advance moves on by one row, paused or not.
func (q *inputQueue) advance() {
	if len(q.waiting) == 0 {
		q.dry, q.spare = q.dry+1, 0
		return
	}
	// One late input on a steady link has had its row, with the one before in its place. Using it after all
	// would put every later one off by a tick, and the client's picture with them.
	if q.spare >= spareTicks || q.dry > 0 && q.steady >= steadyTicks {
		q.trim(1)
	}
	if q.dry > 0 {
		q.steady = 0
	}
	q.steady = min(q.steady+1, steadyTicks)
	q.current, q.seq, q.dry = q.waiting[0], q.newest-uint32(len(q.waiting)-1), 0
	q.trim(len(q.waiting) - 1)
	if q.spare++; len(q.waiting) == 0 {
		q.spare = 0
	}
}

// input is the seat's input for a tick. It spends at most one press of each kind.
func (q *inputQueue) input() Input {
	in := q.current.held
	if q.dry > coastTicks {
		in.Moving, in.Move = false, 0
	}
	if in.Dash = q.dashes != q.current.dashes; in.Dash {
		q.dashes++
	}
	if in.Decoy = q.decoys != q.current.decoys; in.Decoy {
		q.decoys++
	}
	return in
}
