package session

// Outlook is what a device knows of the rows that it has not applied yet. A picture may run a copy of
// the game on by these, so that it answers the device's pilots at once and does not wait for a late row.
type Outlook struct {
	// Applied is the number of the newest row applied.
	Applied uint32
	// Ahead is the number of rows up to the one in which this frame's inputs should act, or 0 for a device that sends none.
	Ahead int
	// Own are the seats whose inputs the device has sent.
	Own SeatSet
	// Paused is true while the newest row applied has no tick, and Lost while the host's state is awaited.
	Paused, Lost bool
	// Hosting is true if the device makes the rows, so that none is late.
	Hosting bool

	// Received holds the inputs of the rows that wait, and Newest those of the newest row of all.
	Received [][Seats]Input
	Newest   [Seats]Input
	// Sent holds the device's inputs since those in the newest row, one a beat, up to this frame's.
	Sent [][Seats]Input
}

// Inputs returns the likely inputs of a coming row, from 1, if this frame's act in row number last.
// Other devices' pilots hold what they last held.
func (o *Outlook) Inputs(row, last int) (inputs [Seats]Input) {
	if row <= len(o.Received) {
		return o.Received[row-1]
	}
	for seat, in := range o.Newest {
		inputs[seat] = in.held()
	}
	index := len(o.Sent) - 1 - (last - row)
	if index < 0 {
		return inputs
	}
	for seat := range o.Own.All() {
		in := o.Sent[index][seat]
		if row == len(o.Received)+1 {
			// The host may pass over an input, but never over a press.
			for _, passed := range o.Sent[:index] {
				in.Dash, in.Decoy = in.Dash || passed[seat].Dash, in.Decoy || passed[seat].Decoy
			}
		}
		inputs[seat] = in
	}
	return inputs
}

// trip is how long a client's inputs take.
type trip struct {
	// known is true once one has come back in a row.
	known bool
	// An input acts in the row whose number is its beat plus lead. doubts counts those since the last that did.
	lead, doubts int
}

// observe takes an input that was read in that beat, and has acted in that row.
// A few late inputs close together put the next ones off by a row, which is no new round trip.
func (t *trip) observe(read int, row uint32) {
	lead := int(row) - read
	t.doubts++
	if !t.known || lead == t.lead || t.doubts > 2*spareTicks {
		*t = trip{known: true, lead: lead}
	}
}

// reset starts from the newest row applied, and keeps the memory.
func (o *Outlook) reset(last *Row) {
	*o = Outlook{Applied: last.Number, Paused: !last.Ticks(), Newest: last.Inputs, Received: o.Received[:0], Sent: o.Sent[:0]}
}

// Foresee fills o, reusing its memory.
func (h *Host) Foresee(o *Outlook) {
	o.reset(&h.last)
	o.Hosting = true
}

// Foresee fills o, reusing its memory. Call it after Frame.
func (c *Client) Foresee(o *Outlook) {
	o.reset(&c.last)
	o.Lost = c.awaited
	if o.Lost {
		return
	}
	newest := &c.last
	for i := range c.queue.ready {
		newest = &c.queue.ready[i]
		o.Received = append(o.Received, newest.Inputs)
	}
	o.Newest = newest.Inputs

	beats := 0
	for seat := range c.own.All() {
		if sent := c.sent[seat].after(newest.Seqs[seat]); len(sent) > 0 {
			o.Own |= SeatsOf(seat)
			beats = max(beats, min(c.beats-sent[0].beat+1, maxUnconfirmed))
		}
	}
	for range beats {
		o.Sent = append(o.Sent, [Seats]Input{})
	}
	for seat := range o.Own.All() {
		in, sent := newest.Inputs[seat], c.sent[seat].after(newest.Seqs[seat])
		for i := range o.Sent {
			in = in.held() // as the host does for a beat that was missed
			for ; len(sent) > 0 && sent[0].beat <= c.beats-(beats-1-i); sent = sent[1:] {
				in = sent[0].input
			}
			o.Sent[i][seat] = in
		}
	}
	switch {
	case o.Own == 0:
	case !c.trip.known:
		o.Ahead = len(o.Received) + len(o.Sent)
	default:
		o.Ahead = max(c.beats+c.trip.lead-int(c.last.Number), len(o.Received)+1)
	}
}
