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
	// fed counts the rows since the last dry one, and paired the gaps in a row that were one such row apart.
	fed, paired int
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
	if q.dry > 0 {
		q.noteGap()
	}
	// A late input has had its row, with the one before in its place. Using it after all would put every later
	// one off by a tick, and the client's picture with them. Only a link that brings them in pairs needs that.
	if q.spare >= spareTicks || q.dry > 0 && q.paired < pairedGaps {
		q.trim(1)
	}
	q.fed++
	q.current, q.seq, q.dry = q.waiting[0], q.newest-uint32(len(q.waiting)-1), 0
	q.trim(len(q.waiting) - 1)
	if q.spare++; len(q.waiting) == 0 {
		q.spare = 0
	}
}

func (q *inputQueue) noteGap() {
	if q.fed == 1 {
		q.paired++
	} else {
		q.paired = 0
	}
	q.fed = 0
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
