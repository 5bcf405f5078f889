package transport

import (
	"bytes"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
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
	listen := func() *net.UDPConn {
		socket, err := net.ListenUDP("udp", nil)
		require.NoError(t, err)
		return socket
	}
	var rests atomic.Int32
	server, err := NewServerQUIC(listen(), NewIdentity(), func() {}, func() time.Duration {
		rests.Add(1)
		return time.Millisecond
	})
	require.NoError(t, err)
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
		endpoint, err := NewQUIC(firewalled{listen(), address}, NewIdentity(), func() {})
		require.NoError(t, err)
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
	server.Close()
	assert.NotNil(t, server.socket.(forgivingUDP).udpSocket.(*batcher).held, "writes were batched")
}

func TestDatagramsArriveAsASocketGetsBusyAndQuiet(t *testing.T) {
	socket, err := net.ListenPacket("udp4", "127.0.0.1:0")
	require.NoError(t, err)
	var busy atomic.Bool
	var wakes atomic.Int32
	server, err := newQUIC(forgiving(socket), NewIdentity(), func() { wakes.Add(1) }, busy.Load)
	require.NoError(t, err)
	t.Cleanup(server.Close)
	r := rig{t, server, newEndpoint(t, NewIdentity()), server.address(), Fingerprint{}, func() { time.Sleep(time.Millisecond) }}
	host, client := r.connect()
	// woken sends a datagram after an empty one, as probes are.
	woken := func() bool {
		before := wakes.Load()
		client.Send(session.Unreliable, []byte{})
		client.Send(session.Unreliable, []byte("input"))
		client.Flush()
		msg, err := r.next(host)
		require.NoError(t, err)
		require.Equal(t, "input", string(msg))
		return wakes.Load() > before
	}
	for _, state := range []bool{true, false, true} {
		busy.Store(state)
		r.await(func() bool { return woken() != state && host.(*quicConn).unattended.Load() == state })
	}
	client.Abort()
	_, err = r.next(host)
	assert.ErrorIs(t, err, ErrClosed)
}

func newBatcher(t *testing.T) (*batcher, *net.UDPAddr) {
	udp, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	socket, _, err := batched(udp, func() time.Duration { return 0 })
	require.NoError(t, err)
	t.Cleanup(func() { _ = socket.Close() })
	return socket.(*batcher), udp.LocalAddr().(*net.UDPAddr)
}

// watchers counts the epoll sets of this process that hold the socket.
func watchers(t *testing.T, b *batcher) (count int) {
	info, err := b.socket.Stat()
	require.NoError(t, err)
	files, err := filepath.Glob("/proc/self/fdinfo/*")
	require.NoError(t, err)
	for _, file := range files {
		text, _ := os.ReadFile(file)
		count += bytes.Count(text, fmt.Appendf(nil, " ino:%x ", info.Sys().(*syscall.Stat_t).Ino))
	}
	return count
}

func TestASocketIsWatchedOnlyWhileItIsAwaited(t *testing.T) {
	b, own := newBatcher(t)
	assert.Zero(t, watchers(t, b))
	read := make(chan error)
	await := func() {
		go func() {
			_, err := b.ReadBatch([]ipv4.Message{{Buffers: [][]byte{make([]byte, 9)}}}, 0)
			read <- err
		}()
		require.Eventually(t, func() bool { return watchers(t, b) == 1 }, 10*time.Second, time.Millisecond)
	}
	for range 3 {
		await()
		_, err := b.WriteTo([]byte{1}, own)
		require.NoError(t, err)
		require.NoError(t, <-read)
		assert.Zero(t, watchers(t, b))
	}
	await()
	require.NoError(t, b.SetReadDeadline(time.Now()))
	require.ErrorIs(t, <-read, os.ErrDeadlineExceeded)

	require.NoError(t, b.Close())
	_, err := b.WriteTo([]byte{1}, own)
	require.ErrorIs(t, err, net.ErrClosed)
	again, err := net.ListenUDP("udp4", own)
	require.NoError(t, err, "the port is free")
	require.NoError(t, again.Close())
}

func TestAPacketThatCannotBeSentHoldsUpNoOther(t *testing.T) {
	b, own := newBatcher(t)
	b.busy.Store(true)
	for i := range 2 * maxHeld {
		require.True(t, b.hold([]byte{byte(i)}, nil, own))
		require.True(t, b.hold([]byte{0}, nil, &net.UDPAddr{IP: own.IP})) // there is no port 0
	}
	require.NoError(t, b.SetReadDeadline(time.Now().Add(10*time.Second)))
	for i := range 2 * maxHeld {
		got := []ipv4.Message{{Buffers: [][]byte{make([]byte, 9)}}}
		_, err := b.readMany(got)
		require.NoError(t, err)
		assert.Equal(t, []any{[]byte{byte(i)}, own.String()}, []any{got[0].Buffers[0][:got[0].N], got[0].Addr.String()})
	}
}
