//go:build !js

package netif

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"
)

// confined is a socket that drops what arrives by other interfaces and names the interface of all
// that it sends. Unlike a bound socket it outlives new addresses and recreated links.
// It embeds only net.PacketConn, so that quic-go finds no faster way around it.
type confined struct {
	net.PacketConn
	udp   *net.UDPConn
	names []string

	mu     sync.Mutex
	links  []Link
	listed time.Time
}

// Confine keeps conn to the named interfaces. Where the system does not say which interface a
// packet took (Windows), it keeps conn to their subnets.
func Confine(conn *net.UDPConn, interfaces []string) net.PacketConn {
	// One of the two fails on a socket of one family, and both do on Windows.
	_ = ipv4.NewPacketConn(conn).SetControlMessage(ipv4.FlagInterface, true)
	_ = ipv6.NewPacketConn(conn).SetControlMessage(ipv6.FlagInterface, true)
	return &confined{PacketConn: conn, udp: conn, names: interfaces}
}

func (c *confined) SetReadBuffer(n int) error  { return c.udp.SetReadBuffer(n) }
func (c *confined) SetWriteBuffer(n int) error { return c.udp.SetWriteBuffer(n) }

func (c *confined) current() []Link {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.listed) > PollInterval/2 {
		c.links, _ = Links(c.names) // with no list nothing passes
		c.listed = time.Now()
	}
	return c.links
}

func (c *confined) ReadFrom(b []byte) (int, net.Addr, error) {
	var oob [128]byte
	for {
		n, oobn, _, from, err := c.udp.ReadMsgUDPAddrPort(b, oob[:])
		if err != nil {
			return 0, nil, err
		}
		from = Unmap(from)
		index := arrivedBy(oob[:oobn])
		if slices.ContainsFunc(c.current(), func(l Link) bool {
			return l.Index == index || index == 0 && l.Contains(from.Addr())
		}) {
			return n, net.UDPAddrFromAddrPort(from), nil
		}
	}
}

func arrivedBy(oob []byte) int {
	var v4 ipv4.ControlMessage
	var v6 ipv6.ControlMessage
	if v4.Parse(oob) != nil || v6.Parse(oob) != nil {
		return 0
	}
	return max(v4.IfIndex, v6.IfIndex)
}

func (c *confined) WriteTo(b []byte, addr net.Addr) (int, error) {
	udp, ok := addr.(*net.UDPAddr)
	if !ok {
		return 0, net.InvalidAddrError("not a UDP address")
	}
	to := Unmap(udp.AddrPort())
	oob, ok := leaveBy(c.current(), to.Addr())
	if !ok {
		return 0, unreachable(to.Addr(), c.names)
	}
	n, _, err := c.udp.WriteMsgUDPAddrPort(b, oob, to)
	return n, err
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

// leaveBy returns the control message that sends a packet by its link.
func leaveBy(links []Link, to netip.Addr) (oob []byte, ok bool) {
	i := linkTo(links, to)
	if i < 0 {
		return nil, false
	}
	if to.Is4() {
		oob = (&ipv4.ControlMessage{IfIndex: links[i].Index}).Marshal()
	} else {
		oob = (&ipv6.ControlMessage{IfIndex: links[i].Index}).Marshal()
	}
	return oob, links[i].Contains(to) || len(oob) > 0
}
