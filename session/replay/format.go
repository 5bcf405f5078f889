// Package replay records a run's rows, and plays, seeks and verifies the recording.
//
// A file is "DKCMREPL", the format version (2 bytes), and records that are only ever appended:
//
//	kind (1)  length (4)  CRC-32 of those five bytes (4)  payload  CRC-32 of all payloads so far (4)
//
// The length has a check of its own, so that damage to it is not mistaken for a cut-off end.
// A header comes first. Rows, up to a second's worth a record, follow with a state wherever the
// device went on from a snapshot. An end record marks a file that was closed.
package replay

import (
	"time"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/squeeze"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

const (
	magic  = "DKCMREPL"
	format = 1
	// MaxSize bounds a file, in bytes. It is about three days of four pilots.
	MaxSize = 256 << 20

	recordHead = 9
	recordTail = 4
	maxContent = 1 << 20
	maxWord    = 64
)

const (
	kindHeader = 1 + iota
	kindRows   // the first row's number, then coded rows without sequence numbers
	kindState  // epoch, tick, packed snapshot
	kindEnd    // the last row's number
)

// Header is what a game needs, besides the rows, to play a run again.
type Header struct {
	// Rules and Channel name the code under which the rows give the recorded result.
	Rules   uint16
	Channel string
	App     string
	// Recorded is when the recording began, to the second.
	Recorded time.Time
	Room     string
	// Seat is that of the device that recorded, or session.NoSeat.
	Seat uint8
	Run  session.Run
	// Content is the full effective content.
	Content []byte
}

func (h Header) payload() []byte {
	return squeeze.Pack(nil, wire.Buffer(nil).U16(h.Rules).Text(h.Channel).Text(h.App).U64(uint64(h.Recorded.Unix())).
		Text(h.Room).U8(h.Seat).Bytes(h.Run.Append(nil)).Bytes(h.Content))
}

func parseHeader(payload []byte) (Header, error) {
	data, err := squeeze.Unpack(payload)
	if err != nil {
		return Header{}, err
	}
	r := wire.NewReader(data)
	text := func(limit int) string { return plaintext.Clean(r.Text(limit)) }
	h := Header{Rules: r.U16(), Channel: text(maxWord), App: text(maxWord), Recorded: time.Unix(int64(r.U64()), 0),
		Room: text(plaintext.MaxNameBytes), Seat: r.U8()}
	if h.Seat >= session.Seats && h.Seat != session.NoSeat {
		r.Failf("there is no seat %d", h.Seat)
	}
	run := r.Bytes(maxContent)
	h.Content = r.Bytes(maxContent)
	if err := r.Done(); err != nil {
		return h, err
	}
	h.Run, err = session.ParseRun(run)
	return h, err
}

// recorded is a row as a replay keeps it. Sequence numbers only matter to a live link.
func recorded(row session.Row) session.Row {
	row.Seqs = [session.Seats]uint32{}
	return row
}
