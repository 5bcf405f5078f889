package station

import (
	"slices"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/datadir/saves"
	"darkcosmos/lobby"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// pollBatch is the most messages that one connection gets to deliver in a turn, so that none can
// keep the tick waiting.
const pollBatch = 64

// RoomOptions say how a room is hosted.
type RoomOptions struct {
	// ID is random and not 0. A resumed run keeps the one that it was saved with.
	ID   uint64
	Name string
	// Seated gives the device's own pilot a seat.
	Seated bool
	// PasswordKey is from lobby.PasswordKey, or nil.
	PasswordKey []byte
	// Seed fixes the seed of every run, which is otherwise random.
	Seed *uint64
	// Ticks ends each run at that tick, unless it is 0.
	Ticks uint32
	// StartWith starts the first run once that many pilots are ready, unless it is 0.
	StartWith int
	// Countdown, unless it is 0, makes the room a dedicated server's: it starts every run that long
	// after all in it, and at least StartWith, are ready, and nobody can take it over.
	Countdown time.Duration
	// OnLobby hears the lobby's events on the tick. It may be nil.
	OnLobby func(lobby.Event)
	// Resume makes the first run go on from a saved one, whose content the device must have.
	Resume *saves.Run
}

// Room is the host's side of one room.
type Room struct {
	device  *Device
	options RoomOptions
	build   lobby.Build
	lobby   *lobby.Host
	// session stays after its run has ended, for clients that still need the end.
	session  *session.Host
	flight   *flight
	company  company
	members  []*member
	lastPeer session.Peer
	runs     uint32
	now      time.Duration
	// startAt is when the countdown ends, or 0 if there is none.
	startAt time.Duration
}

// member is one connection of a room.
type member struct {
	id   session.Peer
	conn transport.Conn
	app  string
}

// NewRoom opens a room.
func NewRoom(d *Device, options RoomOptions) *Room {
	config := d.hostConfig()
	r := &Room{device: d, options: options, build: config.Build}
	if saved := options.Resume; saved != nil {
		seat := session.NoSeat
		if options.Seated {
			seat = saved.Seat
		}
		roster := saved.Roster
		roster.Name, roster.Closed = options.Name, false
		r.lobby, r.runs, r.company = lobby.ResumeHost(config, roster, seat), saved.Run.Number, roster.Seats
	} else {
		r.lobby = lobby.NewHost(config, options.ID, options.Name)
		if options.Seated {
			d.Emit(Seated{Ticket: r.lobby.Sit(d.Pilot), RoomID: options.ID, Room: options.Name, Fingerprint: d.Fingerprint})
		}
	}
	if options.PasswordKey != nil {
		r.lobby.SetPassword(options.PasswordKey)
	}
	return r
}

// Lobby gives access to the room's seats, chat and choices. What a call sends goes out with the next Poll.
func (r *Room) Lobby() *lobby.Host { return r.lobby }

// Status is the room as discovery shows it.
func (r *Room) Status() discovery.Room {
	roster := r.lobby.Roster()
	status := discovery.Room{
		ID: roster.ID, Name: roster.Name, MaxPilots: session.Seats, Password: roster.HasPassword(), Closed: roster.Closed,
		Protocol: r.build.Protocol, Rules: r.build.Rules, Channel: r.build.Channel, ContentHash: statusHash(r.build),
		Fingerprint: r.device.Fingerprint,
	}
	if status.Pilots, _ = roster.Count(); roster.Running {
		status.Phase = discovery.Running
	}
	return status
}

func (r *Room) connect(now time.Duration, conn transport.Conn, hello []byte, account *lobby.Account) {
	r.now = now
	r.lastPeer++
	m := &member{id: r.lastPeer, conn: conn}
	r.members = append(r.members, m)
	remote, _ := conn.Remote()
	if r.dedicated() {
		remote.Address = ""
	}
	r.lobby.Connect(now, m.id, lobby.Origin{Machine: remote.Machine, Address: remote.Address, Account: account})
	r.receive(m, hello)
}

func (r *Room) member(id session.Peer) *member {
	if i := slices.IndexFunc(r.members, func(m *member) bool { return m.id == id }); i >= 0 {
		return r.members[i]
	}
	return nil
}

// Poll takes in what has arrived, and sends what is waiting.
func (r *Room) Poll(now time.Duration) {
	r.read(now)
	r.flush()
}

func (r *Room) read(now time.Duration) {
	r.now = now
	for _, m := range slices.Clone(r.members) {
		for i := 0; i < pollBatch && m.conn != nil; i++ {
			msg, err := m.conn.Poll()
			if err != nil {
				r.lobby.Disconnect(now, m.id)
				r.pump()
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
	r.pump()
}

// Beat is one beat of the host's clock, with its own pilot's input.
func (r *Room) Beat(now time.Duration, in session.Input) {
	r.read(now)
	if r.startDue() {
		if err := r.Start(); err != nil {
			r.device.Emit(Notice{Text: err.Error()})
		}
	}
	var behind [session.Seats]time.Duration
	if r.flight.active() {
		if r.flight.autopilot != nil {
			r.flight.autopilot.Host = true
		}
		r.session.Beat(r.flight.steer(in, r.session.Request))
		behind = r.session.Behind()
		r.pump()
		if end := r.session.Last().End; end != session.Running {
			r.finish(endingOf(end))
			r.lobby.EndRun()
		}
	} else if !r.Settled() {
		r.session.Beat(in)
	}
	r.lobby.Advance(now, behind)
	r.flush()
}

func (r *Room) dedicated() bool { return r.options.Countdown > 0 }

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

// Settled is false while a client still lacks the end of the last run.
func (r *Room) Settled() bool { return r.session == nil || r.flight.active() || r.session.Delivered() }

// Close says goodbye to everyone. With handOver a run goes on at the successor, if there is one.
func (r *Room) Close(handOver bool) {
	r.lobby.Close(r.now, handOver)
	r.flush()
	if r.flight.active() {
		r.finish(Left)
	}
}
