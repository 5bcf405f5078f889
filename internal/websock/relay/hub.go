package relay

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"io"
	"slices"
	"time"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/transport"
)

const (
	// A hub tries again after firstRetry, and ever more slowly: up to quickRetry while its guests
	// may still be waiting, which is for waitedFor, and then up to slowRetry.
	firstRetry, quickRetry, slowRetry = 200 * time.Millisecond, time.Second, 15 * time.Second
	waitedFor                         = 2 * time.Minute
	// yieldFor keeps two hosts from snatching a room back and forth at a relay that lets them, until they have met.
	yieldFor = 5 * time.Second
	// listEvery keeps a busy lobby within the relay's rate.
	listEvery = time.Second
	// maxMembers bounds what a relay can make a host keep.
	maxMembers = 255
	// bulkPerBeat sends states at half of the relay's rate for a host, behind the rows.
	bulkPerBeat = 8 << 10
)

var errNewCode = errors.New("The relay has closed this room's code. A new one follows.")

// hub is one spell of hosting: a room at the relay, or the wait for it, and its guests.
type hub struct {
	client *Client
	room   Room
	claim  Claim
	holder string // see Request
	round  int

	link    *link // nil until retryAt
	hosting bool  // the relay has welcomed this link
	problem error
	// downSince is when the problem began, and retry the pause after the next failure.
	downSince, retryAt, retry time.Duration

	members  []*member // in the order of their arrival
	accepted []*member
	unsent   []segment
	pace     pace

	listing, listed []byte
	listAt          time.Duration
}

func newHub(c *Client, room Room, claim Claim) *hub {
	var holder [8]byte
	_, _ = io.ReadFull(c.random, holder[:])
	h := &hub{client: c, room: room, claim: claim, holder: hex.EncodeToString(holder[:])}
	h.connect()
	return h
}

func (h *hub) connect() {
	c := h.client
	h.round++
	// Each try for a new room would open one.
	h.link = &link{server: c.server, code: h.claim.Code, once: h.claim.Code == "", pingAfter: pingAfter}
	h.link.dial = func() Pipe { return c.network.Open(Request{Claim: h.claim, Holder: h.holder, Round: h.round}) }
	// The try that the relay took may never be heard from, so the next must be able to replace it.
	h.link.outdone = func() { h.round++ }
	h.link.start(c.now)
}

// hurry ends a pause, and makes the wait a fresh one.
func (h *hub) hurry() {
	h.downSince, h.retryAt, h.retry = h.client.now, h.client.now, firstRetry
}

func (h *hub) dropMembers(why error) {
	for _, m := range slices.Clone(h.members) {
		m.end(why)
	}
}

// lose ends every guest's link too, since frames may be missing. They come back as new ones.
func (h *hub) lose(e *Error) {
	now, triedAt := h.client.now, h.link.triedAt
	wentSilent := h.hosting && h.link.overdue()
	if e.Reason == replaced && triedAt != h.link.began {
		e.Reason = Interrupted // by a try of its own that it had given up
	}
	h.dropMembers(e)
	before, _ := errors.AsType[*Error](h.problem)
	if h.problem == nil || e.Reason == Held && (before == nil || before.Reason != Held) {
		h.hurry()
	}
	h.link, h.hosting, h.unsent, h.listed, h.problem = nil, false, nil, nil, e
	if e.Final() && h.claim.Code != "" {
		h.claim, h.retry = Claim{}, firstRetry
		if e.Reason != WrongVersion {
			h.problem = errNewCode
		}
	}
	fresh := h.claim.Code != "" && now-h.downSince < waitedFor
	switch {
	case e.Reason == replaced:
		h.problem = &Error{Reason: Held, server: e.server, code: e.code, snatched: true}
		h.retryAt = now + yieldFor
	case wentSilent && fresh:
		// The silence was pause enough, and a guest that has given the host up could take the room in another.
		h.retryAt = now
	case e.Reason == Held && fresh:
		// The first pause is short, since a successor can be here before its host's last words.
		h.retryAt, h.retry = now+min(h.retry, quickRetry), quickRetry
	case e.Reason == Unreachable && h.claim.Code != "":
		// This costs the relay nothing, and another host of the run may be waiting there, however long it takes.
		h.retryAt, h.retry = triedAt+min(h.retry, quickRetry), min(2*h.retry, quickRetry)
	case fresh:
		h.retryAt, h.retry = now+h.retry, min(2*h.retry, quickRetry)
	default:
		h.retryAt, h.retry = now+h.retry, min(2*h.retry, slowRetry)
	}
}

// receive sorts what has arrived by guest.
func (h *hub) receive() {
	if h.link == nil {
		return
	}
	for range maxQueued {
		item, ok := h.link.poll()
		if !ok {
			break
		}
		if item.control != nil {
			h.obey(item.control)
			continue
		}
		r := wire.NewReader(item.data)
		m := h.member(r.U32())
		if m == nil {
			continue
		}
		m.take(r.Raw(r.Len()))
		// A guest that is in stops speaking to a host that it does not hear. Newcomers knock regardless.
		if m.sealed != nil {
			h.link.hear()
		}
	}
	if e, lost := errors.AsType[*Error](h.link.err); lost {
		h.lose(e)
	}
}

func (h *hub) member(id uint32) *member {
	for _, m := range h.members {
		if m.id == id {
			return m
		}
	}
	return nil
}

func (h *hub) obey(c *control) {
	m := h.member(c.ID)
	switch c.Type {
	case "hosting":
		claim := Claim{Code: Code(c.Code), Secret: c.Secret}
		if !claim.wellFormed() {
			h.link.fail(Error{Reason: badFrame})
			return
		}
		h.hosting, h.claim, h.link.code, h.problem = true, claim, claim.Code, nil
		h.link.onlyPongs = true
		h.pace.set(c.Ticks)
	case "arrived":
		if m != nil || !h.hosting {
			return
		}
		m = &member{hub: h, id: c.ID, since: h.client.now}
		m.step = m.takeMark
		m.remote = transport.Remote{Machine: "relay " + c.Machine, Relayed: true}
		h.members = append(h.members, m)
		if len(h.members) > maxMembers {
			m.Abort()
		}
	case "left":
		if m != nil {
			m.end(transport.ErrClosed)
		}
	}
}

func (h *hub) accept() transport.Conn {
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

// beat sends what has waited long enough, and mends the link to the relay.
func (h *hub) beat(beats int) {
	now := h.client.now
	h.receive()
	if h.link != nil {
		h.link.beat(now)
	} else if now >= h.retryAt {
		h.connect()
	}
	if h.hosting && len(h.listing) > 0 && !bytes.Equal(h.listing, h.listed) && now >= h.listAt {
		h.link.say("list " + base64.StdEncoding.EncodeToString(h.listing))
		h.listed, h.listAt = h.listing, now+listEvery
	}
	// Backwards, since one that is aborted leaves the list.
	for _, m := range slices.Backward(h.members) {
		if m.sealed == nil && now-m.since > transport.DialTimeout {
			m.Abort()
		}
	}
	budget := bulkPerBeat
	for _, m := range h.members {
		for budget > 0 && len(m.bulk) > 0 {
			budget -= len(m.bulk[0])
			m.bulkBytes -= len(m.bulk[0])
			m.unsent = m.unsent.Bytes(m.bulk[0])
			m.bulk = m.bulk[1:]
		}
	}
	h.pace.beat(beats)
	h.flush()
}

func (h *hub) queue(to uint32, record []byte) { h.unsent = append(h.unsent, segment{to, record}) }

func (h *hub) flush() {
	if h.pace.due() {
		h.send()
	}
}

// send seals late, so that all of a frame's messages to one guest share a record.
func (h *hub) send() {
	for _, m := range h.members {
		m.seal()
	}
	if len(h.unsent) == 0 {
		return
	}
	pack(h.unsent, segment.append, h.link.send)
	h.unsent = h.unsent[:0]
	h.pace.sent()
}

func (h *hub) stop(keep bool) {
	if h.hosting {
		h.send()
	}
	if h.link != nil {
		h.link.close(keep)
	}
	h.dropMembers(transport.ErrClosed)
	h.unsent = nil
}
