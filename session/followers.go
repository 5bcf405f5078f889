package session

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"darkcosmos/internal/codec/wire"
)

// follower is a client as its host sees it.
type follower struct {
	id    Peer
	seats SeatSet
	// inputs last as long as the link, as the client's counts of presses do. Only those of seats are used.
	inputs  [Seats]inputQueue
	applied uint32 // the newest row that it has confirmed
	desyncs strikes
	// needsState waits for the peer's first message, since a state could overtake the news of the
	// run. loading then waits for it to confirm stateRow.
	needsState, loading bool
	stateRow            uint32
	// diverged waits for the client's finding.
	diverged *Diverged
}

// Attach starts sending rows to a peer that flies seat, or that watches with NoSeat.
// A peer that has not built tick 0 along with the host needs the state first, and is
// reported as Arrived once it has it.
func (h *Host) Attach(id Peer, seat uint8, needsState bool) {
	h.peers = append(h.peers, &follower{id: id, seats: SeatsOf(seat), applied: h.last.Number, needsState: needsState})
}

// SetPeerSeats says which seats an attached peer flies from now on. It changes no ship.
func (h *Host) SetPeerSeats(id Peer, seats SeatSet) {
	p := h.follower(id)
	if p == nil {
		return
	}
	for seat := range (seats &^ p.seats).All() {
		p.inputs[seat].forget()
	}
	p.seats = seats
}

// HasState reports whether a peer is attached, and is not yet to be reported as Arrived.
func (h *Host) HasState(id Peer) bool {
	p := h.follower(id)
	return p != nil && !p.needsState && !p.loading
}

// Detach stops serving a peer. Its ship stays as it is.
func (h *Host) Detach(id Peer) {
	if p := h.follower(id); p != nil {
		h.report(p)
		h.peers = slices.DeleteFunc(h.peers, func(other *follower) bool { return other == p })
	}
}

func (h *Host) follower(id Peer) *follower {
	for _, p := range h.peers {
		if p.id == id {
			return p
		}
	}
	return nil
}

// Delivered reports whether every peer has applied the newest row.
func (h *Host) Delivered() bool {
	return !slices.ContainsFunc(h.peers, func(p *follower) bool { return p.applied < h.last.Number })
}

// Behind says how far each seat's client trails the host, as far as the host has heard.
// That includes the round trip and the client's reserve.
func (h *Host) Behind() (behind [Seats]time.Duration) {
	for _, p := range h.peers {
		for seat := range p.seats.All() {
			behind[seat] = time.Duration(h.last.Number-p.applied) * Interval
		}
	}
	return behind
}

// broadcast sends the newest row reliably, and again with the few before it in a datagram.
func (h *Host) broadcast(coded []byte) {
	if h.recent = append(h.recent, coded); len(h.recent) > repeatRows {
		h.recent = slices.Delete(h.recent, 0, 1)
	}
	if len(h.peers) == 0 {
		return
	}
	reliable, repeat := h.newest(1), h.repeat()
	for _, p := range slices.Clone(h.peers) {
		if h.last.Number-p.applied > maxBehind {
			h.drop(p, errors.New("it fell more than 60 s behind the run"))
			continue
		}
		if repeat != nil {
			h.send(p.id, Repeat, repeat)
		}
		h.send(p.id, Reliable, reliable)
	}
}

func (h *Host) newest(count int) []byte {
	m := rowsMessage{first: h.last.Number + 1 - uint32(count), rows: h.recent[len(h.recent)-count:]}
	return m.append(h.run.header(typeRows))
}

// repeat returns as many of the newest rows as fit a datagram, or nil if none does.
func (h *Host) repeat() []byte {
	fit, size := 0, 0
	for _, row := range slices.Backward(h.recent) {
		if size += len(row); size > repeatBytes {
			break
		}
		fit++
	}
	if fit == 0 {
		return nil
	}
	return h.newest(fit)
}

// repeatEnd gives the last rows as many chances as any other, though no more follow them.
func (h *Host) repeatEnd() {
	if h.endRepeats == repeatRows-1 {
		return
	}
	h.endRepeats++
	for _, p := range h.peers {
		if p.applied < h.last.Number {
			h.send(p.id, Repeat, h.repeat())
		}
	}
}

func (h *Host) drop(p *follower, cause error) {
	h.Detach(p.id)
	h.emit(Failed{Peer: p.id, Err: cause})
}

// Receive takes a message from an attached peer.
func (h *Host) Receive(now time.Duration, from Peer, msg []byte) {
	p := h.follower(from)
	kind, r, current := h.run.open(msg)
	if p == nil || !current {
		return
	}
	if err := h.handle(now, p, kind, r); err != nil {
		h.drop(p, fmt.Errorf("it sent a message that cannot be used: %w", err))
	}
}

func (h *Host) handle(now time.Duration, p *follower, kind uint8, r *wire.Reader) error {
	switch kind {
	case typeInput:
		if m := readInputMessage(r); r.Done() == nil {
			p.applied = max(p.applied, min(m.applied, h.last.Number))
			for _, from := range m.seats {
				p.inputs[from.seat].add(from)
			}
			h.load(p, m.applied)
		}
	case typeRequest:
		// A refused request is normal, as when a pick crosses the automatic one.
		if c := readCommand(r); r.Done() == nil && p.seats.Has(c.Pilot) {
			c.Args = bytes.Clone(c.Args)
			_ = h.consider(request{Command: c})
		}
	case typeMismatch:
		if m := readMismatchMessage(r); r.Done() == nil {
			return h.heal(now, p, m)
		}
	case typeFinding:
		if m := readFindingMessage(r); r.Done() == nil && p.diverged != nil {
			p.diverged.Difference = Difference(m)
			h.report(p)
		}
	default:
		r.Failf("its type is %#x", kind)
	}
	return r.Err()
}

func (h *Host) load(p *follower, applied uint32) {
	switch {
	case p.needsState:
		p.needsState, p.loading, p.stateRow = false, true, h.last.Number
		h.sendCurrentState(p.id)
	case p.loading && applied >= p.stateRow:
		p.loading = false
		h.emit(Arrived{Peer: p.id, Seat: p.seats.First()})
	}
}

// heal answers a mismatch with the state at the first differing tick, and the current state.
func (h *Host) heal(now time.Duration, p *follower, theirs mismatchMessage) error {
	if p.desyncs.add(now) > maxDesyncs {
		return fmt.Errorf("it asked for the state more than %d times in a minute", maxDesyncs)
	}
	h.report(p)
	p.diverged = &Diverged{Peer: p.id, Tick: h.game.Status().Tick}
	for _, their := range theirs {
		if ours, ok := h.past.find(their.row); ok && Checksum(ours.state) != their.checksum {
			p.diverged.Tick, p.diverged.Host = ours.tick, bytes.Clone(ours.state)
			evidence := Snapshot{Row: Row{Number: ours.row}, State: ours.state}
			h.sendState(p.id, evidence.Pack(), true)
			break
		}
	}
	h.sendCurrentState(p.id)
	return nil
}

func (h *Host) report(p *follower) {
	if p.diverged != nil {
		h.emit(*p.diverged)
		p.diverged = nil
	}
}

func (h *Host) sendCurrentState(to Peer) {
	if h.packed == nil {
		h.packed = h.Snapshot().Pack()
	}
	h.sendState(to, h.packed, false)
}

func (h *Host) sendState(to Peer, packed []byte, evidence bool) {
	m := stateMessage{evidence: evidence, total: len(packed)}
	for m.chunk = range slices.Chunk(packed, stateChunk) {
		h.send(to, Bulk, m.append(h.run.header(typeState)))
		m.offset += len(m.chunk)
	}
}

// strikes holds the times of recent desyncs.
type strikes []time.Duration

// add notes one and returns how many there are within desyncWindow.
func (s *strikes) add(now time.Duration) int {
	*s = append(slices.DeleteFunc(*s, func(at time.Duration) bool { return now-at >= desyncWindow }), now)
	return len(*s)
}
