//go:build !js

package station

import (
	"slices"
	"sync"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/lan/netif"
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
	// successor is true for a station that began as a guest.
	successor bool

	// These are set while the device hosts. The first announcer is the one that is heard.
	usual      *transport.QUIC
	announcers []*discovery.Announcer
	hostingAt  time.Duration
	addresses  []discovery.OwnAddress
	port       int

	// closing is held while what a former room had is closed, off the tick.
	closing sync.Mutex
}

func (s *sockets) Accept() transport.Conn {
	if conn := s.QUIC.Accept(); conn != nil || s.usual == nil {
		return conn
	}
	return s.usual.Accept()
}

// announce keeps discovery in step with a hosted room, and reports whether the addresses are new.
func (s *sockets) announce(now time.Duration, room discovery.Room) (changed bool) {
	first := s.announcers == nil
	if first && !s.open(now, room) {
		return false
	}
	for _, announcer := range s.announcers {
		announcer.SetRooms([]discovery.Room{room})
	}
	addresses := s.announcers[0].Addresses()
	changed = first || !slices.Equal(addresses, s.addresses)
	s.addresses = addresses
	return changed
}

func (s *sockets) open(now time.Duration, room discovery.Room) bool {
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
	for _, socket := range []*transport.QUIC{s.usual, s.QUIC} {
		if socket == nil {
			continue
		}
		announcer, err := discovery.Announce(config, socket, socket.Port(), []discovery.Room{room})
		if err != nil {
			s.options.Log.Debug("cannot announce the room yet", "error", err)
			break
		}
		if s.announcers == nil {
			s.port = socket.Port()
		}
		s.announcers = append(s.announcers, announcer)
		// The other socket only answers those who remember it.
		config.Beacon, config.Bonjour = false, false
	}
	return s.announcers != nil
}

// withdraw ends what announce began, without waiting for that.
func (s *sockets) withdraw() {
	s.hostingAt, s.addresses, s.port = 0, nil, 0
	usual, announcers := s.usual, s.announcers
	if usual == nil && announcers == nil {
		return
	}
	s.usual, s.announcers = nil, nil
	s.closing.Lock()
	go func() {
		defer s.closing.Unlock()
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
	s.QUIC.Close()
}
