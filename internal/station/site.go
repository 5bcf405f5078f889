//go:build !js

package station

import (
	"cmp"

	"darkcosmos/discovery"
	"darkcosmos/internal/page"
	"darkcosmos/internal/websock/direct"
	"darkcosmos/internal/websock/site"
	"darkcosmos/lobby"
	"darkcosmos/transport"
)

// Site is a host's TCP side, which serves the page. It takes no guests if it is switched off or has no port.
type Site struct {
	site        *site.Site // nil if it is switched off
	fingerprint lobby.Fingerprint
	problem     error
}

// OpenSite serves the page at the first port, which is the game's, and at the others if it can.
// It fills in the config's files and interfaces.
func OpenSite(o *Options, config site.Config, ports ...int) *Site {
	if o.NoBrowser {
		return &Site{}
	}
	config.Files, config.Interfaces = page.Files(), o.Discovery.Interfaces
	s := &Site{site: site.New(config), fingerprint: config.Identity.Fingerprint()}
	s.problem = cmp.Or(s.site.Listen(ports[0]), s.site.CheckPage())
	for _, port := range ports[1:] {
		_ = s.site.Listen(port) // nobody is shown it
	}
	return s
}

// Page says how a browser gets to the host at that address, which is empty with no network.
func (s *Site) Page(address string) Page {
	switch {
	case s.problem != nil:
		return Page{Problem: s.problem.Error()}
	case s.site == nil || address == "":
		return Page{}
	}
	return Page{URL: direct.Page(address), Link: direct.Link(address, s.fingerprint)}
}

// SetRooms is as in discovery.Announcer.
func (s *Site) SetRooms(rooms []discovery.Room) {
	if s.site != nil {
		s.site.SetRooms(rooms)
	}
}

// Accept implements transport.Listener.
func (s *Site) Accept() transport.Conn {
	if s.site == nil {
		return nil
	}
	return s.site.Accept()
}

// Close frees the ports, and waits for last words to be delivered.
func (s *Site) Close() {
	if s.site != nil {
		s.site.Close()
	}
}
