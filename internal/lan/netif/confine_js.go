package netif

import "net"

// Confine has nothing to do in a page, whose sockets lead nowhere.
func Confine(conn *net.UDPConn, _ []string) net.PacketConn { return conn }
