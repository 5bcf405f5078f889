package content

import (
	"bytes"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// lineOf returns the line of a valid TOML file that sets a key, or else the one that comes
// nearest, such as that of the inline table around it.
func lineOf(text []byte, key string) int {
	var p unstable.Parser
	p.Reset(text)
	var table string
	var offset uint32
	longest := 0
	key += "."
	for p.NextExpression() {
		e := p.Expression()
		if e.Kind != unstable.KeyValue {
			table = ""
		}
		var name strings.Builder
		name.WriteString(table)
		var at uint32
		for parts := e.Key(); parts.Next(); {
			name.Write(parts.Node().Data)
			name.WriteByte('.')
			at = parts.Node().Raw.Offset
		}
		path := name.String()
		if e.Kind != unstable.KeyValue {
			table = path[:min(len(path), 2*maxKey)]
		}
		if n := min(len(path), len(key)); n > longest && path[:n] == key[:n] {
			longest, offset = n, at
		}
	}
	return 1 + bytes.Count(text[:offset], []byte("\n"))
}
