package discovery

// Every packet starts with 0x0D "DC" and a kind. Numbers are little-endian; text and records
// have a LEB128 length first.
//
//	1 beacon, 2 goodbye   port u16, revision u16, room id u64, name
//	3 search              nothing
//	4 status query        nonce u64, first u8, zeros up to the size of reply that is allowed
//	5 status reply        nonce u64, listing u16, total u8, first u8, count u8, count records
//	  record              id u64, protocol u16, rules u16, content hash u64, fingerprint [32],
//	                      pilots u8, max pilots u8, phase u8, flags u8, channel, name
//
// Bytes after a packet's or a record's last field are ignored, so that a later version can add
// fields and still be listed, as incompatible.
//
// Another application puts 0x0D "DA" and its id, as text, before each packet. Sizes do not count that mark.

import (
	"bytes"
	"strings"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/wire"
)

const magic, appMagic = "\x0dDC", "\x0dDA"

const (
	kindBeacon = 1 + iota
	kindGoodbye
	kindSearch
	kindQuery
	kindReply
)

const (
	flagPassword = 1 << iota
	flagToken
	flagClosed
)

func header(kind uint8) wire.Buffer { return wire.Buffer(magic).U8(kind) }

// parse returns a beacon, search, query or reply, or nil for anything else.
func parse(b []byte) any {
	body, ok := bytes.CutPrefix(b, []byte(magic))
	if !ok || len(b) > maxPacket {
		return nil
	}
	var packet any
	r := wire.NewReader(body)
	switch kind := r.U8(); kind {
	case kindBeacon, kindGoodbye:
		packet = readBeacon(r, kind == kindGoodbye)
	case kindSearch:
		packet = search{}
	case kindQuery:
		packet = query{nonce: r.U64(), first: int(r.U8()), size: len(b)}
	case kindReply:
		packet = readReply(r)
	}
	if r.Err() != nil {
		return nil
	}
	return packet
}

// beacon says that the sender has a game port. Its id and name are those of the first room,
// and serve only to show a host that never answers.
type beacon struct {
	goodbye  bool
	port     uint16
	revision uint16 // changes with anything that status says
	id       uint64
	name     string
}

func (p beacon) bytes() []byte {
	kind := uint8(kindBeacon)
	if p.goodbye {
		kind = kindGoodbye
	}
	return header(kind).U16(p.port).U16(p.revision).U64(p.id).Text(clipBytes(p.name, maxBeaconName))
}

func readBeacon(r *wire.Reader, goodbye bool) beacon {
	p := beacon{goodbye, r.U16(), r.U16(), r.U64(), readText(r, maxBeaconName)}
	if p.port == 0 {
		r.Failf("the port is 0")
	}
	return p
}

// search asks every host for a beacon by unicast.
type search struct{}

// searchSize makes a search as large as any beacon, so that forging one gains nothing.
const searchSize = 18 + maxBeaconName

func (search) bytes() []byte { return pad(header(kindSearch), searchSize) }

type query struct {
	nonce uint64
	first int // the index of the first room wanted
	size  int
}

func (p query) bytes() []byte { return pad(header(kindQuery).U64(p.nonce).U8(uint8(p.first)), p.size) }

// reply is one page of a host's rooms.
type reply struct {
	nonce        uint64
	listing      uint16 // changes when rooms come, go or move, which makes earlier pages stale
	total, first int
	rooms        []Room
}

// bytes writes as many of the rooms as fit in limit. It returns nil if not even one does.
func (p reply) bytes(limit int) []byte {
	b := header(kindReply).U64(p.nonce).U16(p.listing).U8(uint8(p.total)).U8(uint8(p.first)).U8(0)
	count := len(b) - 1
	for _, room := range p.rooms {
		longer := b.Bytes(record(room))
		if len(longer) > limit {
			break
		}
		b = longer
		b[count]++
	}
	if len(b) > limit || b[count] == 0 && len(p.rooms) > 0 {
		return nil
	}
	return b
}

func readReply(r *wire.Reader) reply {
	p := reply{nonce: r.U64(), listing: r.U16(), total: int(r.Below(maxRooms + 1)), first: int(r.U8())}
	count := int(r.U8())
	if count > 0 && p.first+count > p.total {
		r.Failf("the page goes past the last room")
	}
	for i := 0; i < count && r.Err() == nil; i++ {
		fields := wire.NewReader(r.Bytes(maxPacket))
		p.rooms = append(p.rooms, readRecord(fields))
		if err := fields.Err(); err != nil {
			r.Failf("%w", err)
		}
	}
	return p
}

func record(room Room) []byte {
	var flags uint8
	for bit, set := range []bool{room.Password, room.Token, room.Closed} {
		if set {
			flags |= 1 << bit
		}
	}
	return wire.Buffer(nil).U64(room.ID).U16(room.Protocol).U16(room.Rules).U64(room.ContentHash).Raw(room.Fingerprint[:]).
		U8(uint8(room.Pilots)).U8(uint8(room.MaxPilots)).U8(uint8(room.Phase)).U8(flags).
		Text(clipBytes(room.Channel, maxChannel)).Text(clipBytes(room.Name, plaintext.MaxNameBytes))
}

func readRecord(r *wire.Reader) Room {
	room := Room{ID: r.U64(), Protocol: r.U16(), Rules: r.U16(), ContentHash: r.U64()}
	r.Fill(room.Fingerprint[:])
	room.Pilots, room.MaxPilots, room.Phase = int(r.U8()), int(r.U8()), min(Phase(r.U8()), Running)
	flags := r.U8()
	room.Password, room.Token, room.Closed = flags&flagPassword != 0, flags&flagToken != 0, flags&flagClosed != 0
	room.Channel, room.Name = readText(r, maxChannel), readText(r, plaintext.MaxNameBytes)
	return room
}

func readText(r *wire.Reader, limit int) string {
	return plaintext.Clip(strings.ToValidUTF8(r.Text(limit), "?"), plaintext.MaxName)
}

// clipBytes cuts s to at most limit bytes of whole characters.
func clipBytes(s string, limit int) string {
	return strings.ToValidUTF8(s[:min(len(s), limit)], "")
}

func pad(b []byte, size int) []byte { return append(b, make([]byte, max(0, size-len(b)))...) }

// sweep gathers the pages of one host's rooms.
type sweep struct {
	listing uint16
	rooms   []Room
}

// next is the query for the page that is missing.
func (s *sweep) next(nonce uint64) query {
	if len(s.rooms) == 0 {
		return query{nonce: nonce, size: firstQuerySize}
	}
	return query{nonce: nonce, first: len(s.rooms), size: maxPacket}
}

// add takes a page. After the last it returns all rooms and starts over. With more, the next page can be asked for at once.
func (s *sweep) add(p reply) (rooms []Room, done, more bool) {
	if p.first == 0 && len(s.rooms) == 0 {
		s.listing = p.listing
	}
	switch {
	case p.listing != s.listing:
		s.rooms = nil
		return nil, false, false
	case p.first != len(s.rooms):
		return nil, false, false
	}
	s.rooms = append(s.rooms, p.rooms...)
	if len(s.rooms) < p.total {
		return nil, false, len(p.rooms) > 0
	}
	rooms, s.rooms = s.rooms, nil
	return rooms, true, false
}
