package session

import "errors"

// rowQueue removes duplicates among the rows from both lanes and releases them with no gap.
type rowQueue struct {
	// early holds coded rows that cannot be read yet, because the one before is missing.
	early      map[uint32][]byte
	earlyBytes int
	// anchored is false while the row to go on from is unknown, as before a late join's state.
	anchored   bool
	newest     Row // the last row read
	ready      []Row
	readyBytes int // in their commands
	holds      int // rows in ready without a tick
}

var errOverflow = errors.New("more rows are waiting than the limit of two minutes or 4 MiB")

func (q *rowQueue) add(number uint32, coded []byte) error {
	if _, seen := q.early[number]; seen || q.anchored && number <= q.newest.Number {
		return nil
	}
	if len(q.early)+len(q.ready) >= 2*maxBehind || q.earlyBytes+q.readyBytes+len(coded) > maxQueuedBytes {
		return errOverflow
	}
	if q.early == nil {
		q.early = map[uint32][]byte{}
	}
	q.early[number] = append([]byte(nil), coded...)
	q.earlyBytes += len(coded)
	q.release()
	return nil
}

// anchor goes on from base, and forgets the rows up to it.
func (q *rowQueue) anchor(base Row) {
	q.anchored, q.newest = true, base
	for number := range q.early {
		if number <= base.Number {
			q.take(number)
		}
	}
	q.release()
}

func (q *rowQueue) take(number uint32) []byte {
	coded := q.early[number]
	delete(q.early, number)
	q.earlyBytes -= len(coded)
	return coded
}

func (q *rowQueue) release() {
	for q.anchored && q.newest.End == Running {
		coded := q.take(q.newest.Number + 1)
		if coded == nil {
			return
		}
		q.newest, _, _ = ParseRow(coded, &q.newest) // it was checked on arrival
		q.ready = append(q.ready, q.newest)
		q.count(&q.newest, 1)
	}
}

func (q *rowQueue) pop() Row {
	row := q.ready[0]
	q.ready = q.ready[1:]
	q.count(&row, -1)
	return row
}

func (q *rowQueue) count(row *Row, sign int) {
	if !row.Ticks() {
		q.holds += sign
	}
	for _, c := range row.Commands {
		q.readyBytes += sign * (len(c.Args) + 3)
	}
}
