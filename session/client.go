package session

import (
	"errors"
	"fmt"
	"time"

	"darkcosmos/internal/codec/wire"
)

// ErrOutOfSync is why a client fails that had to take the host's state too often.
var ErrOutOfSync = errors.New("the run went out of sync three times in a minute")

// Client follows a host's rows.
type Client struct {
	timeline
	own     SeatSet
	loaded  bool // the game holds a state of this run
	suspect bool // that state has failed a checksum, and the host's has not come yet
	failed  bool
	desyncs strikes
	stats   Stats
	frames  int
	beats   int           // the frames, and those that were missed
	now     time.Duration // of the latest frame
	link
}

// link is the part of a client that starts afresh with each connection.
type link struct {
	queue     rowQueue
	reserve   reserve
	refilling bool
	sent      [Seats]sentInputs
	loss      lossMeter
	trip      trip
	transfer
}

// NewClient follows run with a game at tick 0, flying seat or watching with NoSeat.
// With needsState it waits for the host's state instead of starting there.
func NewClient(run Run, game Game, seat uint8, needsState bool) *Client {
	c := &Client{timeline: newTimeline(run, game, checkEvery), own: SeatsOf(seat), loaded: !needsState}
	c.link = link{refilling: true, transfer: transfer{awaited: needsState}}
	c.queue.anchored = !needsState
	return c
}

// SetSeats says which seats the client flies from now on. The host ignores any that it has not given it.
func (c *Client) SetSeats(seats SeatSet) {
	for seat := range (c.own &^ seats).All() {
		c.sent[seat].unconfirmed = nil
	}
	c.own = seats
}

// Rejoin follows the same run over a new connection, perhaps to a new host, from its state.
func (c *Client) Rejoin(run Run) {
	c.Disconnect()
	c.run = run
}

// Disconnect is told that the link has ended. Rows that came over it are applied at once.
func (c *Client) Disconnect() {
	c.sent = [Seats]sentInputs{}
	for !c.awaited && len(c.queue.ready) > 0 {
		c.step()
	}
	c.reportDivergence()
	if !c.Ended() {
		c.link = link{refilling: true, transfer: transfer{awaited: true}}
	}
}

// Loaded reports whether the game holds a state of this run. It does not during a late join.
func (c *Client) Loaded() bool { return c.loaded }

// InSync reports whether the game holds a state of this run that is not known to be wrong.
func (c *Client) InSync() bool { return c.loaded && !c.suspect }

// Request sends a wish for the command's pilot if the client flies that seat, and otherwise for its first.
func (c *Client) Request(command Command) error {
	if c.own == 0 {
		return errors.New("a spectator cannot act")
	}
	if !c.own.Has(command.Pilot) {
		command.Pilot = c.own.First()
	}
	if command.Kind != KindPause && command.Kind != KindResume {
		if err := c.game.Validate(command, false); err != nil {
			return err
		}
	}
	c.send(0, Reliable, command.append(c.run.header(typeRequest)))
	return nil
}

// Receive takes a message from the host.
func (c *Client) Receive(msg []byte) {
	kind, r, current := c.run.open(msg)
	if c.failed || !current {
		return
	}
	if err := c.handle(kind, r); err != nil {
		c.fail(fmt.Errorf("the host sent something that cannot be used: %w", err))
	}
}

func (c *Client) handle(kind uint8, r *wire.Reader) error {
	switch kind {
	case typeRows:
		m := readRowsMessage(r)
		if err := r.Done(); err != nil {
			return err
		}
		c.loss.observe(m)
		for i, coded := range m.rows {
			if err := c.queue.add(m.first+uint32(i), coded); err != nil {
				return err
			}
		}
	case typeState:
		m := readStateMessage(r)
		if err := r.Done(); err != nil {
			return err
		}
		if err := c.takeChunk(m); err != nil {
			return fmt.Errorf("its state: %w", err)
		}
	default:
		r.Failf("its type is %#x", kind)
		return r.Err()
	}
	return c.adoptState()
}

func (c *Client) fail(cause error) {
	c.failed = true
	c.reportDivergence()
	c.emit(Failed{Err: cause})
}

// Frame is one beat of the client's own clock: it sends the input and runs the rows that are due.
// Call it TickRate times a second, also while there is no link.
func (c *Client) Frame(now time.Duration, in Input) { c.FrameAll(now, c.own.each(in)) }

// FrameAll is Frame for a client with several seats. Inputs are by seat, and only its own are used.
func (c *Client) FrameAll(now time.Duration, inputs [Seats]Input) {
	if c.failed || c.Ended() {
		return
	}
	c.now = now
	c.frames++
	c.beats++
	m := inputMessage{}
	for seat := range c.own.All() {
		if c.loaded {
			m.seats = append(m.seats, c.sent[seat].add(now, c.beats, seat, inputs[seat]))
		}
	}
	ticks := c.pace()
	c.stats.count(ticks, c.last.Pause != 0 || c.Ended(), c.refilling && len(c.queue.ready) > 0)
	// A spectator only confirms rows, which need not happen often.
	if c.own != 0 || c.awaited || c.frames%(TickRate/4) == 0 {
		if c.queue.anchored {
			m.applied = c.last.Number
		}
		c.send(0, Unreliable, m.append(c.run.header(typeInput)))
	}
}

// Miss is told, before a frame, how many beats of the clock have passed without one. Only Foresee needs that.
func (c *Client) Miss(beats int) { c.beats += beats }

// pace runs this frame's rows and returns how many of them had a tick.
func (c *Client) pace() (ticks int) {
	if c.awaited {
		return 0
	}
	if c.queue.newest.Number > 0 {
		c.reserve.observe(c.queue.newest.Number, c.loss.share() > 0)
	}
	keep := c.reserve.rows
	if c.queue.holds > 0 {
		keep = 0 // the ticks to fill it may never come
	}
	spare := len(c.queue.ready) - keep
	if len(c.queue.ready) == 0 || c.refilling && spare <= 0 {
		c.refilling = true
		return 0
	}
	budget := 1
	if spare > 1 {
		budget = min(max(2, spare/2), maxCatchUp)
	}
	// Hold rows cost no time, so they are never left waiting.
	for !c.awaited && len(c.queue.ready) > 0 {
		if c.queue.ready[0].Ticks() {
			if ticks == budget || c.last.Pause != 0 && c.queue.holds == 0 && len(c.queue.ready) <= c.reserve.rows {
				break
			}
			ticks++
		}
		c.step()
	}
	c.refilling = c.last.Pause != 0
	return ticks
}

// step applies the next row and checks the result.
func (c *Client) step() {
	row := c.queue.pop()
	c.apply(&row)
	read := 0
	for seat := range c.own.All() {
		for _, sent := range c.sent[seat].confirm(row.Seqs[seat]) {
			read = max(read, sent.beat)
			if row.Ticks() {
				c.stats.InputTime += c.now - sent.readAt
				c.stats.Inputs++
			}
		}
	}
	if read > 0 {
		c.trip.observe(read, row.Number)
	}
	applied := Applied{Row: row, Tick: c.game.Status().Tick}
	if row.Ticks() || row.Checked {
		if state := c.past.record(row.Number, c.game); row.Checked {
			applied.Checksum = Checksum(state)
		}
	}
	c.emit(applied)
	switch {
	case !row.Checked:
	case applied.Checksum != row.Checksum:
		c.reportMismatch()
	default:
		c.past.clear()
		c.confirmEnd()
	}
}

// confirmEnd lets the host stop lingering once the client has the run's last row.
func (c *Client) confirmEnd() {
	if c.last.End != Running {
		c.send(0, Reliable, inputMessage{applied: c.last.Number}.append(c.run.header(typeInput)))
	}
}

// Ended reports whether the client has reached the run's last row with the host's state.
func (c *Client) Ended() bool { return c.last.End != Running && !c.awaited }

// Unconfirmed appends the inputs sent after the last one that the applied rows have used.
// A picture may move the client's ship on by these. Foresee has all that it takes to move the whole game on.
func (c *Client) Unconfirmed(dst []Input) []Input {
	if c.own == 0 {
		return dst
	}
	for _, s := range c.sent[c.own.First()].unconfirmed {
		dst = append(dst, s.input)
	}
	return dst
}
