package netif

import (
	"net"
	"syscall"
)

// A page's sockets lead nowhere.

const errPortTaken, errTooLarge, errForbidden = syscall.EADDRINUSE, syscall.EMSGSIZE, syscall.EACCES

func share(uintptr) error         { return nil }
func reportArrivals(*net.UDPConn) {}
func parseWay([]byte) way         { return way{} }
func (way) marshal(bool) []byte   { return nil }
