// Package relaytest is a relay in memory and in virtual time, for the real relay.Client. It belongs to one
// goroutine, and with one order of calls it behaves the same every time.
//
// It has the rooms of relay/src/room.ts, and none of the limits on rates and addresses. The scenarios in
// test/relay run against both.
package relaytest

import (
	"math/rand/v2"
	"slices"
	"time"

	"darkcosmos/internal/websock/relay"
	"darkcosmos/transport"
)

// Relay works whenever one of its clients is called. A client that is not called is a frozen device.
type Relay struct {
	now    func() time.Duration
	link   func(device string) transport.Link
	random *rand.ChaCha8

	pipes  []*pipe // those from which more may come, oldest first
	rooms  []*room
	opened int // rooms, ever
	// servedAt is when the pipes were last served, and sent whether any has had a frame since.
	servedAt time.Duration
	sent     bool
}

// New returns a relay with no rooms. link gives a device's path to it as it is now. A cut path is silent, and
// is tried again ever more slowly, as by TCP. Loss is only delay, and Jitter and Reorder do nothing.
func New(now func() time.Duration, link func(device string) transport.Link) *Relay {
	return &Relay{now: now, link: link, random: rand.NewChaCha8([32]byte{})}
}

// Client returns a new client on that device. Do not use Conn.Await with it, which waits in real time.
func (r *Relay) Client(device string, id transport.Identity) *relay.Client {
	server, _ := relay.ParseServer("relay.test") // it is well formed
	return relay.NewClientOn(network{r, device}, r.random, server, id)
}

// Kill makes a device's sockets vanish without a word. If its client is still called, that is a change of address.
func (r *Relay) Kill(device string) {
	for _, p := range r.pipes {
		if p.device == device {
			p.dead = true
		}
	}
}

// Open returns how many of a device's pipes are neither closed nor killed.
func (r *Relay) Open(device string) (count int) {
	for _, p := range r.pipes {
		if p.device == device && !p.closed && !p.dead {
			count++
		}
	}
	return count
}

// serve acts on all that has reached the relay by now.
func (r *Relay) serve() {
	now := r.now()
	if now == r.servedAt && !r.sent {
		return
	}
	r.servedAt, r.sent = now, false
	r.expire(now)
	for _, p := range r.pipes {
		for f, ok := p.arrival(&p.up); ok; f, ok = p.arrival(&p.up) {
			r.handle(p, f)
		}
	}
	r.pipes = slices.DeleteFunc(r.pipes, func(p *pipe) bool { return p.spent(now) })
}

type network struct {
	relay  *Relay
	device string
}

func (n network) Open(request relay.Request) relay.Pipe {
	p := &pipe{relay: n.relay, device: n.device, request: request}
	n.relay.pipes = append(n.relay.pipes, p)
	p.post(&p.up, flight{kind: opening})
	return p
}

func (network) Wait() {}
