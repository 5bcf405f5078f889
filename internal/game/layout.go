package game

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unsafe"
)

// layout lists the fields of one of the state's types, as found by reflection.
type layout struct {
	size   int
	fields []field
	// enums are the fields that have a bound.
	enums []field
}

type field struct {
	name         string
	offset, size int
	kind         reflect.Kind
	bound        uint8 // 0 for any value
}

func layoutOf[T any]() *layout {
	t := reflect.TypeFor[T]()
	l := &layout{size: int(t.Size())}
	l.add(t, "", 0)
	return l
}

func (l *layout) add(t reflect.Type, name string, offset int) {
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
		f := field{name: name, offset: offset, size: int(t.Size()), kind: t.Kind()}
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
