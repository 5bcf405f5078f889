// Package direct is the transport between a page and a host on its LAN: one WebSocket at Path, encrypted by
// package secure. Each frame is one message of its handshake, and then one record.
//
// The host's greeting is what a status query would say: a count, and a discovery.Listing for each room.
// TCP loses nothing, so every lane is reliable and session.Repeat is dropped.
package direct

import (
	"context"
	"crypto/rand"
	"sync"

	"darkcosmos/discovery"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/internal/websock/secure"
	"darkcosmos/transport"
)

const (
	// Path is where a host takes WebSockets.
	Path = "/play"
	// Mark names the meta element that a host adds to the page. A relay's page has none.
	Mark = "darkcosmos-host"
	// place is never a room's code, so a relayed link cannot be passed on as a direct one.
	place    = "direct"
	maxRooms = 128
)

// links is what the connections of one side share.
type links struct {
	device *secure.Device
	wake   func()
	ctx    context.Context
	cancel context.CancelFunc
	// closing counts the connections that linger.
	closing sync.WaitGroup
}

func newLinks(id transport.Identity, wake func()) *links {
	l := &links{device: secure.NewDevice(id, rand.Reader), wake: wake}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	return l
}

func (l *links) newConn() *conn {
	c := &conn{links: l, inbox: make(chan []byte, maxUnpolled), flush: make(chan struct{}, 1), closed: make(chan struct{})}
	c.ctx, c.cancel = context.WithCancelCause(l.ctx)
	return c
}

// close waits for closed connections to deliver their last words, and then ends all.
func (l *links) close() {
	l.closing.Wait()
	l.cancel()
}

// greeting holds as many of the rooms as fit.
func greeting(rooms []discovery.Room) []byte {
	b := wire.Buffer{0}
	for _, room := range rooms[:min(len(rooms), maxRooms)] {
		listing, _ := discovery.Listing{Room: room}.MarshalBinary() // it does not fail
		longer := b.Bytes(listing)
		if len(longer) > secure.MaxGreeting {
			break
		}
		b = longer
		b[0]++
	}
	return b
}

// readGreeting ignores what a later version has added. The rooms are those of the host that has proved its key.
func readGreeting(data []byte, host transport.Fingerprint) (rooms []discovery.Room, err error) {
	r := wire.NewReader(data)
	for range r.Below(maxRooms + 1) {
		var listing discovery.Listing
		if err := listing.UnmarshalBinary(r.Bytes(secure.MaxGreeting)); err != nil {
			return nil, err
		}
		listing.Fingerprint = host
		rooms = append(rooms, listing.Room)
	}
	return rooms, r.Err()
}
