package relay

import (
	"crypto/rand"
	"io"
	"slices"
	"strings"
	"time"

	"darkcosmos/internal/websock/secure"
	"darkcosmos/transport"
)

// maxStep is the most time that one Beat counts for, so that waking from sleep is not taken for silence.
const maxStep = 500 * time.Millisecond

// Claim lets a device host a room under its code. The host passes it to its successors.
type Claim struct {
	Code   Code
	Secret string
}

// MaxSecret bounds a Claim's secret, in bytes.
const MaxSecret = 64

// wellFormed keeps another device's text out of a URL and a header.
func (c Claim) wellFormed() bool {
	code, err := ParseCode(string(c.Code))
	hex := c.Secret != "" && len(c.Secret) <= MaxSecret && strings.Trim(c.Secret, "0123456789abcdef") == ""
	return err == nil && code == c.Code && hex
}

// Client is one device's use of one relay, as a guest, a host or both. It belongs to one goroutine, as its
// connections do. Only Close and Conn.Await block, and nothing else reads a clock.
type Client struct {
	server  Server
	network Network
	random  io.Reader
	device  *secure.Device
	voucher secure.Voucher

	// now is the sum of the steps so far, and lastBeat the caller's own time.
	now, lastBeat time.Duration
	conns         []*Conn
	hub           *hub // nil unless hosting
}

// NewClient connects to nothing yet. wake is called, from any goroutine, when there is something to poll.
func NewClient(server Server, id transport.Identity, wake func()) *Client {
	return NewClientOn(&internet{server: server, wake: wake}, rand.Reader, server, id)
}

// NewClientOn is NewClient on another network, with keys from random, which must not fail.
func NewClientOn(network Network, random io.Reader, server Server, id transport.Identity) *Client {
	return &Client{server: server, network: network, random: random, device: secure.NewDevice(id, random)}
}

// Vouch returns what lets a pilot of the hosted room take guests by this host's link, should it take over.
func (c *Client) Vouch(room uint64, pilot transport.Fingerprint) []byte {
	return c.device.Vouch(c.voucher, room, pilot)
}

// Inherit keeps what this device's host returned from Vouch.
func (c *Client) Inherit(voucher []byte) {
	if len(voucher) <= secure.MaxVoucher {
		c.voucher = voucher
	}
}

// Beat sends what has waited long enough, and runs every timeout and retry. Call it after each turn of
// the clock, with the beats in it.
func (c *Client) Beat(now time.Duration, beats int) {
	c.now += min(max(now-c.lastBeat, 0), maxStep)
	c.lastBeat = now
	for _, conn := range c.conns {
		conn.beat(beats)
	}
	c.conns = slices.DeleteFunc(c.conns, func(conn *Conn) bool { return conn.link.err != nil })
	if c.hub != nil {
		c.hub.beat(beats)
	}
}

// Dial starts to connect to a room's host. Unless expect is zero, it must prove that certificate.
func (c *Client) Dial(code Code, expect transport.Fingerprint) *Conn {
	conn := &Conn{client: c, expect: expect, remote: transport.Remote{Relayed: true}}
	conn.link = link{server: c.server, code: code, pingAfter: pingAfter}
	conn.link.dial = func() Pipe { return c.network.Open(Request{Claim: Claim{Code: code}}) }
	conn.link.start(c.now)
	c.conns = append(c.conns, conn)
	return conn
}

// Follow is Dial for the host that made a link, or a successor that it has vouched for.
func (c *Client) Follow(invite Invite) *Conn {
	conn := c.Dial(invite.Code, transport.Fingerprint{})
	conn.invite = invite
	return conn
}

// Host keeps a room open until StopHosting: under the claim's code if it can, and otherwise, as with a zero
// claim, under a new one. While a live host has that room, Status says Held and the client keeps asking.
// Given the claim that it has already, it keeps its guests, and asks at once if it is waiting.
func (c *Client) Host(room Room, claim Claim) {
	if !claim.wellFormed() {
		claim = Claim{}
	}
	if h := c.hub; h != nil && claim != (Claim{}) && claim == h.claim {
		h.room = room
		h.hurry()
		return
	}
	c.StopHosting(true)
	c.hub = newHub(c, room, claim)
}

// Status returns the claim that the client holds or is reclaiming, and why guests cannot use it now.
// There is no error before the relay's first answer; see Holds.
func (c *Client) Status() (Claim, error) {
	if c.hub == nil {
		return Claim{}, nil
	}
	return c.hub.claim, c.hub.problem
}

// Holds reports whether the relay leads the room's guests to this client, as far as it knows.
func (c *Client) Holds() bool { return c.hub != nil && c.hub.hosting }

// List has the relay show the hosted room to devices behind this public address, with that description.
func (c *Client) List(listing []byte) {
	if c.hub != nil {
		c.hub.listing = listing
	}
}

// Accept implements transport.Listener. It also takes in what has come for the guests, so call it
// before polling them.
func (c *Client) Accept() transport.Conn {
	if c.hub == nil {
		return nil
	}
	return c.hub.accept()
}

// StopHosting delivers the last words to the guests. It ends the room, or with keep leaves it to a successor.
func (c *Client) StopHosting(keep bool) {
	if c.hub != nil {
		c.hub.stop(keep)
		c.hub = nil
	}
}

// Close ends a room that is still hosted and the open connections, and waits for last words to be delivered.
func (c *Client) Close() {
	c.StopHosting(false)
	for _, conn := range c.conns {
		conn.Abort()
	}
	c.conns = nil
	c.network.Wait()
}
