//go:build !js

package transport

import (
	"encoding/binary"
	"slices"

	"github.com/quic-go/quic-go"

	"darkcosmos/session"
)

const (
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

// outgoing is what a connection has yet to hand to the library.
type outgoing struct {
	// main is nil until the stream is open.
	main *quic.Stream

	stream    []byte
	datagrams [][]byte
	bulk      []byte
	closed    bool
	// flushed waits for a writer, and writing says that the connection has one, or is due one.
	flushed, writing bool
	// unanswered counts the flushes since the count of packets received rose to heard.
	unanswered int
	heard      uint64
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
		c.flushed = true
		c.askForWriter()
	}
	if len(c.bulk) > 0 {
		select {
		case c.flushBulk <- struct{}{}:
		default:
		}
	}
}

// beginWriting sends what was flushed before the stream was open.
func (c *quicConn) beginWriting(main *quic.Stream) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.main = main
	c.askForWriter()
}

func (c *quicConn) askForWriter() {
	if c.flushed && c.main != nil && !c.writing {
		c.writing = true
		c.endpoint.writers.add(c.write)
	}
}

// write hands the library a flush's stream bytes and datagrams back to back, so that they
// share a packet. Either call blocks only while nothing could be sent anyway, and not past the connection's end.
func (c *quicConn) write() {
	data, datagrams, closed := c.takeFlushed()
	if len(data) > 0 && c.main.TryWriteAll(data) != nil {
		_, _ = c.main.Write(data) // an error is the reader's to report
	}
	if closed {
		_ = c.main.Close()
		return
	}
	for _, msg := range datagrams {
		_ = c.raw.SendDatagram(msg)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.writing = false
	c.askForWriter()
}

func (c *quicConn) takeFlushed() (data []byte, datagrams [][]byte, closed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if received := c.raw.ConnectionStats().PacketsReceived; received != c.heard {
		c.heard, c.unanswered = received, 0
	}
	if c.closed || c.unanswered < outageAfter {
		data, datagrams, c.stream, c.datagrams = c.stream, c.datagrams, nil, nil
	} else if c.unanswered%probeEvery == 0 {
		datagrams = [][]byte{{}}
	}
	c.flushed = false
	c.unanswered++
	return data, datagrams, c.closed
}

func (c *quicConn) writeBulk() {
	var stream *quic.SendStream
	for {
		select {
		case <-c.flushBulk:
		case <-c.ctx.Done():
			return
		}
		c.mu.Lock()
		data := c.bulk
		c.bulk = nil
		c.mu.Unlock()
		var err error
		if stream == nil {
			if stream, err = c.raw.OpenUniStreamSync(c.ctx); err != nil {
				return
			}
		}
		if _, err = stream.Write(data); err != nil {
			return
		}
	}
}
