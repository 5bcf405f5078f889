//go:build unix && !linux

package netif

import (
	"net"
	"net/netip"

	"golang.org/x/net/ipv4"
)

// Loopback has no broadcast here. The all-hosts group stands in, and needs no joining.
var loopbackBroadcast = netip.AddrFrom4([4]byte{224, 0, 0, 1})

const loopbackListen = ""

func pin(uintptr, Link) {}

// keepMulticastLocal makes loopbackBroadcast leave by loopback. A dual-stack socket refuses the
// option, and Browse sends no multicast from one.
func keepMulticastLocal(conn *net.UDPConn) error {
	if addr, ok := conn.LocalAddr().(*net.UDPAddr); !ok || !addr.IP.IsLoopback() {
		return nil
	}
	lo, err := net.InterfaceByName("lo0")
	if err != nil {
		return err
	}
	return ipv4.NewPacketConn(conn).SetMulticastInterface(lo)
}
