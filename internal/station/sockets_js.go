package station

import (
	"time"

	"darkcosmos/discovery"
	"darkcosmos/transport"
)

// sockets is a page's place on the LAN: it has no UDP, and cannot listen.
type sockets struct {
	options  *Options
	identity transport.Identity
	wake     func()
	phones   *controllers

	addresses []discovery.OwnAddress
	port      int
	page      Page
}

func (*sockets) openAsHost(int) error                        { return nil }
func (*sockets) openAsGuest() error                          { return nil }
func (*sockets) announce(time.Duration, discovery.Room) bool { return false }
func (*sockets) withdraw(bool)                               {}
func (*sockets) Close()                                      {}

// lan is the device's way to others that needs no relay.
func (s *Station) lan() transport.Endpoint { return s.home }
