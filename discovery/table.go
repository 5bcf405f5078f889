package discovery

import (
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"darkcosmos/internal/lan/netif"
)

type source uint8

const (
	viaBeacon source = iota
	viaBonjour
	viaRemembered
	viaRelay
	sources
)

// A source's name, and how long its word holds.
var (
	sourceNames = [sources]string{"beacon", "bonjour", "remembered", "relay"}
	sourceLife  = [sources]time.Duration{beaconLife, bonjourLife, 3 * rememberInterval, 3 * rememberInterval}
)

// hint is a source's word that there may be a host at an address.
type hint struct {
	via      source
	addr     netip.AddrPort
	id       uint64 // with name, what to show if it never answers; 0 shows nothing
	name     string
	revision uint16 // beacons only
}

// tries is the number of an endpoint's latest queries whose replies count. The low part of a nonce is the try.
const tries = 32

// endpoint is one address that is being asked.
type endpoint struct {
	addr      netip.AddrPort
	added     time.Time
	hinted    [sources]time.Time
	announced time.Time // when a source last gave an id
	id        uint64
	name      string
	revision  uint16

	key    uint64 // the high part of its nonces, which ties a reply to it whatever address that comes from
	sent   [tries]time.Time
	asked  int       // queries sent
	missed int       // queries since the last answer
	since  time.Time // when the first of those was sent
	due    time.Time // of the next query

	sweep    sweep
	rooms    []Room
	answered time.Time // zero unless that is less than silenceLimit ago
	ping     time.Duration
	proven   bool // has answered at some time

	blocked   bool      // announces, but does not answer
	refused   time.Time // when this device last forbade a query
	problem   string    // why it is blocked
	explained time.Time // when that was worked out
}

func (e *endpoint) alive() bool { return !e.answered.IsZero() }

func (e *endpoint) hintedBy(via source, now time.Time) bool {
	return !e.hinted[via].IsZero() && now.Sub(e.hinted[via]) < sourceLife[via]
}

// isBlocked reports whether the host has lately announced itself while leaving queries unanswered.
func (e *endpoint) isBlocked(now time.Time) bool {
	return !e.alive() && e.waited(now) && e.announced.Sub(e.since) > stillAnnouncing && now.Sub(e.announced) < silenceLimit
}

func (e *endpoint) waited(now time.Time) bool {
	return e.missed > overdue && now.Sub(e.since) >= unreachableAfter
}

// table decides whom to ask and what to list. It is handed the time and packets, and has no socket or clock.
type table struct {
	app  app
	send func(b []byte, to netip.AddrPort, alive bool)
	// obstacle is netif.Obstacle, which asks the system for a route.
	obstacle func(links []netif.Link, to netip.Addr, refused bool) (advice string, sure bool)

	links     []netif.Link
	endpoints map[netip.AddrPort]*endpoint
	byKey     map[uint64]*endpoint
	ports     map[netip.Addr]int // endpoints on each machine
	// Queries to addresses that have not answered are rationed, so that forged announcements cannot
	// turn a browser into a flood. Machines with a crowd of ports have a ration of their own.
	ration, crowdRation *rate.Limiter

	listings []Listing // the relay's

	rows  []Host
	dirty bool // rows may be out of date
	doubt bool // a host may have moved or gone, so the sources are worth asking again
}

func newTable(app app, send func([]byte, netip.AddrPort, bool)) *table {
	return &table{
		app: app, send: send, obstacle: func([]netif.Link, netip.Addr, bool) (string, bool) { return "", false },
		endpoints: map[netip.AddrPort]*endpoint{}, byKey: map[uint64]*endpoint{}, ports: map[netip.Addr]int{},
		ration: rate.NewLimiter(500, 500), crowdRation: rate.NewLimiter(500, 500),
	}
}

// handle takes a packet from the beacon port or from the browser's own sockets.
func (t *table) handle(now time.Time, packet any, from netip.AddrPort) {
	switch p := packet.(type) {
	case beacon:
		addr := netip.AddrPortFrom(from.Addr(), p.port)
		if p.goodbye {
			t.goodbye(now, addr)
		} else {
			t.hint(now, hint{viaBeacon, addr, p.id, p.name, p.revision})
		}
	case reply:
		t.reply(now, p)
	}
}

func (t *table) hint(now time.Time, h hint) {
	e := t.endpoints[h.addr]
	news := e == nil
	if news {
		if !oneMachine(h.addr.Addr()) || len(t.endpoints) == maxEndpoints && !t.evict() {
			return
		}
		e = &endpoint{addr: h.addr, added: now}
		t.endpoints[h.addr] = e
		t.ports[h.addr.Addr()]++
		t.rekey(e)
	}
	t.dirty = t.dirty || e.hinted[h.via].IsZero() && (e.alive() || e.blocked)
	e.hinted[h.via] = now
	if h.via == viaBeacon {
		news = news || h.revision != e.revision
		e.revision = h.revision
	}
	// A reflector repeats what it has heard for minutes after a crash, which must not look like a firewall.
	hearsay := h.via == viaBonjour && e.proven && netif.Find(t.links, h.addr.Addr()) < 0
	if h.id != 0 && !hearsay {
		// A host that is new here, or back after a silence, is not to blame for the queries so far.
		if !e.alive() && (h.id != e.id || now.Sub(e.announced) >= silenceLimit) {
			news, e.missed = true, 0
		}
		e.announced, e.id, e.name = now, h.id, h.name
	}
	if news {
		t.ask(now, e)
	}
}

func (t *table) reply(now time.Time, p reply) {
	e := t.byKey[p.nonce/tries]
	if e == nil || e.sent[p.nonce%tries].IsZero() {
		return
	}
	ping := now.Sub(e.sent[p.nonce%tries])
	e.sent[p.nonce%tries] = time.Time{}
	rooms, done, more := e.sweep.add(p)
	t.dirty = t.dirty || done || e.blocked || e.missed > overdue
	e.answered, e.ping, e.missed, e.blocked, e.proven = now, ping, 0, false, true
	switch {
	case done:
		e.rooms, e.due = rooms, now.Add(pollInterval)
	case more:
		t.ask(now, e)
	}
}

// goodbye unlists the host at addr under all its addresses. They are asked again, in case it was forged.
func (t *table) goodbye(now time.Time, addr netip.AddrPort) {
	gone := t.endpoints[addr]
	if gone == nil {
		return
	}
	id, rooms := gone.id, gone.rooms
	for _, e := range t.endpoints {
		same := len(rooms) > 0 && len(e.rooms) > 0 && keyOf(rooms[0]) == keyOf(e.rooms[0])
		if e == gone || same || !e.alive() && id != 0 && e.id == id {
			t.dirty = t.dirty || e.alive() || e.blocked
			t.rekey(e) // replies on their way are from before the goodbye
			e.rooms, e.sweep, e.answered, e.blocked, e.missed = nil, sweep{}, time.Time{}, false, 0
			e.due = now.Add(retryInterval)
		}
	}
}

// advance sends the queries that are due and drops what has been silent for too long.
// Call it about three times per retryInterval.
func (t *table) advance(now time.Time) {
	for _, e := range t.endpoints {
		// Silence counts only if queries went out: this device may have been asleep itself.
		if e.alive() && now.Sub(e.answered) >= silenceLimit && e.missed > 2*overdue {
			t.expire(e)
		}
		if blocked := e.isBlocked(now); blocked != e.blocked {
			e.blocked, t.dirty = blocked, true
		}
		if e.blocked && now.Sub(e.explained) >= pollInterval {
			problem := t.problem(e.addr, now.Sub(e.refused) < silenceLimit)
			t.dirty = t.dirty || problem != e.problem
			e.problem, e.explained = problem, now
		}
		hinted := e.hintedBy(viaBeacon, now) || e.hintedBy(viaBonjour, now) || e.hintedBy(viaRemembered, now) || e.hintedBy(viaRelay, now)
		switch {
		case !e.alive() && e.waited(now) && !hinted:
			t.remove(e)
		case !now.Before(e.due):
			t.ask(now, e)
		}
	}
	// A row that cannot be asked lives by its announcements, so a late one is asked for.
	for _, row := range t.rows {
		if e := t.endpoints[row.Addr]; e != nil && e.blocked && now.Sub(e.announced) > beaconInterval+2*retryInterval {
			t.doubt = true
		}
	}
}

// expire unlists an address that has fallen silent. The host's addresses that never answered must
// be announced anew before they can take its place, or a crash would look like a firewall.
func (t *table) expire(e *endpoint) {
	for _, other := range t.endpoints {
		if other.id == e.id && other.missed > 0 && !other.alive() && other.since.Before(e.since) {
			other.since, other.blocked = e.since, false
		}
	}
	e.rooms, e.sweep, e.answered, t.dirty = nil, sweep{}, time.Time{}, true
}

// overdue is the number of missed queries from which an address is in doubt.
const overdue = 4

func (t *table) ask(now time.Time, e *endpoint) {
	e.due = now.Add(retryInterval)
	if !e.alive() {
		// Packets for an absent machine wait in the socket's buffer, so such an address gets few.
		e.due = now.Add(min(retryInterval<<min(e.missed/3, 4), pollInterval))
		ration := t.ration
		if t.crowded(e) {
			ration = t.crowdRation
		}
		if !ration.AllowN(now, 1) {
			return
		}
	}
	if e.missed == 0 {
		e.since = now
	}
	e.missed++
	if e.missed == overdue+1 {
		listed := slices.ContainsFunc(t.rows, func(h Host) bool { return h.ID == e.id })
		t.doubt = t.doubt || e.alive() || e.id != 0 && !listed
		t.dirty = t.dirty || e.alive()
	}
	e.asked++
	try := uint64(e.asked % tries)
	e.sent[try] = now
	t.send(e.sweep.next(e.key*tries+try).bytes(), e.addr, e.alive())
}

// refuse notes that a rule on this device forbade a query.
func (t *table) refuse(now time.Time, to netip.AddrPort) {
	if e := t.endpoints[to]; e != nil {
		e.refused = now
	}
}

// setLinks takes this device's new links. What did not answer before may now.
func (t *table) setLinks(now time.Time, links []netif.Link) {
	t.links, t.dirty = links, true
	for _, e := range t.endpoints {
		e.due = now
	}
}

func (t *table) crowded(e *endpoint) bool { return t.ports[e.addr.Addr()] >= crowd }

// evict makes room at the cost of a crowded machine or an address that has not answered, oldest
// first. A machine with a few ports that answer never loses its place.
func (t *table) evict() bool {
	var victim *endpoint
	worst := 0
	for _, e := range t.endpoints {
		score := 0
		if t.crowded(e) {
			score += 2
		}
		if !e.alive() {
			score++
		}
		if score > worst || score == worst && victim != nil && e.added.Before(victim.added) {
			victim, worst = e, score
		}
	}
	if victim != nil {
		t.remove(victim)
	}
	return victim != nil
}

func (t *table) remove(e *endpoint) {
	t.dirty = t.dirty || e.alive() || e.blocked
	delete(t.endpoints, e.addr)
	delete(t.byKey, e.key)
	if t.ports[e.addr.Addr()]--; t.ports[e.addr.Addr()] == 0 {
		delete(t.ports, e.addr.Addr())
	}
}

func (t *table) rekey(e *endpoint) {
	delete(t.byKey, e.key)
	e.key = rand.Uint64() / tries
	t.byKey[e.key] = e
}
