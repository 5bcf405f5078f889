package transport

import (
	"errors"
	"net"
	"net/netip"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/net/ipv4"

	"darkcosmos/internal/lan/netif"
)

const (
	// A socket is busy from busyPackets in a busyWindow, which is about 16 clients at play.
	busyPackets, busyWindow = 100, 100 * time.Millisecond
	// maxHeld bounds the packets that wait to be written together.
	maxHeld = 64
)

// batcher moves a busy socket's packets in batches. Waking up for a packet costs more than handling it.
type batcher struct {
	*mmsg
	rest func() time.Duration
	busy atomic.Bool

	// Only the reader touches these.
	drained bool
	packets int
	since   time.Time

	// mu is held for every write.
	mu sync.Mutex
	// held keeps its messages' buffers past its length, for the next batch.
	held []ipv4.Message
	// oneByOne is set once the system has refused a packet in a way that the library must hear of.
	oneByOne bool
}

func batched(udp *net.UDPConn, rest func() time.Duration) (socket udpSocket, busy func() bool, err error) {
	own, err := unpoll(udp)
	if err != nil {
		return nil, nil, err
	}
	b := &batcher{mmsg: &mmsg{unpolled: own}, rest: rest}
	return b, b.busy.Load, nil
}

func (b *batcher) ReadBatch(messages []ipv4.Message, _ int) (int, error) {
	if b.drained && b.busy.Load() {
		time.Sleep(b.rest())
	}
	n, err := b.readMany(messages)
	b.drained, b.packets = n < len(messages), b.packets+n
	if span := time.Since(b.since); span >= busyWindow {
		b.busy.Store(time.Duration(b.packets)*busyWindow >= busyPackets*span)
		b.packets, b.since = 0, time.Now()
	}
	return n, err
}

// WriteMsgUDP is how the library writes a connection's packets. They alone are held.
func (b *batcher) WriteMsgUDP(packet, oob []byte, to *net.UDPAddr) (int, int, error) {
	if b.busy.Load() && b.hold(packet, oob, to) {
		return len(packet), len(oob), nil
	}
	return b.WriteMsgUDPAddrPort(packet, oob, to.AddrPort())
}

func (b *batcher) WriteMsgUDPAddrPort(packet, oob []byte, to netip.AddrPort) (int, int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	_, err := b.writeMany([]ipv4.Message{{Buffers: [][]byte{packet}, OOB: oob, Addr: net.UDPAddrFromAddrPort(to)}})
	return len(packet), len(oob), err
}

func (b *batcher) WriteToUDPAddrPort(packet []byte, to netip.AddrPort) (int, error) {
	n, _, err := b.WriteMsgUDPAddrPort(packet, nil, to)
	return n, err
}

func (b *batcher) WriteTo(packet []byte, to net.Addr) (int, error) {
	return b.WriteToUDPAddrPort(packet, netif.AddrPort(to))
}

func (b *batcher) Close() error {
	b.flush()
	return b.mmsg.Close()
}

// hold returns false for a packet that is to be written by itself.
func (b *batcher) hold(packet, oob []byte, to *net.UDPAddr) bool {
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
	b.mu.Lock()
	defer b.mu.Unlock()
	b.write()
}

// write takes a packet that cannot be sent for a lost one, as forgive does.
func (b *batcher) write() {
	for unsent := b.held; len(unsent) > 0; {
		n, err := b.writeMany(unsent)
		b.oneByOne = b.oneByOne || errors.Is(err, syscall.EIO)
		unsent = unsent[max(1, n):]
	}
	b.held = b.held[:0]
}
