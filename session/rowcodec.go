package session

import "darkcosmos/internal/codec/wire"

// A row is coded against the one before it:
//
//	head      1 byte of the row* bits below
//	changes   1 byte for seats 0 and 1 and 1 for seats 2 and 3, each if in head: a nibble a seat
//	per seat  move (1), aim (2), buttons (1), sequence step (zigzag varint), each if in its nibble
//	then      pause (1), end (1), commands (count, each), checksum (8), each if in head
const (
	rowLowSeats = 1 << iota
	rowHighSeats
	rowPause
	rowEnd
	rowCommands
	rowChecksum
	rowHeadLimit
)

const (
	seatMove = 1 << iota
	seatAim
	seatButtons
	seatSeq
)

const (
	buttonStop = 1 << iota
	buttonDash
	buttonDecoy
	buttonLimit
)

func bit(set bool, value uint8) uint8 {
	if set {
		return value
	}
	return 0
}

// nextSeq is the sequence number that costs no bytes: the next one, or 0 again.
func nextSeq(seq uint32) uint32 {
	if seq == 0 {
		return 0
	}
	return seq + 1
}

// Append appends the row as its difference from prev, which is the zero Row before the first.
// Number is not part of it.
func (r *Row) Append(dst []byte, prev *Row) []byte {
	var changes, buttons [Seats]uint8
	for seat, in := range r.Inputs {
		old := prev.Inputs[seat]
		buttons[seat] = bit(old.Moving && !in.Moving, buttonStop) | bit(in.Dash, buttonDash) | bit(in.Decoy, buttonDecoy)
		changes[seat] = bit(in.Moving && (!old.Moving || in.Move != old.Move), seatMove) |
			bit(in.AimX != old.AimX || in.AimY != old.AimY, seatAim) |
			bit(buttons[seat] != 0, seatButtons) |
			bit(r.Seqs[seat] != nextSeq(prev.Seqs[seat]), seatSeq)
	}
	low, high := changes[0]|changes[1]<<4, changes[2]|changes[3]<<4
	b := wire.Buffer(dst).U8(bit(low != 0, rowLowSeats) | bit(high != 0, rowHighSeats) |
		bit(r.Pause != 0, rowPause) | bit(r.End != Running, rowEnd) |
		bit(len(r.Commands) > 0, rowCommands) | bit(r.Checked, rowChecksum))
	b = unlessZero(unlessZero(b, low), high)
	for seat, in := range r.Inputs {
		if changes[seat]&seatMove != 0 {
			b = b.U8(in.Move)
		}
		if changes[seat]&seatAim != 0 {
			b = b.U8(uint8(in.AimX)).U8(uint8(in.AimY))
		}
		b = unlessZero(b, buttons[seat])
		if changes[seat]&seatSeq != 0 {
			step := int32(r.Seqs[seat] - prev.Seqs[seat])
			b = b.Var(uint32(step<<1 ^ step>>31))
		}
	}
	b = unlessZero(unlessZero(b, uint8(r.Pause)), uint8(r.End))
	if len(r.Commands) > 0 {
		b = b.Var(uint32(len(r.Commands)))
		for _, c := range r.Commands {
			b = c.append(b)
		}
	}
	if r.Checked {
		b = b.U64(r.Checksum)
	}
	return b
}

func unlessZero(b wire.Buffer, v uint8) wire.Buffer {
	if v == 0 {
		return b
	}
	return b.U8(v)
}

// ParseRow reads the row that follows prev from the start of src, and says how many bytes it
// took. That size does not depend on prev. The commands' arguments share memory with src.
func ParseRow(src []byte, prev *Row) (row Row, size int, err error) {
	r := wire.NewReader(src)
	row.Number = prev.Number + 1
	head := r.Below(rowHeadLimit)
	var changes uint16
	if head&rowLowSeats != 0 {
		changes = uint16(r.U8())
	}
	if head&rowHighSeats != 0 {
		changes |= uint16(r.U8()) << 8
	}
	for seat := range Seats {
		row.Inputs[seat], row.Seqs[seat] = readSeat(r, changes>>(4*seat), prev.Inputs[seat], prev.Seqs[seat])
	}
	if head&rowPause != 0 {
		row.Pause = Pause(r.Below(uint8(PausedByHost << 1)))
	}
	if head&rowEnd != 0 {
		row.End = End(r.Below(uint8(endCount)))
	}
	if head&rowCommands != 0 {
		for range r.Count(maxCommands) {
			row.Commands = append(row.Commands, readCommand(r))
		}
	}
	if row.Checked = head&rowChecksum != 0; row.Checked {
		row.Checksum = r.U64()
	}
	return row, len(src) - r.Len(), r.Err()
}

func readSeat(r *wire.Reader, changes uint16, in Input, seq uint32) (Input, uint32) {
	if changes&seatMove != 0 {
		in.Moving, in.Move = true, r.U8()
	}
	if changes&seatAim != 0 {
		in.AimX, in.AimY = int8(r.U8()), int8(r.U8())
	}
	var buttons uint8
	if changes&seatButtons != 0 {
		buttons = r.Below(buttonLimit)
	}
	if buttons&buttonStop != 0 {
		in.Moving, in.Move = false, 0
	}
	in.Dash, in.Decoy = buttons&buttonDash != 0, buttons&buttonDecoy != 0
	if changes&seatSeq == 0 {
		return in, nextSeq(seq)
	}
	step := r.Var()
	return in, seq + (step>>1 ^ -(step & 1))
}
