package lobby

import "darkcosmos/session"

// Event is something that a Host or Client reports.
type Event interface{ lobbyEvent() }

// Admitted reports that a host has let a peer in.
type Admitted struct {
	Peer  session.Peer
	Seat  uint8 // its first pilot's, or session.NoSeat for a spectator
	Pilot session.Pilot
	Build Build
	// Account is the ID of a signed-in pilot, or 0.
	Account uint64
	// Returning is true when the seat was kept, with its ship.
	Returning bool
	// Hello is what the peer has said of itself.
	Hello *Hello
}

// Released tells a host's driver to close a connection, once what was sent has arrived.
type Released struct {
	Peer session.Peer
	Why  *Refusal
}

// Entered reports that a device which is in the room flies a seat from now on: with a further
// pilot, or with one who has rested. The ship enters unless its Member is Resting.
// Peer means nothing if the seat's Member is the Host's.
type Entered struct {
	Peer session.Peer
	Seat uint8
}

// Unseated reports that one of this device's pilots has got no seat, or has lost it. Its place is free.
type Unseated struct {
	Place int
	Why   *Refusal
}

// Parked reports that a host now keeps a seat for a pilot without a link, or for one who rests.
type Parked struct{ Seat uint8 }

// Freed reports that a host has freed a seat.
type Freed struct{ Seat uint8 }

// Welcomed reports that the client is in the room.
type Welcomed struct {
	Seat   uint8
	Ticket Ticket // zero for a spectator
}

// ContentFetched holds the content of a host that refused the client's. Client.Adopt may follow.
type ContentFetched struct{ Content []byte }

// Asking reports that the host is being asked for a waiting ship, or for its seat, on the client's behalf.
type Asking struct {
	Ship     Ship
	SeatOnly bool
}

// Started tells a client of a run: at its start, or on being admitted during it.
type Started struct {
	Run session.Run
	// NeedsState is false when the client builds tick 0 along with the host.
	NeedsState bool
}

// Ended reports that the host refused the client or ended its link, or that the link timed out.
type Ended struct{ Why *Refusal }

func (Admitted) lobbyEvent()       {}
func (Released) lobbyEvent()       {}
func (Entered) lobbyEvent()        {}
func (Unseated) lobbyEvent()       {}
func (Parked) lobbyEvent()         {}
func (Freed) lobbyEvent()          {}
func (Welcomed) lobbyEvent()       {}
func (ContentFetched) lobbyEvent() {}
func (Asking) lobbyEvent()         {}
func (Started) lobbyEvent()        {}
func (Ended) lobbyEvent()          {}
func (Line) lobbyEvent()           {}

// room is what a host and a client both keep.
type room struct {
	roster Roster
	// party is the Key of this device's seats, and locals are the pilots that it wants in them.
	party    TicketKey
	locals   Locals
	chat     []Line
	health   [session.Seats]Health
	messages []session.Message
	events   []Event
}

// Roster returns the room as it is now.
func (r *room) Roster() Roster { return r.roster }

// Chat returns the last 50 lines, oldest first. The slice is never changed afterwards.
func (r *room) Chat() []Line { return r.chat }

// Health returns the host's latest view of each seat's link.
func (r *room) Health() [session.Seats]Health { return r.health }

// Output returns the messages to send and the events since the last call.
func (r *room) Output() ([]session.Message, []Event) {
	messages, events := r.messages, r.events
	r.messages, r.events = nil, nil
	return messages, events
}

func (r *room) remember(line Line) {
	r.chat = append(r.chat[max(0, len(r.chat)+1-chatHistory):len(r.chat):len(r.chat)], line)
}

func (r *room) emit(e Event) { r.events = append(r.events, e) }

func (r *room) send(to session.Peer, msg []byte) { r.sendBy(session.Reliable, to, msg) }

func (r *room) sendBy(lane session.Lane, to session.Peer, msg []byte) {
	if msg != nil {
		r.messages = append(r.messages, session.Message{To: to, Lane: lane, Data: msg})
	}
}
