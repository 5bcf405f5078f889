package station

import (
	"errors"
	"time"

	"darkcosmos/internal/datadir/saves"
	"darkcosmos/lobby"
	"darkcosmos/session"
	"darkcosmos/transport"
)

const (
	// maxMissed is how many late beats a host makes up for. After a longer freeze it just goes on.
	maxMissed = 8
	// lingerTimeout is how long a host that is leaving waits for its clients to reach the run's end.
	lingerTimeout = 10 * time.Second
)

// Player is one device in one room: as its host, or as a guest that may become the host.
type Player struct {
	device *Device
	router Router
	// Exactly one of the two is set.
	room  *Room
	guest *Guest

	now time.Duration
	// leaveBy is set once a host wants to leave.
	leaveBy        time.Duration
	handOver, gone bool
}

// NewHost opens a room on an endpoint.
func NewHost(d *Device, endpoint transport.Endpoint, options RoomOptions) *Player {
	p := newPlayer(d, endpoint)
	p.room = NewRoom(d, options)
	return p
}

// NewJoiner starts to join a room from an endpoint.
func NewJoiner(now time.Duration, d *Device, endpoint transport.Endpoint, target Target, options GuestOptions) *Player {
	p := newPlayer(d, endpoint)
	p.guest = NewGuest(now, d, endpoint, target, options)
	return p
}

func newPlayer(d *Device, endpoint transport.Endpoint) *Player {
	p := &Player{device: d}
	p.router = Router{Listeners: []transport.Listener{endpoint}, Route: p.route}
	return p
}

func (p *Player) route(hello *lobby.Hello) (*Room, *lobby.Refusal) {
	switch {
	case p.guest != nil:
		return nil, p.guest.answer()
	case hello.Open != "":
		return nil, &lobby.Refusal{Reason: lobby.NoRoom, Text: "only a dedicated server opens rooms for others."}
	case p.leaveBy != 0, hello.Room != 0 && hello.Room != p.room.lobby.Roster().ID:
		return nil, errNoRoom
	}
	return p.room, nil
}

// Poll takes in what has arrived, and sends what is waiting.
func (p *Player) Poll(now time.Duration) {
	if p.now = now; p.gone {
		return
	}
	if p.guest != nil {
		p.guest.Poll(now)
	}
	p.settle()
	if p.router.Poll(now); p.room != nil {
		p.room.Poll(now)
	}
}

// Beat is one beat of the device's clock. missed counts those that passed unserved before it.
func (p *Player) Beat(now time.Duration, missed int, in session.Input) {
	if p.now = now; p.gone {
		return
	}
	p.router.Poll(now)
	if p.guest != nil {
		// A client catches up through its queue. Frames in a burst would only find it empty.
		p.guest.Beat(now, in)
	} else {
		for range 1 + min(missed, maxMissed) {
			p.room.Beat(now, in)
			in.Dash, in.Decoy = false, false
		}
	}
	p.settle()
}

// settle makes the changes of role that are due.
func (p *Player) settle() {
	if p.guest != nil {
		if p.gone, _ = p.guest.Done(); p.guest.turnHasCome() {
			p.room, p.guest = p.guest.takeOver(), nil
		}
	} else if p.leaveBy != 0 && (p.room.Settled() || p.now >= p.leaveBy) {
		p.room.Close(p.handOver)
		p.gone = true
	}
	if p.gone {
		p.router.Close()
	}
}

// Leave says goodbye. With handOver a host passes its run on, and without it ends the room for all.
func (p *Player) Leave(handOver bool) {
	switch {
	case p.gone || p.leaveBy != 0:
		return
	case p.guest != nil:
		p.guest.Leave()
	default:
		p.leaveBy, p.handOver = p.now+lingerTimeout, handOver
	}
	p.settle()
}

// Done reports whether the device is out of the room, and why if it did not choose to be.
func (p *Player) Done() (bool, error) {
	if p.guest != nil {
		return p.guest.Done()
	}
	return p.gone, nil
}

var (
	errNotHost   = errors.New("Only the host can do that.")
	errNotInRoom = errors.New("This device is not connected to a room.")
)

// Hosted returns the room, or an error if this device is not its host.
func (p *Player) Hosted() (*Room, error) {
	if p.room == nil {
		return nil, errNotHost
	}
	return p.room, nil
}

// Wish sets the pilot's ready mark, and its setup for the next run. A host is always ready.
func (p *Player) Wish(ready bool, setup []byte) error {
	p.device.Pilot.Setup = setup
	switch {
	case p.room != nil:
		return p.room.lobby.SetSetup(setup)
	case p.guest.link == nil:
		return errNotInRoom
	}
	p.guest.lobby.Wish(ready, setup)
	return nil
}

// Say sends a line of chat.
func (p *Player) Say(text string) error {
	switch {
	case p.room != nil:
		return p.room.lobby.Say(p.now, text)
	case p.guest.link == nil:
		return errNotInRoom
	}
	return p.guest.lobby.Say(text)
}

// Request sends a wish for the device's own pilot, such as a pick or a pause.
func (p *Player) Request(c session.Command) error {
	if p.room == nil {
		return p.guest.Request(c)
	}
	if seat := p.room.lobby.Seat(); seat != session.NoSeat {
		c.Pilot = seat
	}
	return p.room.Request(c)
}

// TakeOver offers this device as the new host of a run whose host is lost.
func (p *Player) TakeOver() error {
	if p.guest == nil || !p.guest.canTakeOver() {
		return errors.New("This device cannot take over the run.")
	}
	p.guest.planTakeOver(hostGrace)
	return nil
}

// Save returns the run as it is now. Any pilot's device can save it, and later host it.
func (p *Player) Save() (*saves.Run, error) {
	if p.room != nil {
		return p.room.Save()
	}
	g := p.guest
	if !g.flight.active() || !g.session.Loaded() || g.flight.seat == session.NoSeat {
		return nil, errors.New("This device has no ship in a run.")
	}
	if g.flight.onServer {
		return nil, errors.New("The server keeps this run and its gold, so it cannot be saved here.")
	}
	return g.flight.save(g.session.Run(), g.lobby.Roster(), g.session.Snapshot()), nil
}
