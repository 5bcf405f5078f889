package netplay

import (
	"slices"
	"time"

	"darkcosmos/lobby"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// pollBatch is the most messages that one connection gets to deliver in a turn, so that none can
// keep the tick waiting.
const pollBatch = 64

// member is one connection of a room.
type member struct {
	id     session.Peer
	conn   transport.Conn // nil once it is released
	app    string
	device lobby.Fingerprint
}

// Connections counts those who are in the room or on their way in.
func (r *Room) Connections() int { return len(r.members) }

// Abandon ends every connection with a reason. It asks nothing of the lobby or the run, so it
// also works for a room that has failed. The room is of no use afterwards.
func (r *Room) Abandon(why *lobby.Refusal) {
	for _, m := range r.members {
		refuse(m.conn, why)
	}
	r.members = nil
}

func (r *Room) connect(now time.Duration, a *Arrival) {
	r.now = now
	r.lastPeer++
	m := &member{id: r.lastPeer, conn: a.conn, device: a.Hello.Device}
	r.members = append(r.members, m)
	origin := lobby.Origin{Machine: a.Remote.Machine, Account: a.account, Relayed: a.Remote.Relayed}
	origin.Proven = a.Remote.Fingerprint != lobby.Fingerprint{}
	if !r.options.Dedicated {
		origin.Address = a.Remote.Address
	}
	r.lobby.Connect(now, m.id, origin)
	r.receive(m, a.msg)
}

func (r *Room) member(id session.Peer) *member {
	if i := slices.IndexFunc(r.members, func(m *member) bool { return m.id == id }); i >= 0 {
		return r.members[i]
	}
	return nil
}

func (r *Room) read(now time.Duration) {
	r.now = now
	for _, m := range slices.Clone(r.members) {
		for i := 0; i < pollBatch && m.conn != nil; i++ {
			msg, err := m.conn.Poll()
			if err != nil {
				r.lobby.Disconnect(now, m.id)
				r.dispatch()
			}
			if msg == nil {
				break
			}
			r.receive(m, msg)
		}
	}
}

func (r *Room) receive(m *member, msg []byte) {
	if r.lobby.Receive(r.now, m.id, msg) && r.session != nil {
		r.session.Receive(r.now, m.id, msg)
	}
	r.dispatch()
}

func (r *Room) send(messages []session.Message) {
	for _, msg := range messages {
		if m := r.member(msg.To); m != nil {
			m.conn.Send(msg.Lane, msg.Data)
		}
	}
}

func (r *Room) flush() {
	r.dispatch()
	for _, m := range r.members {
		m.conn.Flush()
	}
}

func (r *Room) release(e lobby.Released) {
	m := r.member(e.Peer)
	if r.session != nil {
		r.session.Detach(m.id)
	}
	hangUp(m.conn, e.Why)
	m.conn = nil
	r.members = slices.DeleteFunc(r.members, func(other *member) bool { return other == m })
}

// hangUp ends a connection, and waits for its last words unless nothing gets through.
func hangUp(conn transport.Conn, why *lobby.Refusal) {
	if why.Reason == lobby.Silent {
		conn.Abort()
	} else {
		conn.Close()
	}
}

// dispatch carries out what the lobby and the session have to say, which each may cause in the other.
func (r *Room) dispatch() {
	for {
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
		if len(fromLobby) > 0 {
			r.followSeats()
			r.seats.update(r.device, r.lobby)
		} else if len(fromSession) == 0 {
			return
		}
	}
}

// followSeats tells the session who flies which seats, and reports the device's first.
func (r *Room) followSeats() {
	places := r.lobby.Places()
	if !r.seated && places.Set() != 0 {
		r.seated = true
		roster := r.lobby.Roster()
		r.device.Emit(Seated{
			Seat: places.First(), Places: places, Ticket: r.options.Tickets[0], RoomID: roster.ID, Room: roster.Name,
			Fingerprint: r.device.Fingerprint, Again: r.now != 0,
		})
	}
	if r.state == running {
		r.run.setPlaces(r.lobby)
		r.lobby.Guests(func(id session.Peer, _ uint8) { r.session.SetPeerSeats(id, r.lobby.PlacesOf(id).Set()) })
	}
}

// enter puts a seat's ship into the run, unless its pilot rests or has left.
func (r *Room) enter(seat uint8) {
	if m := r.lobby.Roster().Seats[seat]; m.Flies() {
		r.session.Enter(seat, m.Pilot)
	}
}

func (r *Room) onLobby(event lobby.Event) {
	if r.options.OnLobby != nil {
		r.options.OnLobby(event)
	}
	switch e := event.(type) {
	case lobby.Admitted:
		r.member(e.Peer).app = e.Build.Describe()
		r.noteAdmitted(r.member(e.Peer).device)
		if e.Seat != session.NoSeat {
			r.vouchFor(e.Peer, e.Seat)
		}
		if r.state == running {
			r.session.Attach(e.Peer, e.Seat, true)
		}
	case lobby.Entered:
		own := r.lobby.Roster().Seats[e.Seat].Host
		if !own {
			r.vouchFor(e.Peer, e.Seat)
		}
		if r.state == running && (own || r.session.HasState(e.Peer)) {
			r.enter(e.Seat)
		}
	case lobby.Unseated:
		r.device.Emit(Unseated(e))
	case lobby.Released:
		r.release(e)
	case lobby.Parked:
		if r.state == running {
			r.session.Park(e.Seat)
		}
	case lobby.Freed:
		r.freed[e.Seat] = true
		if r.state == running {
			r.noteFreed(r.seats[e.Seat])
			r.session.Leave(e.Seat)
		}
	case lobby.Directed:
		r.obey(e)
	case lobby.Line:
		r.device.Emit(Chat(e))
	}
}

func (r *Room) vouchFor(id session.Peer, seat uint8) {
	roster := r.lobby.Roster()
	if m := roster.Seats[seat]; m.HasRelay && r.device.Vouch != nil && r.member(id) != nil {
		r.member(id).conn.Send(session.Reliable, append([]byte{typeVoucher}, r.device.Vouch(roster.ID, m.Device)...))
	}
}

func (r *Room) onSession(event session.Event) {
	switch e := event.(type) {
	case session.Applied:
		r.device.Emit(Applied(e))
	case session.Restored:
		r.device.Emit(Restored{Restored: e, Epoch: r.run.Run().Epoch})
	case session.Arrived:
		for seat := range r.lobby.PlacesOf(e.Peer).Set().All() {
			r.enter(seat)
		}
	case session.Diverged:
		desync := Desync{Diverged: e, Run: r.run.Run(), HostApp: r.lobby.Roster().HostApp, ClientApp: "unknown"}
		if m := r.member(e.Peer); m != nil {
			desync.ClientApp = m.app
		}
		r.device.Emit(desync)
	case session.Failed:
		r.lobby.Drop(r.now, e.Peer, e.Err)
	}
}
