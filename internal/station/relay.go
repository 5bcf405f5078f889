package station

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/lan/netif"
	"darkcosmos/internal/websock/relay"
	"darkcosmos/lobby"
	"darkcosmos/transport"
)

// relayRetryAfter is the pause between two tries through the relay, whose owner pays for each.
const relayRetryAfter = 400 * time.Millisecond

// RoomCode is how guests reach a hosted room through the relay. As an event it comes with each new code.
type RoomCode struct {
	// Code and Link, which opens the browser app, are empty until the relay has given one.
	Code, Link string
	// Problem says why the relay cannot be used just now. The node keeps trying, and the LAN is not affected.
	Problem string
}

func (RoomCode) netplayEvent() {}

// SetRelay makes the options use a relay, typed as its address, or with blank text none.
// Set Discovery and Log first. With an error nothing is changed.
func (o *Options) SetRelay(typed string) error {
	server, err := relay.ParseServer(typed)
	if err == nil {
		err = o.mayDial(server)
	}
	if err != nil {
		return err
	}
	if o.relay, o.Discovery.Relay = server, nil; !server.IsSet() {
		return nil
	}
	log := o.Log
	o.Discovery.Relay = func(ctx context.Context, report func([]discovery.Listing)) {
		warned := log == nil
		server.Watch(ctx, func(rooms []relay.Listed, err error) {
			if err != nil && !warned {
				warned = true
				log.Warn(err.Error())
			}
			report(readListings(rooms))
		})
	}
	return nil
}

// Relay is the cleaned address of the relay, or empty.
func (o *Options) Relay() string { return o.relay.String() }

func (o *Options) mayDial(server relay.Server) error {
	if server.IsSet() && !server.IsLoopback() && netif.LoopbackOnly(o.Discovery.Interfaces) {
		return fmt.Errorf("Can't use the relay %s: --interface lo keeps everything on this machine. Use a relay on 127.0.0.1, or leave that flag out.", server)
	}
	return nil
}

func readListings(rooms []relay.Listed) (listings []discovery.Listing) {
	for _, room := range rooms {
		code, err := relay.ParseCode(room.Code)
		if l := (discovery.Listing{Code: string(code)}); err == nil && l.UnmarshalBinary(room.Listing) == nil {
			listings = append(listings, l)
		}
	}
	return listings
}

// endpoint is a Station's ways to other devices: its socket, and the relay if it has one.
type endpoint struct {
	*transport.QUIC
	identity transport.Identity
	dialer   *relay.Client // nil without a relay
	hosting  bool
	// found is the connection by which a code was looked up, and serves the first Dial.
	found *relay.Conn
}

func (e *endpoint) Accept() transport.Conn {
	if conn := e.QUIC.Accept(); conn != nil || e.dialer == nil {
		return conn
	}
	if conn := e.dialer.Accept(); conn != nil {
		return noSuccessor{conn}
	}
	return nil
}

// noSuccessor hides a relay guest's address, since the driver does not pass the room's claim on.
type noSuccessor struct{ transport.Conn }

func (c noSuccessor) Remote() (transport.Remote, bool) {
	remote, established := c.Conn.Remote()
	remote.Address = ""
	return remote, established
}

func (e *endpoint) Dial(address string, expect transport.Fingerprint) transport.Conn {
	code := relay.CodeIn(address)
	switch found := e.found; {
	case code == "" || e.dialer == nil:
		return e.QUIC.Dial(address, expect)
	case found != nil:
		e.found = nil
		return found
	}
	return e.dialer.Dial(code, expect)
}

func (e *endpoint) Close() {
	if e.dialer != nil {
		e.dialer.Close()
	}
	e.QUIC.Close()
}

// serveRelay sends what the beats have queued, and keeps a hosted room open at the relay.
func (n *Station) serveRelay(beats int) {
	e, room, server := n.socket, n.player.room, n.options.relay
	if e.dialer == nil {
		return
	}
	e.dialer.Beat(n.clock.Now(), beats)
	if room == nil {
		return
	}
	if !e.hosting {
		status := room.Status()
		e.hosting = true
		e.dialer.Host(relay.Room{ID: status.ID, Name: status.Name}, relay.Claim{})
	}
	if n.options.Listed {
		l := discovery.Listing{Room: room.Status()}
		for _, own := range n.addresses {
			l.Addrs = append(l.Addrs, own.Addr)
		}
		listing, _ := l.MarshalBinary() // it does not fail
		e.dialer.List(listing)
	}

	before := n.roomCode
	claim, problem := e.dialer.Status()
	code := claim.Code
	if string(code) != before.Code {
		if n.roomCode = (RoomCode{}); code != "" {
			n.roomCode = RoomCode{Code: string(code), Link: server.Link(code)}
			n.keeper.emit(n.roomCode)
		}
	}
	if n.roomCode.Problem = ""; problem != nil {
		n.roomCode.Problem = problem.Error()
	}
	if n.roomCode.Problem != before.Problem {
		n.keeper.notice(problem)
	}
}

// viaRelay reports whether the target is a room's code.
func (t Target) viaRelay() bool { return relay.CodeIn(t.Address) != "" }

// loseLink handles a connection that has ended. Where a LAN link rides out a short outage, a
// socket to the relay breaks, so it is made again whatever the player chose for a lost host.
func (g *Guest) loseLink(err error) {
	why := &lobby.Refusal{Reason: lobby.Silent, Text: fmt.Sprintf("Host disconnected: %v.", err)}
	e, relayed := errors.AsType[*relay.Error](err)
	if relayed {
		why.Text = e.Error()
	}
	g.lose(why, relayed && !e.Final())
}

// relayFailed notes why the relay did not lead back to the host, and when to ask again.
func (s *search) relayFailed(c *candidate, e *relay.Error) {
	s.why = &lobby.Refusal{Reason: s.why.Reason, Text: e.Error()}
	if c.at += relayRetryAfter - retryAfter; e.Final() {
		s.candidates = slices.DeleteFunc(slices.Clone(s.candidates), func(other *candidate) bool { return other == c })
	}
}
