package netif

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strconv"
	"syscall"
)

var localhost = netip.AddrFrom4([4]byte{127, 0, 0, 1})

// Listen opens a UDP socket on the port, or on a free one for port 0. With no names it is a plain
// dual-stack socket. With "lo" it is bound to 127.0.0.1. With other names it hears and sends only there.
// All three outlive changes of address.
func Listen(interfaces []string, port int) (net.PacketConn, error) {
	if err := Check(interfaces); err != nil {
		return nil, err
	}
	addr := &net.UDPAddr{Port: port}
	local := LoopbackOnly(interfaces)
	if local {
		addr.IP = localhost.AsSlice()
	}
	conn, err := net.ListenUDP("udp", addr)
	if err != nil {
		return nil, err
	}
	if len(interfaces) == 0 || local {
		if err := keepMulticastLocal(conn); err != nil {
			return nil, errors.Join(err, conn.Close())
		}
		return conn, nil
	}
	return Confine(conn, interfaces), nil
}

// IsPortTaken reports whether Listen failed because another program has the port.
func IsPortTaken(err error) bool { return errors.Is(err, errPortTaken) }

// ListenShared hears IPv4 broadcasts to a port that every copy on this machine shares.
func ListenShared(interfaces []string, port int) (net.PacketConn, error) {
	host := ""
	if LoopbackOnly(interfaces) {
		host = loopbackListen
	}
	config := net.ListenConfig{Control: control(share)}
	conn, err := config.ListenPacket(context.Background(), "udp4", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil || len(interfaces) == 0 {
		return conn, err
	}
	return Confine(conn.(*net.UDPConn), interfaces), nil
}

// Broadcast sends b to a port of everyone on the link. It leaves by that interface and from that
// address even when another interface is on the same subnet, or a VPN holds the routes.
func Broadcast(l Link, port int, b []byte) error {
	to, ok := l.Broadcast()
	if !ok {
		return nil
	}
	config := net.ListenConfig{Control: control(func(fd uintptr) error { pin(fd, l); return nil })}
	conn, err := config.ListenPacket(context.Background(), "udp4", netip.AddrPortFrom(l.Addr(), 0).String())
	if err != nil {
		return err
	}
	if err = keepMulticastLocal(conn.(*net.UDPConn)); err == nil {
		err = Write(conn, b, netip.AddrPortFrom(to, uint16(port)))
	}
	return errors.Join(err, conn.Close())
}

// Write sends one packet.
func Write(conn net.PacketConn, b []byte, to netip.AddrPort) error {
	_, err := conn.WriteTo(b, net.UDPAddrFromAddrPort(to))
	return err
}

// Serve hands each packet to handle until conn is closed. The bytes are good only during the call.
func Serve(conn net.PacketConn, handle func(b []byte, from netip.AddrPort)) {
	buf := make([]byte, 9000) // the largest Bonjour packet
	for {
		n, from, err := conn.ReadFrom(buf)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		// Other errors concern one packet: Windows reports oversized ones so.
		if udp, ok := from.(*net.UDPAddr); ok && err == nil {
			handle(buf[:n], Unmap(udp.AddrPort()))
		}
	}
}

// Unmap gives an IPv4 address from a dual-stack socket its plain form.
func Unmap(a netip.AddrPort) netip.AddrPort { return netip.AddrPortFrom(a.Addr().Unmap(), a.Port()) }

func control(set func(fd uintptr) error) func(string, string, syscall.RawConn) error {
	return func(_, _ string, raw syscall.RawConn) error {
		var failed error
		err := raw.Control(func(fd uintptr) { failed = set(fd) })
		return errors.Join(err, failed)
	}
}
