package station

import (
	"fmt"
	"slices"
	"time"

	"darkcosmos/netplay"
	"darkcosmos/transport"
)

// attachment is how a device of the world is connected.
type attachment struct {
	// endpoint is the socket that it dials from, and usual the one on the game's usual port. They are
	// the same for a device that began as a host.
	endpoint, usual       *transport.Memory
	address, usualAddress string
	sockets               []*transport.Memory // all that it has had
	accepted              []transport.Conn
	// remote is on another network than everyone else, and has only the relay.
	remote bool
	// A firewall lets in what comes to the usual port, and from the addresses that have been dialled.
	firewall bool
	dialled  map[string]bool
	// isolated has no link to anyone. With offline it knows that.
	isolated, offline bool
	// deaf are those from whom nothing arrives, and noInternet cuts it off from the relay.
	deaf       []*device
	noInternet bool
	lookAt     time.Duration
}

func (w *world) path(from, to string) transport.Link {
	link, a, b := w.link, w.byAddress[from], w.byAddress[to]
	link.Cut = link.Cut || a == nil || b == nil || !a.reaches(b) || b.firewall && to != b.usualAddress && !b.dialled[from]
	return link
}

func (d *device) reaches(other *device) bool {
	return !d.isolated && !other.isolated && !d.remote && !other.remote && !slices.Contains(other.deaf, d)
}

func (w *world) pathToRelay(name string) transport.Link {
	link, d := w.link, w.byAddress[name]
	link.Cut = d.isolated || d.noInternet || w.relayDown
	return link
}

func (d *device) listen(address string) *transport.Memory {
	socket := d.world.net.Endpoint(address, d.Fingerprint)
	d.world.byAddress[address], d.sockets = d, append(d.sockets, socket)
	return socket
}

// move gives the device another address. Its connections end without a word.
func (d *device) move() {
	d.dropSockets()
	d.attach(d.usual == d.endpoint)
}

// attach gives the device a new address, and a socket there.
func (d *device) attach(onUsualPort bool) {
	ip := fmt.Sprint("10.0.0.", len(d.world.byAddress))
	d.address, d.usualAddress, d.usual = ip+":50000", ip+":7777", nil
	if onUsualPort {
		d.address = d.usualAddress
	}
	d.endpoint = d.listen(d.address)
	if onUsualPort {
		d.usual = d.endpoint
	}
}

func (d *device) dropSockets() {
	for _, socket := range d.sockets {
		socket.Kill()
	}
	d.world.relay.Kill(d.name)
}

func (d *device) kill() {
	d.dead = true
	d.dropSockets()
}

// isolate cuts or heals all of a device's links.
func (d *device) isolate(cut bool) { d.isolated = cut }

// cut cuts or heals the link between two devices.
func (d *device) cut(other *device, cut bool) {
	for _, pair := range [][2]*device{{d, other}, {other, d}} {
		pair[0].deaf = slices.DeleteFunc(pair[0].deaf, func(o *device) bool { return o == pair[1] })
		if cut {
			pair[0].deaf = append(pair[0].deaf, pair[1])
		}
	}
}

// open counts the connections that the device has not closed.
func (d *device) open() (count int) {
	for _, socket := range d.sockets {
		count += socket.Open()
	}
	return count
}

func (d *device) Accept() transport.Conn {
	conn := d.endpoint.Accept()
	if conn == nil && d.usual != nil {
		conn = d.usual.Accept()
	}
	if conn != nil {
		d.accepted = append(d.accepted, conn)
	}
	return conn
}

func (d *device) Dial(address string, expect transport.Fingerprint) transport.Conn {
	if d.remote {
		d.world.t.Errorf("%s dials %s, which is an address on another network", d.name, address)
	}
	d.dialled[address] = true
	return &dial{Conn: d.endpoint.Dial(address, expect), world: d.world, address: address, at: d.world.net.Now}
}

// dial is a connection that needs the other program to be running in order to be established.
type dial struct {
	transport.Conn
	world       *world
	address     string
	at          time.Duration
	established bool
}

func (c *dial) unanswered() bool {
	d := c.world.byAddress[c.address]
	return !c.established && d != nil && c.world.net.Now-c.at < transport.DialTimeout &&
		(d.frozen || d.Player != nil && (d.gone() || c.address != d.address && d.room() == nil))
}

func (c *dial) Remote() (remote transport.Remote, _ bool) {
	if !c.unanswered() {
		remote, c.established = c.Conn.Remote()
	}
	return remote, c.established
}

func (c *dial) Poll() ([]byte, error) {
	if c.unanswered() {
		return nil, nil
	}
	return c.Conn.Poll()
}

// lookOut does what a Station's sockets and look-out do for a Core.
func (d *device) lookOut() {
	w := d.world
	if d.usual == nil && d.room() != nil {
		d.usual = d.listen(d.usualAddress)
	}
	if w.net.Now < d.lookAt {
		return
	}
	d.lookAt = w.net.Now + lookEvery
	d.SetOffline(d.offline)
	if !w.discovery || !d.Status().Seeking {
		return
	}
	for _, other := range w.devices {
		if other != d && hosting(other) && other.usual != nil && !other.frozen && d.reaches(other) && other.reaches(d) {
			d.Sighted(netplay.Target{Address: other.usualAddress, Fingerprint: other.Fingerprint})
		}
	}
}
