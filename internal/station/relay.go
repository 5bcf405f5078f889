package station

import (
	"cmp"
	"context"
	"fmt"

	"darkcosmos/discovery"
	"darkcosmos/internal/lan/netif"
	"darkcosmos/internal/websock/relay"
	"darkcosmos/transport"
)

// ParseRelay reads a relay's address as it was typed, for a device that keeps to those interfaces.
// Blank text is no relay.
func ParseRelay(typed string, interfaces []string) (relay.Server, error) {
	server, err := relay.ParseServer(typed)
	return server, cmp.Or(err, mayDial(server, interfaces))
}

func mayDial(server relay.Server, interfaces []string) error {
	if server.IsSet() && !server.IsLoopback() && netif.LoopbackOnly(interfaces) {
		return fmt.Errorf("Can't use the relay %s: --interface lo keeps everything on this machine. "+
			"Use a relay on 127.0.0.1, or leave that flag out.", server)
	}
	return nil
}

// Browsing finds the hosts on the LAN, and those that the relay shows to this network.
func (o *Options) Browsing() discovery.Config {
	config, server, log := o.Discovery, o.Relay, o.Log
	if server.IsSet() {
		config.Relay = func(ctx context.Context, report func([]discovery.Listing)) {
			warned := log == nil
			server.Watch(ctx, func(rooms []relay.Listed, err error) {
				if err != nil && !warned {
					warned = true
					log.Warn(err.Error())
				}
				report(readListings(rooms))
			})
		}
	}
	return config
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
func (s *Station) serveRelay(beats int) {
	e, server := s.socket, s.options.Relay
	if e.dialer == nil {
		return
	}
	e.dialer.Beat(s.loop.Now(), beats)
	room, err := s.core.Hosted()
	if err != nil {
		return
	}
	if !e.hosting {
		status := room.Listing()
		e.hosting = true
		e.dialer.Host(relay.Room{ID: status.ID, Name: status.Name}, relay.Claim{})
	}
	if s.options.Listed {
		l := discovery.Listing{Room: room.Listing()}
		for _, own := range s.addresses {
			l.Addrs = append(l.Addrs, own.Addr)
		}
		listing, _ := l.MarshalBinary() // it does not fail
		e.dialer.List(listing)
	}

	before := s.roomCode
	claim, problem := e.dialer.Status()
	code := claim.Code
	if string(code) != before.Code {
		s.roomCode = RoomCode{}
		if code != "" {
			s.roomCode = RoomCode{Code: string(code), Link: server.Link(code)}
			s.disk.emit(s.roomCode)
		}
	}
	s.roomCode.Problem = ""
	if problem != nil {
		s.roomCode.Problem = problem.Error()
	}
	if s.roomCode.Problem != before.Problem {
		s.disk.notice(problem)
	}
}
