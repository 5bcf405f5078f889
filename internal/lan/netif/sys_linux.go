package netif

import (
	"net"
	"net/netip"

	"golang.org/x/sys/unix"
)

const loopbackListen = "127.255.255.255"

var loopbackBroadcast = netip.MustParseAddr(loopbackListen)

// pin is refused to ordinary users before Linux 5.7, where the routes decide instead.
func pin(fd uintptr, l Link) { _ = unix.BindToDevice(int(fd), l.Name) }

func keepMulticastLocal(*net.UDPConn) error { return nil }
