package station

import (
	"slices"

	"darkcosmos/lobby"
	"darkcosmos/session"
)

// pump carries out what the lobby and the session have to say, which each may cause in the other.
func (r *Room) pump() {
	for busy := true; busy; {
		var fromSession []session.Event
		if r.session != nil {
			var messages []session.Message
			messages, fromSession = r.session.Output()
			r.send(messages)
		}
		messages, fromLobby := r.lobby.Output()
		r.send(messages)
		for _, e := range fromSession {
			r.onSession(e)
		}
		for _, e := range fromLobby {
			r.onLobby(e)
		}
		if busy = len(fromSession)+len(fromLobby) > 0; len(fromLobby) > 0 {
			roster := r.lobby.Roster()
			r.company.update(r.device, &roster, r.lobby.Seat())
		}
	}
}

func (r *Room) send(messages []session.Message) {
	for _, msg := range messages {
		if m := r.member(msg.To); m != nil {
			m.conn.Send(msg.Lane, msg.Data)
		}
	}
}

func (r *Room) flush() {
	r.pump()
	for _, m := range r.members {
		m.conn.Flush()
	}
}

func (r *Room) onLobby(event lobby.Event) {
	if r.options.OnLobby != nil {
		r.options.OnLobby(event)
	}
	switch e := event.(type) {
	case lobby.Admitted:
		r.member(e.Peer).app = e.Build.Describe()
		if r.flight.active() {
			r.session.Attach(e.Peer, e.Seat, true)
		}
	case lobby.Released:
		r.release(e)
	case lobby.Parked:
		if r.flight.active() {
			r.session.Park(e.Seat)
		}
	case lobby.Freed:
		if r.flight.active() {
			r.session.Leave(e.Seat)
		}
	case lobby.Line:
		r.device.Emit(Chat(e))
	}
}

func (r *Room) release(e lobby.Released) {
	m := r.member(e.Peer)
	if r.session != nil {
		r.session.Detach(m.id)
	}
	if e.Why.Reason == lobby.Silent {
		m.conn.Abort()
	} else {
		m.conn.Close()
	}
	m.conn = nil
	r.members = slices.DeleteFunc(r.members, func(other *member) bool { return other == m })
}

func (r *Room) onSession(event session.Event) {
	switch e := event.(type) {
	case session.Applied:
		r.flight.applied(e)
	case session.Restored:
		r.flight.restored(e, r.session.Run().Epoch)
	case session.Arrived:
		if e.Seat != session.NoSeat {
			r.session.Enter(e.Seat, r.lobby.Roster().Seats[e.Seat].Pilot)
		}
	case session.Diverged:
		clientApp := "unknown"
		if m := r.member(e.Peer); m != nil {
			clientApp = m.app
		}
		r.flight.diverged(e, r.build.Describe(), clientApp)
	case session.Failed:
		r.lobby.Drop(r.now, e.Peer, e.Err)
	}
}
