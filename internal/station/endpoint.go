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
	// claiming is true while the relay is asked to lead to this device. wantedAt is when a guest last
	// wanted that, and hosted the room that it leads to, with its connections at the last beat.
	claiming    bool
	wantedAt    time.Duration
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

// claimRelay asks for the room under its code, and reports whether this device has it.
func (c *Core) claimRelay() bool {
	e := &c.ways
	e.wantedAt = c.now
	if !e.claiming {
		roster := c.Status().Roster
		e.claiming = true
		e.relay.Host(relay.Room{ID: roster.ID, Name: roster.Name}, relay.Claim{Code: relay.CodeIn(roster.Relay.Address), Secret: roster.Relay.Secret})
	}
	return e.relay.Holds()
}

// serveRelay sends what the beats have queued, and keeps the room at the relay with whoever hosts it.
func (c *Core) serveRelay(beats int) {
	e := &c.ways
	if e.relay == nil {
		return
	}
	room, _ := c.Hosted()
	switch done, _ := c.Done(); {
	case done:
		c.leaveRelay()
	case room != nil:
		c.hostAtRelay(room)
	case e.claiming && (e.hosted != nil || e.wantedAt != c.now):
		e.claiming, e.hosted = false, nil
		e.relay.StopHosting(true)
	}
	e.relay.Beat(c.now, beats)
}

func (c *Core) hostAtRelay(room *netplay.Room) {
	e := &c.ways
	holds, arrived := c.claimRelay(), room.Connections() > e.connections
	e.hosted, e.connections = room, room.Connections()
	claim, problem := e.relay.Status()
	if claim.Code == "" {
		return
	}
	room.Lobby().SetRelay(lobby.Relay{Address: claim.Code.Address(), Secret: claim.Secret})
	if holds {
		return
	}
	status := room.Status()
	// A pilot who has come may be the host that held the code, so the relay is asked again at once.
	if arrived {
		e.relay.Host(relay.Room{ID: status.Roster.ID, Name: status.Roster.Name}, claim)
	}
	// The relay takes a second to find that another host holds the code, so that is not waited for.
	if isHeld(problem) || status.Seeking {
		c.Sighted(netplay.Target{Address: claim.Code.Address()})
	}
}

func isHeld(problem error) bool {
	e, ok := errors.AsType[*relay.Error](problem)
	return ok && e.Reason == relay.Held
}

// leaveRelay keeps the room's code for a successor, if the run goes on without this host or may do so elsewhere.
func (c *Core) leaveRelay() {
	if e := &c.ways; e.claiming {
		e.relay.StopHosting(e.hosted == nil || c.keepCode)
		e.claiming, e.hosted = false, nil
	}
}
