package netplay

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"darkcosmos/lobby"
	"darkcosmos/session"
	"darkcosmos/transport"
)

const (
	// callEvery is the pause between two calls to one address. With redialAfter it keeps a missing
	// pilot's cost at a few packets a second.
	callEvery = 700 * time.Millisecond
	// callTimeout ends an exchange, whose figures would be stale by then.
	callTimeout = 3 * time.Second
	// leadLife is how long an address is called that is not a missing pilot's.
	leadLife = 2 * time.Second
	// verdictLife keeps a host from yielding to one that it has just told to yield.
	verdictLife = 2 * callTimeout
	// maxCalls bounds what announcements can make a host dial. Missing pilots come on top.
	maxCalls = 16
)

// caller is a host's look-out for other hosts of its run.
type caller struct {
	room     *Room
	endpoint transport.Endpoint
	id       uint64
	now      time.Duration
	calls    []*call
	// told has the time at which each host, by id, was last told to yield.
	told map[uint64]time.Duration
}

// call is an exchange of sides with one address, made again and again, or one that has come in.
type call struct {
	Target
	until time.Duration  // it is not dialled after that
	at    time.Duration  // when it began, or with no conn when it may
	conn  transport.Conn // nil between exchanges
	// greeted is true once this host's side is sent, and theirs set once the other's has come.
	greeted bool
	theirs  *side
}

func newCaller(room *Room, endpoint transport.Endpoint) *caller {
	return &caller{room: room, endpoint: endpoint, id: room.device.random64(), told: map[uint64]time.Duration{}}
}

// want has an address called for a while.
func (c *caller) want(t Target, limit int) {
	i := slices.IndexFunc(c.calls, func(k *call) bool { return k.Target == t })
	if i >= 0 {
		c.calls[i].until = c.now + leadLife
	} else if t.Address != "" && len(c.calls) < limit {
		c.calls = append(c.calls, &call{Target: t, until: c.now + leadLife})
	}
}

// accept takes a call that has come in.
func (c *caller) accept(now time.Duration, conn transport.Conn, theirs side) {
	if len(c.calls) >= 2*maxCalls || !c.isRival(conn, theirs) {
		conn.Abort()
		return
	}
	c.calls = append(c.calls, &call{conn: conn, at: now, theirs: &theirs})
}

func (c *caller) isRival(conn transport.Conn, theirs side) bool {
	remote, _ := conn.Remote()
	roster := c.room.lobby.Roster()
	run, hasRun := c.room.sharedRun()
	return hasRun && theirs.room == roster.ID && theirs.run == run.ID && theirs.id != c.id &&
		roster.Vouches(theirs.proof, remote.Fingerprint, c.room.device.Fingerprint)
}

// advance moves every call on, and returns the host to yield to, if one is found.
func (c *caller) advance(now time.Duration) (other referral, yield bool) {
	c.now = now
	for _, missing := range c.room.missing() {
		c.want(missing, 2*maxCalls)
	}
	for _, k := range c.calls {
		if c.exchange(k) {
			remote, _ := k.conn.Remote()
			other = referral{Target{Address: remote.Address, Fingerprint: remote.Fingerprint}, k.theirs.relay}
			if remote.Relayed {
				other.host.Address = ""
			}
			return other, true
		}
	}
	c.calls = slices.DeleteFunc(c.calls, func(k *call) bool { return k.conn == nil && now >= k.until })
	return referral{}, false
}

// exchange returns true if this host is to yield.
func (c *caller) exchange(k *call) bool {
	if k.conn == nil {
		if c.now < k.at || c.now >= k.until {
			return false
		}
		k.conn, k.at = c.endpoint.Dial(k.Address, k.Fingerprint), c.now
	}
	remote, established := k.conn.Remote()
	if c.now-k.at >= callTimeout || !established && !remote.Relayed && c.now-k.at >= redialAfter {
		k.conn.Abort()
		k.reset(c.now)
		return false
	}
	if established && !k.greeted {
		k.greeted = true
		k.conn.Send(session.Reliable, c.ownSide(remote.Fingerprint).message())
		k.conn.Flush()
		if k.theirs != nil {
			return c.decide(k)
		}
	}
	return c.listen(k)
}

func (c *caller) listen(k *call) bool {
	msg, err := k.conn.Poll()
	if msg == nil && err == nil {
		return false
	}
	if theirs, ok := parseSide(msg); ok && k.theirs == nil && c.isRival(k.conn, theirs) {
		k.theirs = &theirs
		return c.decide(k)
	}
	if k.theirs != nil && bytes.Equal(msg, []byte{typeYield}) {
		return true
	}
	if r, ok := parseReferral(msg, k.conn); ok && r.host.Fingerprint != c.room.device.Fingerprint {
		c.want(r.host, maxCalls)
	}
	k.conn.Abort()
	k.reset(c.now + callEvery)
	return false
}

func (k *call) reset(next time.Duration) { k.conn, k.greeted, k.theirs, k.at = nil, false, nil, next }

// decide returns true if this host is to yield. Of two hosts always the same one decides, so they
// cannot both yield or both stay. The other waits for its word.
func (c *caller) decide(k *call) bool {
	remote, _ := k.conn.Remote()
	own := c.room.device.Fingerprint
	if cmp.Or(bytes.Compare(own[:], remote.Fingerprint[:]), cmp.Compare(c.id, k.theirs.id)) > 0 {
		return false
	}
	toldAt, told := c.told[k.theirs.id]
	promised := told && c.now-toldAt < verdictLife
	if !promised && compareSides(c.ownSide(remote.Fingerprint), *k.theirs, remote.Relayed) < 0 {
		return true
	}
	for id, at := range c.told {
		if c.now-at >= verdictLife {
			delete(c.told, id)
		}
	}
	c.told[k.theirs.id] = c.now
	k.conn.Send(session.Reliable, []byte{typeYield})
	k.conn.Close()
	k.reset(c.now + callEvery)
	return false
}

// compareSides is above 0 if a should stay. First comes that no pilot is left behind, then the
// number of pilots, then the later epoch. relayed says that only the relay joins the two.
func compareSides(a, b side, relayed bool) int {
	strands := func(moving, staying side) bool {
		return relayed && moving.lanOnly > 0 || staying.relay == "" && moving.relayOnly > 0
	}
	switch {
	case strands(a, b) && !strands(b, a):
		return 1
	case strands(b, a) && !strands(a, b):
		return -1
	}
	return cmp.Or(cmp.Compare(a.count(b), b.count(a)), cmp.Compare(a.epoch, b.epoch))
}

// count leaves out the pilots who have since gone to a later host. One that has slept does not know yet.
func (s side) count(other side) (pilots int) {
	for _, pilot := range s.pilots {
		if s.epoch >= other.epoch || !slices.Contains(other.pilots, pilot) {
			pilots++
		}
	}
	return pilots
}

func (c *caller) ownSide(to lobby.Fingerprint) side {
	r := c.room
	roster, health := r.lobby.Roster(), r.lobby.Health()
	run, _ := r.sharedRun()
	s := side{
		room: roster.ID, proof: roster.Prove(r.device.Fingerprint, to), id: c.id, run: run.ID, epoch: run.Epoch,
		relay: roster.Relay.Address,
	}
	if !r.device.hasRelay() {
		s.relay = ""
	}
	for seat, m := range roster.Seats {
		if !m.Taken || m.Away || health[seat].Quiet >= missedAfter || r.state != running {
			continue
		}
		s.pilots = append(s.pilots, session.Checksum(m.Key[:])+uint64(m.Place))
		switch {
		case m.Host && !r.device.hasRelay(), !m.Host && !m.HasRelay:
			s.lanOnly++
		case m.Relayed && !m.Host:
			s.relayOnly++
		}
	}
	return s
}

func (c *caller) close() {
	for _, k := range c.calls {
		if k.conn != nil {
			k.conn.Abort()
		}
	}
	c.calls = nil
}
