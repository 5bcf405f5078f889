package content

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"darkcosmos/internal/codec/plaintext"
)

// Key is one tunable.
type Key struct {
	Name        string
	Description string
	Min, Max    int32
	// Switch marks a key that is written true or false, and held as 1 or 0.
	Switch bool
	// Since is the edition that added it.
	Since uint8

	path []int // field and element indexes from Tunables
}

// keys is sorted by name.
var keys = func() []Key {
	all := collectKeys(reflect.TypeFor[Tunables](), "", nil, 1)
	slices.SortFunc(all, func(a, b Key) int { return strings.Compare(a.Name, b.Name) })
	return all
}()

func collectKeys(group reflect.Type, prefix string, path []int, groupSince uint8) (all []Key) {
	for i := range group.NumField() {
		field, at := group.Field(i), append(slices.Clone(path), i)
		name, since := field.Tag.Get("key"), groupSince
		_, _ = fmt.Sscan(field.Tag.Get("since"), &since) // an absent tag leaves it
		switch field.Type.Kind() {
		case reflect.Struct:
			all = append(all, collectKeys(field.Type, prefix+name+".", at, since)...)
		case reflect.Array:
			for n, element := range strings.Fields(name) {
				all = append(all, collectKeys(field.Type.Elem(), prefix+element+".", append(slices.Clone(at), n), since)...)
			}
		default:
			key := Key{Name: prefix + name, Description: field.Tag.Get("doc"), Max: 1, Since: since, path: at}
			key.Switch = field.Type.Kind() == reflect.Bool
			// An absent tag leaves the values above.
			_, _ = fmt.Sscan(field.Tag.Get("range"), &key.Min, &key.Max)
			all = append(all, key)
		}
	}
	return all
}

// Keys lists every tunable, sorted by name.
func Keys() []Key { return slices.Clone(keys) }

// Find returns the tunable of that name. Its error suggests a key that is spelled nearly so.
func Find(name string) (Key, error) {
	i, ok := slices.BinarySearchFunc(keys, name, func(k Key, name string) int { return strings.Compare(k.Name, name) })
	if !ok {
		names := []string{arenaListKey}
		for _, k := range keys {
			names = append(names, k.Name)
		}
		return Key{}, unknownKey(name, names)
	}
	return keys[i], nil
}

// Check says whether value is in the key's range.
func (k Key) Check(value int64) error {
	if value < int64(k.Min) || value > int64(k.Max) {
		return fmt.Errorf("%s is %d, and must be from %d to %d", k.Name, value, k.Min, k.Max)
	}
	return nil
}

// Format writes a value as a content file does.
func (k Key) Format(value int32) string {
	if k.Switch {
		return strconv.FormatBool(value != 0)
	}
	return strconv.Itoa(int(value))
}

// Get returns the key's value in t.
func (k Key) Get(t *Tunables) int32 {
	switch field := k.field(t); {
	case !k.Switch:
		return int32(field.Int())
	case field.Bool():
		return 1
	}
	return 0
}

// Set changes the key's value in t, if the value is in range.
func (k Key) Set(t *Tunables, value int64) error {
	if err := k.Check(value); err != nil {
		return err
	}
	if k.Switch {
		k.field(t).SetBool(value != 0)
	} else {
		k.field(t).SetInt(value)
	}
	return nil
}

func (k Key) field(t *Tunables) reflect.Value {
	v := reflect.ValueOf(t).Elem()
	for _, i := range k.path {
		if v.Kind() == reflect.Array {
			v = v.Index(i)
		} else {
			v = v.Field(i)
		}
	}
	return v
}

// maxKey bounds a key's name, in bytes.
const maxKey = 100

func unknownKey(name string, known []string) error {
	if len(name) > maxKey {
		return fmt.Errorf("unknown key %.*q...", maxKey, name)
	}
	lower := strings.ToLower(name)
	best, least := "", len(name)/4+2
	for _, candidate := range known {
		d := plaintext.Slips(lower, candidate)
		if strings.HasSuffix(candidate, "."+lower) || strings.HasPrefix(candidate, lower+"_") {
			d = 1 // written without its table or its unit
		}
		if d < least {
			best, least = candidate, d
		}
	}
	if best == "" {
		return fmt.Errorf("unknown key %q", name)
	}
	return fmt.Errorf("unknown key %q; did you mean %s?", name, best)
}
