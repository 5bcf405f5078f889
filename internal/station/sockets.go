//go:build !js

package station

import (
	"slices"
	"sync"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/lan/netif"
	"darkcosmos/internal/websock/site"
	"darkcosmos/lobby"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// portPatience lets a former host on the same machine let go of the usual port.
const portPatience = time.Second

// sockets is a station's place on the LAN. It always dials from the socket that it began with, since
// others know that address and their firewalls expect it. A successor also listens on the usual port,
// which is the one that people open and type.
type sockets struct {
	*transport.QUIC
	options  *Options
	identity transport.Identity
	wake     func()
	phones   *controllers
	// successor is true for a station that began as a guest.
	successor bool

	// These are set while the device hosts. The first announcer is the one that is heard.
	usual      *transport.QUIC
	announcers []*discovery.Announcer
	page       Page
	hostingAt  time.Duration
	addresses  []discovery.OwnAddress
	port       int

	// site is set while the device hosts, and after that for as long as controllers may need to come back to it.
	site *Site

	// closing is held while what a former room had is closed, off the tick.
	closing sync.Mutex
}

// lan is the device's way to others that needs no relay.
func (s *Station) lan() transport.Endpoint {
	if s.options.Home.IsSet() {
		return s.home
	}
	return s.sockets
}

func (s *sockets) Accept() transport.Conn {
	conn := s.QUIC.Accept()
	if conn == nil && s.usual != nil {
		conn = s.usual.Accept()
	}
	if conn == nil && s.site != nil {
		conn = s.site.Accept()
	}
	return conn
}

// announce keeps discovery in step with a hosted room, and reports whether the addresses are new.
func (s *sockets) announce(now time.Duration, room discovery.Room) (changed bool) {
	first := s.announcers == nil
	if first && !s.open(now, room) {
		return false
	}
	rooms := []discovery.Room{room}
	for _, announcer := range s.announcers {
		announcer.SetRooms(rooms)
	}
	s.site.SetRooms(rooms)
	addresses := s.announcers[0].Addresses()
	changed = first || !slices.Equal(addresses, s.addresses)
	s.addresses = addresses
	if changed {
		best := ""
		if len(addresses) > 0 {
			best = addresses[0].Addr.String()
		}
		s.page = s.site.Page(best)
	}
	return changed
}

func (s *sockets) open(now time.Duration, room discovery.Room) bool {
	if s.site != nil {
		s.withdraw(false) // the new one may have other ports
		return false
	}
	if !s.closing.TryLock() {
		return false
	}
	defer s.closing.Unlock()
	if s.hostingAt == 0 {
		s.hostingAt = now
	}
	if s.successor && s.usual == nil {
		socket, err := netif.Listen(s.options.Discovery.Interfaces, discovery.DefaultPort)
		if err == nil {
			s.usual, _ = transport.NewQUIC(socket, s.identity, s.wake) // the first socket will do
		} else if now-s.hostingAt < portPatience {
			return false
		}
	}
	config := s.options.Discovery
	var ports []int
	for _, socket := range []*transport.QUIC{s.usual, s.QUIC} {
		if socket == nil {
			continue
		}
		announcer, err := discovery.Announce(config, socket, socket.Port(), []discovery.Room{room})
		if err != nil {
			s.options.Log.Debug("cannot announce the room yet", "error", err)
			break
		}
		ports = append(ports, socket.Port())
		s.announcers = append(s.announcers, announcer)
		// The other socket only answers those who remember it.
		config.Beacon, config.Bonjour = false, false
	}
	if ports == nil {
		return false
	}
	const clients = session.Seats + lobby.MaxSpectators
	s.port = ports[0]
	serving := site.Config{Identity: s.identity, Successive: true, Clients: clients, Wake: s.wake, Controllers: s.phones.serve}
	s.site = OpenSite(s.options, serving, ports...)
	return true
}

// withdraw ends what announce began, without waiting for that. With keepSite the page stays, and lists no room.
func (s *sockets) withdraw(keepSite bool) {
	s.hostingAt, s.addresses, s.port, s.page = 0, nil, 0, Page{}
	usual, announcers, site := s.usual, s.announcers, s.site
	if keepSite && site != nil {
		site.SetRooms(nil)
		site = nil
	} else {
		s.site = nil
	}
	s.usual, s.announcers = nil, nil
	switch {
	case usual != nil || announcers != nil:
		s.closing.Lock()
	case site == nil:
		return
	case !s.closing.TryLock():
		s.site = site // until the rest of its room is closed
		return
	}
	go func() {
		defer s.closing.Unlock()
		// Last words by TCP must not hold up the goodbye, or keep the UDP port from a successor.
		var lingering sync.WaitGroup
		defer lingering.Wait()
		if site != nil {
			lingering.Go(site.Close)
		}
		for _, announcer := range announcers {
			announcer.Close()
		}
		if usual != nil {
			usual.Close()
		}
	}()
}

// Close follows withdraw.
func (s *sockets) Close() {
	s.closing.Lock()
	defer s.closing.Unlock()
	if s.site != nil {
		s.site.Close()
	}
	s.QUIC.Close()
}
