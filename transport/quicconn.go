//go:build !js

package transport

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"

	"darkcosmos/internal/lan/netif"
	"darkcosmos/session"
)

const (
	// maxUnpolled is some seconds of messages. Past it datagrams are dropped and streams wait.
	maxUnpolled = 512
	// maxUnsent and maxUnsentBulk bound what waits for a peer that does not read, in bytes.
	// The second holds a resync's two largest states.
	maxUnsent, maxUnsentBulk = 2 << 20, 20 << 20
	// maxUnsentDatagrams keeps only the newest while the link is congested.
	maxUnsentDatagrams = 4
	// After outageAfter flushes with no packet in return, only an empty datagram goes out, on every
	// probeEvery-th. Sending on would fill the congestion window, and QUIC would then look for the
	// end of the outage with a backoff that doubles.
	outageAfter, probeEvery = 12, 6
)

type quicConn struct {
	endpoint *QUIC
	ctx      context.Context // its cause is why the connection ended
	cancel   context.CancelCauseFunc
	remote   atomic.Pointer[Remote]
	inbox    chan []byte
	// Each writer has a signal that there is something to send.
	flush, flushBulk chan struct{}

	mu        sync.Mutex
	stream    []byte
	datagrams [][]byte
	bulk      []byte
	closed    bool
}

func (q *QUIC) newConn() *quicConn {
	c := &quicConn{endpoint: q, inbox: make(chan []byte, maxUnpolled), flush: make(chan struct{}, 1), flushBulk: make(chan struct{}, 1)}
	c.ctx, c.cancel = context.WithCancelCause(q.ctx)
	return c
}

func (c *quicConn) establish(raw *quic.Conn) {
	from := netif.AddrPort(raw.RemoteAddr())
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
func (c *quicConn) serve(raw *quic.Conn, open func(context.Context) (*quic.Stream, error)) {
	running := &c.endpoint.running
	running.Go(func() {
		<-c.ctx.Done()
		_ = raw.CloseWithError(0, "")
	})
	stream, err := open(c.ctx)
	if err != nil {
		c.fail(err)
		return
	}
	stream.SetPriority(0, false)
	running.Go(func() { c.readDatagrams(raw) })
	running.Go(func() { c.write(raw, stream) })
	running.Go(func() { c.writeBulk(raw) })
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
func (c *quicConn) readBulk(raw *quic.Conn) {
	if stream, err := raw.AcceptUniStream(c.ctx); err == nil && errors.Is(c.readMessages(stream), ErrTooLarge) {
		c.fail(ErrTooLarge)
	}
}

func (c *quicConn) readDatagrams(raw *quic.Conn) {
	for {
		msg, err := raw.ReceiveDatagram(c.ctx)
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

func (c *quicConn) await(signal chan struct{}) bool {
	select {
	case <-signal:
		return true
	case <-c.ctx.Done():
		return false
	}
}

// write hands the library a flush's stream bytes and datagrams back to back, so that they
// share a packet. Either call blocks only while nothing could be sent anyway.
func (c *quicConn) write(raw *quic.Conn, stream *quic.Stream) {
	var heard uint64
	for unanswered := 0; c.await(c.flush); unanswered++ {
		if received := raw.ConnectionStats().PacketsReceived; received != heard {
			heard, unanswered = received, 0
		}
		c.mu.Lock()
		var data []byte
		var datagrams [][]byte
		closed := c.closed
		if closed || unanswered < outageAfter {
			data, datagrams, c.stream, c.datagrams = c.stream, c.datagrams, nil, nil
		} else if unanswered%probeEvery == 0 {
			datagrams = [][]byte{{}}
		}
		c.mu.Unlock()
		if len(data) > 0 && stream.TryWriteAll(data) != nil {
			_, _ = stream.Write(data) // an error is the reader's to report
		}
		if closed {
			_ = stream.Close()
			return
		}
		for _, msg := range datagrams {
			_ = raw.SendDatagram(msg)
		}
	}
}

func (c *quicConn) writeBulk(raw *quic.Conn) {
	var stream *quic.SendStream
	for c.await(c.flushBulk) {
		c.mu.Lock()
		data := c.bulk
		c.bulk = nil
		c.mu.Unlock()
		var err error
		if stream == nil {
			if stream, err = raw.OpenUniStreamSync(c.ctx); err != nil {
				return
			}
		}
		if _, err = stream.Write(data); err != nil {
			return
		}
	}
}

func (c *quicConn) Remote() (Remote, bool) {
	if remote := c.remote.Load(); remote != nil {
		return *remote, true
	}
	return Remote{}, false
}

func (c *quicConn) Send(lane session.Lane, msg []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.ctx.Err() != nil:
	case len(c.stream) > maxUnsent || len(c.bulk) > maxUnsentBulk:
		c.fail(ErrBacklog)
	case lane == session.Reliable:
		c.stream = append(binary.AppendUvarint(c.stream, uint64(len(msg))), msg...)
	case lane == session.Bulk:
		c.bulk = append(binary.AppendUvarint(c.bulk, uint64(len(msg))), msg...)
	default:
		if c.datagrams = append(c.datagrams, msg); len(c.datagrams) > maxUnsentDatagrams {
			c.datagrams = slices.Delete(c.datagrams, 0, 1)
		}
	}
}

func (c *quicConn) Flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.stream) > 0 || len(c.datagrams) > 0 || c.closed {
		signal(c.flush)
	}
	if len(c.bulk) > 0 {
		signal(c.flushBulk)
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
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
