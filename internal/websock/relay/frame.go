package relay

// relay/src/protocol.ts describes the frames. The bytes that they carry between a guest and its host are
// package secure's handshake and then its records, each after its length as a varint. The guest first sends
// sealedMark by itself, and the host's answer starts with it.

import (
	"encoding/json"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/internal/websock/secure"
	"darkcosmos/internal/websock/socket"
)

const (
	version  = 1
	maxFrame = 128 << 10
	// maxTicks keeps a relay from asking for more delay than can be played with.
	maxTicks = 6
)

// Frame is one WebSocket message.
type Frame = socket.Frame

// pong is the one text frame that is not JSON. It is read as a control of that type.
const pong = "pong"

// control is any of the relay's text frames.
type control struct {
	Type    string
	Ticks   int    // hosting, joined
	Code    string // hosting
	Secret  string // hosting
	Listing []byte // joined
	ID      uint32 // arrived, left
	Machine string // arrived
	Word    string // check
	Reason  Reason // closing
	Version int    // closing
	Rooms   []Listed
}

// parseControl keeps what it can read: a listing is a stranger's text, and may not be base64.
func parseControl(data []byte) (c control) {
	if string(data) == pong {
		return control{Type: pong}
	}
	_ = json.Unmarshal(data, &c)
	return c
}

// segment is a record from a host to one guest. Without one it closes that guest.
type segment struct {
	to  uint32
	msg []byte
}

func (s segment) append(b wire.Buffer) wire.Buffer {
	b = b.U8(1).U32(s.to)
	if s.msg == nil {
		return b.U32(0)
	}
	var length [5]byte
	return b.U32(uint32(len(wire.Buffer(length[:0]).Var(uint32(len(s.msg)))) + len(s.msg))).Bytes(s.msg)
}

// pack writes items into as few frames as hold them.
func pack[T any](items []T, write func(T, wire.Buffer) wire.Buffer, send func(Frame)) {
	var b wire.Buffer
	for _, item := range items {
		before := len(b)
		b = write(item, b)
		if len(b) > maxFrame {
			send(Frame{Data: b[:before]})
			b = b[before:]
		}
	}
	if len(b) > 0 {
		send(Frame{Data: b})
	}
}

// unpack takes the first record off a frame's bytes. It returns none if they are not records.
func unpack(data []byte) (msg, rest []byte) {
	r := wire.NewReader(data)
	msg = r.Bytes(secure.MaxRecord)
	return msg, r.Raw(r.Len())
}

// pace spaces a link's frames. After a quiet spell the next goes at once, so a handshake does not wait.
type pace struct {
	ticks int // beats to a frame
	wait  int // beats until the next may go
}

func (p *pace) set(ticks int) { p.ticks = min(max(ticks, 1), maxTicks) }
func (p *pace) beat(n int)    { p.wait = max(0, p.wait-n) }
func (p *pace) due() bool     { return p.wait == 0 }
func (p *pace) sent()         { p.wait = p.ticks }
