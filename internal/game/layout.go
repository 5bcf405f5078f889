package game

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"darkcosmos/internal/codec/wire"
)

// layout lists the fields of one of the state's types, as found by reflection.
type layout struct {
	// size is that of a stored record, and the fields' offsets are within that.
	size   int
	fields []field
	// stride is its size in memory, where it has traces at those offsets. stored are the spans around them.
	stride int
	traces []int
	stored []span
	// enums are the fields that have a bound.
	enums []field
}

type span struct{ from, to int }

type field struct {
	name         string
	offset, size int
	kind         reflect.Kind
	bound        uint8 // 0 for any value
}

const traceSize = int(unsafe.Sizeof(trace{}))

func layoutOf[T any]() *layout {
	t := reflect.TypeFor[T]()
	l := &layout{stride: int(t.Size())}
	l.add(t, "", 0)
	l.size = l.stride - len(l.traces)*traceSize
	from := 0
	for _, to := range append(slices.Clone(l.traces), l.stride) {
		if from < to {
			l.stored = append(l.stored, span{from, to})
		}
		from = to + traceSize
	}
	return l
}

func (l *layout) add(t reflect.Type, name string, offset int) {
	if t == reflect.TypeFor[trace]() {
		l.traces = append(l.traces, offset)
		return
	}
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			f, inner := t.Field(i), name
			if !f.Anonymous {
				inner += "." + strings.ToLower(f.Name[:1]) + f.Name[1:]
			}
			l.add(f.Type, inner, offset+int(f.Offset))
		}
	case reflect.Array:
		for i := range t.Len() {
			l.add(t.Elem(), fmt.Sprintf("%s[%d]", name, i), offset+i*int(t.Elem().Size()))
		}
	default:
		f := field{name: name, offset: offset - len(l.traces)*traceSize, size: int(t.Size()), kind: t.Kind()}
		if enum, ok := reflect.Zero(t).Interface().(bounded); ok {
			f.bound = enum.bound()
		} else if f.kind == reflect.Bool {
			f.bound = 2
		}
		l.fields = append(l.fields, f)
		if f.bound > 0 {
			l.enums = append(l.enums, f)
		}
	}
}

// pack appends the stored form of records in memory, after its length.
func (l *layout) pack(b wire.Buffer, records []byte) wire.Buffer {
	b = b.Var(uint32(len(records) / l.stride * l.size))
	for at := 0; at < len(records); at += l.stride {
		for _, part := range l.stored {
			b = b.Raw(records[at+part.from : at+part.to])
		}
	}
	return b
}

// unpack fills records in memory from their stored form.
func (l *layout) unpack(records, stored []byte) {
	for at := 0; at < len(records); at += l.stride {
		for _, part := range l.stored {
			stored = stored[copy(records[at+part.from:at+part.to], stored):]
		}
	}
}

// text returns the field's value in one record.
func (f field) text(record []byte) string {
	var v uint32
	for i, b := range record[f.offset : f.offset+f.size] {
		v |= uint32(b) << (8 * i)
	}
	switch f.kind {
	case reflect.Bool:
		return strconv.FormatBool(v != 0)
	case reflect.Int32:
		return strconv.FormatInt(int64(int32(v)), 10)
	}
	return strconv.FormatUint(uint64(v), 10)
}

// memory returns the bytes of a list of records, without copying. Every CPU that the game is
// built for is little-endian; on another, ProbeChecksum would differ and keep it out of rooms.
func memory[T any](records []T) []byte {
	var record T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(records))), len(records)*int(unsafe.Sizeof(record)))
}
