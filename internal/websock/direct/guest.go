package direct

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"sync"

	"darkcosmos/discovery"
	"darkcosmos/internal/websock/secure"
	"darkcosmos/internal/websock/socket"
	"darkcosmos/transport"
)

// Home is the host that served a page. The zero value is none.
type Home struct {
	// Address has a port.
	Address string
	// TLS is set behind a proxy that serves the page by https.
	TLS bool
}

// IsSet reports whether there is one.
func (h Home) IsSet() bool { return h.Address != "" }

// Page is the URL of the page that a host serves at an address.
func Page(address string) string {
	return (&url.URL{Scheme: "http", Host: address, Path: "/"}).String()
}

// Link is Page for that host alone.
func Link(address string, host transport.Fingerprint) string {
	return Page(address) + "#" + string(secure.PinOf(host))
}

// RoomKey is the query parameter by which a page that a former host served names its room.
const RoomKey = "room"

// RoomValue is that parameter's value.
func RoomValue(room uint64) string { return fmt.Sprintf("%016x", room) }

// Dialer is a page's transport.Endpoint. Nobody can dial it.
type Dialer struct {
	// Room lets a host other than the page's own know that the page belongs there. Set it before a Dial.
	Room uint64

	home    Home
	links   *links
	running sync.WaitGroup
}

// NewDialer connects to nothing yet. wake is called, from any goroutine, when there is something to poll.
func NewDialer(home Home, id transport.Identity, wake func()) *Dialer {
	return &Dialer{home: home, links: newLinks(id, wake)}
}

func (d *Dialer) url(address string) string {
	u := url.URL{Scheme: "ws", Host: address, Path: Path}
	if address != d.home.Address {
		u.RawQuery = RoomKey + "=" + RoomValue(d.Room)
	} else if d.home.TLS {
		u.Scheme = "wss"
	}
	return u.String()
}

// met is a host that has proved its key.
type met struct {
	ws              *socket.Socket
	link            *secure.Link
	greeting, proof []byte
}

func (d *Dialer) meet(ctx context.Context, url string) (m met, err error) {
	ctx, cancel := context.WithTimeout(ctx, transport.DialTimeout)
	defer cancel()
	m.ws, err = socket.Dial(ctx, url, nil)
	if err == nil {
		err = m.shakeHands(ctx, d.links.device)
		if err != nil {
			m.ws.Abort()
		}
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = transport.ErrNoAnswer
	}
	return m, err
}

func (m *met) shakeHands(ctx context.Context, device *secure.Device) error {
	m.ws.Limit(secure.MaxRecord)
	opening, first := device.Open(place)
	_ = m.ws.Write(ctx, socket.Frame{Data: first}) // the read fails too
	answer, err := m.ws.Read(ctx)
	if err != nil {
		return transport.ErrClosed
	}
	m.link, m.greeting, m.proof, err = opening.Finish(answer.Data)
	return err
}

// Rooms returns those of the page's own host, which learns nothing of this device. There is at least one.
func (d *Dialer) Rooms(ctx context.Context) ([]discovery.Room, error) {
	address := d.home.Address
	m, err := d.meet(ctx, d.url(address))
	if err != nil {
		return nil, fmt.Errorf("No answer from %s (%w). The room may have closed. "+
			"Check that the game is being hosted there, and that this device is on the host's network.", address, err)
	}
	m.ws.Abort()
	rooms, err := readGreeting(m.greeting, m.link.Peer)
	switch {
	case err != nil:
		return nil, fmt.Errorf("The answer from %s could not be read: %w. Reload the page.", address, err)
	case len(rooms) == 0:
		return nil, fmt.Errorf("%s answers, but has no room open. Try again in a moment.", address)
	}
	return rooms, nil
}

// Dial implements transport.Endpoint.
func (d *Dialer) Dial(address string, expect transport.Fingerprint) transport.Conn {
	c, url := d.links.newConn(), d.url(address)
	d.running.Go(func() {
		m, err := d.meet(c.ctx, url)
		if err != nil {
			c.fail(err)
			return
		}
		defer m.ws.Abort()
		if expect != (transport.Fingerprint{}) && m.link.Peer != expect {
			c.fail(transport.ErrImpostor)
			return
		}
		_ = m.ws.Write(c.ctx, socket.Frame{Data: m.proof}) // the next read fails too
		machine, _, _ := net.SplitHostPort(address)
		c.remote.Store(&transport.Remote{Machine: machine, Address: address, Fingerprint: m.link.Peer})
		d.links.wake()
		c.serve(m.ws, m.link)
	})
	return c
}

// Accept implements transport.Endpoint.
func (d *Dialer) Accept() transport.Conn { return nil }

// Close waits for closed connections to deliver their last words, and then ends all.
func (d *Dialer) Close() {
	d.links.close()
	d.running.Wait()
}
