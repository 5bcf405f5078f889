package netif

import (
	"net"

	"golang.org/x/sys/windows"
)

const errPortTaken, errTooLarge, errForbidden = windows.WSAEADDRINUSE, windows.WSAEMSGSIZE, windows.WSAEACCES

func share(fd uintptr) error {
	return windows.SetsockoptInt(windows.Handle(fd), windows.SOL_SOCKET, windows.SO_REUSEADDR, 1)
}

// reportArrivals asks for each packet's way. A dual-stack socket needs both options, and any other refuses one.
func reportArrivals(udp *net.UDPConn) {
	if raw, err := udp.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			_ = windows.SetsockoptInt(windows.Handle(fd), windows.IPPROTO_IP, windows.IP_PKTINFO, 1)
			_ = windows.SetsockoptInt(windows.Handle(fd), windows.IPPROTO_IPV6, windows.IPV6_PKTINFO, 1)
		})
	}
}

func parseWay(oob []byte) way         { return parseWinsockWay(oob) }
func (w way) marshal(is4 bool) []byte { return w.marshalWinsock(is4) }
