package transport

import (
	"bytes"
	"fmt"
	"net"
	"net/netip"
	"os/exec"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/ipv4"

	"darkcosmos/internal/lan/netif"
	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/session"
)

// firewalled hears only the address that it has dialled.
type firewalled struct {
	net.PacketConn
	dialled netip.AddrPort
}

func (f firewalled) ReadFrom(b []byte) (int, net.Addr, error) {
	for {
		n, from, err := f.PacketConn.ReadFrom(b)
		if err != nil || netif.AddrPort(from) == f.dialled {
			return n, from, err
		}
	}
}

func TestABusySocketLosesNothing(t *testing.T) {
	if !lantest.Isolated(t) {
		return
	}
	require.NoError(t, exec.Command("ip", "address", "add", "fe80::1/64", "dev", "lo").Run())
	open := func(wrap func(net.PacketConn) net.PacketConn) *QUIC {
		socket, err := net.ListenUDP("udp", nil)
		require.NoError(t, err)
		q, err := NewQUIC(wrap(socket), NewIdentity(), func() {})
		require.NoError(t, err)
		return q
	}
	server := open(func(socket net.PacketConn) net.PacketConn { return socket })
	var rests atomic.Int32
	server.Batch(func() time.Duration {
		rests.Add(1)
		return time.Millisecond
	})
	// Stray packets keep it busy.
	stray, err := net.Dial("udp", fmt.Sprint("127.0.0.1:", server.Port()))
	require.NoError(t, err)
	defer func() { _ = stray.Close() }()
	until := func(holds func() bool) {
		t.Helper()
		for deadline := time.Now().Add(10 * time.Second); !holds(); time.Sleep(time.Millisecond) {
			require.True(t, time.Now().Before(deadline))
			for range 20 {
				_, _ = stray.Write([]byte{0})
			}
		}
	}
	assert.Zero(t, rests.Load(), "a quiet socket is read at once")
	until(func() bool { return rests.Load() > 0 })

	for _, ip := range []string{"127.0.0.2", "::1", "fe80::1%lo"} {
		t.Log("dialling", ip)
		address := netip.AddrPortFrom(netip.MustParseAddr(ip), uint16(server.Port()))
		endpoint := open(func(socket net.PacketConn) net.PacketConn { return firewalled{socket, address} })
		client := endpoint.Dial(address.String(), Fingerprint{})
		var host Conn
		until(func() bool { host = server.Accept(); return host != nil })
		client.Send(session.Reliable, []byte("hello"))
		client.Flush()
		remote, _ := host.Remote()
		assert.Equal(t, address.Addr().Zone(), netip.MustParseAddrPort(remote.Address).Addr().Zone())
		for i := range 20 {
			sent := bytes.Repeat([]byte{byte(i)}, 1+i*3000)
			host.Send(session.Bulk, sent)
			host.Flush()
			var got []byte
			until(func() bool { got, _ = client.Poll(); return got != nil })
			require.Equal(t, sent, got, ip)
		}
		client.Abort()
		endpoint.Close()
	}
	assert.NotNil(t, server.transport.Conn.(*forgivingUDP).batcher.Load().held, "writes were batched")
	server.Close()
}

func TestAPacketThatCannotBeSentHoldsUpNoOther(t *testing.T) {
	socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	defer func() { _ = socket.Close() }()
	b, own := &batcher{conn: newBatchConn(socket)}, socket.LocalAddr().(*net.UDPAddr)
	b.busy.Store(true)
	for i := range 2 * maxHeld {
		require.True(t, b.hold([]byte{byte(i)}, nil, own))
		require.True(t, b.hold([]byte{0}, nil, &net.UDPAddr{IP: own.IP})) // there is no port 0
	}
	require.NoError(t, socket.SetReadDeadline(time.Now().Add(10*time.Second)))
	for i := range 2 * maxHeld {
		got := []ipv4.Message{{Buffers: [][]byte{make([]byte, 9)}}}
		_, err := b.conn.ReadBatch(got, 0)
		require.NoError(t, err)
		assert.Equal(t, []any{[]byte{byte(i)}, own.String()}, []any{got[0].Buffers[0][:got[0].N], got[0].Addr.String()})
	}
}
