package relaytest

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/websock/relay"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// These tests take minutes of virtual time or sweep over many timings. The rest are in test/relay.

type world struct {
	*Relay
	now     time.Duration
	path    transport.Link // every device's
	clients []*relay.Client
}

func newWorld(path transport.Link) *world {
	w := &world{path: path}
	w.Relay = New(func() time.Duration { return w.now }, func(string) transport.Link { return w.path })
	return w
}

func (w *world) add() *relay.Client {
	n := len(w.clients)
	w.clients = append(w.clients, w.Client(fmt.Sprint(n), transport.Identity{byte(n)}))
	return w.clients[n]
}

// until reports whether done came true within the limit.
func (w *world) until(limit time.Duration, done func() bool) bool {
	for end := w.now + limit; w.now < end && !done(); {
		w.now += session.Interval
		for _, c := range w.clients {
			c.Beat(w.now, 1)
		}
	}
	return done()
}

func (w *world) pass(span time.Duration) { w.until(span, func() bool { return false }) }

func (w *world) host(t testing.TB) (*relay.Client, relay.Claim) {
	c := w.add()
	c.Host(relay.Room{}, relay.Claim{})
	require.True(t, w.until(transport.DialTimeout, c.Holds))
	claim, _ := c.Status()
	return c, claim
}

func (w *world) join(t testing.TB, host *relay.Client, code relay.Code) (near, far transport.Conn) {
	near = w.add().Dial(code, transport.Fingerprint{})
	require.True(t, w.until(transport.DialTimeout, func() bool {
		if far == nil {
			far = host.Accept()
		}
		return far != nil
	}))
	return near, far
}

var good = transport.Link{Delay: 20 * time.Millisecond}

func TestAHostIsBackSoonAfterAnOutageOfAnyLength(t *testing.T) {
	var worst time.Duration
	for outage := 100 * time.Millisecond; outage < 140*time.Second; outage += outage / 16 {
		w := newWorld(good)
		host, claim := w.host(t)
		w.pass(outage % time.Second)
		w.path.Cut = true
		w.pass(outage)
		w.path.Cut = false
		healed := w.now
		// Only a guest can tell, since a host that has not noticed the outage believes that it holds the room.
		guest := w.add()
		conn := guest.Dial(claim.Code, transport.Fingerprint{})
		require.True(t, w.until(2*time.Second, func() bool {
			if _, err := conn.Poll(); err != nil {
				claim, _ = host.Status()
				conn = guest.Dial(claim.Code, transport.Fingerprint{})
			}
			_, established := conn.Remote()
			return established
		}), outage)
		worst = max(worst, w.now-healed)
	}
	t.Log("at worst", worst)
}

func TestARoomWaitsLongerThanASeat(t *testing.T) {
	for wait, kept := range map[time.Duration]bool{140 * time.Second: true, 160 * time.Second: false} {
		w := newWorld(good)
		host, claim := w.host(t)
		host.StopHosting(true)
		w.pass(time.Second)
		w.serve()
		w.pass(wait)
		host.Host(relay.Room{}, claim)
		require.True(t, w.until(time.Second, host.Holds))
		now, _ := host.Status()
		assert.Equal(t, kept, now == claim)
	}
}

func TestALongWaitSlowsDownUntilHostIsCalledAgain(t *testing.T) {
	w := newWorld(good)
	host, claim := w.host(t)
	rival := w.add()
	rival.Host(relay.Room{}, claim)
	asking := func() bool { return w.Open("1") > 0 }
	w.pass(3 * time.Minute)
	require.True(t, w.until(time.Minute, asking))
	w.pass(time.Second)
	host.StopHosting(true)
	assert.False(t, w.until(10*time.Second, asking))
	rival.Host(relay.Room{}, claim)
	assert.True(t, w.until(time.Second/4, rival.Holds))
}

func TestASlowLossyPathIsNotTakenForALostHost(t *testing.T) {
	w := newWorld(transport.Link{Delay: 250 * time.Millisecond, Loss: 0.1})
	host, claim := w.host(t)
	near, _ := w.join(t, host, claim.Code)
	assert.False(t, w.until(time.Minute, func() bool {
		_, err := near.Poll()
		return err != nil
	}))
}

func TestNoHiccupOfAGuestsOwnPathBlamesTheHost(t *testing.T) {
	for from := time.Duration(0); from < 200*time.Millisecond; from += session.Interval {
		for span := 100 * time.Millisecond; span < 3*time.Second; span += 300 * time.Millisecond {
			w, cut := newWorld(good), false
			w.link = func(device string) transport.Link {
				return transport.Link{Delay: good.Delay, Cut: cut && device == "1"}
			}
			_, claim := w.host(t)
			conn := w.add().Dial(claim.Code, transport.Fingerprint{})
			w.pass(from)
			cut = true
			w.pass(span)
			cut = false
			w.pass(transport.DialTimeout)
			_, err := conn.Poll()
			e, failed := errors.AsType[*relay.Error](err)
			require.False(t, failed && e.HostGone(), "cut after %v for %v", from, span)
		}
	}
}

// play has two guests echo a host's rows for ten seconds, and returns when each came back.
func play(t testing.TB) (log []time.Duration) {
	w := newWorld(transport.Link{Delay: good.Delay, Loss: 0.03})
	host, claim := w.host(t)
	var near, far [2]transport.Conn
	for i := range near {
		near[i], far[i] = w.join(t, host, claim.Code)
	}
	w.until(10*time.Second, func() bool {
		row := make([]byte, 20)
		for i := range near {
			far[i].Send(session.Reliable, row)
			for msg, _ := near[i].Poll(); msg != nil; msg, _ = near[i].Poll() {
				near[i].Send(session.Reliable, msg)
			}
			for msg, _ := far[i].Poll(); msg != nil; msg, _ = far[i].Poll() {
				log = append(log, w.now)
			}
		}
		return false
	})
	return log
}

func TestItIsTheSameEveryTime(t *testing.T) {
	first := play(t)
	assert.Greater(t, len(first), 1000)
	assert.Equal(t, first, play(t))
}

func BenchmarkTenSeconds(b *testing.B) {
	for b.Loop() {
		play(b)
	}
}
