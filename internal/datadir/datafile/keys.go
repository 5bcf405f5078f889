package datafile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// maxKeys bounds the keys of a file, since the decoder's time grows with their square. The fullest
// file that makes sense, secrets.toml, has about a thousand.
const maxKeys = 4096

// Unmarshal is toml.Unmarshal for text that anyone may have written. It never takes long.
func Unmarshal(text []byte, into any) error {
	var p unstable.Parser
	p.Reset(text)
	// A fault of syntax ends the count, and the decoder stops there too.
	for keys := 0; p.NextExpression(); {
		keys += countKeys(p.Expression())
		if keys > maxKeys {
			return fmt.Errorf("the file has more than %d keys, which is the limit", maxKeys)
		}
	}
	err := toml.Unmarshal(text, into)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok && p.Error() != nil {
		if odd := oddCharacter(text, syntax); odd != "" {
			return &oddCharacterError{syntax, odd}
		}
	}
	return err
}

func countKeys(node *unstable.Node) (keys int) {
	if node.Kind == unstable.Key {
		return 1
	}
	for children := node.Children(); children.Next(); {
		keys += countKeys(children.Node())
	}
	return keys
}

// unknownKeyError is a key for which a File's type has no field.
type unknownKeyError struct {
	key  string
	line int
}

func (e *unknownKeyError) Error() string { return fmt.Sprintf("unknown key %.80q", e.key) }

// checkKeys finds the first key of valid text, other than "format", that has no place in root.
// The decoder's strict mode would pass over the whole file for each such key.
func checkKeys(text []byte, root reflect.Type) error {
	var p unstable.Parser
	p.Reset(text)
	for table := root; p.NextExpression(); {
		var unknown *unstable.Node
		switch e := p.Expression(); {
		case e.Kind != unstable.KeyValue:
			table, unknown = follow(root, e)
		case table != root || !isFormat(e):
			unknown = unknownIn(table, e)
		}
		if unknown != nil {
			return &unknownKeyError{string(unknown.Data), 1 + bytes.Count(text[:unknown.Raw.Offset], []byte("\n"))}
		}
	}
	return nil
}

func isFormat(keyValue *unstable.Node) bool {
	key := keyValue.Key()
	return key.Next() && string(key.Node().Data) == "format"
}

// unknownIn searches a key with its value, or a value.
func unknownIn(t reflect.Type, node *unstable.Node) (unknown *unstable.Node) {
	if node.Kind == unstable.KeyValue {
		t, unknown = follow(t, node)
		node = node.Value()
	}
	for children := node.Children(); unknown == nil && children.Next(); {
		unknown = unknownIn(t, children.Node())
	}
	return unknown
}

// follow returns the type that a node's dotted key leads to, or the part of it that leads nowhere.
func follow(t reflect.Type, node *unstable.Node) (reflect.Type, *unstable.Node) {
	for parts := node.Key(); parts.Next(); {
		t = member(t, string(parts.Node().Data))
		if t == nil {
			return nil, parts.Node()
		}
	}
	return t, nil
}

func member(t reflect.Type, key string) reflect.Type {
	switch t.Kind() {
	case reflect.Slice:
		return member(t.Elem(), key)
	case reflect.Map:
		return t.Elem()
	case reflect.Struct:
		for field := range t.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
			if strings.EqualFold(cmp.Or(name, field.Name), key) {
				return field.Type
			}
		}
	}
	return nil
}
