package replay

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

// Replay is a recording whose bytes are sound. Whether it plays true is for Verify to say.
type Replay struct {
	Header
	// FirstTick is above 0 if the device joined late, or resumed a saved run.
	FirstTick, LastTick uint32
	// IdleTicks is how many of the recorded ticks had every ship parked.
	IdleTicks uint32
	// End is that of the last row: session.Running if the device left before the run ended.
	End session.End
	// Complete is false if the file stops early, as when the program was killed.
	Complete bool

	records []record // rows and states
}

type record struct {
	kind uint8
	data []byte // coded rows, or a packed snapshot
}

// Error says where a replay stops being true.
type Error struct {
	// Tick is the first tick that is wrong, or that cannot be read.
	Tick uint32
	Err  error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Read reads a whole file. Only a cut-off end is forgiven; other damage gives an *Error.
func Read(in io.Reader) (*Replay, error) {
	start := make([]byte, len(magic)+2)
	if _, err := io.ReadFull(in, start); err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	r := wire.NewReader(start)
	if string(r.Raw(len(magic))) != magic {
		return nil, &Error{Err: errors.New("it is not a Dark Cosmos replay")}
	}
	if version := r.U16(); version != format {
		return nil, &Error{Err: fmt.Errorf("it has format %d, and this version of Dark Cosmos reads format %d", version, format)}
	}
	data, err := io.ReadAll(io.LimitReader(in, MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxSize {
		return nil, &Error{Err: fmt.Errorf("it is larger than the limit of %d MiB", MaxSize>>20)}
	}
	var p parser
	if offset, err := p.parse(data); err != nil {
		return nil, &Error{Tick: p.LastTick + 1, Err: fmt.Errorf("it is damaged at byte %d: %w", len(start)+offset, err)}
	}
	return &p.Replay, nil
}

type parser struct {
	Replay
	hasHeader bool
	last      session.Row
	flying    session.SeatSet
}

// parse reads all that follows the format version, and on error says at which offset.
func (p *parser) parse(data []byte) (offset int, err error) {
	var crc uint32
	for ; offset < len(data); offset += recordHead + recordTail {
		if p.Complete {
			return offset, errors.New("there is more after its end")
		}
		r := wire.NewReader(data[offset:])
		kind, size, check := r.U8(), r.U32(), r.U32()
		if r.Err() != nil {
			break
		}
		if check != crc32.ChecksumIEEE(data[offset:offset+5]) || size > MaxSize {
			return offset, errors.New("a record's length does not match its check")
		}
		payload, sum := r.Raw(int(size)), r.U32()
		if r.Err() != nil {
			break
		}
		if crc = crc32.Update(crc, crc32.IEEETable, payload); crc != sum {
			return offset, errors.New("a record does not match its check")
		}
		if err := p.record(kind, payload); err != nil {
			return offset, err
		}
		offset += len(payload)
	}
	if !p.hasHeader {
		return 0, errors.New("it ends before its header does")
	}
	return offset, nil
}

func (p *parser) record(kind uint8, payload []byte) (err error) {
	if (kind == kindHeader) == p.hasHeader {
		return errors.New("it must have one header, as its first record")
	}
	r := wire.NewReader(payload)
	switch kind {
	case kindHeader:
		p.hasHeader = true
		p.Header, err = parseHeader(payload)
		for seat, pilot := range p.Run.Start.Pilots {
			if pilot != nil {
				p.flying |= session.SeatsOf(uint8(seat))
			}
		}
	case kindRows:
		if first := r.Var(); first != p.last.Number+1 {
			return fmt.Errorf("row %d follows row %d", first, p.last.Number)
		}
		err = p.rows(r.Raw(r.Len()))
	case kindState:
		_, tick := r.Var(), r.Var()
		err = p.state(tick, r.Raw(r.Len()))
	case kindEnd:
		if last := r.Var(); r.Done() == nil && last != p.last.Number {
			return fmt.Errorf("it should end with row %d, and ends with row %d", last, p.last.Number)
		}
		p.Complete = true
	default:
		return fmt.Errorf("a record has the unknown kind %d", kind)
	}
	return errors.Join(err, r.Err())
}

func (p *parser) rows(data []byte) error {
	p.records = append(p.records, record{kindRows, data})
	for len(data) > 0 {
		row, size, err := session.ParseRow(data, &p.last)
		if err != nil {
			return fmt.Errorf("row %d: %w", row.Number, err)
		}
		p.last, p.End, data = row, row.End, data[size:]
		p.count(&row)
	}
	return nil
}

func (p *parser) count(row *session.Row) {
	for _, c := range row.Commands {
		switch c.Kind {
		case session.KindJoin, session.KindUnpark:
			p.flying |= session.SeatsOf(c.Pilot)
		case session.KindLeave, session.KindPark:
			p.flying &^= session.SeatsOf(c.Pilot)
		}
	}
	if !row.Ticks() {
		return
	}
	p.LastTick++
	if p.flying == 0 {
		p.IdleTicks++
	}
}

func (p *parser) state(tick uint32, packed []byte) error {
	s, err := session.Unpack(packed)
	if err != nil {
		return fmt.Errorf("a state: %w", err)
	}
	if len(p.records) == 0 {
		p.FirstTick = tick
	}
	p.records = append(p.records, record{kindState, packed})
	p.last, p.End, p.LastTick = recorded(s.Row), s.Row.End, tick
	p.flying = s.Flying()
	return nil
}
