package relay

import (
	"bytes"
	"encoding/base64"
	"errors"
	"slices"
	"sync"
	"time"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/transport"
)

const (
	// A Hub tries again after firstRetry, and ever more slowly: up to quickRetry while its guests
	// may still be waiting, which is for waitedFor, and then up to slowRetry.
	firstRetry, quickRetry, slowRetry = 100 * time.Millisecond, time.Second, 15 * time.Second
	waitedFor                         = 2 * time.Minute
	// checkEvery finds a dead socket in about the 5 s after which guests give theirs up.
	checkEvery = time.Second
	// listEvery keeps a busy lobby within the relay's rate.
	listEvery = time.Second
	// maxMembers bounds what a relay can make a host keep, and fits a segment's count.
	maxMembers = 255
	// bulkPerBeat sends states at half of the relay's rate for a host, behind the rows.
	bulkPerBeat = 8 << 10
)

// Hub is a host's room at a relay, and the transport.Listener for its guests. It keeps the room
// open for as long as it lives: under the same code if it can, and otherwise under a new one.
// It belongs to one goroutine.
type Hub struct {
	server   Server
	identity transport.Identity
	room     Room
	wake     func()
	running  sync.WaitGroup

	pipe    *pipe // nil until retryAt
	hosting bool  // the relay has welcomed this pipe
	code    Code
	secret  string
	problem error
	// downSince is when the problem began, and retry the pause after the next failure.
	downSince, retryAt time.Time
	retry              time.Duration

	members  map[uint32]*member
	accepted []*member
	unsent   []segment
	pace     pace

	listing, listed []byte
	listedAt        time.Time
}

// NewHub starts to open a room. wake is called, from any goroutine, when there is something to poll.
func NewHub(server Server, id transport.Identity, room Room, wake func()) *Hub {
	h := &Hub{server: server, identity: id, room: room, wake: wake, members: map[uint32]*member{}}
	h.connect()
	return h
}

// Status returns the room's code, which is empty until there is one, and why guests cannot use it now.
func (h *Hub) Status() (Code, error) { return h.code, h.problem }

// List has the relay show the room to devices behind this public address, with that description.
func (h *Hub) List(listing []byte) { h.listing = listing }

func (h *Hub) connect() {
	o := pipeOptions{path: "room/new", code: h.code, secret: h.secret, checkEvery: checkEvery, wake: h.wake}
	if h.code != "" {
		o.path = "room/" + string(h.code)
	}
	h.pipe = h.server.open(&h.running, o)
}

// lose ends every guest's link too, since frames may be missing. They come back as new ones.
func (h *Hub) lose(why error) {
	for _, m := range h.members {
		m.end(why)
	}
	now := time.Now()
	if h.problem == nil {
		h.downSince, h.retry = now, firstRetry
	}
	h.pipe, h.hosting, h.unsent, h.listed, h.problem = nil, false, nil, nil, why
	if e, ok := errors.AsType[*Error](why); ok && e.Final() && h.code != "" {
		h.code, h.secret, h.retry = "", "", firstRetry
		if e.Reason != WrongVersion {
			h.problem = errors.New("The relay has closed this room's code. A new one follows.")
		}
	}
	limit := slowRetry
	if h.code != "" && now.Sub(h.downSince) < waitedFor {
		limit = quickRetry
	}
	h.retryAt, h.retry = now.Add(h.retry), min(2*h.retry, limit)
}

// receive sorts what has arrived by guest.
func (h *Hub) receive() {
	for i := 0; i < maxQueued && h.pipe != nil; i++ {
		item, ok, err := h.pipe.poll()
		switch {
		case err != nil:
			h.lose(err)
		case !ok:
			return
		case item.control != nil:
			h.obey(item.control)
		default:
			r := wire.NewReader(item.data)
			if m := h.members[r.U32()]; m != nil {
				m.take(r.Raw(r.Len()))
			}
		}
	}
}

func (h *Hub) obey(c *control) {
	m := h.members[c.ID]
	switch c.Type {
	case "hosting":
		code, err := ParseCode(c.Code)
		if err != nil {
			h.pipe.fail(Error{Reason: badFrame})
			return
		}
		h.hosting, h.code, h.secret, h.problem = true, code, c.Secret, nil
		h.pace.set(c.Ticks)
	case "arrived":
		if m == nil && h.hosting {
			m = &member{hub: h, id: c.ID, machine: "relay " + c.Machine, since: time.Now()}
			if h.members[c.ID] = m; len(h.members) > maxMembers {
				m.Abort()
			}
		}
	case "left":
		if m != nil {
			m.end(transport.ErrClosed)
		}
	}
}

// Accept implements transport.Listener. It also takes in what has come for the guests, so call it
// before polling them.
func (h *Hub) Accept() transport.Conn {
	if len(h.accepted) == 0 {
		h.receive()
		h.flush()
	}
	if len(h.accepted) == 0 {
		return nil
	}
	m := h.accepted[0]
	h.accepted = h.accepted[1:]
	return m
}

// Beat sends what has waited long enough, and mends the link to the relay. Call it after each
// turn of the clock, with the beats in it.
func (h *Hub) Beat(beats int) {
	now := time.Now()
	if h.pipe == nil && !now.Before(h.retryAt) {
		h.connect()
	}
	if h.hosting && !bytes.Equal(h.listing, h.listed) && now.Sub(h.listedAt) >= listEvery {
		h.pipe.say("list " + base64.StdEncoding.EncodeToString(h.listing))
		h.listed, h.listedAt = h.listing, now
	}
	budget := bulkPerBeat
	for _, m := range h.members {
		if !m.greeted && now.Sub(m.since) > transport.DialTimeout {
			m.Abort()
		}
		for budget > 0 && len(m.bulk) > 0 {
			budget -= len(m.bulk[0])
			m.bulkBytes -= len(m.bulk[0])
			h.queue(m.id, m.bulk[0])
			m.bulk = m.bulk[1:]
		}
	}
	h.pace.beat(beats)
	h.flush()
}

// queue sends the bytes only once if the message before was the same slice, as a row's copies are.
func (h *Hub) queue(to uint32, msg []byte) {
	if n := len(h.unsent); n > 0 && len(msg) > 0 {
		last := &h.unsent[n-1]
		if len(last.msg) == len(msg) && &last.msg[0] == &msg[0] && !slices.Contains(last.to, to) {
			last.to = append(last.to, to)
			return
		}
	}
	h.unsent = append(h.unsent, segment{to: []uint32{to}, msg: msg})
}

func (h *Hub) flush() {
	if h.pace.due() && len(h.unsent) > 0 {
		h.send()
	}
}

func (h *Hub) send() {
	pack(h.unsent, segment.append, h.pipe.send)
	h.unsent = h.unsent[:0]
	h.pace.sent()
}

// Close delivers the last words to the guests, and ends the room.
func (h *Hub) Close() {
	if h.hosting {
		h.send()
		h.pipe.close()
	} else if h.pipe != nil {
		h.pipe.abort()
	}
	h.running.Wait()
}
