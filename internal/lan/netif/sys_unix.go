//go:build unix

package netif

import (
	"errors"
	"net"
	"net/netip"

	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"
	"golang.org/x/sys/unix"
)

const errPortTaken, errTooLarge, errForbidden = unix.EADDRINUSE, unix.EMSGSIZE, unix.EACCES

func share(fd uintptr) error {
	return errors.Join(
		unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_REUSEADDR, 1),
		unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_REUSEPORT, 1))
}

// reportArrivals asks for each packet's way. One of the two calls fails on a socket of one family.
func reportArrivals(udp *net.UDPConn) {
	_ = ipv4.NewPacketConn(udp).SetControlMessage(ipv4.FlagInterface|ipv4.FlagDst, true)
	_ = ipv6.NewPacketConn(udp).SetControlMessage(ipv6.FlagInterface|ipv6.FlagDst, true)
}

func parseWay(oob []byte) way {
	var v4 ipv4.ControlMessage
	var v6 ipv6.ControlMessage
	if v4.Parse(oob) != nil || v6.Parse(oob) != nil {
		return way{}
	}
	local, ok := netip.AddrFromSlice(v4.Dst)
	if !ok {
		local, _ = netip.AddrFromSlice(v6.Dst)
	}
	return way{max(v4.IfIndex, v6.IfIndex), local.Unmap()}
}

func (w way) marshal(is4 bool) []byte {
	if is4 {
		return (&ipv4.ControlMessage{IfIndex: w.index, Src: w.local.AsSlice()}).Marshal()
	}
	return (&ipv6.ControlMessage{IfIndex: w.index, Src: w.local.AsSlice()}).Marshal()
}
