//go:build !unix

package netif

import (
	"net"
	"net/netip"
)

const loopbackListen = ""

var loopbackBroadcast = netip.AddrFrom4([4]byte{127, 255, 255, 255})

func pin(uintptr, Link) {}

func keepMulticastLocal(*net.UDPConn) error { return nil }
