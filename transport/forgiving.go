//go:build !js

package transport

import (
	"errors"
	"net"
	"syscall"

	"github.com/quic-go/quic-go"
	"golang.org/x/net/ipv4"

	"darkcosmos/internal/lan/netif"
)

// firstQUICByte is the least that a QUIC packet can start with.
const firstQUICByte = 0x40

// forgiving makes a packet that cannot be sent a lost one. The library would end the connection,
// though the cause, such as Wi-Fi roaming or a renewed address, may pass within a second.
func forgiving(socket net.PacketConn) net.PacketConn {
	// Only a UDP socket tells the library which of its addresses to answer from.
	if udp, ok := socket.(*net.UDPConn); ok {
		return forgivingUDP{plain(udp)}
	}
	return forgivingConn{socket}
}

// forgive keeps EIO, by which Linux tells the library to stop batching packets.
func forgive(err error) error {
	if errors.Is(err, net.ErrClosed) || errors.Is(err, syscall.EIO) {
		return err
	}
	return nil
}

type forgivingConn struct{ net.PacketConn }

func (c forgivingConn) WriteTo(b []byte, to net.Addr) (int, error) {
	_, err := c.PacketConn.WriteTo(b, to)
	return len(b), forgive(err)
}

// udpSocket is all that the library and discovery use of a *net.UDPConn.
type udpSocket interface {
	quic.OOBCapablePacketConn
	netif.UDPWriter
	SetWriteBuffer(size int) error
	ReadBatch(messages []ipv4.Message, flags int) (int, error)
}

type plainUDP struct {
	*net.UDPConn
	batches *ipv4.PacketConn
}

func plain(udp *net.UDPConn) udpSocket { return plainUDP{udp, ipv4.NewPacketConn(udp)} }

func (c plainUDP) ReadBatch(messages []ipv4.Message, flags int) (int, error) {
	return c.batches.ReadBatch(messages, flags)
}

type forgivingUDP struct{ udpSocket }

// ReadBatch is how the library reads. Of a packet that is not QUIC it hands on only the sender, so
// that is made to carry the address that was dialled.
func (c forgivingUDP) ReadBatch(messages []ipv4.Message, flags int) (int, error) {
	n, err := c.udpSocket.ReadBatch(messages, flags)
	for i := range n {
		m := &messages[i]
		if from, ok := m.Addr.(*net.UDPAddr); ok && m.N > 0 && m.Buffers[0][0] < firstQUICByte {
			m.Addr = netif.NewPeer(from, m.OOB[:m.NN])
		}
	}
	return n, err
}

func (c forgivingUDP) WriteTo(b []byte, to net.Addr) (int, error) {
	return forgivingConn{c.udpSocket}.WriteTo(b, to)
}

func (c forgivingUDP) WriteMsgUDP(b, oob []byte, to *net.UDPAddr) (int, int, error) {
	_, _, err := c.udpSocket.WriteMsgUDP(b, oob, to)
	return len(b), len(oob), forgive(err)
}
