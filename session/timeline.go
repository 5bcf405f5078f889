package session

// timeline is what a host and a client both keep: a game and the rows applied to it.
type timeline struct {
	outbox
	run   Run
	game  Game
	last  Row // the newest row applied
	seats [Seats]occupancy
	past  history
}

func newTimeline(run Run, game Game, depth int) timeline {
	t := timeline{run: run, game: game, past: history{entries: make([]moment, depth)}}
	for seat, p := range run.Start.Pilots {
		if p != nil {
			t.seats[seat] = flying
		}
	}
	return t
}

// Run returns the run, with its current epoch.
func (t *timeline) Run() Run { return t.run }

// Last returns the newest row applied. Its End says whether the run is over.
func (t *timeline) Last() Row { return t.last }

// Flying reports whether a seat has a ship in play.
func (t *timeline) Flying(seat uint8) bool { return seat < Seats && t.seats[seat] == flying }

// Snapshot returns the complete state as of the newest row applied.
func (t *timeline) Snapshot() *Snapshot {
	return &Snapshot{Row: t.last, State: t.game.AppendState(nil), seats: t.seats}
}

// apply is the one place where a row changes the game.
func (t *timeline) apply(row *Row) {
	t.game.Apply(row)
	for _, c := range row.Commands {
		t.seats[c.Pilot] = t.seats[c.Pilot].after(c.Kind)
	}
	t.last = *row
}

// restored goes on from a snapshot whose state the game already holds.
func (t *timeline) restored(s *Snapshot, skipped []Row) {
	t.last, t.seats = s.Row, s.seats
	t.past.clear()
	t.emit(Restored{Snapshot: s, Tick: t.game.Status().Tick, Skipped: skipped})
}

// moment is the state after one row.
type moment struct {
	row, tick uint32
	state     []byte
}

// history is a ring of the states after the latest ticks. A checksum only says that two
// states differ by now; comparing histories finds the tick where that began.
type history struct {
	entries []moment
	count   int // moments recorded since the last clear
}

// record notes the game's state after a row. The result is valid until the ring comes round.
func (h *history) record(row uint32, game Game) []byte {
	m := &h.entries[h.count%len(h.entries)]
	h.count++
	m.row, m.tick, m.state = row, game.Status().Tick, game.AppendState(m.state[:0])
	return m.state
}

func (h *history) clear() { h.count = 0 }

// all returns the moments kept, oldest first.
func (h *history) all() []moment {
	var kept []moment
	for i := max(0, h.count-len(h.entries)); i < h.count; i++ {
		kept = append(kept, h.entries[i%len(h.entries)])
	}
	return kept
}

func (h *history) find(row uint32) (moment, bool) {
	for _, m := range h.entries[:min(h.count, len(h.entries))] {
		if m.row == row {
			return m, true
		}
	}
	return moment{}, false
}
