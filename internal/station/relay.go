package station

import (
	"cmp"
	"context"
	"fmt"

	"darkcosmos/discovery"
	"darkcosmos/internal/lan/netif"
	"darkcosmos/internal/websock/relay"
	"darkcosmos/netplay"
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

// Browsing finds the hosts on the LAN, and those that the relay shows to this network. A host's page finds that host.
func (o *Options) Browsing() discovery.Config {
	config, server, log := o.Discovery, o.Relay, o.Log
	if home := o.Home; home.IsSet() {
		config.Relay = func(ctx context.Context, report func([]discovery.Listing)) { watchHome(ctx, home, report) }
	} else if server.IsSet() {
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

// showRelay has the relay list a hosted room if the player wants that, and reports its code.
func (s *Station) showRelay(room *netplay.Room) {
	client := s.core.Relay
	if client == nil {
		return
	}
	if s.options.Listed {
		l := discovery.Listing{Room: room.Listing()}
		for _, own := range s.sockets.addresses {
			l.Addrs = append(l.Addrs, own.Addr)
		}
		listing, _ := l.MarshalBinary() // it does not fail
		client.List(listing)
	}

	before := s.roomCode
	claim, problem := client.Status()
	if claim.Code == "" {
		s.roomCode = RoomCode{}
	} else if string(claim.Code) != before.Code && client.Holds() {
		link := s.options.Relay.Link(claim.Code, s.core.Fingerprint, room.Listing().ID)
		s.roomCode = RoomCode{Code: string(claim.Code), Link: link}
		s.disk.emit(s.roomCode)
	}
	s.roomCode.Problem = ""
	if problem != nil {
		s.roomCode.Problem = problem.Error()
	}
	// A successor often finds the code still held for a moment, which is no news.
	if s.roomCode.Problem != before.Problem && !isHeld(problem) {
		s.disk.notice(problem)
	}
}
