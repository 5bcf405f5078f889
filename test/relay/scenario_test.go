package relay

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/relaytest"
	"darkcosmos/internal/websock/relay"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// oneWay is each device's delay to the relay.
const oneWay = 10 * time.Millisecond

// stage runs clients on one goroutine, against either relay.
type stage struct {
	*testing.T
	now     time.Duration
	devices []*device
	// connect gives a device its client and its faults, and wait lets a beat pass.
	connect func(*device)
	wait    func()
}

type device struct {
	*relay.Client
	id     transport.Identity
	frozen bool
	guests []transport.Conn
	// cut silences its path or heals it. vanish silences its present sockets for good.
	cut    func(bool)
	vanish func()
}

func inMemory(t *testing.T) *stage {
	s, cut := &stage{T: t}, map[string]bool{}
	r := relaytest.New(
		func() time.Duration { return s.now },
		func(name string) transport.Link { return transport.Link{Delay: oneWay, Cut: cut[name]} },
	)
	s.wait = func() { s.now += session.Interval }
	s.connect = func(d *device) {
		name := string(rune('a' + len(s.devices)))
		d.Client, d.cut, d.vanish = r.Client(name, d.id), func(is bool) { cut[name] = is }, func() { r.Kill(name) }
		t.Cleanup(func() {
			d.Close()
			assert.Zero(t, r.Open(name), "pipes left open")
		})
	}
	return s
}

func onWorkerd(t *testing.T) *stage {
	s, w := &stage{T: t}, machine{t: t}.relay()
	began := time.Now()
	s.wait = func() {
		time.Sleep(session.Interval)
		s.now = time.Since(began)
	}
	s.connect = func(d *device) {
		p := newProxy(t, w.address, oneWay, 0)
		server, err := relay.ParseServer(p.url)
		require.NoError(t, err)
		d.Client, d.vanish = relay.NewClient(server, d.id, func() {}), p.blackHole
		d.cut = func(is bool) {
			p.down.Store(is)
			p.blackHole()
		}
		t.Cleanup(d.Close)
	}
	return s
}

func (s *stage) add() *device {
	d := &device{id: transport.Identity{byte(len(s.devices) + 1)}}
	s.connect(d)
	s.devices = append(s.devices, d)
	return d
}

func (s *stage) step() {
	s.wait()
	for _, d := range s.devices {
		if d.frozen {
			continue
		}
		for conn := d.Accept(); conn != nil; conn = d.Accept() {
			d.guests = append(d.guests, conn)
		}
		d.Beat(s.now, 1)
	}
}

func (s *stage) within(limit time.Duration, what string, done func() bool) {
	s.Helper()
	began := s.now
	for !done() {
		require.Less(s, s.now-began, limit, what)
		s.step()
	}
	s.Logf("%s: %v", what, (s.now - began).Round(time.Millisecond))
}

func (s *stage) throughout(span time.Duration, what string, holds func() bool) {
	s.Helper()
	for end := s.now + span; s.now < end; s.step() {
		require.True(s, holds(), what)
	}
}

// Limits for what takes only round trips, and for what waits out one of the client's seconds too.
const atOnce, soon = 900 * time.Millisecond, 2 * time.Second

var den = relay.Room{ID: 7, Name: "Den"}

func (s *stage) host() (*device, relay.Claim) {
	s.Helper()
	d := s.add()
	d.Host(den, relay.Claim{})
	s.within(transport.DialTimeout, "a new room", d.Holds)
	claim, err := d.Status()
	require.NoError(s, err)
	return d, claim
}

// join returns both ends of a new connection.
func (s *stage) join(guest, host *device, code relay.Code) (near, far transport.Conn) {
	s.Helper()
	before := len(host.guests)
	near = guest.Dial(code, host.id.Fingerprint())
	s.within(soon, "a join", func() bool { return len(host.guests) > before })
	return near, host.guests[before]
}

func (s *stage) hears(conn transport.Conn, want string) {
	s.Helper()
	s.within(atOnce, "a message", func() bool {
		msg, err := conn.Poll()
		require.NoError(s, err)
		return string(msg) == want
	})
}

func (s *stage) ends(limit time.Duration, conn transport.Conn) (e *relay.Error) {
	s.Helper()
	s.within(limit, "the end of a connection", func() bool {
		_, err := conn.Poll()
		return errors.As(err, &e)
	})
	return e
}

// waits reports whether the device keeps that claim, and cannot use it for that reason.
func (d *device) waits(claim relay.Claim, why relay.Reason) func() bool {
	return func() bool {
		kept, err := d.Status()
		e, _ := errors.AsType[*relay.Error](err)
		return kept == claim && e != nil && e.Reason == why
	}
}

var scenarios = map[string]func(*stage){
	"both ends prove their keys": func(s *stage) {
		host, claim := s.host()
		guest := s.add()
		near, far := s.join(guest, host, claim.Code)
		for conn, other := range map[transport.Conn]*device{near: host, far: guest} {
			remote, _ := conn.Remote()
			assert.Equal(s, other.id.Fingerprint(), remote.Fingerprint)
			assert.Equal(s, claim.Code.Address(), remote.Address)
		}
		near.Send(session.Reliable, []byte("up"))
		s.hears(far, "up")
		far.Send(session.Reliable, []byte("down"))
		far.Close()
		s.hears(near, "down")
		assert.True(s, s.ends(atOnce, near).HostGone())
		assert.Equal(s, relay.Impostor, s.ends(atOnce, guest.Dial(claim.Code, guest.id.Fingerprint())).Reason)
	},
	"a guest succeeds its host, and the others follow": func(s *stage) {
		host, claim := s.host()
		heir, guest := s.add(), s.add()
		s.join(heir, host, claim.Code)
		near, far := s.join(guest, host, claim.Code)
		far.Send(session.Reliable, []byte("bye"))
		heir.Host(den, claim)
		host.StopHosting(true)
		s.hears(near, "bye")
		e := s.ends(atOnce, near)
		assert.True(s, e.HostGone() && !e.Final(), e)
		s.within(atOnce, "the handover", heir.Holds)
		s.join(guest, heir, claim.Code)
	},
	"a room that is ended gives its claimant a new code": func(s *stage) {
		host, claim := s.host()
		guest := s.add()
		near, _ := s.join(guest, host, claim.Code)
		host.StopHosting(false)
		assert.Equal(s, relay.HostLeft, s.ends(atOnce, near).Reason)
		guest.Host(den, claim)
		s.within(soon, "a new room", guest.Holds)
		now, _ := guest.Status()
		assert.NotEqual(s, claim.Code, now.Code)
	},
	"a live host keeps its room until it yields": func(s *stage) {
		host, claim := s.host()
		rival := s.add()
		rival.Host(den, claim)
		s.within(atOnce, "a refusal", rival.waits(claim, relay.Held))
		near, far := s.join(rival, host, claim.Code)
		s.throughout(4*time.Second, "one holder", func() bool { return host.Holds() && rival.waits(claim, relay.Held)() })
		near.Send(session.Reliable, []byte("which of us?"))
		s.hears(far, "which of us?")
		host.StopHosting(true)
		s.within(soon, "the room after a yield", rival.Holds)
		s.join(host, rival, claim.Code)
	},
	"a claimant that gives up leaves the room alone": func(s *stage) {
		host, claim := s.host()
		rival := s.add()
		rival.Host(den, claim)
		s.within(atOnce, "a refusal", rival.waits(claim, relay.Held))
		rival.StopHosting(false)
		s.throughout(atOnce, "the holder", host.Holds)
	},
	"a sleeping host is displaced, and wakes as a claimant": func(s *stage) {
		host, claim := s.host()
		heir, guest := s.add(), s.add()
		near, _ := s.join(guest, host, claim.Code)
		host.frozen = true
		heir.Host(den, claim)
		s.within(soon+atOnce/2, "the room of a silent host", heir.Holds)
		assert.Equal(s, relay.HostAway, s.ends(atOnce, near).Reason)
		host.frozen = false
		s.within(atOnce, "the news", host.waits(claim, relay.Held))
		s.throughout(3*time.Second, "one holder", func() bool { return heir.Holds() && host.waits(claim, relay.Held)() })
	},
	"a host that was cut off comes back as a claimant": func(s *stage) {
		host, claim := s.host()
		heir := s.add()
		host.cut(true)
		heir.Host(den, claim)
		s.within(8*time.Second, "giving the relay up", host.waits(claim, relay.Unreachable))
		require.True(s, heir.Holds())
		host.cut(false)
		s.within(soon, "the news after an outage", host.waits(claim, relay.Held))
	},
	"a host replaces its own dead socket": func(s *stage) {
		host, claim := s.host()
		host.vanish()
		s.within(soon+atOnce, "noticing a dead socket", host.waits(claim, relay.Interrupted))
		s.within(atOnce, "the return", host.Holds)
		s.join(s.add(), host, claim.Code)
	},
	"a dial blames a silent host": func(s *stage) {
		host, claim := s.host()
		host.frozen = true
		e := s.ends(soon, s.add().Dial(claim.Code, transport.Fingerprint{}))
		assert.True(s, e.HostGone() && !e.Final(), e)
	},
	"a guest that is cut off does not blame the host": func(s *stage) {
		host, claim := s.host()
		guest := s.add()
		near, _ := s.join(guest, host, claim.Code)
		host.frozen = true
		joined := guest.Dial(claim.Code, transport.Fingerprint{})
		s.throughout(atOnce/2, "a pending dial", func() bool {
			_, err := joined.Poll()
			return err == nil
		})
		guest.cut(true)
		for _, conn := range []transport.Conn{near, joined, guest.Dial(claim.Code, transport.Fingerprint{})} {
			e := s.ends(transport.DialTimeout, conn)
			assert.False(s, e.HostGone() || e.Final(), e)
		}
	},
	"a pending dial gets through when an outage ends": func(s *stage) {
		host, claim := s.host()
		guest := s.add()
		guest.cut(true)
		guest.Dial(claim.Code, transport.Fingerprint{})
		s.throughout(1200*time.Millisecond, "the outage", func() bool { return len(host.guests) == 0 })
		guest.cut(false)
		s.within(1500*time.Millisecond, "a join after an outage", func() bool { return len(host.guests) == 1 })
	},
}

// TestScenarios keeps the relay in memory true to the real one.
func TestScenarios(t *testing.T) {
	for relayName, start := range map[string]func(*testing.T) *stage{"memory": inMemory, "workerd": onWorkerd} {
		for name, play := range scenarios {
			t.Run(relayName+"/"+name, func(t *testing.T) {
				t.Parallel()
				play(start(t))
			})
		}
	}
}
