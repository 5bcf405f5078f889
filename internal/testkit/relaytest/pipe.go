package relaytest

import (
	"time"

	"darkcosmos/internal/websock/relay"
	"darkcosmos/transport"
)

// TCP's first pauses before it sends again: a dial, and anything later. Each one after is twice as long.
const dialBackoff, frameBackoff = time.Second, 200 * time.Millisecond

type kind int

const (
	message kind = iota
	opening
	goodbye // ends a host's room
	hangUp  // any other close
)

type flight struct {
	kind  kind
	frame relay.Frame
	due   time.Duration
}

// stream is one direction of a pipe, in order.
type stream struct {
	flights []flight
	backoff time.Duration // the last pause, while the path is cut
	owed    float64       // lost frames, so that Loss needs no dice
}

// pipe is both ends of a WebSocket.
type pipe struct {
	relay    *Relay
	device   string
	request  relay.Request
	up, down stream

	closed, dead bool
	closedAt     time.Duration

	room *room // nil unless it is a member
	id   uint32
}

func (p *pipe) post(s *stream, f flight) {
	link := p.relay.link(p.device)
	f.due = p.relay.now() + link.Delay
	if f.kind == opening {
		f.due += 2 * link.Delay // the request follows a handshake
	}
	s.owed += link.Loss
	if s.owed >= 1 {
		s.owed--
		f.due += 2*link.Delay + frameBackoff
	}
	s.flights = append(s.flights, f)
	p.relay.sent = true
}

// arrival returns the next flight that has got through.
func (p *pipe) arrival(s *stream) (flight, bool) {
	if len(s.flights) == 0 || p.dead {
		return flight{}, false
	}
	f, now := &s.flights[0], p.relay.now()
	if f.due > now {
		return flight{}, false
	}
	if link := p.relay.link(p.device); link.Cut || link.Loss >= 1 {
		s.backoff = max(2*s.backoff, frameBackoff)
		if f.kind == opening {
			s.backoff = max(s.backoff, dialBackoff)
		}
		f.due = now + s.backoff
		return flight{}, false
	}
	s.flights, s.backoff = s.flights[1:], 0
	return *f, true
}

// spent reports whether nothing more will reach the relay.
func (p *pipe) spent(now time.Duration) bool {
	return p.dead || p.closed && (len(p.up.flights) == 0 || now-p.closedAt > transport.Linger)
}

// tell sends a frame from the relay.
func (p *pipe) tell(f relay.Frame) {
	if !p.closed && !p.dead {
		p.post(&p.down, flight{frame: f})
	}
}

func (p *pipe) Send(f relay.Frame) {
	if !p.closed && !p.dead {
		p.post(&p.up, flight{frame: f})
	}
}

// Poll never fails: the relay gives its reason in a frame, and a broken path is silent.
func (p *pipe) Poll() (relay.Frame, bool, error) {
	p.relay.serve()
	f, ok := p.arrival(&p.down)
	return f.frame, ok, nil
}

func (p *pipe) Close(keep bool) {
	if keep {
		p.end(hangUp)
	} else {
		p.end(goodbye)
	}
}

func (p *pipe) Abort() {
	if !p.closed {
		p.up.flights = nil
		p.end(hangUp)
	}
}

func (p *pipe) end(how kind) {
	if !p.closed {
		p.closed, p.closedAt, p.down.flights = true, p.relay.now(), nil
		p.post(&p.up, flight{kind: how})
	}
}
