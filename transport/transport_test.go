package transport

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"darkcosmos/internal/testkit/impair"
	"darkcosmos/session"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const patience = 30 * time.Second

func newEndpoint(t *testing.T, id Identity) *QUIC {
	socket, err := net.ListenPacket("udp4", "127.0.0.1:0")
	require.NoError(t, err)
	q, err := NewQUIC(socket, id, func() {})
	require.NoError(t, err)
	t.Cleanup(q.Close)
	return q
}

func (q *QUIC) address() string { return q.socket.LocalAddr().String() }

// rig is two endpoints of one kind, and a way to let time pass.
type rig struct {
	*testing.T
	host, client Endpoint
	address      string
	fingerprint  Fingerprint
	pass         func()
}

func quicRig(t *testing.T, profile impair.Profile) (rig, *impair.Proxy) {
	id := NewIdentity()
	host := newEndpoint(t, id)
	proxy, err := impair.New(profile, 1, host.Port())
	require.NoError(t, err)
	t.Cleanup(proxy.Close)
	return rig{t, host, newEndpoint(t, NewIdentity()), proxy.Addr().String(), id.Fingerprint(), func() { time.Sleep(time.Millisecond) }}, proxy
}

func memoryRig(t *testing.T, link Link, seed uint64) rig {
	n := NewNetwork(seed, link)
	return rig{t, n.Endpoint("host", Fingerprint{1}), n.Endpoint("client", Fingerprint{2}), "host", Fingerprint{1}, func() { n.Now += time.Millisecond }}
}

// eachKind runs a test over both transports, on a link that loses a tenth.
func eachKind(t *testing.T, test func(rig)) {
	t.Run("memory", func(t *testing.T) { test(memoryRig(t, Link{Delay: 5 * time.Millisecond, Loss: 0.1, Reorder: 0.1}, 1)) })
	t.Run("quic", func(t *testing.T) {
		r, _ := quicRig(t, impair.Profile{Delay: 2 * time.Millisecond, Loss: 0.1})
		test(r)
	})
}

func (r rig) await(condition func() bool) {
	r.Helper()
	for start := time.Now(); !condition(); r.pass() {
		require.Less(r, time.Since(start), patience)
	}
}

func (r rig) next(c Conn) (msg []byte, err error) {
	r.Helper()
	r.await(func() bool {
		msg, err = c.Poll()
		return msg != nil || err != nil
	})
	return msg, err
}

func (r rig) connect() (host, client Conn) {
	client = r.client.Dial(r.address, r.fingerprint)
	r.await(func() bool { _, ok := client.Remote(); return ok })
	client.Send(session.Reliable, []byte("hello"))
	client.Flush()
	r.await(func() bool { host = r.host.Accept(); return host != nil })
	msg, err := r.next(host)
	require.NoError(r, err)
	require.Equal(r, "hello", string(msg))
	return host, client
}

func TestLanesKeepTheirPromises(t *testing.T) {
	eachKind(t, func(r rig) {
		host, client := r.connect()
		remote, _ := client.Remote()
		assert.Equal(r, r.fingerprint, remote.Fingerprint)
		want, got := map[byte][]string{}, map[byte][]string{}
		for i := range 100 {
			for _, lane := range []session.Lane{session.Reliable, session.Bulk, session.Unreliable} {
				msg := fmt.Sprint(lane, " ", i)
				want[msg[0]] = append(want[msg[0]], msg)
				host.Send(lane, []byte(msg))
			}
			host.Flush()
			r.pass()
		}
		for len(got['0']) < 100 || len(got['3']) < 100 {
			host.Flush()
			if msg, err := client.Poll(); assert.NoError(r, err) && msg != nil {
				got[msg[0]] = append(got[msg[0]], string(msg))
			} else {
				r.pass()
			}
		}
		assert.Equal(r, want['0'], got['0'])
		assert.Equal(r, want['3'], got['3'])
		assert.Subset(r, want['1'], got['1'])
		assert.NotEmpty(r, got['1'])
		assert.Less(r, len(got['1']), 100)
	})
}

func TestLastWordsArriveBeforeTheClose(t *testing.T) {
	eachKind(t, func(r rig) {
		for range 20 {
			host, client := r.connect()
			host.Send(session.Reliable, []byte("the room is full"))
			host.Close()
			msg, _ := r.next(client)
			require.Equal(r, "the room is full", string(msg))
			_, err := r.next(client)
			require.ErrorIs(r, err, ErrClosed)
			client.Close()
		}
	})
}

func TestOtherCertificateIsRefused(t *testing.T) {
	eachKind(t, func(r rig) {
		_, err := r.next(r.client.Dial(r.address, Fingerprint{9}))
		assert.ErrorIs(r, err, ErrImpostor)
	})
}

func TestNoAnswer(t *testing.T) {
	t.Parallel()
	r, proxy := quicRig(t, impair.Profile{})
	proxy.Cut.Store(true)
	_, err := r.next(r.client.Dial(r.address, Fingerprint{}))
	assert.ErrorIs(t, err, ErrNoAnswer)
}

func TestMessageLimit(t *testing.T) {
	r, _ := quicRig(t, impair.Profile{})
	host, client := r.connect()
	client.Send(session.Reliable, make([]byte, MaxMessage))
	client.Send(session.Reliable, make([]byte, MaxMessage+1))
	client.Flush()
	msg, _ := r.next(host)
	assert.Len(t, msg, MaxMessage)
	_, err := r.next(host)
	assert.ErrorIs(t, err, ErrTooLarge)
}

func TestPeerThatNeverReadsCostsBoundedMemory(t *testing.T) {
	r, _ := quicRig(t, impair.Profile{})
	host, _ := r.connect()
	for sent := 0; ; sent += 8 << 10 {
		require.Less(t, sent, 32<<20)
		host.Send(session.Reliable, make([]byte, 8<<10))
		host.Send(session.Unreliable, []byte{1})
		host.Flush()
		if _, err := host.Poll(); err != nil {
			require.ErrorIs(t, err, ErrBacklog)
			return
		}
		time.Sleep(100 * time.Microsecond)
	}
}

func TestABlockedConnectionHoldsUpNoOther(t *testing.T) {
	r, _ := quicRig(t, impair.Profile{})
	var blocked []Conn
	for range 3 {
		host, _ := r.connect()
		// This is more than flow control lets by, and the client never polls.
		for range 2000 {
			host.Send(session.Reliable, make([]byte, 1000))
		}
		blocked = append(blocked, host)
	}
	host, client := r.connect()
	for i := range byte(20) {
		for _, c := range blocked {
			c.Flush()
		}
		host.Send(session.Reliable, []byte{i})
		host.Flush()
		msg, err := r.next(client)
		require.NoError(t, err)
		require.Equal(t, []byte{i}, msg)
	}
}

func TestOutageIsProbedQuietlyAndNothingReliableIsLost(t *testing.T) {
	r, proxy := quicRig(t, impair.Profile{})
	host, client := r.connect()
	proxy.Cut.Store(true)
	for i := range 100 {
		host.Send(session.Reliable, []byte{byte(i)})
		host.Flush()
		time.Sleep(2 * time.Millisecond)
	}
	sender := host.(*quicConn)
	sender.mu.Lock()
	assert.NotEmpty(t, sender.stream, "it holds back what would fill the congestion window")
	sender.mu.Unlock()

	proxy.Cut.Store(false)
	for i := range 100 {
		var msg []byte
		r.await(func() bool { host.Flush(); msg, _ = client.Poll(); return msg != nil })
		require.Equal(t, []byte{byte(i)}, msg)
	}
}

func TestOtherPacketsShareTheSocket(t *testing.T) {
	a, b := newEndpoint(t, NewIdentity()), newEndpoint(t, NewIdentity())
	require.NoError(t, a.WritePacket([]byte{0x01, 2, 3}, netip.MustParseAddrPort(b.address())))
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	buf := make([]byte, 10)
	n, from, err := b.ReadPacket(ctx, buf)
	require.NoError(t, err)
	assert.Equal(t, []byte{1, 2, 3}, buf[:n])
	assert.Equal(t, a.address(), from.String())
}

func TestMemoryIsSeeded(t *testing.T) {
	arrivals := func(seed uint64) (order []byte) {
		r := memoryRig(t, Link{Delay: 20 * time.Millisecond, Jitter: 5 * time.Millisecond, Loss: 0.2, Reorder: 0.2}, seed)
		host, client := r.connect()
		for i := range 400 {
			if i < 250 {
				host.Send(session.Unreliable, []byte{byte(i)})
			}
			for msg, _ := client.Poll(); msg != nil; msg, _ = client.Poll() {
				require.GreaterOrEqual(t, i-int(msg[0]), 15, "the delay")
				order = append(order, msg[0])
			}
			r.pass()
		}
		return order
	}
	assert.Equal(t, arrivals(1), arrivals(1))
	assert.NotEqual(t, arrivals(1), arrivals(2))
	assert.InDelta(t, 200, len(arrivals(1)), 20)
	assert.False(t, slices.IsSorted(arrivals(1)))
}
