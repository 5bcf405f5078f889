package station

import (
	"errors"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// sockets is a page's place on the LAN: it has no UDP, and cannot listen.
type sockets struct {
	options  *Options
	identity transport.Identity
	wake     func()

	addresses []discovery.OwnAddress
	port      int
}

func (*sockets) openAsHost(int) error                        { return nil }
func (*sockets) openAsGuest() error                          { return nil }
func (*sockets) Accept() transport.Conn                      { return nil }
func (*sockets) announce(time.Duration, discovery.Room) bool { return false }
func (*sockets) withdraw()                                   {}
func (*sockets) Close()                                      {}

func (*sockets) Dial(string, transport.Fingerprint) transport.Conn { return noLAN{} }

type noLAN struct{}

func (noLAN) Remote() (transport.Remote, bool) { return transport.Remote{}, false }
func (noLAN) Poll() ([]byte, error)            { return nil, errors.New("a browser has no UDP") }
func (noLAN) Send(session.Lane, []byte)        {}
func (noLAN) Flush()                           {}
func (noLAN) Close()                           {}
func (noLAN) Abort()                           {}
