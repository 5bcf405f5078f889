package relay

import (
	"context"
	"time"

	"darkcosmos/internal/codec/wire"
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
	nonce  [nonceSize]byte
	remote transport.Remote
	unread [][]byte // the bytes of each frame
	unsent [][]byte
	pace   pace

	// pongs counts the relay's answers since the nonce went. The first shows that it got there. The second comes
	// pingAfter later, and shows that the link still works, so that it is the host who does not answer.
	pongs int
	// patient gives the host all of transport.DialTimeout.
	patient, joined, established bool
}

// Await blocks until the connection is established or has failed. woken hears the Client's wake.
// It is for a first join, before any Beat, and gives a slow host longer than a redial does.
func (c *Conn) Await(ctx context.Context, woken <-chan struct{}) error {
	steps := time.NewTicker(awaitStep)
	defer steps.Stop()
	c.patient = true
	for {
		c.receive()
		if c.established {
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
	if len(c.unread) < maxQueued {
		c.link.beat(c.client.now)
	}
	c.pace.beat(beats)
	c.Flush()
}

func (c *Conn) receive() {
	for i := 0; i < maxQueued && len(c.unread) < maxQueued; i++ {
		item, ok := c.link.poll()
		switch {
		case !ok:
			return
		case item.control != nil:
			c.obey(item.control)
		case !c.established:
			c.establish(item.data)
		case len(item.data) > 0:
			c.unread = append(c.unread, item.data)
		}
	}
}

func (c *Conn) obey(word *control) {
	switch {
	case c.established:
	case word.Type == "joined" && !c.joined:
		c.joined, c.Listing = true, word.Listing
		c.pace.set(word.Ticks)
		c.link.send(Frame{Data: wire.Buffer(nil).Bytes(c.nonce[:])})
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
	msg, rest := unpack(data)
	if msg == nil {
		c.link.fail(Error{Reason: badFrame})
		return
	}
	code := c.link.code
	host, ok := readHostProof(msg, code, c.nonce[:])
	if !ok || c.expect != (transport.Fingerprint{}) && host.fingerprint != c.expect {
		c.link.fail(Error{Reason: Impostor})
		return
	}
	// A host of release 1.0.0 sends no nonce, and would take a proof for a hello.
	if host.nonce != nil {
		c.link.send(Frame{Data: wire.Buffer(nil).Bytes(proveGuest(c.client.key, code, host.nonce, host.fingerprint))})
	}
	c.Room, c.established = host.room, true
	c.remote.Machine, c.remote.Address, c.remote.Fingerprint = code.Address(), code.Address(), host.fingerprint
	if len(rest) > 0 {
		c.unread = append(c.unread, rest)
	}
}

// Remote implements transport.Conn.
func (c *Conn) Remote() (transport.Remote, bool) {
	if !c.established {
		c.receive()
	}
	return c.remote, c.established
}

// Poll implements transport.Conn.
func (c *Conn) Poll() (msg []byte, err error) {
	if len(c.unread) == 0 {
		c.receive()
	}
	if len(c.unread) == 0 {
		return nil, c.link.err
	}
	msg, c.unread[0] = unpack(c.unread[0])
	if msg == nil {
		c.unread = nil
		c.link.fail(Error{Reason: badFrame})
		return nil, c.link.err
	}
	if len(c.unread[0]) == 0 {
		c.unread = c.unread[1:]
	}
	return msg, nil
}

// Send implements transport.Conn.
func (c *Conn) Send(lane session.Lane, msg []byte) {
	if lane != session.Repeat && c.link.err == nil {
		c.unsent = append(c.unsent, msg)
	}
}

// Flush implements transport.Conn. If the last frame is too recent, a later Beat sends.
func (c *Conn) Flush() {
	if c.pace.due() {
		c.send()
	}
}

func (c *Conn) send() {
	if !c.established || len(c.unsent) == 0 {
		return
	}
	pack(c.unsent, func(msg []byte, b wire.Buffer) wire.Buffer { return b.Bytes(msg) }, c.link.send)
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
