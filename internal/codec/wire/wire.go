// Package wire reads and writes the little-endian fields that all messages are made of.
package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// ErrShort means that a message ends in the middle of a field.
var ErrShort = errors.New("it is cut short")

// Buffer is a message being written. Each method returns the longer buffer, as append does.
type Buffer []byte

// U8 appends one byte.
func (b Buffer) U8(v uint8) Buffer { return append(b, v) }

// U16 appends two bytes.
func (b Buffer) U16(v uint16) Buffer { return binary.LittleEndian.AppendUint16(b, v) }

// U32 appends four bytes.
func (b Buffer) U32(v uint32) Buffer { return binary.LittleEndian.AppendUint32(b, v) }

// U64 appends eight bytes.
func (b Buffer) U64(v uint64) Buffer { return binary.LittleEndian.AppendUint64(b, v) }

// Var appends an unsigned LEB128 number.
func (b Buffer) Var(v uint32) Buffer { return binary.AppendUvarint(b, uint64(v)) }

// Raw appends bytes whose length the reader knows.
func (b Buffer) Raw(v []byte) Buffer { return append(b, v...) }

// Bytes appends a length and then the bytes.
func (b Buffer) Bytes(v []byte) Buffer { return append(b.Var(uint32(len(v))), v...) }

// Text appends a length and then the text.
func (b Buffer) Text(v string) Buffer { return append(b.Var(uint32(len(v))), v...) }

// Bool appends 0 or 1.
func (b Buffer) Bool(v bool) Buffer {
	if v {
		return append(b, 1)
	}
	return append(b, 0)
}

// Reader takes fields off a message. After the first fault every field reads as zero,
// so a parser checks once, with Done. Returned slices share the message's memory.
type Reader struct {
	rest []byte
	err  error
}

// NewReader starts at the first byte of msg.
func NewReader(msg []byte) *Reader { return &Reader{rest: msg} }

// Len is the number of unread bytes.
func (r *Reader) Len() int { return len(r.rest) }

// Err is the first fault so far.
func (r *Reader) Err() error { return r.err }

// Failf records a fault, unless there is an earlier one.
func (r *Reader) Failf(format string, args ...any) {
	if r.err == nil {
		r.err, r.rest = fmt.Errorf(format, args...), nil
	}
}

// Done returns the first fault. Unread bytes are one.
func (r *Reader) Done() error {
	if len(r.rest) > 0 {
		r.Failf("it has %d bytes too many", len(r.rest))
	}
	return r.err
}

// Raw reads n bytes, or returns nil when there are fewer.
func (r *Reader) Raw(n int) []byte {
	if n > len(r.rest) {
		r.Failf("%w", ErrShort)
		return nil
	}
	field := r.rest[:n:n]
	r.rest = r.rest[n:]
	return field
}

// Fill reads len(dst) bytes into dst.
func (r *Reader) Fill(dst []byte) { copy(dst, r.Raw(len(dst))) }

// U8 reads one byte.
func (r *Reader) U8() uint8 { return uint8(r.fixed(1)) }

// U16 reads two bytes.
func (r *Reader) U16() uint16 { return uint16(r.fixed(2)) }

// U32 reads four bytes.
func (r *Reader) U32() uint32 { return uint32(r.fixed(4)) }

// U64 reads eight bytes.
func (r *Reader) U64() uint64 { return r.fixed(8) }

func (r *Reader) fixed(size int) uint64 {
	var field [8]byte
	r.Fill(field[:size])
	return binary.LittleEndian.Uint64(field[:])
}

// Bool reads a byte that must be 0 or 1.
func (r *Reader) Bool() bool { return r.Below(2) == 1 }

// Below reads a byte that must be less than limit, such as an index or an enumeration.
func (r *Reader) Below(limit uint8) uint8 {
	v := r.U8()
	if v >= limit {
		r.Failf("a field is %d, and must be below %d", v, limit)
		return 0
	}
	return v
}

// Var reads an unsigned LEB128 number of up to 32 bits.
func (r *Reader) Var() uint32 {
	v, n := binary.Uvarint(r.rest)
	switch {
	case n == 0:
		r.Failf("%w", ErrShort)
	case n < 0 || v > math.MaxUint32:
		r.Failf("a number is too large")
	default:
		r.rest = r.rest[n:]
		return uint32(v)
	}
	return 0
}

// Count reads a length that must not exceed limit.
func (r *Reader) Count(limit int) int {
	n := r.Var()
	if uint64(n) > uint64(limit) {
		r.Failf("a length of %d is above the limit of %d", n, limit)
		return 0
	}
	return int(n)
}

// Bytes reads a length of at most limit and then that many bytes. None reads as nil.
func (r *Reader) Bytes(limit int) []byte {
	if n := r.Count(limit); n > 0 {
		return r.Raw(n)
	}
	return nil
}

// Text is Bytes as a string. It is not cleaned: see package plaintext.
func (r *Reader) Text(limit int) string { return string(r.Bytes(limit)) }
