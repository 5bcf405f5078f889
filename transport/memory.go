package transport

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"darkcosmos/session"
)

// Link is how a path between two in-memory endpoints treats each direction.
type Link struct {
	// Delay is one way. Jitter is added to it or taken from it, uniformly.
	Delay, Jitter time.Duration
	// Loss drops an unreliable message, and delays a reliable one by a retransmission.
	Loss float64
	// Reorder holds that share of unreliable messages back until later ones have passed.
	Reorder float64
	// Cut lets nothing through. Reliable messages wait for it to heal.
	Cut bool
}

// Network joins in-memory endpoints in virtual time. With one seed and one order of calls it
// behaves the same every time. It belongs to one goroutine.
type Network struct {
	// Now is the virtual time, which its owner moves on.
	Now time.Duration
	// Link gives the path between two addresses as it is now.
	Link func(from, to string) Link

	random    *rand.Rand
	endpoints map[string]*Memory
}

// NewNetwork returns a network with the same link everywhere.
func NewNetwork(seed uint64, link Link) *Network {
	return &Network{
		Link:   func(string, string) Link { return link },
		random: rand.New(rand.NewPCG(seed, 0)), endpoints: map[string]*Memory{},
	}
}

// Memory is an Endpoint on a Network.
type Memory struct {
	network     *Network
	address     string
	fingerprint Fingerprint
	accepted    []*memoryConn
	open        int
	dead        bool
}

// Endpoint adds an endpoint, in place of any at that address.
func (n *Network) Endpoint(address string, fingerprint Fingerprint) *Memory {
	n.endpoints[address] = &Memory{network: n, address: address, fingerprint: fingerprint}
	return n.endpoints[address]
}

// Kill makes the endpoint vanish without a word, as a crash does.
func (m *Memory) Kill() { m.dead = true }

// Open returns how many of the endpoint's connections have been handed out and not closed.
func (m *Memory) Open() int { return m.open }

// Accept implements Listener.
func (m *Memory) Accept() Conn {
	if len(m.accepted) == 0 {
		return nil
	}
	c := m.accepted[0]
	m.accepted = m.accepted[1:]
	m.open++
	return c
}

// Dial implements Endpoint.
func (m *Memory) Dial(address string, expect Fingerprint) Conn {
	m.open++
	return &memoryConn{local: m, address: address, expect: expect, dialled: m.network.Now}
}

type memoryConn struct {
	local   *Memory
	address string // the other end's
	expect  Fingerprint
	dialled time.Duration
	other   *memoryConn // nil until established
	err     error
	closed  bool
	// The messages on their way here, by lane, soonest first. A nil one closes the connection.
	reliable, bulk, unreliable []flight
	inOrder                    time.Duration // when the newest unreliable one that keeps its place is due
}

type flight struct {
	due time.Duration
	msg []byte
}

func (c *memoryConn) Remote() (Remote, bool) {
	c.connect()
	if c.other == nil {
		return Remote{}, false
	}
	return Remote{Machine: c.address, Address: c.address, Fingerprint: c.other.local.fingerprint}, true
}

// connect completes a handshake one round trip after it began, or later if the path was cut.
func (c *memoryConn) connect() {
	if c.other != nil || c.err != nil {
		return
	}
	n := c.local.network
	link, target := n.Link(c.local.address, c.address), n.endpoints[c.address]
	switch {
	case n.Now-c.dialled >= DialTimeout:
		c.err = ErrNoAnswer
	case target == nil || target.dead || link.Cut || n.Link(c.address, c.local.address).Cut || n.Now-c.dialled < 2*link.Delay:
	case c.expect != Fingerprint{} && c.expect != target.fingerprint:
		c.err = ErrImpostor
	default:
		c.other = &memoryConn{local: target, address: c.local.address, other: c}
		target.accepted = append(target.accepted, c.other)
	}
}

func (c *memoryConn) Send(lane session.Lane, msg []byte) {
	if c.other == nil || c.closed || c.other.closed || c.other.local.dead || c.local.dead {
		return
	}
	n, to := c.local.network, c.other
	link := n.Link(c.local.address, c.address)
	due := n.Now + link.Delay + time.Duration((2*n.random.Float64()-1)*float64(link.Jitter))
	if lane == session.Reliable || lane == session.Bulk {
		for n.random.Float64() < link.Loss {
			due += 2*link.Delay + 3*session.Interval // until later packets show that it is missing
		}
		queue := &to.reliable
		if lane == session.Bulk {
			queue = &to.bulk
		}
		*queue = append(*queue, flight{due, msg})
		return
	}
	if link.Cut || n.random.Float64() < link.Loss {
		return
	}
	if n.random.Float64() < link.Reorder {
		due += time.Duration(n.random.Int64N(int64(3 * session.Interval)))
	} else {
		due = max(due, to.inOrder)
		to.inOrder = due
	}
	at, _ := slices.BinarySearchFunc(to.unreliable, due+1, func(f flight, due time.Duration) int { return cmp.Compare(f.due, due) })
	to.unreliable = slices.Insert(to.unreliable, at, flight{due, msg})
}

func (c *memoryConn) Flush() {}

func (c *memoryConn) Poll() ([]byte, error) {
	c.connect()
	if c.err != nil {
		return nil, c.err
	}
	n := c.local.network
	for _, queue := range []*[]flight{&c.unreliable, &c.reliable, &c.bulk} {
		if len(*queue) == 0 || (*queue)[0].due > n.Now {
			continue
		}
		if queue != &c.unreliable && (c.other.local.dead || n.Link(c.address, c.local.address).Cut) {
			continue
		}
		msg := (*queue)[0].msg
		if *queue = (*queue)[1:]; msg == nil {
			c.err = ErrClosed
		}
		return msg, c.err
	}
	return nil, nil
}

func (c *memoryConn) Close() { c.end(session.Reliable) }

func (c *memoryConn) Abort() { c.end(session.Unreliable) }

func (c *memoryConn) end(lane session.Lane) {
	if c.Send(lane, nil); !c.closed {
		c.closed, c.err = true, ErrClosed
		c.reliable, c.bulk, c.unreliable = nil, nil, nil
		c.local.open--
	}
}
