package replay

import (
	"hash/crc32"
	"io"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

// Writer records a run. It writes once a second of rows, so a killed program loses no more.
// After the first failed write it does nothing, and Err says why.
type Writer struct {
	out   io.Writer
	err   error
	crc   uint32
	last  session.Row
	rows  wire.Buffer // the record being filled
	count int
}

// NewWriter writes the start of a file.
func NewWriter(out io.Writer, header Header) *Writer {
	w := &Writer{out: out}
	_, w.err = out.Write(wire.Buffer(magic).U16(format))
	w.record(kindHeader, header.payload())
	return w
}

// Err returns the first error from writing.
func (w *Writer) Err() error { return w.err }

// Row records the row after the previous Row or State.
func (w *Writer) Row(row session.Row) {
	if w.count == 0 {
		w.rows = w.rows[:0].Var(row.Number)
	}
	row = recorded(row)
	w.rows, w.last = row.Append(w.rows, &w.last), row
	if w.count++; w.count == session.TickRate {
		w.Flush()
	}
}

// State records that the run went on from a snapshot, at that epoch and tick.
func (w *Writer) State(epoch, tick uint32, s *session.Snapshot) {
	w.Flush()
	w.last = recorded(s.Row)
	w.record(kindState, wire.Buffer(nil).Var(epoch).Var(tick).Raw(s.Pack()))
}

// Flush writes the rows so far.
func (w *Writer) Flush() {
	if w.count > 0 {
		w.count = 0
		w.record(kindRows, w.rows)
	}
}

// Finish marks the recording as complete, and returns Err.
func (w *Writer) Finish() error {
	w.Flush()
	w.record(kindEnd, wire.Buffer(nil).Var(w.last.Number))
	return w.err
}

func (w *Writer) record(kind uint8, payload []byte) {
	if w.err != nil {
		return
	}
	w.crc = crc32.Update(w.crc, crc32.IEEETable, payload)
	b := make(wire.Buffer, 0, recordHead+len(payload)+recordTail).U8(kind).U32(uint32(len(payload)))
	_, w.err = w.out.Write(b.U32(crc32.ChecksumIEEE(b)).Raw(payload).U32(w.crc))
}
