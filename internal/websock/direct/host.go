package direct

import (
	"context"
	"slices"
	"sync/atomic"

	"darkcosmos/discovery"
	"darkcosmos/internal/websock/secure"
	"darkcosmos/internal/websock/socket"
	"darkcosmos/transport"
)

// maxUnaccepted bounds the connections that wait for Accept.
const maxUnaccepted = 256

// Listener is a host's transport.Listener for the sockets that its HTTP server hands it.
type Listener struct {
	links    *links
	rooms    atomic.Pointer[[]discovery.Room]
	accepted chan *conn
}

// NewListener has no rooms yet. wake is called, from any goroutine, when there is something to poll.
func NewListener(id transport.Identity, wake func()) *Listener {
	l := &Listener{links: newLinks(id, wake), accepted: make(chan *conn, maxUnaccepted)}
	l.rooms.Store(new([]discovery.Room))
	return l
}

// SetRooms replaces the rooms, the first of which a page joins unless it picks another. It costs one
// comparison when nothing changed.
func (l *Listener) SetRooms(rooms []discovery.Room) {
	if !slices.Equal(rooms, l.Rooms()) {
		own := slices.Clone(rooms)
		l.rooms.Store(&own)
	}
}

// Rooms returns what SetRooms was given, which must not be changed.
func (l *Listener) Rooms() []discovery.Room { return *l.rooms.Load() }

// Serve runs a socket from that machine until it ends. proven is called if the guest proves its key.
func (l *Listener) Serve(ws *socket.Socket, machine string, proven func()) {
	defer ws.Abort()
	c := l.links.newConn()
	defer c.Abort()
	link, err := l.shakeHands(c.ctx, ws)
	if err != nil {
		return
	}
	proven()
	c.remote.Store(&transport.Remote{Machine: machine, Fingerprint: link.Peer})
	select {
	case l.accepted <- c:
		l.links.wake()
		c.serve(ws, link)
	default:
	}
}

func (l *Listener) shakeHands(ctx context.Context, ws *socket.Socket) (*secure.Link, error) {
	ctx, cancel := context.WithTimeout(ctx, transport.DialTimeout)
	defer cancel()
	ws.Limit(secure.MaxFromGuest)
	opening, err := ws.Read(ctx)
	if err != nil {
		return nil, err
	}
	answering, answer, err := l.links.device.Answer(place, opening.Data, greeting(l.Rooms()))
	if err != nil {
		return nil, err
	}
	_ = ws.Write(ctx, socket.Frame{Data: answer}) // the read fails too
	proof, err := ws.Read(ctx)
	if err != nil {
		return nil, err
	}
	return answering.Finish(proof.Data)
}

// Accept implements transport.Listener.
func (l *Listener) Accept() transport.Conn {
	select {
	case c := <-l.accepted:
		return c
	default:
		return nil
	}
}

// Close waits for closed connections to deliver their last words, and then makes every Serve return.
func (l *Listener) Close() { l.links.close() }
