// Package content holds the game's tunables and arenas: the built-in ones, a player's overlay on
// them, and the canonical bytes in which they travel and are stored.
package content

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// Content is everything that a run is built from besides the rules. It must not change once a
// game uses it.
type Content struct {
	Tunables
	// Arenas holds at least one. A run names its arena by index.
	Arenas []Arena
}

// Hash covers all of Encode: the parsed tunables and the arenas.
func (c *Content) Hash() uint64 { return xxh3.Hash(c.Encode()) }

// ArenaHash covers the arenas alone.
func (c *Content) ArenaHash() uint64 { return xxh3.Hash(c.appendArenas(nil)) }

// Difference is one key on which two contents disagree, with both values as text.
type Difference struct{ Key, A, B string }

// Diff lists every difference. It is empty exactly when both encode to the same bytes.
func Diff(a, b *Content) []Difference {
	var all []Difference
	note := func(key string, x, y any) {
		if x != y {
			all = append(all, Difference{key, fmt.Sprint(x), fmt.Sprint(y)})
		}
	}
	for _, k := range keys {
		note(k.Name, k.Format(k.Get(&a.Tunables)), k.Format(k.Get(&b.Tunables)))
	}
	note(arenaListKey, strings.Join(a.arenaIDs(), ", "), strings.Join(b.arenaIDs(), ", "))
	for _, x := range a.Arenas {
		i := slices.Index(b.arenaIDs(), x.ID)
		if i < 0 {
			continue
		}
		y, key := b.Arenas[i], "arena."+x.ID+"."
		note(key+"name", x.Name, y.Name)
		note(key+"width", x.Width, y.Width)
		note(key+"height", x.Height, y.Height)
		note(key+"hazard", x.Hazard, y.Hazard)
		note(key+"guardian", x.Guardian, y.Guardian)
		note(firstUnlike(key, "spawns", x.Spawns, y.Spawns))
		note(firstUnlike(key, "rocks", x.Rocks, y.Rocks))
	}
	return all
}

// firstUnlike sums up two lists by their lengths, or else by the first item that differs.
func firstUnlike[T comparable](prefix, field string, a, b []T) (key string, x, y any) {
	if len(a) == len(b) {
		for i := range a {
			if a[i] != b[i] {
				return fmt.Sprintf("%s%s[%d]", prefix, field, i), a[i], b[i]
			}
		}
	}
	return prefix + field, fmt.Sprintf("a list of %d", len(a)), fmt.Sprintf("a list of %d", len(b))
}

func (p Point) String() string { return fmt.Sprintf("[%d, %d]", p.X, p.Y) }

func (r Rock) String() string { return fmt.Sprintf("[%d, %d, %d]", r.X, r.Y, r.Radius) }

func (c *Content) arenaIDs() []string {
	ids := make([]string, len(c.Arenas))
	for i, a := range c.Arenas {
		ids[i] = a.ID
	}
	return ids
}
