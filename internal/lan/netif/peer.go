package netif

import (
	"net"
	"net/netip"
	"runtime"
)

// Peer is the sender of a packet, with the way by which the packet came. A firewall lets an answer in only if it
// comes from the address that was dialled, and left to the routes it would come from any of this machine's.
type Peer struct {
	*net.UDPAddr
	way way
}

// way is an interface and an address of this machine. Either may be zero, which leaves it to the routes.
type way struct {
	index int
	local netip.Addr
}

// NewPeer takes the control messages that came with a packet.
func NewPeer(from *net.UDPAddr, oob []byte) *Peer { return &Peer{from, parseWay(oob)} }

// By is the peer at an address, to be reached by the link whatever the routes say.
func By(l Link, to netip.AddrPort) *Peer {
	return &Peer{net.UDPAddrFromAddrPort(to), way{l.Index, l.Prefix.Addr()}}
}

// UDPWriter is the part of a *net.UDPConn that sends.
type UDPWriter interface {
	WriteToUDPAddrPort(b []byte, to netip.AddrPort) (int, error)
	WriteMsgUDPAddrPort(b, oob []byte, to netip.AddrPort) (n, oobn int, err error)
}

// Send writes to the peer on a plain socket, by the way that it came for as long as that exists.
func (p *Peer) Send(udp UDPWriter, b []byte) error {
	if p.way.send(udp, b, AddrPort(p), false) == nil {
		return nil
	}
	return way{}.send(udp, b, AddrPort(p), false)
}

// send writes one packet. Given both parts of a way, Apple's systems heed only the interface, so that is
// left out unless the packet must keep to it.
func (w way) send(udp UDPWriter, b []byte, to netip.AddrPort, keepInterface bool) (err error) {
	if (runtime.GOOS == "darwin" || runtime.GOOS == "ios") && !keepInterface && w.local.Is4() {
		w.index = 0
	}
	if w == (way{}) {
		_, err = udp.WriteToUDPAddrPort(b, to)
	} else {
		_, _, err = udp.WriteMsgUDPAddrPort(b, w.marshal(to.Addr().Is4()), to)
	}
	return err
}

// AddrPort reads a *Peer or a *net.UDPAddr. For anything else it is not valid.
func AddrPort(addr net.Addr) netip.AddrPort {
	if udp, ok := addr.(interface{ AddrPort() netip.AddrPort }); ok {
		return Unmap(udp.AddrPort())
	}
	return netip.AddrPort{}
}

// Unmap gives an IPv4 address from a dual-stack socket its plain form.
func Unmap(a netip.AddrPort) netip.AddrPort { return netip.AddrPortFrom(a.Addr().Unmap(), a.Port()) }
