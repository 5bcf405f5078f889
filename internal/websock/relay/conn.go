package relay

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// Dialer makes a guest's connections through one relay. It belongs to one goroutine, as they do.
type Dialer struct {
	server  Server
	wake    func()
	conns   []*Conn
	running sync.WaitGroup
}

// NewDialer connects to nothing yet. wake is called, from any goroutine, when there is something to poll.
func NewDialer(server Server, wake func()) *Dialer { return &Dialer{server: server, wake: wake} }

// Dial starts to connect to a room's host. Unless expect is zero, it must prove that certificate.
func (d *Dialer) Dial(code Code, expect transport.Fingerprint) *Conn {
	c := &Conn{expect: expect, remote: transport.Remote{Relayed: true}, deadline: time.Now().Add(transport.DialTimeout)}
	_, _ = rand.Read(c.nonce[:]) // it never fails
	c.pipe = d.server.open(&d.running, pipeOptions{path: "room/" + string(code), code: code, wake: d.wake})
	c.pipe.send(frame{data: wire.Buffer(nil).Bytes(c.nonce[:])})
	d.conns = append(d.conns, c)
	return c
}

// Beat sends what has waited long enough. Call it after each turn of the clock, with the beats in it.
func (d *Dialer) Beat(beats int) {
	d.conns = slices.DeleteFunc(d.conns, func(c *Conn) bool { return c.pipe.ctx.Err() != nil })
	for _, c := range d.conns {
		c.pace.beat(beats)
		c.Flush()
	}
}

// Close waits for closed connections to deliver their last words, and ends the others.
func (d *Dialer) Close() {
	for _, c := range d.conns {
		if !c.closed {
			c.Abort()
		}
	}
	d.running.Wait()
}

// Conn is a guest's transport.Conn to a host. It ends with an *Error.
type Conn struct {
	// Room is set once the connection is established.
	Room Room
	// Listing is set by then if the host is listed, and is behind this device's public address.
	Listing []byte

	pipe     *pipe
	expect   transport.Fingerprint
	nonce    [nonceSize]byte
	deadline time.Time
	remote   transport.Remote
	unread   []byte
	unsent   [][]byte
	pace     pace

	joined, established, broken, closed bool
}

// Await blocks until the connection is established or has failed. woken hears the Dialer's wake.
func (c *Conn) Await(ctx context.Context, woken <-chan struct{}) error {
	for timeout := time.After(time.Until(c.deadline)); ; {
		if err := c.establish(); err != nil || c.established {
			return err
		}
		select {
		case <-woken:
		case <-timeout:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Remote implements transport.Conn.
func (c *Conn) Remote() (transport.Remote, bool) {
	_ = c.establish() // Poll reports it
	return c.remote, c.established
}

func (c *Conn) establish() error {
	if c.established {
		return nil
	}
	msg, err := c.next()
	switch {
	case err != nil, msg == nil && time.Now().Before(c.deadline):
		return err
	case msg == nil && c.joined:
		return c.fail(Error{Reason: hostSilent})
	case msg == nil:
		return c.fail(Error{Reason: Unreachable, cause: transport.ErrNoAnswer})
	}
	code := c.pipe.code
	room, host, ok := readProof(msg, code, c.nonce[:])
	if !ok || c.expect != (transport.Fingerprint{}) && host != c.expect {
		return c.fail(Error{Reason: Impostor})
	}
	c.Room, c.established = room, true
	c.remote.Machine, c.remote.Address, c.remote.Fingerprint = code.Address(), code.Address(), host
	return nil
}

// fail ends the connection, with whatever has come and is not yet read.
func (c *Conn) fail(e Error) error {
	c.broken = true
	c.pipe.fail(e)
	return context.Cause(c.pipe.ctx)
}

func (c *Conn) next() (msg []byte, err error) {
	if c.broken {
		return nil, context.Cause(c.pipe.ctx)
	}
	for len(c.unread) == 0 {
		item, ok, err := c.pipe.poll()
		if !ok {
			return nil, err
		}
		if c.unread = item.data; item.control != nil && item.control.Type == "joined" {
			c.joined, c.Listing = true, item.control.Listing
			c.pace.set(item.control.Ticks)
		}
	}
	if msg, c.unread = unpack(c.unread); msg == nil {
		return nil, c.fail(Error{Reason: badFrame})
	}
	return msg, nil
}

// Poll implements transport.Conn.
func (c *Conn) Poll() ([]byte, error) {
	if !c.established {
		return nil, c.establish()
	}
	return c.next()
}

// Send implements transport.Conn.
func (c *Conn) Send(lane session.Lane, msg []byte) {
	if lane != session.Repeat && !c.closed && c.pipe.ctx.Err() == nil {
		c.unsent = append(c.unsent, msg)
	}
}

// Flush implements transport.Conn. If the last frame is too recent, a later Beat sends.
func (c *Conn) Flush() {
	if c.pace.due() && len(c.unsent) > 0 {
		c.send()
	}
}

func (c *Conn) send() {
	pack(c.unsent, func(msg []byte, b wire.Buffer) wire.Buffer { return b.Bytes(msg) }, c.pipe.send)
	c.unsent = c.unsent[:0]
	c.pace.sent()
}

// Close implements transport.Conn.
func (c *Conn) Close() {
	if !c.closed {
		c.closed = true
		c.send()
		c.pipe.close()
	}
}

// Abort implements transport.Conn.
func (c *Conn) Abort() { c.pipe.abort() }
