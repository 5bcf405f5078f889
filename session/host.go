package session

import (
	"errors"
	"fmt"
	"slices"
)

// Host decides a run's rows. It never waits for a client.
type Host struct {
	timeline
	own   SeatSet
	peers []*follower
	// planned is what the seats will be once seatChanges have gone into a row.
	planned     [Seats]occupancy
	seatChanges []Command
	requests    []request
	pause       Pause // the pilots' reasons
	stop        bool
	stats       Stats
	presses     [Seats]Input // the host's own, made during hold rows
	recent      [][]byte     // the newest coded rows
	endRepeats  int
	packed      []byte // the packed snapshot of the last row, once somebody needed it
}

type request struct {
	Command
	fromHost bool
}

// NewHost hosts a game that is at tick 0 of run. seat is the host's own, or NoSeat.
func NewHost(run Run, game Game, seat uint8) *Host {
	h := &Host{timeline: newTimeline(run, game, hostHistory), own: SeatsOf(seat)}
	h.planned = h.seats
	return h
}

// SetSeats says which seats the host's own device flies from now on. It changes no ship.
func (h *Host) SetSeats(seats SeatSet) { h.own = seats }

// Restore goes on from a snapshot instead of tick 0. Call it before any peer is attached.
func (h *Host) Restore(s *Snapshot) error {
	if err := h.game.Restore(s.State); err != nil {
		return err
	}
	h.resume(s)
	return nil
}

func (h *Host) resume(s *Snapshot) {
	s.Row.End = Running // whether the run is over is decided anew
	h.restored(s, nil)
	h.planned, h.pause = h.seats, s.Row.Pause&^PausedByGame
}

// Enter gives a seat's parked ship back to its pilot, or a new one if it has none.
func (h *Host) Enter(seat uint8, p Pilot) {
	h.plan(Command{Pilot: seat, Kind: KindUnpark})
	h.plan(Join(seat, p))
}

// Park takes a seat's ship out of play until Enter.
func (h *Host) Park(seat uint8) { h.withdraw(seat, KindPark) }

// Leave removes a seat's ship.
func (h *Host) Leave(seat uint8) { h.withdraw(seat, KindLeave) }

func (h *Host) withdraw(seat uint8, kind Kind) {
	h.plan(Command{Pilot: seat, Kind: kind})
	h.pause &^= PausedBy(seat)
	h.requests = slices.DeleteFunc(h.requests, func(r request) bool { return r.Pilot == seat && !r.fromHost })
}

// plan queues a change of seat, unless it would change nothing.
func (h *Host) plan(c Command) {
	if next := h.planned[c.Pilot].after(c.Kind); next != h.planned[c.Pilot] {
		h.planned[c.Pilot] = next
		h.seatChanges = append(h.seatChanges, c)
	}
}

// Stop makes the next row the last.
func (h *Host) Stop() { h.stop = true }

// Request takes one of the host's own wishes, or says why not. A pause may come from NoSeat.
func (h *Host) Request(c Command) error {
	if c.Pilot == NoSeat && c.Kind == KindPause {
		h.pause |= PausedByHost
		return nil
	}
	if c.Pilot >= Seats || len(c.Args) > MaxArgs {
		return errors.New("the request has no such seat, or is too large")
	}
	return h.consider(request{Command: c, fromHost: true})
}

func (h *Host) consider(r request) error {
	switch {
	case r.Kind == KindPause:
		h.pause |= PausedBy(r.Pilot)
		return nil
	case r.Kind == KindResume:
		h.pause = 0
		return nil
	case r.Kind < FirstGameKind:
		return fmt.Errorf("command %d cannot be requested", r.Kind)
	}
	waiting := 0
	for _, other := range h.requests {
		if other.Pilot == r.Pilot {
			waiting++
		}
	}
	if waiting >= maxWaiting {
		return fmt.Errorf("more than %d requests are waiting", maxWaiting)
	}
	if err := h.game.Validate(r.Command, r.fromHost); err != nil {
		return err
	}
	h.requests = append(h.requests, r)
	return nil
}

// Beat makes, applies and sends the next row. Call it TickRate times a second with the host's
// own input. After the last row it only repeats that a few times.
func (h *Host) Beat(own Input) { h.BeatAll(h.own.each(own)) }

// BeatAll is Beat for a host with several seats. Inputs are by seat, and only its own are used.
func (h *Host) BeatAll(own [Seats]Input) {
	if h.last.End != Running {
		h.repeatEnd()
		return
	}
	prev, row := h.last, h.decide()
	h.fillInputs(&row, &own)
	h.apply(&row)
	h.packed = nil

	tick := h.game.Status().Tick
	row.Checked = row.End != Running || row.Ticks() && tick%checkEvery == 0
	if row.Checked || row.Ticks() && len(h.peers) > 0 {
		if state := h.past.record(row.Number, h.game); row.Checked {
			row.Checksum = Checksum(state)
		}
	}
	h.last = row
	h.stats.count(int(bit(row.Ticks(), 1)), true, false)
	h.emit(Applied{Row: row, Tick: tick, Checksum: row.Checksum})
	h.broadcast(row.Append(nil, &prev))
}

// decide settles everything about the next row but its inputs, from the state before it.
func (h *Host) decide() Row {
	row := Row{Number: h.last.Number + 1}
	status := h.game.Status()
	switch {
	case status.End != Running:
		row.End = status.End
	case h.run.Limit > 0 && status.Tick >= h.run.Limit:
		row.End = Finished
	case h.stop:
		row.End = Stopped
	}
	if row.End != Running {
		return row
	}
	if row.Pause = h.pause; status.Waiting {
		row.Pause |= PausedByGame
	}
	// What does not fit stays queued, and the game names again what is still due.
	changes := min(len(h.seatChanges), maxCommands)
	row.Commands = append(row.Commands, h.seatChanges[:changes]...)
	h.seatChanges = h.seatChanges[changes:]
	for len(h.requests) > 0 && len(row.Commands) < maxCommands {
		row.Commands, h.requests = append(row.Commands, h.requests[0].Command), h.requests[1:]
	}
	row.Commands = h.game.Due(row.Commands)
	row.Commands = row.Commands[:min(len(row.Commands), maxCommands)]
	return row
}

func (h *Host) fillInputs(row *Row, own *[Seats]Input) {
	for seat := range h.own.All() {
		h.presses[seat].Dash = h.presses[seat].Dash || own[seat].Dash
		h.presses[seat].Decoy = h.presses[seat].Decoy || own[seat].Decoy
	}
	for _, p := range h.peers {
		for seat := range p.seats.All() {
			p.inputs[seat].advance()
			row.Seqs[seat] = p.inputs[seat].seq
		}
	}
	if !row.Ticks() {
		// Unchanged inputs cost no bytes.
		for seat, in := range h.last.Inputs {
			row.Inputs[seat] = in.held()
		}
		return
	}
	for _, p := range h.peers {
		for seat := range p.seats.All() {
			row.Inputs[seat] = p.inputs[seat].input()
		}
	}
	for seat := range h.own.All() {
		in := own[seat].held()
		in.Dash, in.Decoy = h.presses[seat].Dash, h.presses[seat].Decoy
		row.Inputs[seat] = in
	}
	h.presses = [Seats]Input{}
}
