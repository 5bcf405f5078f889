package netif

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// deadAfter failed reads in a row mean that the socket is at fault, and not a packet.
const deadAfter = 8

// Conn is a UDP socket that reads from Peers and answers them by the way they came. With names it drops what
// arrives by other interfaces and sends only by those; unlike a bound socket it outlives new addresses and links.
// When the system kills it, as iOS does to a suspended app's, it opens another in its place.
//
// It is only a net.PacketConn, so that quic-go finds no faster way around it. One goroutine at a time may read.
type Conn struct {
	open  func() (*net.UDPConn, error)
	names []string
	local net.Addr
	done  chan struct{}

	mu     sync.Mutex
	udp    *net.UDPConn
	closed bool
	// These are given to each new socket.
	readBy, writeBy     time.Time
	readSize, writeSize int
	links               []Link
	listed              time.Time
}

// Open makes a Conn of the socket that open returns, now and whenever it has died.
func Open(interfaces []string, open func() (*net.UDPConn, error)) (*Conn, error) {
	udp, err := open()
	if err != nil {
		return nil, err
	}
	reportArrivals(udp)
	return &Conn{open: open, names: interfaces, local: udp.LocalAddr(), done: make(chan struct{}), udp: udp}, nil
}

// UDP is the socket of the moment.
func (c *Conn) UDP() *net.UDPConn {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.udp
}

// ReadFrom returns a *Peer. It fails only once the Conn is closed or the deadline has passed.
func (c *Conn) ReadFrom(b []byte) (int, net.Addr, error) {
	var oob [128]byte
	for failures := 0; ; {
		n, oobn, _, from, err := c.UDP().ReadMsgUDPAddrPort(b, oob[:])
		switch {
		case err == nil:
			failures = 0
			peer := NewPeer(net.UDPAddrFromAddrPort(Unmap(from)), oob[:oobn])
			if c.admits(peer) {
				return n, peer, nil
			}
		case c.isClosed() || errors.Is(err, os.ErrDeadlineExceeded):
			return 0, nil, err
		case !errors.Is(err, errTooLarge):
			failures++
		}
		if failures >= deadAfter {
			if err := c.reopen(failures > deadAfter); err != nil {
				return 0, nil, err
			}
		}
	}
}

// reopen replaces the socket if it can. After a try that did not help it first waits, so that nothing spins.
func (c *Conn) reopen(again bool) error {
	if again {
		select {
		case <-c.done:
		case <-time.After(PollInterval / 5):
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.closed:
		return net.ErrClosed
	case !c.readBy.IsZero() && time.Now().After(c.readBy):
		return os.ErrDeadlineExceeded
	}
	_ = c.udp.Close() // it still holds the port
	if udp, err := c.open(); err == nil {
		reportArrivals(udp)
		c.udp = udp
		_ = c.configure()
	}
	return nil
}

func (c *Conn) admits(p *Peer) bool {
	return len(c.names) == 0 || slices.ContainsFunc(c.current(), func(l Link) bool {
		return l.Index == p.way.index || p.way.index == 0 && l.Contains(AddrPort(p).Addr())
	})
}

func (c *Conn) current() []Link {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.listed) > PollInterval/2 {
		c.links, _ = Links(c.names) // with no list nothing passes
		c.listed = time.Now()
	}
	return c.links
}

// WriteTo takes a *Peer or a *net.UDPAddr.
func (c *Conn) WriteTo(b []byte, addr net.Addr) (int, error) {
	udp, to := c.UDP(), AddrPort(addr)
	if !to.IsValid() {
		return 0, net.InvalidAddrError("not a UDP address")
	}
	if peer, ok := addr.(*Peer); ok && peer.way.index != 0 && peer.way.send(udp, b, to, len(c.names) > 0) == nil {
		return len(b), nil
	}
	var by way
	if len(c.names) > 0 {
		links := c.current()
		i := linkTo(links, to.Addr())
		if i < 0 {
			return 0, unreachable(to.Addr(), c.names)
		}
		by.index = links[i].Index
	}
	err := by.send(udp, b, to, true)
	switch {
	case err == nil:
		return len(b), nil
	case errors.Is(err, net.ErrClosed) && !c.isClosed():
		return 0, syscall.ENETDOWN // it is being replaced
	}
	return 0, err
}

func unreachable(to netip.Addr, interfaces []string) error {
	return fmt.Errorf("%s cannot be reached by %s: %w", to, strings.Join(interfaces, " or "), syscall.ENETUNREACH)
}

// linkTo returns the index of the link on to's subnet, or else of the best of its family for a router, or -1.
func linkTo(links []Link, to netip.Addr) int {
	if i := Find(links, to); i >= 0 || !to.IsGlobalUnicast() {
		return i
	}
	return slices.IndexFunc(links, func(l Link) bool { return l.Shareable() && l.Addr().Is4() == to.Is4() })
}

func (c *Conn) isClosed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.closed
}

// Close implements net.PacketConn.
func (c *Conn) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		c.closed = true
		close(c.done)
	}
	return c.udp.Close()
}

// LocalAddr implements net.PacketConn.
func (c *Conn) LocalAddr() net.Addr { return c.local }

// SetDeadline implements net.PacketConn.
func (c *Conn) SetDeadline(t time.Time) error { return c.set(func() { c.readBy, c.writeBy = t, t }) }

// SetReadDeadline implements net.PacketConn.
func (c *Conn) SetReadDeadline(t time.Time) error { return c.set(func() { c.readBy = t }) }

// SetWriteDeadline implements net.PacketConn.
func (c *Conn) SetWriteDeadline(t time.Time) error { return c.set(func() { c.writeBy = t }) }

// SetReadBuffer is that of net.UDPConn.
func (c *Conn) SetReadBuffer(n int) error { return c.set(func() { c.readSize = n }) }

// SetWriteBuffer is that of net.UDPConn.
func (c *Conn) SetWriteBuffer(n int) error { return c.set(func() { c.writeSize = n }) }

func (c *Conn) set(change func()) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	return c.configure()
}

func (c *Conn) configure() error {
	err := errors.Join(c.udp.SetReadDeadline(c.readBy), c.udp.SetWriteDeadline(c.writeBy))
	// A system may refuse a size, and the socket works with the one that it has.
	if c.readSize > 0 {
		_ = c.udp.SetReadBuffer(c.readSize)
	}
	if c.writeSize > 0 {
		_ = c.udp.SetWriteBuffer(c.writeSize)
	}
	return err
}
