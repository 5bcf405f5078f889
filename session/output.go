package session

// Peer names the other end of one connection. A peer is not a seat: a spectator has none, and
// a pilot who reconnects is a new peer. A client's messages all go to the zero Peer, its host.
type Peer uint32

// NoSeat stands for the seat of a spectator, or of a host that does not fly.
const NoSeat uint8 = 0xff

// Lane says how a message must travel.
type Lane uint8

// The lanes. Order holds only within Reliable and within Bulk.
const (
	// Reliable messages arrive once and in order.
	Reliable Lane = iota
	// Unreliable messages may be lost or reordered.
	Unreliable
	// Repeat is Unreliable for a copy of what went reliably. A link that loses nothing drops it.
	Repeat
	// Bulk is like Reliable, but must not hold Reliable up.
	Bulk
)

// Message is bytes to send. Several messages may share Data, so it must not be changed.
type Message struct {
	To   Peer
	Lane Lane
	Data []byte
}

// Event is one of Applied, Restored, Arrived, Diverged and Failed.
type Event interface{ sessionEvent() }

// Applied reports each row, in order, once the game has applied it.
type Applied struct {
	Row  Row
	Tick uint32 // the game's tick after the row
	// Checksum is that of this device's state. It is set only if the row is Checked.
	Checksum uint64
}

// Restored reports that the run goes on from a snapshot.
type Restored struct {
	Snapshot *Snapshot
	Tick     uint32
	// Skipped holds the rows up to the snapshot that a client had received but not applied.
	Skipped []Row
}

// Arrived tells a host that a peer which needed the state has it, so its ship can enter.
type Arrived struct {
	Peer Peer
	Seat uint8 // the lowest of its seats
}

// Diverged reports that a client's state was not the host's. Both sides get it.
type Diverged struct {
	Peer Peer
	// Tick is the first tick after which the states differed.
	Tick uint32
	// Difference has the host's value as A and the client's as B. It is empty if the link
	// ended before the states were compared.
	Difference Difference
	// Host and Client are the two states after Tick. Only the client has both.
	Host, Client []byte
}

// Failed reports that a peer broke the protocol or a limit, and is no longer served.
// For a client it is the end of the session.
type Failed struct {
	Peer Peer
	Err  error
}

func (Applied) sessionEvent()  {}
func (Restored) sessionEvent() {}
func (Arrived) sessionEvent()  {}
func (Diverged) sessionEvent() {}
func (Failed) sessionEvent()   {}

// outbox collects what a state machine hands back.
type outbox struct {
	messages []Message
	events   []Event
}

// Output returns the messages to send and the events since the last call.
func (o *outbox) Output() ([]Message, []Event) {
	messages, events := o.messages, o.events
	o.messages, o.events = nil, nil
	return messages, events
}

func (o *outbox) send(to Peer, lane Lane, data []byte) {
	o.messages = append(o.messages, Message{To: to, Lane: lane, Data: data})
}

func (o *outbox) emit(e Event) { o.events = append(o.events, e) }
