package game

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRecordsAreFlatAndUnpadded(t *testing.T) {
	allowed := []reflect.Kind{reflect.Bool, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Int32}
	for _, sec := range sections {
		end := 0
		for _, f := range sec.fields {
			assert.Contains(t, allowed, f.kind, "%s%s", sec.name, f.name)
			assert.Equal(t, end, f.offset, "padding before %s%s", sec.name, f.name)
			end = f.offset + f.size
		}
		assert.Equal(t, sec.size, end, "padding at the end of %q", sec.name)
	}
}
