package relay

import (
	"bytes"
	"context"
	"time"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/internal/websock/secure"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// awaitStep is how often Await moves the time on.
const awaitStep = 50 * time.Millisecond

// Conn is a guest's transport.Conn to a host. It ends with an *Error.
type Conn struct {
	// Room is set once the connection is established.
	Room Room
	// Listing is set by then if the host is listed, and is behind this device's public address.
	Listing []byte

	client *Client
	link   link
	expect transport.Fingerprint
	invite Invite
	remote transport.Remote
	// opening is set once the relay has let this guest in, and sealed once the host has proved its key.
	opening *secure.Opening
	sealed  *secure.Link
	unsent  wire.Buffer
	pace    pace

	// pongs counts the relay's answers since the opening went. The first shows that it got there. The second comes
	// pingAfter later, and shows that the link still works, so that it is the host who does not answer.
	pongs int
	// patient gives the host all of transport.DialTimeout.
	patient bool
}

// Await blocks until the connection is established or has failed. woken hears the Client's wake.
// It is for a first join, before any Beat, and gives a slow host longer than a redial does.
func (c *Conn) Await(ctx context.Context, woken <-chan struct{}) error {
	steps := time.NewTicker(awaitStep)
	defer steps.Stop()
	c.patient = true
	for {
		c.receive()
		if c.sealed != nil {
			return nil
		}
		if c.link.err != nil {
			return c.link.err
		}
		select {
		case <-woken:
		case <-steps.C:
			c.client.now += awaitStep
			c.beat(0)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *Conn) beat(beats int) {
	c.receive()
	// While frames wait for the owner, the pipe is not read, and its silence means nothing.
	if !c.backlogged() {
		c.link.beat(c.client.now)
	}
	c.pace.beat(beats)
	c.Flush()
}

func (c *Conn) backlogged() bool { return c.sealed != nil && c.sealed.In.Len() >= maxUnread }

func (c *Conn) receive() {
	for i := 0; i < maxQueued && !c.backlogged(); i++ {
		item, ok := c.link.poll()
		switch {
		case !ok:
			return
		case item.control != nil:
			c.obey(item.control)
		case c.sealed == nil:
			c.establish(item.data)
		default:
			c.open(item.data)
		}
	}
}

func (c *Conn) obey(word *control) {
	switch {
	case c.sealed != nil:
	case word.Type == "joined" && c.opening == nil:
		var first []byte
		c.Listing = word.Listing
		c.opening, first = c.client.device.Open(string(c.link.code))
		c.pace.set(word.Ticks)
		c.link.send(Frame{Data: wire.Buffer(nil).Text(sealedMark).Bytes(first)})
		c.link.ping()
	case word.Type == pong:
		c.pongs++
		if c.pongs > 1 && (!c.patient || c.link.now-c.link.began+pingAfter > transport.DialTimeout) {
			c.link.fail(Error{Reason: hostSilent})
		}
	}
}

// establish takes the host's first frame.
func (c *Conn) establish(data []byte) {
	first, _ := unpack(data)
	answer, marked := bytes.CutPrefix(first, []byte(sealedMark))
	reason := badFrame
	switch {
	case first == nil || c.opening == nil:
	case !marked:
		reason = OldHost
	default:
		reason = c.finish(answer)
	}
	if reason != "" {
		c.link.fail(Error{Reason: reason})
	}
}

// finish shows this device's key only to a host that will do, and otherwise says why not.
func (c *Conn) finish(answer []byte) Reason {
	sealed, said, proof, err := c.opening.Finish(answer)
	if err != nil {
		return garbled
	}
	g, err := readGreeting(said)
	switch {
	case err != nil:
		return badFrame
	case c.expect != (transport.Fingerprint{}) && sealed.Peer != c.expect:
		return Impostor
	case !c.invite.admits(sealed.Peer, g):
		return notInvited
	}
	c.link.send(Frame{Data: wire.Buffer(nil).Bytes(proof)})
	address := c.link.code.Address()
	c.Room, c.sealed = g.Room, sealed
	c.remote.Machine, c.remote.Address, c.remote.Fingerprint = address, address, sealed.Peer
	return ""
}

func (c *Conn) open(data []byte) {
	for len(data) > 0 {
		var record []byte
		record, data = unpack(data)
		if c.sealed.In.Open(record) != nil {
			c.link.fail(Error{Reason: garbled})
			return
		}
	}
}

// Remote implements transport.Conn.
func (c *Conn) Remote() (transport.Remote, bool) {
	if c.sealed == nil {
		c.receive()
	}
	return c.remote, c.sealed != nil
}

// Poll implements transport.Conn.
func (c *Conn) Poll() ([]byte, error) {
	msg := c.next()
	if msg == nil {
		c.receive()
		msg = c.next()
	}
	if msg == nil {
		return nil, c.link.err
	}
	return msg, nil
}

func (c *Conn) next() []byte {
	if c.sealed == nil {
		return nil
	}
	msg, err := c.sealed.In.Next()
	if err != nil {
		c.link.fail(Error{Reason: badFrame})
	}
	return msg
}

// Send implements transport.Conn.
func (c *Conn) Send(lane session.Lane, msg []byte) {
	if lane != session.Repeat && c.link.err == nil {
		c.unsent = c.unsent.Bytes(msg)
	}
}

// Flush implements transport.Conn. If the last frame is too recent, a later Beat sends.
func (c *Conn) Flush() {
	if c.pace.due() {
		c.send()
	}
}

func (c *Conn) send() {
	if c.sealed == nil || len(c.unsent) == 0 {
		return
	}
	write := func(record []byte, b wire.Buffer) wire.Buffer { return b.Bytes(record) }
	pack(c.sealed.Out.Seal(c.unsent), write, c.link.send)
	c.unsent = c.unsent[:0]
	c.pace.sent()
}

// Close implements transport.Conn.
func (c *Conn) Close() {
	c.send()
	c.link.close(false)
}

// Abort implements transport.Conn.
func (c *Conn) Abort() { c.link.end(transport.ErrClosed) }
