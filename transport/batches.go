//go:build !js

package transport

import (
	"errors"
	"net"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/net/ipv4"
)

const (
	// A socket is busy from busyPackets in a busyWindow, which is about 16 clients at play.
	busyPackets, busyWindow = 100, 100 * time.Millisecond
	// maxHeld bounds the packets that wait to be written together.
	maxHeld = 64
)

type batchConn interface {
	ReadBatch(messages []ipv4.Message, flags int) (int, error)
	WriteBatch(messages []ipv4.Message, flags int) (int, error)
}

// batcher moves a busy socket's packets in batches. Waking up for a packet costs more than handling it.
// A nil one holds nothing.
type batcher struct {
	conn batchConn
	rest func() time.Duration
	busy atomic.Bool

	// Only the reader touches these.
	drained bool
	packets int
	since   time.Time

	mu sync.Mutex
	// held keeps its messages' buffers past its length, for the next batch.
	held []ipv4.Message
	// oneByOne is set once the system has refused a packet in a way that the library must hear of.
	oneByOne bool
}

// Batch is for a server. While its socket is busy it is read only now and then, and written in batches.
// rest says how long it is until the next read is due, and is called on another goroutine.
// It has an effect only on a *net.UDPConn, on Linux.
func (q *QUIC) Batch(rest func() time.Duration) {
	udp, plain := q.transport.Conn.(*forgivingUDP)
	if !plain {
		return
	}
	if conn := newBatchConn(udp.UDPConn); conn != nil {
		udp.batcher.Store(&batcher{conn: conn, rest: rest})
	}
}

func (b *batcher) read(messages []ipv4.Message, flags int) (int, error) {
	if b.drained && b.busy.Load() {
		time.Sleep(b.rest())
	}
	n, err := b.conn.ReadBatch(messages, flags)
	b.drained, b.packets = n < len(messages), b.packets+n
	if span := time.Since(b.since); span >= busyWindow {
		b.busy.Store(time.Duration(b.packets)*busyWindow >= busyPackets*span)
		b.packets, b.since = 0, time.Now()
	}
	return n, err
}

// hold returns false for a packet that is to be written by itself.
func (b *batcher) hold(packet, oob []byte, to *net.UDPAddr) bool {
	if b == nil || !b.busy.Load() || to.Zone != "" {
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.oneByOne {
		return false
	}
	if b.held == nil {
		b.held = make([]ipv4.Message, 0, maxHeld)
	}
	b.held = b.held[:len(b.held)+1]
	m := &b.held[len(b.held)-1]
	if m.Buffers == nil {
		m.Buffers = make([][]byte, 1)
	}
	m.Buffers[0], m.OOB, m.Addr = append(m.Buffers[0][:0], packet...), append(m.OOB[:0], oob...), to
	switch len(b.held) {
	case 1:
		go func() {
			runtime.Gosched() // the other connections that have something to send come first
			b.flush()
		}()
	case maxHeld:
		b.write()
	}
	return true
}

func (b *batcher) flush() {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.write()
}

// write takes a packet that cannot be sent for a lost one, as forgive does.
func (b *batcher) write() {
	for unsent := b.held; len(unsent) > 0; {
		n, err := b.conn.WriteBatch(unsent, 0)
		b.oneByOne = b.oneByOne || errors.Is(err, syscall.EIO)
		unsent = unsent[max(1, n):]
	}
	b.held = b.held[:0]
}
