package session

import (
	"bytes"
	"errors"
	"fmt"
)

// transfer is a client's side of receiving the host's state.
type transfer struct {
	// awaited stops the client applying rows until the state is there.
	awaited  bool
	packed   []byte
	total    int
	arrived  *Snapshot
	diverged *Diverged // not yet reported
	giveUp   bool      // this desync is one too many
}

// Loading reports whether the client is waiting for the host's state, and how much of it has
// come, from 0 to 1.
func (c *Client) Loading() (progress float64, loading bool) {
	return float64(len(c.packed)) / float64(max(1, c.total)), c.awaited
}

func (c *Client) reportMismatch() {
	var m mismatchMessage
	for _, then := range c.past.all() {
		m = append(m, rowChecksumPair{row: then.row, checksum: Checksum(then.state)})
	}
	c.send(0, Reliable, m.append(c.run.header(typeMismatch)))
	c.suspect = true
	c.transfer = transfer{
		awaited:  true,
		diverged: &Diverged{Tick: c.game.Status().Tick, Client: c.game.AppendState(nil)},
		giveUp:   c.desyncs.add(c.now) >= maxDesyncs,
	}
}

func (c *Client) takeChunk(m stateMessage) error {
	if !c.awaited || c.arrived != nil {
		return errors.New("it was not asked for")
	}
	if m.offset != len(c.packed) || m.offset > 0 && m.total != c.total || m.offset+len(m.chunk) > m.total {
		return errors.New("its pieces do not fit together")
	}
	if c.packed, c.total = append(c.packed, m.chunk...), m.total; len(c.packed) < c.total {
		return nil
	}
	s, err := Unpack(c.packed)
	if err != nil {
		return err
	}
	if m.evidence {
		c.packed, c.total = nil, 0
		c.diagnose(s)
	} else {
		c.arrived = s
	}
	return nil
}

// diagnose compares the host's state at the first differing tick with the client's own.
func (c *Client) diagnose(host *Snapshot) {
	own, ok := c.past.find(host.Row.Number)
	if c.diverged == nil || !ok {
		return
	}
	difference, err := c.game.Diff(host.State, own.state)
	if err != nil {
		difference = Difference{Field: "(unreadable: " + err.Error() + ")"}
	}
	c.diverged = &Diverged{Tick: own.tick, Difference: difference, Host: host.State, Client: bytes.Clone(own.state)}
}

func (c *Client) reportDivergence() {
	if c.diverged != nil {
		c.send(0, Reliable, findingMessage(c.diverged.Difference).append(c.run.header(typeFinding)))
		c.emit(*c.diverged)
		c.diverged = nil
	}
}

// adoptState goes on from a state that has arrived. In a resync the rows up to it are awaited
// too, so that a recording has no gap.
func (c *Client) adoptState() error {
	s := c.arrived
	if s == nil || c.queue.anchored && c.queue.newest.Number < s.Row.Number {
		return nil
	}
	if c.giveUp {
		c.fail(ErrOutOfSync)
		return nil
	}
	if c.queue.anchored && s.Row.Number < c.last.Number {
		return errors.New("its state is older than its rows")
	}
	c.reportDivergence()
	if err := c.game.Restore(s.State); err != nil {
		return fmt.Errorf("its state: %w", err)
	}
	var skipped []Row
	for len(c.queue.ready) > 0 && c.queue.ready[0].Number <= s.Row.Number {
		skipped = append(skipped, c.queue.pop())
	}
	c.restored(s, skipped)
	if !c.queue.anchored {
		c.queue.anchor(s.Row)
	}
	c.transfer, c.loaded, c.suspect, c.refilling = transfer{}, true, false, true
	c.confirmEnd()
	return nil
}

// TakeOver turns a loaded client into the run's host, in the next epoch, from its own state.
// The client must not be used again. Its unread Output moves to the host.
func (c *Client) TakeOver() *Host {
	c.Disconnect()
	run := c.run
	run.Epoch++
	h := NewHost(run, c.game, NoSeat)
	h.own, h.events, h.stats = c.own, c.events, c.stats
	h.resume(c.Snapshot())
	return h
}

// StepDown turns the host into a client that has lost its link, and keeps its state until
// another host's comes. The host must not be used again.
func (h *Host) StepDown() *Client {
	c := NewClient(h.run, h.game, NoSeat, true)
	c.own, c.loaded, c.last, c.seats, c.stats = h.own, true, h.last, h.seats, h.stats
	return c
}
