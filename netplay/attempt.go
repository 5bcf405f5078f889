package netplay

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"darkcosmos/lobby"
	"darkcosmos/transport"
)

// redialAfter starts a search's handshake afresh before its own backing off makes it slow to
// notice that the network is back.
const redialAfter = 1500 * time.Millisecond

var errRedial = errors.New("the handshake is to start afresh")

// attempt is a guest's try to be admitted by one host: a dial, and then the lobby's handshake.
type attempt struct {
	Target
	relayed bool
	at      time.Duration  // when it was dialled, or with no conn when it may be
	conn    transport.Conn // nil between tries
	lobby   *lobby.Client  // nil until the connection is established

	// answeredAt is when the latest try that was answered began, or 0. bade is true if its hello had
	// a bid, and bidding if that of the try under way has.
	answeredAt    time.Duration
	bade, bidding bool
	// stranger is heard only once it has proven, on this try, that it belongs to the room.
	stranger, proven bool
	// follows is the host that the other device has said it is with.
	follows lobby.Fingerprint
}

// advanceAttempts moves every attempt on, until one of them changes the guest's state.
func (g *guest) advanceAttempts() {
	state := g.state
	for _, a := range g.attempts {
		err := g.advance(a)
		if err != nil {
			_, answered := errors.AsType[*Rejection](err)
			g.abort(a, answered)
			g.onFailedAttempt(a, err)
		}
		if g.state != state {
			return
		}
	}
}

func (g *guest) endAttempts() {
	for _, a := range g.attempts {
		if a.conn != nil {
			g.abort(a, false)
		}
	}
	g.attempts = nil
}

func (g *guest) abort(a *attempt, answered bool) {
	if a.lobby != nil && !answered {
		g.strayUntil = g.now + lobby.SilenceTimeout
	}
	a.conn.Abort()
	a.conn, a.lobby = nil, nil
}

func (g *guest) onFailedAttempt(a *attempt, err error) {
	_, refused := errors.AsType[*Rejection](err)
	_, relayed := errors.AsType[transport.RelayError](err)
	switch {
	case g.state == searching:
		g.planRetry(a, err)
	case refused || relayed:
		g.becomeGone(err)
	default:
		g.becomeGone(fmt.Errorf("Can't join %s at %s: %w.", a.Name, a.Address, err))
	}
}

func (g *guest) advance(a *attempt) error {
	if a.conn == nil {
		if g.now < a.at {
			return nil
		}
		if a.relayed && g.state == searching {
			a.Fingerprint = lobby.Fingerprint{}
		}
		a.conn, a.at, a.proven = g.endpoint.Dial(a.Address, a.Fingerprint), g.now, false
	}
	if a.lobby == nil {
		remote, established := a.conn.Remote()
		a.relayed = remote.Relayed
		if !established || g.isGreeting(remote.Fingerprint) {
			if g.state == searching && g.now-a.at >= redialAfter && !a.relayed {
				return errRedial
			}
			_, err := a.conn.Poll()
			return err
		}
		if a.relayed && g.state == searching {
			a.stranger = !g.knows(remote.Fingerprint)
		}
		a.Fingerprint, a.lobby, a.bidding = remote.Fingerprint, g.greet(remote.Fingerprint), g.bid() != 0
		if a.relayed && remote.Fingerprint != g.host.Fingerprint {
			// If that host is about to yield, the room must stay free for the one that it yields to.
			g.search.notBefore = max(g.search.notBefore, g.now+holdFor)
		}
	}
	defer a.conn.Flush()
	for range pollBatch {
		msg, err := a.conn.Poll()
		if err != nil {
			return err
		}
		g.receive(a, msg)
		err = g.onHandshake(a)
		if err != nil || msg == nil || g.linked() {
			return err
		}
	}
	return nil
}

// isGreeting reports whether a hello is on its way to that host by another path. A second one
// would take the seat from the first.
func (g *guest) isGreeting(host lobby.Fingerprint) bool {
	return slices.ContainsFunc(g.attempts, func(a *attempt) bool {
		return a.lobby != nil && a.Fingerprint == host && g.now-a.at < hearOutFor
	})
}

// receive takes an attempt's next message, or nil for none.
func (g *guest) receive(a *attempt, msg []byte) {
	referral, isReferral := parseReferral(msg, a.conn)
	switch {
	case msg == nil:
		a.lobby.Advance(g.now)
	case bytes.HasPrefix(msg, []byte{typeProof}):
		a.proven = g.vouchesFor(msg[1:], a.Fingerprint)
	case a.stranger && !a.proven: // a datagram can overtake the proof
	case isReferral && g.state == searching:
		a.follows = referral.host.Fingerprint
		// One who has slept may still take this device for the host.
		if a.follows != g.device.Fingerprint {
			g.followReferral(referral)
		}
	default:
		a.lobby.Receive(g.now, msg)
	}
}

func (g *guest) greet(host lobby.Fingerprint) *lobby.Client {
	if g.state == searching {
		g.lobby.Bid(g.bid())
		return g.lobby.Again(g.now, host)
	}
	o, hello := g.options, g.device.hello()
	hello.Room, hello.Spectator, hello.Unattended = o.Room, o.Spectate, o.Unattended
	hello.Rejoin, hello.Claim, hello.Offers = o.Rejoin, o.Claim, o.Offers
	hello.Token, hello.Open, hello.OpenKey = o.Token, o.Open, o.OpenKey
	credentials := lobby.Credentials{Password: o.Password, Key: o.PasswordKey, Tickets: o.Tickets, InUse: o.InUse}
	return lobby.NewClient(g.now, hello, credentials, host)
}

func (g *guest) onHandshake(a *attempt) error {
	for _, event := range output(a.lobby, a.conn) {
		switch e := event.(type) {
		case lobby.Account:
			if e.Token != "" && g.state == joining {
				g.device.Emit(SignedIn{Server: a.Fingerprint, Account: e})
			}
		case lobby.Asking:
			g.asking = &e
		case lobby.ContentFetched:
			return g.adopt(a, e.Content)
		case lobby.Ended:
			if e.Why.Reason == lobby.Silent {
				return errors.New("it stopped answering")
			}
			return a.rejection(e.Why.Reason, e.Why.Text)
		case lobby.Welcomed:
			if ask := g.asking; ask != nil && a.lobby.Places().Of(ask.Ship.Seat) < 0 && !ask.SeatOnly {
				g.device.Emit(Notice{Text: fmt.Sprintf("The host has kept the ship of %s, so this device has a new one.", ask.Ship.Name)})
			}
			g.becomeWaiting(a)
		}
	}
	return nil
}

// adopt says hello again with a refusing host's content, if the device will have it.
func (g *guest) adopt(a *attempt, content []byte) error {
	if g.options.Adopt == nil {
		return a.rejection(lobby.WrongContent, "its settings differ.")
	}
	rules, err := g.options.Adopt(content, a.lobby.Account() != nil)
	if err != nil {
		rejection := a.rejection(lobby.WrongContent, err.Error())
		rejection.Cause = err
		return rejection
	}
	g.device.Rules = rules
	a.lobby.Adopt(rules.Build().Content, rules.Build().Arenas)
	output(a.lobby, a.conn)
	return nil
}

func (a *attempt) rejection(reason lobby.Reason, text string) *Rejection {
	message := fmt.Sprintf("Can't join %s: %s", a.Name, text)
	return &Rejection{Reason: reason, Message: message, Ships: a.lobby.Ships(), SignedIn: signedIn(a.lobby)}
}
