package session

import (
	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/wire"
)

// Every message starts with its type (1 byte), the run's number and its epoch (varints).
// Types below typeInput belong to the lobby.
const (
	typeInput = 0x20 + iota
	typeRows
	typeRequest
	typeState
	typeMismatch
	typeFinding
)

// Owns reports whether a message is for a Host or Client of this package.
func Owns(msg []byte) bool { return len(msg) > 0 && msg[0] >= typeInput }

func (run *Run) header(kind uint8) wire.Buffer {
	return make(wire.Buffer, 0, 64).U8(kind).Var(run.Number).Var(run.Epoch)
}

// open reads a message's header. current is false for one of another run or epoch.
func (run *Run) open(msg []byte) (kind uint8, r *wire.Reader, current bool) {
	r = wire.NewReader(msg)
	kind, number, epoch := r.U8(), r.Var(), r.Var()
	return kind, r, r.Err() != nil || number == run.Number && epoch == run.Epoch
}

// sample is an input as it travels. Presses are wrapping counters, so that each acts exactly
// once whatever was lost or trimmed.
type sample struct {
	held           Input // without Dash and Decoy
	dashes, decoys uint8
}

// A coded sample is these flags, Move, AimX and AimY, and the counters if they differ from the sample's before it, or from 0.
const (
	sampleMoving = 1 << iota
	sampleCounters
)

// inputMessage goes to the host every frame, with all of a device's seats. A spectator has none.
type inputMessage struct {
	applied uint32 // the newest row that the sender has applied
	seats   []seatSamples
}

type seatSamples struct {
	seat    uint8
	seq     uint32   // that of the last sample
	samples []sample // oldest first
}

func (m inputMessage) append(b wire.Buffer) wire.Buffer {
	b = b.Var(m.applied).Var(uint32(len(m.seats)))
	for _, from := range m.seats {
		b = b.U8(from.seat).Var(from.seq).Var(uint32(len(from.samples)))
		var before sample
		for _, s := range from.samples {
			pressed := s.dashes != before.dashes || s.decoys != before.decoys
			b = b.U8(bit(s.held.Moving, sampleMoving) | bit(pressed, sampleCounters))
			b = b.U8(s.held.Move).U8(uint8(s.held.AimX)).U8(uint8(s.held.AimY))
			if pressed {
				b = b.U8(s.dashes).U8(s.decoys)
			}
			before = s
		}
	}
	return b
}

func readInputMessage(r *wire.Reader) inputMessage {
	m := inputMessage{applied: r.Var()}
	for range r.Count(Seats) {
		from := seatSamples{seat: r.Below(Seats), seq: r.Var()}
		var s sample
		for range r.Count(int(min(inputCopies, from.seq))) {
			flags := r.Below(2 * sampleCounters)
			s.held = Input{Moving: flags&sampleMoving != 0, Move: r.U8(), AimX: int8(r.U8()), AimY: int8(r.U8())}.held()
			if flags&sampleCounters != 0 {
				s.dashes, s.decoys = r.U8(), r.U8()
			}
			from.samples = append(from.samples, s)
		}
		m.seats = append(m.seats, from)
	}
	return m
}

// rowsMessage holds consecutive coded rows, to the end of the message.
type rowsMessage struct {
	first uint32
	rows  [][]byte
}

func (m rowsMessage) append(b wire.Buffer) wire.Buffer {
	b = b.Var(m.first)
	for _, row := range m.rows {
		b = b.Raw(row)
	}
	return b
}

func readRowsMessage(r *wire.Reader) rowsMessage {
	m := rowsMessage{first: r.Var()}
	for rest := r.Raw(r.Len()); len(rest) > 0 || len(m.rows) == 0; {
		_, size, err := ParseRow(rest, &Row{})
		if err != nil {
			r.Failf("row %d: %w", m.first+uint32(len(m.rows)), err)
			break
		}
		m.rows, rest = append(m.rows, rest[:size]), rest[size:]
	}
	return m
}

// stateMessage is one chunk of a packed Snapshot.
type stateMessage struct {
	// evidence marks the host's state at the first differing tick, which is only compared.
	evidence      bool
	total, offset int
	chunk         []byte
}

func (m stateMessage) append(b wire.Buffer) wire.Buffer {
	return b.Bool(m.evidence).Var(uint32(m.total)).Var(uint32(m.offset)).Bytes(m.chunk)
}

func readStateMessage(r *wire.Reader) stateMessage {
	return stateMessage{evidence: r.Bool(), total: r.Count(maxPackedState), offset: r.Count(maxPackedState), chunk: r.Bytes(stateChunk)}
}

// mismatchMessage reports a wrong checksum with the client's checksum after each tick since
// the last right one, and asks for the host's state.
type mismatchMessage []rowChecksumPair

type rowChecksumPair struct {
	row      uint32
	checksum uint64
}

func (m mismatchMessage) append(b wire.Buffer) wire.Buffer {
	b = b.Var(uint32(len(m)))
	for _, p := range m {
		b = b.Var(p.row).U64(p.checksum)
	}
	return b
}

func readMismatchMessage(r *wire.Reader) mismatchMessage {
	var m mismatchMessage
	for range r.Count(checkEvery) {
		m = append(m, rowChecksumPair{row: r.Var(), checksum: r.U64()})
	}
	return m
}

// findingMessage tells the host what the client found in the evidence.
type findingMessage Difference

const maxFindingText = 200 // characters

func (m findingMessage) append(b wire.Buffer) wire.Buffer {
	for _, text := range []string{m.Field, m.A, m.B} {
		b = b.Text(plaintext.Clip(text, maxFindingText))
	}
	return b
}

func readFindingMessage(r *wire.Reader) findingMessage {
	text := func() string { return plaintext.Clip(r.Text(4*maxFindingText), maxFindingText) }
	return findingMessage{Field: text(), A: text(), B: text()}
}
