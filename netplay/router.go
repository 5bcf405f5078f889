package netplay

import (
	"slices"
	"time"

	"darkcosmos/lobby"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// maxUnrouted bounds the connections that have not said hello. Past it the oldest gives way,
// since an honest one needs a round trip and a silent one would stay for seconds.
const maxUnrouted = 256

// Router takes connections from a listener, and hands each over once it has said hello.
type Router struct {
	// Game is that of the rooms' lobby.Build.
	Game     string
	Listener transport.Listener
	// Arrive decides about an arrival, at once or later.
	Arrive func(*Arrival)

	// call takes a connection from another host of a Player's run.
	call    func(transport.Conn, side)
	waiting []unrouted
}

type unrouted struct {
	conn  transport.Conn
	since time.Duration
}

// Poll accepts and routes what has arrived.
func (r *Router) Poll(now time.Duration) {
	for conn := r.Listener.Accept(); conn != nil; conn = r.Listener.Accept() {
		r.waiting = append(r.waiting, unrouted{conn, now})
		if len(r.waiting) > maxUnrouted {
			r.waiting[0].conn.Abort()
			r.waiting = r.waiting[1:]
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
	if from, ok := parseSide(msg); ok && r.call != nil {
		r.call(u.conn, from)
		return true
	}
	remote, _ := u.conn.Remote()
	hello, refusal := lobby.Build{Game: r.Game}.ParseHello(msg)
	if refusal == nil && hello.Device != remote.Fingerprint {
		refusal = &lobby.Refusal{Reason: lobby.BadHello, Text: "this device did not prove the key that it named."}
	}
	if refusal != nil {
		refuse(u.conn, refusal)
		return true
	}
	r.Arrive(&Arrival{Hello: hello, Remote: remote, conn: u.conn, msg: msg})
	return true
}

// Close drops the connections that have not been routed.
func (r *Router) Close() {
	for _, u := range r.waiting {
		u.conn.Abort()
	}
	r.waiting = nil
}

// Arrival is a connection that has said hello. It ends with Enter, Refuse, or Gone saying true.
// A decision can only be applied through it, so none can reach another connection.
type Arrival struct {
	Hello  *lobby.Hello
	Remote transport.Remote

	conn    transport.Conn
	msg     []byte
	account *lobby.Account
}

// Gone reports whether the client has left. All that it can send before an answer is a goodbye.
func (a *Arrival) Gone() bool {
	msg, err := a.conn.Poll()
	if msg == nil && err == nil {
		return false
	}
	a.conn.Abort()
	return true
}

// Greet tells the client who it is on this server. Enter or Refuse follows.
func (a *Arrival) Greet(account lobby.Account) {
	a.conn.Send(session.Reliable, account.Message())
	a.account = &account
}

// Enter hands the connection to a room, which may still refuse it.
func (a *Arrival) Enter(now time.Duration, room *Room) { room.connect(now, a) }

// Refuse says why not, and closes the connection.
func (a *Arrival) Refuse(why *lobby.Refusal) { refuse(a.conn, why) }

func refuse(conn transport.Conn, why *lobby.Refusal) {
	conn.Send(session.Reliable, why.Reject())
	conn.Close()
}
