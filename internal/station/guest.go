package station

import (
	"errors"
	"fmt"
	"time"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/predict"
	"darkcosmos/lobby"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// HostLoss is what a client does when its link ends without a goodbye.
type HostLoss uint8

// The choices.
const (
	// EndOnLoss gives up.
	EndOnLoss HostLoss = iota
	// RetryOnLoss keeps asking the host, and its successors, for as long as a seat is kept.
	RetryOnLoss
	// TakeOverOnLoss also becomes the host when its turn comes.
	TakeOverOnLoss
)

// GuestOptions say how a room is joined.
type GuestOptions struct {
	// Room picks one of the host's rooms, unless it is 0.
	Room uint64
	// Adopt takes the host's content for this room, if it differs.
	Adopt bool
	// Ready marks the pilot as ready at once.
	Ready    bool
	Spectate bool
	// Rejoin reclaims the seat that a ticket holds.
	Rejoin          bool
	Password, Token string
	Tickets         []lobby.Ticket
	OnHostLoss      HostLoss
	// Open asks a dedicated server for a room of the pilot's own, with that name and with Password.
	Open string

	openKey    []byte
	remembered tokens
}

// Target is a host to dial.
type Target struct {
	Address string
	// Fingerprint is the only one accepted, unless it is zero.
	Fingerprint lobby.Fingerprint
	// Name is what messages call it.
	Name string
}

// Guest is a client's side of one room, over as many connections as it takes.
type Guest struct {
	device   *Device
	endpoint transport.Endpoint
	options  GuestOptions
	// Either link is the admitted connection, or search is looking for one, or the guest is done.
	link   *link
	search *search
	// lobby and host belong to the latest admitted connection, and outlast it.
	lobby *lobby.Client
	host  Target

	session *session.Client
	// attached is true once link has announced the session's run; resumed is what to report
	// when its state arrives.
	attached bool
	resumed  func(tick uint32) Event
	flight   *flight
	company  company
	now      time.Duration
	err      error

	ship        predict.Ship
	unconfirmed []session.Input
	predicted   game.Pose
	predicting  bool
}

// link is one connection to one host.
type link struct {
	Target
	conn  transport.Conn
	lobby *lobby.Client // nil until the connection is established
}

// NewGuest starts to join a room. It may replace the device's content with the host's.
func NewGuest(now time.Duration, d *Device, endpoint transport.Endpoint, target Target, options GuestOptions) *Guest {
	g := &Guest{device: d, endpoint: endpoint, options: options, host: target}
	g.search = &search{since: now, candidates: []*candidate{{link: link{Target: target}, rank: formerHost}}}
	return g
}

// Done reports whether the guest has left, and why if it did not choose to.
func (g *Guest) Done() (bool, error) { return g.link == nil && g.search == nil, g.err }

// Poll takes in what has arrived, and sends what is waiting.
func (g *Guest) Poll(now time.Duration) {
	g.read(now)
	g.flush()
}

func (g *Guest) read(now time.Duration) {
	g.now = now
	if g.search != nil {
		g.seek()
	}
	// A second's worth at a time keeps a flooding host from freezing the window.
	for i := 0; i < 4*pollBatch && g.link != nil; i++ {
		msg, err := g.link.conn.Poll()
		if err != nil {
			g.loseLink(err)
		}
		if msg == nil {
			break
		}
		if g.lobby.Receive(now, msg) && g.attached {
			g.session.Receive(msg)
		}
		g.pump()
	}
}

// Beat is one frame of the client's clock, with its own pilot's input.
func (g *Guest) Beat(now time.Duration, in session.Input) {
	g.read(now)
	if g.flight.active() {
		g.session.Frame(now, g.flight.steer(in, g.Request))
		g.predict()
	}
	if g.link != nil {
		g.lobby.Advance(now)
	}
	g.flush()
}

func (g *Guest) flush() {
	if g.pump(); g.link != nil {
		g.link.conn.Flush()
	}
}

// pump carries out what the lobby and the session have to say.
func (g *Guest) pump() {
	g.pumpSession()
	if g.link == nil {
		return
	}
	for _, e := range g.link.output() {
		g.onLobby(e)
	}
	roster := g.lobby.Roster()
	g.company.update(g.device, &roster, g.lobby.Seat())
}

// output sends what the link's lobby has to send, and returns its events.
func (l *link) output() []lobby.Event {
	messages, events := l.lobby.Output()
	for _, m := range messages {
		l.conn.Send(m.Lane, m.Data)
	}
	return events
}

func (g *Guest) onLobby(event lobby.Event) {
	switch e := event.(type) {
	case lobby.Started:
		g.begin(e)
	case lobby.Line:
		g.device.Emit(Chat(e))
	case lobby.Ended:
		g.lose(e.Why, false)
	}
}

// admitted makes a link that was welcomed the guest's own.
func (g *Guest) admitted(l *link, welcome lobby.Welcomed) {
	again := g.lobby != nil
	g.link, g.lobby, g.host = l, l.lobby, l.Target
	roster := g.lobby.Roster()
	g.device.Emit(Seated{
		Seat: welcome.Seat, Ticket: welcome.Ticket, RoomID: roster.ID, Room: roster.Name,
		Address: l.Address, Fingerprint: l.Fingerprint, Again: again,
	})
	if g.flight.active() && !roster.Running {
		g.abandonRun()
	}
	if g.options.Ready && !g.options.Spectate {
		g.lobby.Wish(true, g.device.Pilot.Setup)
	}
}

// lose handles the end of the admitted link. With mend it is tried again whatever OnHostLoss says.
func (g *Guest) lose(why *lobby.Refusal, mend bool) {
	if why.Reason == lobby.Silent {
		g.link.conn.Abort()
	} else {
		g.link.conn.Close()
	}
	g.link = nil
	if g.detach(); g.err != nil {
		return
	}
	switch {
	case mend, why.Reason == lobby.HandedOver && g.flight.active(),
		(why.Reason == lobby.Silent || why.Reason == lobby.Restarting) && g.options.OnHostLoss != EndOnLoss:
		g.startSearch(why)
	case why.Reason == lobby.Kicked:
		g.quit(&Departure{Kicked, why.Text})
	default:
		g.quit(&Departure{HostLost, why.Text})
	}
}

// Leave says goodbye.
func (g *Guest) Leave() { g.quit(nil) }

func (g *Guest) quit(err error) {
	if g.link != nil {
		g.lobby.Leave()
		g.link.output()
		g.link.conn.Close()
	}
	g.endSearch()
	g.link, g.attached, g.err = nil, false, err
	reason := Left
	if departure, ok := errors.AsType[*Departure](err); ok {
		reason = departure.Reason
	} else if err != nil {
		reason = HostLost
	}
	if g.flight.active() {
		g.finish(reason)
	}
}

// adopt compares a refusing host's content with the device's, and takes it if the player allows.
func (g *Guest) adopt(l *link, encoded []byte) error {
	theirs, err := content.Decode(encoded)
	if err != nil {
		return l.rejection(lobby.WrongContent, fmt.Sprintf("its settings differ, and cannot be used here: %v.", err))
	}
	if differences := content.Diff(theirs, g.device.Content); !g.options.Adopt && !onlyDefaultSpawn(l, differences) {
		rejection := l.rejection(lobby.WrongContent, describeDifferences(differences))
		rejection.Differences = differences
		return rejection
	}
	g.device.Content = theirs
	l.lobby.Adopt(theirs.Hash(), theirs.ArenaHash())
	return nil
}

func (l *link) rejection(reason lobby.Reason, text string) *Rejection {
	account := l.lobby.Account()
	return &Rejection{Reason: reason, Message: fmt.Sprintf("Can't join %s: %s", l.Name, text), SignedIn: account != nil && account.ID != 0}
}
