package relaytest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/internal/websock/relay"
)

// The defaults of relay/src/limits.ts.
const (
	maxGuests   = 40
	hostReturn  = 150 * time.Second
	probeWithin = time.Second
	ticks       = 2
)

type room struct {
	relay.Claim
	host    *pipe // there are guests only while there is one
	guests  []*pipe
	lastID  uint32
	listing string
	// heard is when the host last spoke or went, and probedAt when it was sent a probe that nothing has followed.
	heard, probedAt time.Duration
	probed          bool
}

func (p *pipe) say(format string, args ...any) {
	p.tell(relay.Frame{Text: true, Data: fmt.Appendf(nil, format, args...)})
}

// shut closes the relay's end.
func (p *pipe) shut(reason relay.Reason) {
	p.room = nil
	p.say(`{"type":"closing","reason":%q,"version":1}`, reason)
}

func (r *Relay) handle(p *pipe, f flight) {
	room := p.room
	switch {
	case f.kind == opening:
		r.enter(p)
	case room == nil:
	case f.kind == goodbye && p == room.host:
		r.end(room)
	case f.kind != message:
		r.dismiss(p, relay.HostAway)
	case f.frame.Text:
		r.control(p, string(f.frame.Data))
	case p == room.host:
		room.heard, room.probed = r.now(), false
		r.fanOut(room, f.frame.Data)
	default:
		room.host.tell(relay.Frame{Data: make(wire.Buffer, 0, 4+len(f.frame.Data)).U32(p.id).Raw(f.frame.Data)})
	}
}

func (r *Relay) enter(p *pipe) {
	at := slices.IndexFunc(r.rooms, func(room *room) bool { return room.Code == p.request.Code })
	switch {
	case p.request.Code == "":
		r.acceptHost(r.newRoom(), p)
	case at < 0:
		p.shut(relay.UnknownCode)
	case p.request.Secret == "":
		r.rooms[at].acceptGuest(p)
	case p.request.Secret != r.rooms[at].Secret:
		p.shut("wrong_secret")
	default:
		r.contest(r.rooms[at], p)
	}
}

func (r *Relay) newRoom() *room {
	const letters = "ABCDEFGHJK"
	r.opened++
	code := strings.Map(func(digit rune) rune { return rune(letters[digit-'0']) }, fmt.Sprintf("%05d", r.opened))
	room := &room{Claim: relay.Claim{Code: relay.Code(code), Secret: fmt.Sprintf("%032x", r.random.Uint64())}}
	r.rooms = append(r.rooms, room)
	return room
}

func (r *Relay) contest(room *room, p *pipe) {
	switch host := room.host; {
	case host == nil:
	case host.request.Holder == p.request.Holder && p.request.Round <= host.request.Round:
		p.shut("replaced")
		return
	case host.request.Holder == p.request.Holder:
		r.dismiss(host, "replaced")
	case room.probed && r.now()-room.probedAt >= probeWithin:
		r.dismiss(host, relay.Held)
	default:
		room.probe(r.now())
		p.shut(relay.Held)
		return
	}
	r.acceptHost(room, p)
}

func (room *room) probe(now time.Duration) {
	if !room.probed {
		room.probed, room.probedAt = true, now
		room.host.say(`{"type":"probe"}`)
	}
}

func (r *Relay) acceptHost(room *room, p *pipe) {
	p.room, room.host = room, p
	room.lastID, room.listing, room.heard, room.probed = 0, "", r.now(), false
	p.say(`{"type":"hosting","code":%q,"secret":%q,"ticks":%d}`, room.Code, room.Secret, ticks)
}

// acceptGuest gives each device an address of its own, yet shows it the listing.
func (room *room) acceptGuest(p *pipe) {
	switch {
	case room.host == nil:
		p.shut(relay.HostAway)
	case len(room.guests) >= maxGuests:
		p.shut(relay.RoomFull)
	default:
		room.probe(p.relay.now())
		room.lastID++
		p.room, p.id = room, room.lastID
		room.guests = append(room.guests, p)
		p.say(`{"type":"joined","listing":%q,"ticks":%d}`, room.listing, ticks)
		room.host.say(`{"type":"arrived","id":%d,"machine":%q}`, p.id, p.device)
	}
}

func (r *Relay) control(p *pipe, text string) {
	room := p.room
	if p == room.host {
		room.heard = r.now()
	}
	listing, lists := strings.CutPrefix(text, "list ")
	switch {
	case text == "ping":
		p.say("pong") // the runtime answers that, so it is no answer to a probe
	case p == room.host && text == "here":
		room.probed = false
	case p == room.host && lists:
		room.listing, room.probed = listing, false
	default:
		r.dismiss(p, "bad_frame")
	}
}

func (r *Relay) fanOut(room *room, frame []byte) {
	var dropped []*pipe
	for _, guest := range room.guests {
		var joined []byte
		for segments := wire.NewReader(frame); segments.Len() > 0; {
			addressed := false
			for range segments.U8() {
				addressed = segments.U32() == guest.id || addressed
			}
			part := segments.Raw(int(segments.U32()))
			switch {
			case segments.Err() != nil:
				r.dismiss(room.host, "bad_frame")
				return
			case addressed && len(part) == 0:
				dropped = append(dropped, guest)
			case addressed:
				joined = append(joined, part...)
			}
		}
		if len(joined) > 0 {
			guest.tell(relay.Frame{Data: joined})
		}
	}
	for _, guest := range dropped {
		r.dismiss(guest, "dropped_by_host")
	}
}

// dismiss takes a member out of its room and tells those whom it concerns.
func (r *Relay) dismiss(p *pipe, reason relay.Reason) {
	room := p.room
	if room == nil {
		return
	}
	p.shut(reason)
	if p != room.host {
		room.guests = slices.DeleteFunc(room.guests, func(other *pipe) bool { return other == p })
		room.host.say(`{"type":"left","id":%d}`, p.id)
		return
	}
	room.empty(relay.HostAway)
	room.heard = r.now()
}

func (room *room) empty(reason relay.Reason) {
	for _, guest := range room.guests {
		guest.shut(reason)
	}
	room.host, room.guests = nil, nil
}

func (r *Relay) end(ended *room) {
	if ended.host != nil {
		ended.host.shut(relay.HostLeft)
	}
	ended.empty(relay.HostLeft)
	r.rooms = slices.DeleteFunc(r.rooms, func(other *room) bool { return other == ended })
}

// expire gives up a host that has long been silent, and then a room that has long had none.
func (r *Relay) expire(now time.Duration) {
	for _, room := range slices.Backward(r.rooms) {
		switch {
		case now-room.heard < hostReturn:
		case room.host != nil:
			r.dismiss(room.host, "too_slow")
		default:
			r.end(room)
		}
	}
}
