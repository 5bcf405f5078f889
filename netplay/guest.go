package netplay

import (
	"bytes"
	"errors"
	"fmt"
	"time"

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
	// TakeOverIfConfirmed does so only once another pilot, or the relay, has lost the host too.
	TakeOverIfConfirmed
)

// GuestOptions say how a room is joined.
type GuestOptions struct {
	// Room picks one of the host's rooms, unless it is 0.
	Room uint64
	// Ready marks the device's pilots as ready at once.
	Ready bool
	// Unattended is as in lobby.Hello.
	Unattended bool
	Spectate   bool
	// Tickets reclaim a seat. Rejoin, InUse, Claim and Offers are as in lobby.Hello and lobby.Credentials.
	Tickets        []lobby.Ticket
	InUse          []lobby.TicketKey
	Rejoin, Offers bool
	Claim          string
	// Password and PasswordKey are as Password and Key in lobby.Credentials.
	Password    string
	PasswordKey []byte
	OnHostLoss  HostLoss
	// Adopt returns the rules for a host's content that differs, or says why the device stays out.
	// With nil it stays out. dedicated is true for a server.
	Adopt func(content []byte, dedicated bool) (Rules, error)

	// Token signs in at a dedicated server.
	Token string
	// Open asks a dedicated server for a new room of that name, with Room as its ID and with
	// OpenKey, unless it is nil, as its lobby.PasswordKey.
	Open    string
	OpenKey []byte
}

// Target is a host to dial.
type Target struct {
	Address string
	// Fingerprint is the only one accepted, unless it is zero.
	Fingerprint lobby.Fingerprint
	// Name is what messages call it.
	Name string
}

type guestState uint8

const (
	// joining makes the one attempt at the host that the player named.
	joining guestState = iota
	// waiting has a link, on which no run is under way.
	waiting
	// following has a link that carries the run.
	following
	// searching has lost its link, and tries the host and its successors.
	searching
	gone
)

// guest is a client's side of one room, over as many connections as it takes.
type guest struct {
	device   *Device
	endpoint transport.Endpoint
	options  GuestOptions
	state    guestState
	now      time.Duration
	offline  bool

	asking   *lobby.Asking  // while joining
	attempts []*attempt     // while joining or searching
	conn     transport.Conn // while waiting or following
	probe    probe          // likewise
	search   search         // while searching
	err      error          // once gone
	// lobby and host belong to the latest admitted connection, and outlast it. lobby is nil before.
	lobby *lobby.Client
	host  Target
	// relayed is true if that went through the relay, and hostByLAN is the last host that did not.
	relayed   bool
	hostByLAN Target
	ticket    lobby.Ticket
	seats     seatWatch
	// seated is true once the ticket has been reported, and hosted from stepping down until another host's welcome.
	seated, hosted bool
	// Before strayUntil a hello that this guest has given up on may still arrive, and take its seat.
	strayUntil time.Duration
	// referral is where the host has said that the run goes on. yielded is true from its goodbye
	// until the other host's state has come.
	referral referral
	yielded  bool

	// session and run are the latest run's, and nil before the first.
	session *session.Client
	run     *localRun
	// awaited is why the host's state is on its way, if it is, and source whose the last one was.
	awaited stateReason
	source  stateSource
	phase   phase
}

func newGuest(now time.Duration, d *Device, endpoint transport.Endpoint, host Target, options GuestOptions) *guest {
	return &guest{
		device: d, endpoint: endpoint, options: options, state: joining, now: now,
		host: host, attempts: []*attempt{{Target: host}},
	}
}

func (g *guest) linked() bool { return g.state == waiting || g.state == following }

func (g *guest) poll(now time.Duration) {
	queued := g.queued()
	g.read(now)
	if g.queued() > queued {
		g.phase.observe(now, g.lobby.Ping())
	}
	g.flush()
}

func (g *guest) beat(now time.Duration, missed int) {
	g.phase.beatAt = now
	g.read(now)
	if g.run.active() {
		g.session.Miss(missed)
		g.session.FrameAll(now, g.device.steer(g.run.places.Set()))
	}
	if g.linked() {
		g.lobby.Advance(now)
	}
	g.flush()
	g.probeHost()
}

func (g *guest) read(now time.Duration) {
	gap := now - g.now
	g.now = now
	if g.state == searching && (gap >= longGap || g.offline) {
		g.discount(gap)
	}
	g.advanceAttempts()
	if g.state == searching {
		g.endSearchIfOver()
	}
	// A second's worth at a time keeps a flooding host from freezing the window.
	for i := 0; i < 4*pollBatch && g.linked(); i++ {
		msg, err := g.conn.Poll()
		if err != nil {
			g.onBrokenLink(err)
		}
		if msg == nil {
			break
		}
		if r, ok := parseReferral(msg, g.conn); ok {
			g.referral = r
		} else if voucher, ok := bytes.CutPrefix(msg, []byte{typeVoucher}); ok {
			g.device.inherit(voucher)
		} else if g.lobby.Receive(now, msg) && g.state == following {
			g.session.Receive(msg)
		}
		g.dispatch()
	}
}

func (g *guest) flush() {
	g.dispatch()
	if g.linked() {
		g.conn.Flush()
	}
}

// dispatch carries out what the lobby and the session have to say.
func (g *guest) dispatch() {
	g.dispatchSession()
	if !g.linked() {
		return
	}
	for _, event := range output(g.lobby, g.conn) {
		switch e := event.(type) {
		case lobby.Started:
			g.becomeFollowing(e)
		case lobby.Line:
			g.device.Emit(Chat(e))
		case lobby.DirectiveDeclined:
			g.device.Emit(Notice{Text: e.Why})
		case lobby.Unseated:
			g.device.Emit(Unseated(e))
		case lobby.Ended:
			g.onGoodbye(e.Why)
		}
	}
	if !g.seated && g.lobby.Seat() != session.NoSeat {
		g.reportSeats(true)
	}
	if g.state == following {
		g.run.setPlaces(g.lobby)
	}
	g.seats.update(g.device, g.lobby)
}

func (g *guest) reportSeats(again bool) {
	roster, places := g.lobby.Roster(), g.lobby.Places()
	e := Seated{
		Seat: places.First(), Places: places, RoomID: roster.ID, Room: roster.Name,
		Address: g.host.Address, Fingerprint: g.host.Fingerprint, Again: again,
	}
	g.seated = places.Set() != 0
	if g.seated {
		e.Ticket = g.ticket
	}
	g.device.Emit(e)
}

// output sends what a lobby has to send, and returns its events.
func output(l *lobby.Client, conn transport.Conn) []lobby.Event {
	messages, events := l.Output()
	for _, m := range messages {
		conn.Send(m.Lane, m.Data)
	}
	return events
}

// becomeWaiting makes an attempt that was welcomed the guest's link.
func (g *guest) becomeWaiting(a *attempt) {
	again, before := g.state == searching, g.lobby
	g.state, g.conn, g.lobby, g.host = waiting, a.conn, a.lobby, a.Target
	g.relayed, g.ticket, g.asking, g.hosted, a.conn = a.relayed, a.lobby.Ticket(), nil, false, nil
	if !g.relayed {
		g.hostByLAN = g.host
	}
	g.endAttempts()
	roster := g.lobby.Roster()
	if again {
		g.lobby.Arrange(before.Locals()) // they may have changed since the hello
	}
	g.reportSeats(again)
	if !roster.Running {
		g.yielded = false
	}
	if !roster.Running && !roster.Resuming {
		g.abandonRun()
	}
	for place, local := range g.lobby.Locals() {
		if g.options.Ready && local.Here {
			g.lobby.SetReady(place, true)
		}
	}
}

// onBrokenLink handles a connection that has ended. Where a LAN link rides out a short outage, a
// socket to a relay breaks, so it is made again whatever the player chose for a lost host.
func (g *guest) onBrokenLink(err error) {
	if relayErr, relayed := errors.AsType[transport.RelayError](err); relayed {
		mend := !relayErr.Final() || g.options.OnHostLoss != EndOnLoss
		g.onLostLink(&lobby.Refusal{Reason: lobby.Silent, Text: relayErr.Error()}, lossBehind(relayErr), mend)
	} else {
		g.onLostLink(&lobby.Refusal{Reason: lobby.Silent, Text: fmt.Sprintf("Host disconnected: %v.", err)}, LostHost, false)
	}
}

// onGoodbye handles the lobby's end of the link: the host's last words, or its silence.
func (g *guest) onGoodbye(why *lobby.Refusal) {
	switch {
	case why.Reason == lobby.Merged:
		g.yielded = true
		g.onLostLink(why, NothingLost, true)
	case why.Reason == lobby.HandedOver:
		g.onLostLink(why, LostHost, g.run.active())
	case why.Reason == lobby.Replaced && g.now < g.strayUntil:
		g.onLostLink(&lobby.Refusal{Reason: lobby.Silent, Text: why.Text}, NothingLost, true)
	case why.Reason == lobby.Silent && g.relayed:
		g.onLostLink(why, NothingLost, true) // the relay will say, or be the one that is lost
	default:
		g.onLostLink(why, LostHost, false)
	}
}

// onLostLink handles the end of the link. With mend it is made again whatever OnHostLoss says.
func (g *guest) onLostLink(why *lobby.Refusal, lost Loss, mend bool) {
	hangUp(g.conn, why)
	g.endProbe()
	g.state, g.conn = searching, nil
	g.drainRows()
	mayReturn := why.Reason == lobby.Silent || why.Reason == lobby.Restarting
	switch {
	case g.state == gone: // the rows that were left could not be used
	case mend, mayReturn && g.options.OnHostLoss != EndOnLoss:
		if g.run.active() {
			g.device.Emit(Interrupted{Yielding: why.Reason == lobby.Merged})
		}
		g.becomeSearching(why, lost)
	case why.Reason == lobby.Kicked:
		g.becomeGone(&Departure{Kicked, why.Text})
	default:
		g.giveUp(why)
	}
}

// becomeGone leaves the room, with a goodbye if there is a link. err is nil if the player chose to.
func (g *guest) becomeGone(err error) {
	if g.linked() {
		g.lobby.Leave()
		output(g.lobby, g.conn)
		g.conn.Close()
	}
	g.endAttempts()
	g.endProbe()
	g.state, g.conn, g.err = gone, nil, err
	reason := Left
	if departure, ok := errors.AsType[*Departure](err); ok {
		reason = departure.Reason
	}
	if g.run.active() {
		g.run.finish(reason, g.lobby.Ping())
	}
}

func signedIn(l *lobby.Client) bool { return l.Account() != nil && l.Account().ID != 0 }
