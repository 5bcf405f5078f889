package station

import (
	"errors"
	"time"

	"darkcosmos/internal/websock/relay"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/transport"
)

var _ transport.RelayError = (*relay.Error)(nil)

// endpoint is a device's ways to others: the LAN, and the relay if it has one.
type endpoint struct {
	lan   transport.Endpoint
	relay *relay.Client // nil without one
	// found is the connection by which a code was looked up, and serves the first Dial.
	found *relay.Conn
	// hosted is the room that the relay has been asked to lead to, or nil.
	hosted      *netplay.Room
	connections int
}

func (e *endpoint) Accept() transport.Conn {
	if conn := e.lan.Accept(); conn != nil || e.relay == nil {
		return conn
	}
	return e.relay.Accept()
}

func (e *endpoint) Dial(address string, expect transport.Fingerprint) transport.Conn {
	code := relay.CodeIn(address)
	switch found := e.found; {
	case code == "" || e.relay == nil:
		return e.lan.Dial(address, expect)
	case found != nil:
		e.found = nil
		return found
	}
	return e.relay.Dial(code, expect)
}

// serveRelay sends what the beats have queued, and keeps the room at the relay with whoever hosts it.
func (c *Core) serveRelay(now time.Duration, beats int) {
	e := &c.endpoint
	if e.relay == nil {
		return
	}
	defer e.relay.Beat(now, beats)
	room, _ := c.Hosted()
	if done, _ := c.Done(); done {
		c.leaveRelay()
		return
	}
	if e.hosted != nil && e.hosted != room {
		e.relay.StopHosting(true)
	}
	before := e.hosted
	e.hosted = room
	if room == nil {
		return
	}
	roster := room.Lobby().Roster()
	claim, problem := e.relay.Status()
	if before != room {
		claim = relay.Claim{Code: relay.CodeIn(roster.Relay.Address), Secret: roster.Relay.Secret}
	}
	// A pilot who has come may be the host that held the code, so the relay is asked again at once.
	arrived := room.Connections() > e.connections
	e.connections = room.Connections()
	if before != room || arrived && claim.Code != "" {
		e.relay.Host(relay.Room{ID: roster.ID, Name: roster.Name}, claim)
	}
	if claim.Code != "" {
		room.Lobby().SetRelay(lobby.Relay{Address: claim.Code.Address(), Secret: claim.Secret})
	}
	if held, ok := errors.AsType[*relay.Error](problem); ok && held.Reason == relay.Held {
		c.Sighted(netplay.Target{Address: claim.Code.Address()})
	}
}

// leaveRelay keeps the room's code for a successor, if the run goes on without this host.
func (c *Core) leaveRelay() {
	if e := &c.endpoint; e.hosted != nil {
		e.relay.StopHosting(c.handOver && e.hosted.Status().Roster.Running)
		e.hosted = nil
	}
}
