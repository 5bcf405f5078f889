package content

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"darkcosmos/internal/codec/plaintext"
)

// Limits of arenas. Lengths are in units.
const (
	MaxArenas = 8
	MinSide   = 800
	MaxSide   = 16000
	MaxRocks  = 1000
	MaxSpawns = 16
	MinRadius = 16
	MaxRadius = 600
	// clearance is the room that Arena.OpenSpace looks for. Every ship but the boss fits in it.
	clearance = 32
)

// Arena is a rectangle from (0, 0) at the top left to (Width, Height).
type Arena struct {
	ID, Name      string
	Width, Height int32
	// Spawns are where the seats start, in turn. They may lie in a rock or outside the arena:
	// the game then moves the ship.
	Spawns   []Point
	Rocks    []Rock
	Hazard   Hazard
	Guardian Guardian
}

// Hazard is an arena's own danger or rule.
type Hazard uint8

// The hazards.
const (
	NoHazard Hazard = iota
	Meteors
	Pulses
	Current
)

// Guardian is who comes before an arena's portal.
type Guardian uint8

// The guardians.
const (
	NoGuardian Guardian = iota
	Ram                 //nolint:revive,staticcheck // the animal
	Sentry
	Weaver
)

var (
	hazardNames   = []string{"none", "meteors", "pulses", "current"}
	guardianNames = []string{"none", "ram", "sentry", "weaver"}
)

// String is the word in a content file.
func (h Hazard) String() string { return hazardNames[h] }

// Description is a sentence for a menu, or empty for NoHazard.
func (h Hazard) Description() string {
	return [...]string{
		NoHazard: "",
		Meteors:  "Meteors strike the marked circles, and crush enemies too.",
		Pulses:   "Pulses spread from the centre. Find a gap, or dash through.",
		Current:  "A current carries your ship, and turns with each wave.",
	}[h]
}

// String is the word in a content file.
func (g Guardian) String() string { return guardianNames[g] }

// Point is a place in an arena.
type Point struct{ X, Y int32 }

// Rock is a round asteroid.
type Rock struct{ X, Y, Radius int32 }

var arenaID = regexp.MustCompile(`^[a-z0-9_-]{1,32}$`)

// OpenSpace returns some place where a ship fits. Every arena of a Content has one.
func (a *Arena) OpenSpace() (Point, bool) {
	for y := int32(clearance); y <= a.Height-clearance; y += 2 * clearance {
		for x := int32(clearance); x <= a.Width-clearance; x += 2 * clearance {
			if !slices.ContainsFunc(a.Rocks, func(r Rock) bool {
				dx, dy, reach := int64(r.X-x), int64(r.Y-y), int64(r.Radius+clearance)
				return dx*dx+dy*dy < reach*reach
			}) {
				return Point{x, y}, true
			}
		}
	}
	return Point{}, false
}

// check returns the first fault, and the field that it is in.
func (a *Arena) check() (field string, err error) {
	switch {
	case !arenaID.MatchString(a.ID):
		return "", errors.New("needs an id of 1 to 32 lower-case letters, digits, - or _")
	case a.Width == 0 && a.Height == 0 && len(a.Spawns) == 0 && len(a.Rocks) == 0:
		return "", errors.New("is empty: it needs a width, a height, spawns and rocks")
	case a.Name == "" || a.Name != plaintext.Clip(a.Name, plaintext.MaxName):
		return "name", fmt.Errorf("needs a name of 1 to %d plain characters", plaintext.MaxName)
	case a.Width < MinSide || a.Width > MaxSide:
		return "width", fmt.Errorf("has a width of %d, which must be from %d to %d", a.Width, MinSide, MaxSide)
	case a.Height < MinSide || a.Height > MaxSide:
		return "height", fmt.Errorf("has a height of %d, which must be from %d to %d", a.Height, MinSide, MaxSide)
	case len(a.Spawns) == 0 || len(a.Spawns) > MaxSpawns:
		return "spawns", fmt.Errorf("has %d spawns, and needs 1 to %d", len(a.Spawns), MaxSpawns)
	case len(a.Rocks) == 0:
		return "rocks", errors.New("is empty: it needs at least one rock")
	case len(a.Rocks) > MaxRocks:
		return "rocks", fmt.Errorf("has %d rocks, above the limit of %d", len(a.Rocks), MaxRocks)
	}
	for i, p := range a.Spawns {
		if min(p.X, p.Y) < -MaxSide || max(p.X, p.Y) > MaxSide {
			return "spawns", fmt.Errorf("has spawn %d at %d, %d; each must be from %d to %d", i+1, p.X, p.Y, -MaxSide, MaxSide)
		}
	}
	for i, r := range a.Rocks {
		if r.X < 0 || r.X > a.Width || r.Y < 0 || r.Y > a.Height {
			return "rocks", fmt.Errorf("has rock %d at %d, %d, outside its %d by %d units", i+1, r.X, r.Y, a.Width, a.Height)
		}
		if r.Radius < MinRadius || r.Radius > MaxRadius {
			return "rocks", fmt.Errorf("has rock %d with a radius of %d, which must be from %d to %d", i+1, r.Radius, MinRadius, MaxRadius)
		}
	}
	if _, ok := a.OpenSpace(); !ok {
		return "rocks", errors.New("has no open space for a ship")
	}
	return "", nil
}

var arenaFields = []string{"name", "width", "height", "spawns", "rocks", "hazard", "guardian"}

// set takes one of arenaFields from a parsed TOML value. On a wrong type it says what is wanted.
func (a *Arena) set(field string, value any) (want string, ok bool) {
	switch field {
	case "name":
		a.Name, ok = value.(string)
		return "text in quotes", ok
	case "width":
		a.Width, ok = whole(value)
	case "height":
		a.Height, ok = whole(value)
	case "spawns":
		a.Spawns, ok = tuples(value, 2, func(n []int32) Point { return Point{n[0], n[1]} })
		return "a list of [x, y] in whole numbers", ok
	case "rocks":
		a.Rocks, ok = tuples(value, 3, func(n []int32) Rock { return Rock{n[0], n[1], n[2]} })
		return "a list of [x, y, radius] in whole numbers", ok
	case "hazard":
		return oneOf(hazardNames, value, &a.Hazard)
	case "guardian":
		return oneOf(guardianNames, value, &a.Guardian)
	}
	return fmt.Sprintf("a whole number from %d to %d", MinSide, MaxSide), ok
}

func oneOf[T ~uint8](names []string, value any, into *T) (want string, ok bool) {
	name, _ := value.(string)
	i := slices.Index(names, name)
	*into = T(max(0, i))
	return "one of " + strings.Join(names, ", "), i >= 0
}

func whole(value any) (int32, bool) {
	n, ok := value.(int64)
	return int32(n), ok && n == int64(int32(n))
}

func tuples[T any](value any, size int, build func([]int32) T) ([]T, bool) {
	list, ok := value.([]any)
	var all []T
	numbers := make([]int32, size)
	for _, item := range list {
		tuple, _ := item.([]any)
		if len(tuple) != size {
			return nil, false
		}
		for i := range tuple {
			if numbers[i], ok = whole(tuple[i]); !ok {
				return nil, false
			}
		}
		all = append(all, build(numbers))
	}
	return all, ok
}
