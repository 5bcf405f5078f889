//go:build !js

package transport

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"

	"darkcosmos/internal/lan/netif"
)

const (
	// maxUnpolled is some seconds of messages. Past it datagrams are dropped and streams wait.
	maxUnpolled = 512
	// busyRecheck is how often a connection looks whether its socket is still busy.
	busyRecheck = time.Second
)

type quicConn struct {
	endpoint *QUIC
	ctx      context.Context // its cause is why the connection ended
	cancel   context.CancelCauseFunc
	remote   atomic.Pointer[Remote]
	raw      *quic.Conn // set before remote
	inbox    chan []byte
	// unattended is set while datagrams are left with the library, for Poll to fetch.
	unattended atomic.Bool
	flushBulk  chan struct{}

	mu sync.Mutex
	outgoing
}

func (q *QUIC) newConn() *quicConn {
	c := &quicConn{endpoint: q, inbox: make(chan []byte, maxUnpolled), flushBulk: make(chan struct{}, 1)}
	c.ctx, c.cancel = context.WithCancelCause(q.ctx)
	return c
}

func (c *quicConn) establish(raw *quic.Conn) {
	from := netif.AddrPort(raw.RemoteAddr())
	c.raw = raw
	c.remote.Store(&Remote{Machine: from.Addr().String(), Address: from.String(), Fingerprint: fingerprintOf(raw.ConnectionState().TLS)})
	c.endpoint.wake()
}

func (c *quicConn) fail(cause error) {
	if _, closed := errors.AsType[*quic.ApplicationError](cause); closed || errors.Is(cause, io.EOF) {
		cause = ErrClosed
	}
	c.cancel(cause)
	c.endpoint.wake()
}

// serve runs the connection until it ends. The side that dialled opens the stream.
func (c *quicConn) serve(open func(context.Context) (*quic.Stream, error)) {
	running := &c.endpoint.running
	running.Go(func() {
		<-c.ctx.Done()
		_ = c.raw.CloseWithError(0, "")
	})
	stream, err := open(c.ctx)
	if err != nil {
		c.fail(err)
		return
	}
	stream.SetPriority(0, false)
	c.beginWriting(stream)
	running.Go(c.readDatagrams)
	running.Go(c.writeBulk)
	c.fail(c.readMessages(stream))
}

// readMessages reads a stream of messages, each after its length as a varint.
func (c *quicConn) readMessages(stream io.Reader) error {
	r := bufio.NewReader(stream)
	for {
		size, err := binary.ReadUvarint(r)
		if err != nil {
			return err
		}
		if size > MaxMessage {
			return ErrTooLarge
		}
		msg := make([]byte, size)
		if _, err := io.ReadFull(r, msg); err != nil {
			return err
		}
		select {
		case c.inbox <- msg:
			c.endpoint.wake()
		case <-c.ctx.Done():
			return c.ctx.Err()
		}
	}
}

// readBulk leaves it to the main stream's reader to report that the connection has ended,
// so that last words are polled first.
func (c *quicConn) readBulk() {
	if stream, err := c.raw.AcceptUniStream(c.ctx); err == nil && errors.Is(c.readMessages(stream), ErrTooLarge) {
		c.fail(ErrTooLarge)
	}
}

func (c *quicConn) readDatagrams() {
	for c.awaitQuiet() {
		msg, err := c.raw.ReceiveDatagram(c.ctx)
		if err != nil {
			return
		}
		if len(msg) == 0 {
			continue // a probe, which the library has acknowledged
		}
		select {
		case c.inbox <- msg:
			c.endpoint.wake()
		default:
		}
	}
}

// awaitQuiet leaves a busy socket's datagrams to Poll, which saves waking two goroutines for each.
// It is false if the connection has ended meanwhile.
func (c *quicConn) awaitQuiet() bool {
	defer c.unattended.Store(false)
	for c.endpoint.busy() {
		c.unattended.Store(true)
		select {
		case <-time.After(busyRecheck):
		case <-c.ctx.Done():
			return false
		}
	}
	return true
}

// impatient is done but has no error. The library, which has no read that does not wait, then returns
// a datagram if it has one, and otherwise nil.
type impatient struct{ context.Context }

func (impatient) Err() error { return nil }

var noWait = func() context.Context {
	done, cancel := context.WithCancel(context.Background())
	cancel()
	return impatient{done}
}()

func (c *quicConn) Remote() (Remote, bool) {
	if remote := c.remote.Load(); remote != nil {
		return *remote, true
	}
	return Remote{}, false
}

func (c *quicConn) Poll() ([]byte, error) {
	// Read the verdict first: all that came before it is then in the inbox.
	ended := c.ctx.Err() != nil
	select {
	case msg := <-c.inbox:
		return msg, nil
	default:
	}
	if ended {
		return nil, context.Cause(c.ctx)
	}
	for c.unattended.Load() {
		if msg, _ := c.raw.ReceiveDatagram(noWait); msg == nil || len(msg) > 0 {
			return msg, nil
		}
	}
	return nil, nil
}

// Close ends the stream and waits for the other side to answer by closing the connection.
// Closing it from here would discard what is still being retransmitted.
func (c *quicConn) Close() {
	if _, established := c.Remote(); !established {
		c.Abort()
		return
	}
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.Flush()
	c.endpoint.closing.Go(func() {
		defer c.Abort()
		for timeout := time.After(Linger); ; {
			select {
			case <-c.inbox:
			case <-c.ctx.Done():
				return
			case <-timeout:
				return
			}
		}
	})
}

func (c *quicConn) Abort() { c.cancel(ErrClosed) }
