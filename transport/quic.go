//go:build !js

package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"golang.org/x/time/rate"

	"darkcosmos/internal/lan/netif"
)

// alpn never changes, so that another version gets as far as a refusal that names both.
const alpn = "darkcosmos"

// maxUnaccepted bounds the connections that wait for Accept.
const maxUnaccepted = 256

// QUIC is an Endpoint on one UDP socket. Reliable messages use one stream, Bulk ones another,
// and the rest are datagrams. Packets that are not QUIC are left for discovery.
type QUIC struct {
	socket       net.PacketConn
	certificates []tls.Certificate
	transport    *quic.Transport
	askers       askers
	writers      writers
	wake         func()
	busy         func() bool
	accepted     chan *quicConn
	ctx          context.Context
	cancel       context.CancelFunc
	// closing counts the connections that linger, and running their goroutines.
	closing, running sync.WaitGroup
}

func quicConfig(uniStreams, streams int64) *quic.Config {
	return &quic.Config{
		EnableDatagrams: true,
		// Larger packets hang the handshake on a 1280-byte path, and probing for them is wasted on small rows.
		InitialPacketSize: 1200, DisablePathMTUDiscovery: true,
		HandshakeIdleTimeout: DialTimeout,
		// The lobby times links out long before this.
		MaxIdleTimeout:     40 * time.Second,
		MaxIncomingStreams: streams, MaxIncomingUniStreams: uniStreams,
	}
}

// NewQUIC takes over a socket. wake is called, from any goroutine, when there is something to poll.
//
// Where the system keeps socket buffers small, quic-go logs a warning. They are plenty for rows, so a
// program may set QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING=true.
func NewQUIC(socket net.PacketConn, id Identity, wake func()) (*QUIC, error) {
	return newQUIC(forgiving(socket), id, wake, never)
}

// NewServerQUIC is NewQUIC for an endpoint that only answers, and many at once. While its socket is busy it is read
// only now and then, and written in batches, and a datagram does not call wake. rest says how long it is until the
// next read is due, and is called on another goroutine. All that holds only for a *net.UDPConn, on Linux.
func NewServerQUIC(socket net.PacketConn, id Identity, wake func(), rest func() time.Duration) (*QUIC, error) {
	udp, ok := socket.(*net.UDPConn)
	if !ok {
		return NewQUIC(socket, id, wake)
	}
	batches, busy, err := batched(udp, rest)
	if err != nil {
		return nil, err
	}
	return newQUIC(forgivingUDP{batches}, id, wake, busy)
}

func never() bool { return false }

func newQUIC(socket net.PacketConn, id Identity, wake func(), busy func() bool) (*QUIC, error) {
	certificate, err := id.certificate()
	if err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	// Past this rate a stranger must prove its address before it costs a handshake.
	unproven := rate.NewLimiter(100, 200)
	q := &QUIC{
		socket: socket, certificates: []tls.Certificate{certificate}, wake: wake, busy: busy,
		accepted:  make(chan *quicConn, maxUnaccepted),
		transport: &quic.Transport{Conn: socket, VerifySourceAddress: func(net.Addr) bool { return !unproven.Allow() }},
	}
	listener, err := q.transport.Listen(&tls.Config{
		Certificates: q.certificates, NextProtos: []string{alpn}, SessionTicketsDisabled: true,
		// A client of protocol 1 has none to show, and must get as far as the refusal that names both versions.
		ClientAuth: tls.RequestClientCert,
	}, quicConfig(-1, 1))
	if err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	// Packets that are not QUIC are dropped until somebody has asked for one.
	q.ctx, q.cancel = context.WithCancel(context.Background())
	asked, stop := context.WithCancel(q.ctx)
	stop()
	_, _, _ = q.transport.ReadNonQUICPacket(asked, nil)
	q.running.Go(func() { q.acceptAll(listener) })
	return q, nil
}

func (q *QUIC) acceptAll(listener *quic.Listener) {
	for {
		raw, err := listener.Accept(q.ctx)
		if err != nil {
			return
		}
		c := q.newConn()
		c.establish(raw)
		select {
		case q.accepted <- c:
			q.running.Go(func() { c.serve(raw.AcceptStream) })
			q.wake()
		default:
			c.Abort()
			_ = raw.CloseWithError(0, "busy")
		}
	}
}

// Accept implements Listener.
func (q *QUIC) Accept() Conn {
	select {
	case c := <-q.accepted:
		return c
	default:
		return nil
	}
}

// Dial implements Endpoint. The address is an IP address with a port.
func (q *QUIC) Dial(address string, expect Fingerprint) Conn {
	c := q.newConn()
	q.running.Go(func() {
		raw, err := q.handshake(c.ctx, address, expect)
		if err != nil {
			c.fail(err)
			return
		}
		c.establish(raw)
		q.running.Go(c.readBulk)
		c.serve(raw.OpenStreamSync)
	})
	return c
}

func (q *QUIC) handshake(ctx context.Context, address string, expect Fingerprint) (*quic.Conn, error) {
	to, err := netip.ParseAddrPort(address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, DialTimeout)
	defer cancel()
	raw, err := q.transport.Dial(ctx, net.UDPAddrFromAddrPort(to), &tls.Config{
		Certificates: q.certificates, NextProtos: []string{alpn},
		// No authority signs a host's certificate; its fingerprint is compared instead.
		InsecureSkipVerify: true,
		VerifyConnection: func(state tls.ConnectionState) error {
			if expect != (Fingerprint{}) && fingerprintOf(state) != expect {
				return ErrImpostor
			}
			return nil
		},
		// The post-quantum key share would double the packets that a lossy handshake needs.
		CurvePreferences: []tls.CurveID{tls.X25519},
	}, quicConfig(1, -1))
	if errors.Is(err, ErrImpostor) {
		return nil, ErrImpostor
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return nil, ErrNoAnswer
	}
	return raw, err
}

// Port is the socket's port.
func (q *QUIC) Port() int { return int(netif.AddrPort(q.socket.LocalAddr()).Port()) }

// ReadPacket returns the next packet that is not QUIC.
func (q *QUIC) ReadPacket(ctx context.Context, b []byte) (int, netip.AddrPort, error) {
	n, from, err := q.transport.ReadNonQUICPacket(ctx, b)
	if peer, ok := from.(*netif.Peer); ok {
		q.askers.note(peer)
	}
	return n, netif.AddrPort(from), err
}

// WritePacket sends a packet that is not QUIC. It leaves from the address to which the last packet
// that ReadPacket returned from there was sent, since a firewall lets no other answer in.
func (q *QUIC) WritePacket(b []byte, to netip.AddrPort) error {
	peer := q.askers.find(to)
	udp, isUDP := q.socket.(forgivingUDP)
	var err error
	switch {
	case peer == nil:
		_, err = q.transport.WriteTo(b, net.UDPAddrFromAddrPort(to))
	case isUDP:
		err = forgive(peer.Send(udp, b))
	default:
		_, err = q.transport.WriteTo(b, peer)
	}
	return err
}

// Close waits for closed connections to deliver their last words, then ends all and frees the socket.
func (q *QUIC) Close() {
	q.closing.Wait()
	q.cancel()
	q.running.Wait()
	_ = q.transport.Close()
	_ = q.socket.Close()
}
