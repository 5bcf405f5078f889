package content

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"darkcosmos/assets"
	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/datadir/datafile"
)

// arenaListKey names the arenas in play, in order.
const arenaListKey = "run.arenas"

// draft is content while layers are put on it.
type draft struct {
	tunables Tunables
	listed   []string
	arenas   map[string]Arena
	// origins says where an overlay last set a key or opened a table.
	origins map[string]origin
}

// origin is worked out only for an error, since finding a line takes a pass over the file.
type origin func() string

var builtIn = sync.OnceValue(func() draft {
	d := draft{arenas: map[string]Arena{}, origins: map[string]origin{}}
	files, err := fs.Glob(assets.Content, "arenas/*.toml")
	for _, name := range append(files, "content.toml") {
		text, readErr := assets.Content.ReadFile(name)
		err = errors.Join(err, readErr, d.addFile(name, text))
	}
	if err != nil {
		panic(err) // a fault of the build, which every test finds
	}
	return d
})

// Default returns a copy of the built-in content.
func Default() *Content {
	c, err := Load("", nil)
	if err != nil {
		panic(err)
	}
	return c
}

// Load returns the built-in content under a TOML overlay, if file is not empty, and then under
// each KEY=VALUE of sets.
func Load(file string, sets []string) (*Content, error) {
	d := builtIn()
	d.arenas, d.origins = maps.Clone(d.arenas), map[string]origin{}
	if file != "" {
		text, err := datafile.ReadText(file)
		if err != nil {
			return nil, fmt.Errorf("can't read the content file: %w", err)
		}
		if err := d.addFile(file, text); err != nil {
			return nil, err
		}
	}
	for _, set := range sets {
		if err := d.addSet(set); err != nil {
			return nil, err
		}
	}
	return d.finish()
}

func (d *draft) addFile(name string, text []byte) error {
	var table map[string]any
	if err := datafile.Unmarshal(text, &table); err != nil {
		return datafile.Explain(name, err)
	}
	return d.addTable("", table, func(key string) string { return fmt.Sprintf("%s, line %d", name, lineOf(text, key)) })
}

// addSet also names a pasted character, which in an error's quotation may look like the right one.
func (d *draft) addSet(set string) error {
	err := d.parseSet(set)
	if odd := plaintext.Odd(set); err != nil && odd != "" {
		return fmt.Errorf("%w (in it, %s)", err, odd)
	}
	return err
}

func (d *draft) parseSet(set string) error {
	where := fmt.Sprintf("--set %.*q", maxKey, set)
	key, text, ok := strings.Cut(set, "=")
	if !ok {
		return fmt.Errorf("%s: write KEY=VALUE, such as enemy.speed_percent=120", where)
	}
	var parsed map[string]any
	if datafile.Unmarshal([]byte("value="+text), &parsed) != nil || len(parsed) != 1 {
		parsed = map[string]any{"value": strings.TrimSpace(text)} // a shell has taken the quotes
	}
	return d.addTable("", map[string]any{strings.TrimSpace(key): parsed["value"]}, func(string) string { return where })
}

func (d *draft) addTable(prefix string, table map[string]any, where func(key string) string) error {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		key := prefix + name
		d.origins[key] = func() string { return where(key) }
		if inner, ok := table[name].(map[string]any); ok && len(key) <= maxKey && (len(inner) > 0 || isTable(key)) {
			if id, ok := strings.CutPrefix(key, "arena."); ok && !strings.Contains(id, ".") {
				d.openArena(id, len(inner) == 0)
			}
			if err := d.addTable(key+".", inner, where); err != nil {
				return err
			}
		} else if err := d.set(key, table[name]); err != nil {
			return fmt.Errorf("%s: %w", where(key), err)
		}
	}
	return nil
}

func isTable(key string) bool {
	return key == "arena" || strings.HasPrefix(key, "arena.") && strings.Count(key, ".") == 1 ||
		slices.ContainsFunc(keys, func(k Key) bool { return strings.HasPrefix(k.Name, key+".") })
}

// openArena makes sure that an arena exists. A table with nothing in it is an empty arena.
func (d *draft) openArena(id string, empty bool) {
	if _, known := d.arenas[id]; empty || !known {
		d.arenas[id] = Arena{ID: id, Name: id}
	}
}

func (d *draft) set(key string, value any) error {
	if key == arenaListKey {
		return d.setList(value)
	}
	if rest, ok := strings.CutPrefix(key, "arena."); ok {
		return d.setArena(key, rest, value)
	}
	k, err := Find(key)
	if err != nil {
		return err
	}
	switch v := value.(type) {
	case int64:
		if !k.Switch {
			return k.Set(&d.tunables, v)
		}
	case bool:
		if k.Switch {
			k.field(&d.tunables).SetBool(v)
			return nil
		}
	}
	if k.Switch {
		return wrongType(key, value, "true or false")
	}
	return wrongType(key, value, fmt.Sprintf("a whole number from %d to %d", k.Min, k.Max))
}

func wrongType(key string, value any, want string) error {
	switch v := value.(type) {
	case string:
		return fmt.Errorf("%s is the text %.40q, and must be %s", key, v, want)
	case float64:
		return fmt.Errorf("%s has a decimal point or an exponent, and must be %s", key, want)
	case int64, bool:
		return fmt.Errorf("%s is %v, and must be %s", key, v, want)
	}
	return fmt.Errorf("%s must be %s", key, want)
}

func (d *draft) setList(value any) error {
	list, _ := value.([]any)
	d.listed = nil
	for _, item := range list[:min(len(list), MaxArenas)] {
		if id, ok := item.(string); ok && !slices.Contains(d.listed, id) {
			d.listed = append(d.listed, id)
		}
	}
	if len(list) == 0 || len(d.listed) != len(list) {
		return wrongType(arenaListKey, value, fmt.Sprintf(`a list of 1 to %d different arenas, such as ["belt", "rings"]`, MaxArenas))
	}
	return nil
}

func (d *draft) setArena(key, rest string, value any) error {
	id, field, _ := strings.Cut(rest, ".")
	if !arenaID.MatchString(id) {
		return fmt.Errorf("arena %.40q needs an id of 1 to 32 lower-case letters, digits, - or _", id)
	}
	if !slices.Contains(arenaFields, field) {
		var known []string
		for _, f := range arenaFields {
			known = append(known, "arena."+id+"."+f)
		}
		return unknownKey(key, known)
	}
	d.openArena(id, false)
	a := d.arenas[id]
	if want, ok := a.set(field, value); !ok {
		return wrongType(key, value, want)
	}
	d.arenas[id], d.origins["arena."+id] = a, d.origins[key]
	return nil
}

func (d *draft) finish() (*Content, error) {
	c := &Content{Tunables: d.tunables}
	for _, id := range d.listed {
		a, ok := d.arenas[id]
		if !ok {
			return nil, fmt.Errorf("%s: arena %.40q is missing: %s lists it, but no table under [arena] describes it",
				d.where(arenaListKey), id, arenaListKey)
		}
		if field, err := a.check(); err != nil {
			return nil, fmt.Errorf("%s: arena %.40q %w", d.where("arena."+id+"."+field, "arena."+id), id, err)
		}
		a.Spawns, a.Rocks = slices.Clone(a.Spawns), slices.Clone(a.Rocks)
		c.Arenas = append(c.Arenas, a)
	}
	for _, id := range slices.Sorted(maps.Keys(d.arenas)) {
		if at := d.origins["arena."+id]; at != nil && !slices.Contains(d.listed, id) {
			return nil, fmt.Errorf("%s: arena %.40q would not be played: add it to %s", at(), id, arenaListKey)
		}
	}
	return c, nil
}

// where returns the origin of the first of the keys that has one.
func (d *draft) where(keys ...string) string {
	for _, key := range keys {
		if at := d.origins[key]; at != nil {
			return at()
		}
	}
	return "the built-in content"
}
