package netplay

import (
	"errors"
	"time"

	"darkcosmos/lobby"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// lingerTimeout is how long a host that is leaving waits for its clients to reach the run's end.
const lingerTimeout = 10 * time.Second

// Player is one device in one room: as its host, or as a guest that may become the host.
type Player struct {
	device   *Device
	endpoint transport.Endpoint
	router   Router
	// Either room and caller are set, or guest is.
	room   *Room
	caller *caller
	guest  *guest

	now     time.Duration
	offline bool
	// leaveBy is set once a host wants to leave.
	leaveBy  time.Duration
	handOver bool
}

// Host opens a room on an endpoint.
func Host(d Device, endpoint transport.Endpoint, options RoomOptions) *Player {
	p := newPlayer(&d, endpoint)
	p.becomeHost(newRoom(&d, options))
	return p
}

// Join starts to join a room from an endpoint. If that fails, Done says why.
func Join(now time.Duration, d Device, endpoint transport.Endpoint, host Target, options GuestOptions) *Player {
	p := newPlayer(&d, endpoint)
	p.guest = newGuest(now, &d, endpoint, host, options)
	return p
}

func newPlayer(d *Device, endpoint transport.Endpoint) *Player {
	p := &Player{device: d, endpoint: endpoint}
	p.router = Router{Game: d.Rules.Build().Game, Listener: endpoint, Arrive: p.arrive, call: p.onCall}
	return p
}

func (p *Player) becomeHost(room *Room) {
	p.room, p.caller, p.guest = room, newCaller(room, p.endpoint), nil
}

func (p *Player) becomeGuest(other referral) {
	p.caller.close()
	guest := p.room.becomeGuest(p, other)
	p.room, p.caller, p.guest = nil, nil, guest
}

func (p *Player) onCall(conn transport.Conn, from side) {
	if p.guest != nil {
		p.guest.onCall(conn, from)
	} else {
		p.caller.accept(p.now, conn, from)
	}
}

func (p *Player) arrive(a *Arrival) {
	switch {
	case p.guest != nil:
		a.Refuse(p.guest.answer(a))
	case a.Hello.Open != "":
		a.Refuse(&lobby.Refusal{Reason: lobby.NoRoom, Text: "only a dedicated server opens rooms for others."})
	case p.leaveBy != 0, a.Hello.Room != 0 && a.Hello.Room != p.room.lobby.Roster().ID:
		a.Refuse(noSuchRoom)
	default:
		roster, own := p.room.lobby.Roster(), p.device.Fingerprint
		if roster.Vouches(a.Hello.Crew, a.Hello.Device, own) {
			a.conn.Send(session.Reliable, append([]byte{typeProof}, roster.Prove(own, a.Hello.Device)...))
		}
		a.Enter(p.now, p.room)
	}
}

// Poll takes in what has arrived, and sends what is waiting. Calling it between beats, when the
// transport has something, takes up to a beat off each message's way.
func (p *Player) Poll(now time.Duration) {
	if p.gone() {
		return
	}
	p.now = now
	if p.guest != nil {
		p.guest.poll(now)
	}
	p.router.Poll(now)
	if p.room != nil {
		p.room.Poll(now)
	}
	p.settle()
}

// Beat is one beat of the device's clock. Call it session.TickRate times a second.
// missed counts the beats that passed unserved before this one.
func (p *Player) Beat(now time.Duration, missed int) {
	if p.gone() {
		return
	}
	p.now = now
	if p.guest != nil {
		// A client catches up through its queue. Frames in a burst would only find it empty.
		p.guest.beat(now, missed)
		p.router.Poll(now)
	} else {
		p.router.Poll(now)
		p.room.Beat(now, missed)
	}
	p.settle()
}

// settle makes the changes of role that are due.
func (p *Player) settle() {
	switch {
	case p.guest != nil:
		if p.guest.turnHasCome() {
			p.becomeHost(p.guest.becomeHost())
		}
	case p.leaveBy == 0:
		if other, yield := p.caller.advance(p.now); yield {
			p.becomeGuest(other)
		}
	case p.room.state != delivering || p.now >= p.leaveBy:
		p.caller.close()
		p.room.Close(p.handOver)
	}
	if p.gone() {
		p.router.Close()
	}
}

// Leave says goodbye. With handOver a host passes its run on, and without it ends the room for all.
// Keep calling Beat until Done.
func (p *Player) Leave(handOver bool) {
	switch {
	case p.gone() || p.leaveBy != 0:
		return
	case p.guest != nil:
		p.guest.becomeGone(nil)
	default:
		p.leaveBy, p.handOver = p.now+lingerTimeout, handOver
	}
	p.settle()
}

// Done reports whether the device is out of the room, and why if it did not choose to be.
func (p *Player) Done() (bool, error) {
	if p.guest != nil {
		return p.guest.state == gone, p.guest.err
	}
	return p.room.state == closed, p.room.err
}

func (p *Player) gone() bool {
	done, _ := p.Done()
	return done
}

// Hosted returns the room, or ErrNotHost.
func (p *Player) Hosted() (*Room, error) {
	if p.room == nil {
		return nil, ErrNotHost
	}
	return p.room, nil
}

// Wish sets the first pilot's ready mark, and its setup for the next run. A host is always ready.
func (p *Player) Wish(ready bool, setup []byte) error {
	p.device.Pilot.Setup = setup
	switch {
	case p.room != nil:
		return p.room.lobby.SetSetup(setup)
	case !p.guest.linked():
		return ErrNotInRoom
	}
	p.guest.lobby.Wish(ready, setup)
	return nil
}

// Say sends a line of chat.
func (p *Player) Say(text string) error {
	switch {
	case p.room != nil:
		return p.room.lobby.Say(p.now, text)
	case !p.guest.linked():
		return ErrNotInRoom
	}
	return p.guest.lobby.Say(text)
}

// Order asks a dedicated server for a change to the signed-in pilot. Status.Account has the answer.
func (p *Player) Order(order []byte) error {
	if p.guest == nil || !p.guest.linked() {
		return ErrNotInRoom
	}
	if !signedIn(p.guest.lobby) {
		return errors.New("This device is not signed in to a server.")
	}
	p.guest.lobby.Order(order)
	return nil
}

// Request sends a wish for the device's first pilot: a command of the game, a pause or a resume.
func (p *Player) Request(c session.Command) error {
	own, err := p.own()
	if err != nil {
		return errNoRun
	}
	if seat := own.Places().First(); seat != session.NoSeat || c.Kind == session.KindPause {
		c.Pilot = seat
	}
	return p.request(c)
}

func (p *Player) request(c session.Command) error {
	switch {
	case p.room != nil:
		return p.room.Request(c)
	case p.guest.state != following:
		return errNoRun
	}
	return p.guest.request(c)
}

// Foresee fills o with what a picture needs to run ahead of the rows. Call it after Beat. It returns false outside a run.
func (p *Player) Foresee(o *session.Outlook) bool {
	run := p.run()
	if run.active() {
		run.Foresee(o)
	}
	return run.active()
}

func (p *Player) run() *localRun {
	if p.guest != nil {
		return p.guest.run
	}
	return p.room.run
}

// Save returns the run as it is now. Any pilot's device can save it, and later host it.
func (p *Player) Save() (*Saved, error) {
	g := p.guest
	switch {
	case g == nil:
		return p.room.Save()
	case !g.run.active() || !g.run.started || g.run.places.Set() == 0:
		return nil, errors.New("This device has no ship in a run.")
	case !g.session.InSync():
		return nil, errors.New("This device is out of sync, and can save again once it has the host's state.")
	case signedIn(g.lobby):
		return nil, errors.New("The server keeps this run and its gold, so it cannot be saved here.")
	}
	return g.run.save(g.lobby.Roster()), nil
}

// TakeOver offers this device as the new host, while Status.CanTakeOver.
func (p *Player) TakeOver() error {
	if p.guest == nil || !p.guest.canTakeOver() {
		return errors.New("This device cannot take over the run.")
	}
	p.guest.search.chosen, p.guest.search.takeOverAt = true, p.now
	return nil
}

// Sighted tells of a host that is announced with this room's ID, while Status.Seeking. Say it again
// every second for as long as it is there. A Target with no Fingerprint is the room at its relay.
func (p *Player) Sighted(host Target) {
	host.Name = ""
	switch {
	case p.guest == nil:
		p.caller.want(host, maxCalls)
	case p.guest.state == searching:
		p.guest.sighted(host)
	}
}

// SetOffline says whether the device has no network at all. It then waits, and never hosts.
func (p *Player) SetOffline(offline bool) {
	p.offline = offline
	if p.guest != nil {
		p.guest.offline = offline
	}
}
