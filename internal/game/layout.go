package game

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"darkcosmos/internal/codec/wire"
)

// layout lists the fields of one of the state's types that a version of the rules stores, as found by reflection.
type layout struct {
	version uint16
	// size is that of a stored record, and the fields' offsets are within that.
	size   int
	fields []field
	// stride is its size in memory, where it has traces at those offsets. stored are the spans of its fields there.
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
	inMemory     int // its offset there
	kind         reflect.Kind
	bound        uint8 // 0 for any value
}

func layoutOf[T any](version uint16) *layout {
	t := reflect.TypeFor[T]()
	l := &layout{version: version, stride: int(t.Size())}
	l.add(t, "", 0)
	return l
}

func (l *layout) add(t reflect.Type, name string, offset int) {
	switch {
	case t == reflect.TypeFor[trace]():
		l.traces = append(l.traces, offset)
	case t.Kind() == reflect.Struct:
		for f := range t.Fields() {
			l.addMember(f, name, offset+int(f.Offset))
		}
	case t.Kind() == reflect.Array:
		for i := range t.Len() {
			l.add(t.Elem(), fmt.Sprintf("%s[%d]", name, i), offset+i*int(t.Elem().Size()))
		}
	default:
		l.addField(t, name, offset)
	}
}

// addMember leaves out a member that is newer than the layout's version, or the part of an array that is.
func (l *layout) addMember(f reflect.StructField, name string, offset int) {
	if !f.Anonymous {
		name += "." + strings.ToLower(f.Name[:1]) + f.Name[1:]
	}
	since, _ := strconv.Atoi(f.Tag.Get("since")) // 0 without the tag
	before, _ := strconv.Atoi(f.Tag.Get("before"))
	switch {
	case since <= int(l.version):
		l.add(f.Type, name, offset)
	case before > 0:
		l.add(reflect.ArrayOf(before, f.Type.Elem()), name, offset)
	}
}

func (l *layout) addField(t reflect.Type, name string, offset int) {
	f := field{name: name, offset: l.size, inMemory: offset, size: int(t.Size()), kind: t.Kind()}
	if enum, ok := reflect.Zero(t).Interface().(bounded); ok {
		f.bound = boundIn(enum, l.version)
	} else if f.kind == reflect.Bool {
		f.bound = 2
	}
	l.size, l.fields = l.size+f.size, append(l.fields, f)
	if f.bound > 0 {
		l.enums = append(l.enums, f)
	}
	if last := len(l.stored) - 1; last >= 0 && l.stored[last].to == offset {
		l.stored[last].to += f.size
	} else {
		l.stored = append(l.stored, span{offset, offset + f.size})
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
