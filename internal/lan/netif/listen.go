package netif

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

var localhost = netip.AddrFrom4([4]byte{127, 0, 0, 1})

// plainWillDo is where quic-go itself answers from the dialled address, and sockets outlive a suspension.
// Only on a plain socket does it read and write in batches.
const plainWillDo = runtime.GOOS != "windows" && runtime.GOOS != "ios"

// Listen opens a UDP socket on the port, or on a free one for port 0. With no names it is a dual-stack
// socket. With "lo" it is bound to 127.0.0.1. With other names it hears and sends only there.
// All three outlive changes of address. It is a *net.UDPConn or a *Conn.
func Listen(interfaces []string, port int) (net.PacketConn, error) {
	conn, err := listen("udp", interfaces, port)
	switch {
	case err != nil:
		return nil, err
	case plainWillDo && len(conn.names) == 0:
		return conn.udp, nil
	}
	return conn, nil
}

// ListenIPv4 is Listen on a free port, for sending broadcasts: Go allows none from a dual-stack socket on Windows.
func ListenIPv4(interfaces []string) (*Conn, error) { return listen("udp4", interfaces, 0) }

func listen(network string, interfaces []string, port int) (*Conn, error) {
	if err := Check(interfaces); err != nil {
		return nil, err
	}
	addr := &net.UDPAddr{Port: port}
	if LoopbackOnly(interfaces) {
		addr.IP, interfaces = localhost.AsSlice(), nil
	}
	return Open(interfaces, func() (*net.UDPConn, error) {
		udp, err := net.ListenUDP(network, addr)
		if err != nil {
			return nil, err
		}
		if err := keepMulticastLocal(udp); err != nil {
			return nil, errors.Join(err, udp.Close())
		}
		addr.Port = int(AddrPort(udp.LocalAddr()).Port()) // others know this one
		return udp, nil
	})
}

// IsPortTaken reports whether Listen failed because another program has the port.
func IsPortTaken(err error) bool { return errors.Is(err, errPortTaken) }

// ListenShared hears IPv4 broadcasts to a port that every copy on this machine shares.
func ListenShared(interfaces []string, port int) (*Conn, error) {
	host := ""
	if LoopbackOnly(interfaces) {
		host = loopbackListen
	}
	config := net.ListenConfig{Control: control(share)}
	return Open(interfaces, func() (*net.UDPConn, error) {
		conn, err := config.ListenPacket(context.Background(), "udp4", net.JoinHostPort(host, strconv.Itoa(port)))
		udp, _ := conn.(*net.UDPConn)
		return udp, err
	})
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
	Answer(conn, func(b []byte, from netip.AddrPort) []byte {
		handle(b, from)
		return nil
	})
}

// Answer is Serve for a Conn that hears broadcasts or multicasts. What handle returns, unless it is nil, goes to
// the sender by the interface on which it was heard.
func Answer(conn net.PacketConn, handle func(b []byte, from netip.AddrPort) []byte) {
	buf := make([]byte, 9000) // the largest Bonjour packet
	for {
		n, from, err := conn.ReadFrom(buf)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(PollInterval / 50) // it may be a plain socket on which every read fails
			continue
		}
		if answer := handle(buf[:n], AddrPort(from)); answer != nil {
			if peer, ok := from.(*Peer); ok {
				peer.way.local = netip.Addr{} // that was the group's address
			}
			_, _ = conn.WriteTo(answer, from) // whoever asks by UDP asks again
		}
	}
}

func control(set func(fd uintptr) error) func(string, string, syscall.RawConn) error {
	return func(_, _ string, raw syscall.RawConn) error {
		var failed error
		err := raw.Control(func(fd uintptr) { failed = set(fd) })
		return errors.Join(err, failed)
	}
}
