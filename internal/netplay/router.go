package netplay

import (
	"slices"
	"time"

	"darkcosmos/internal/transport"
	"darkcosmos/lobby"
	"darkcosmos/session"
)

// maxUnrouted bounds the connections that have not said hello. Past it the oldest gives way,
// since an honest one needs a round trip and a silent one would stay for seconds.
const maxUnrouted = 256

// Router takes connections from listeners and hands each to the room that its hello asks for.
type Router struct {
	Listeners []transport.Listener
	// Route picks the room for a hello, or refuses it.
	Route func(*lobby.Hello) (*Room, *lobby.Refusal)

	waiting []unrouted
}

type unrouted struct {
	conn  transport.Conn
	since time.Duration
}

// Poll accepts and routes what has arrived.
func (r *Router) Poll(now time.Duration) {
	for _, listener := range r.Listeners {
		for conn := listener.Accept(); conn != nil; conn = listener.Accept() {
			if r.waiting = append(r.waiting, unrouted{conn, now}); len(r.waiting) > maxUnrouted {
				r.waiting[0].conn.Abort()
				r.waiting = r.waiting[1:]
			}
		}
	}
	r.waiting = slices.DeleteFunc(r.waiting, func(u unrouted) bool { return r.route(now, u) })
}

// route returns true once the connection is no longer the router's.
func (r *Router) route(now time.Duration, u unrouted) bool {
	msg, err := u.conn.Poll()
	switch {
	case err != nil:
		u.conn.Abort()
		return true
	case msg == nil && now-u.since >= lobby.HelloTimeout:
		refuse(u.conn, &lobby.Refusal{Reason: lobby.BadHello, Text: "no hello arrived within 5 s."})
		return true
	case msg == nil:
		return false
	}
	var room *Room
	hello, refusal := lobby.ParseHello(msg)
	if refusal == nil {
		room, refusal = r.Route(hello)
	}
	if refusal != nil {
		refuse(u.conn, refusal)
	} else {
		room.connect(now, u.conn, msg)
	}
	return true
}

func refuse(conn transport.Conn, why *lobby.Refusal) {
	conn.Send(session.Reliable, why.Reject())
	conn.Close()
}

// Close drops the connections that have not been routed.
func (r *Router) Close() {
	for _, u := range r.waiting {
		u.conn.Abort()
	}
	r.waiting = nil
}

var errNoRoom = &lobby.Refusal{Reason: lobby.NoRoom, Text: "that room is not open there any more."}
