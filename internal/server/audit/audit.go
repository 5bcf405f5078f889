// Package audit reports where ships would really appear. It changes nothing.
//
// The game says where it would put a ship. Whether a place is good is judged here, with plain
// geometry that shares nothing with the game's spawn code, so that a fault there shows.
package audit

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/internal/server/rooms"
	"darkcosmos/internal/server/store"
	"darkcosmos/session"
)

// Finding is something wrong with a place.
type Finding string

// The findings. One place can have both.
const (
	Outside    Finding = "outside the arena"
	InsideRock Finding = "inside a rock"
)

// tolerance forgives the rounding of a ship that rests against a rock or an edge, in units.
const tolerance = 1.0 / 64

// Point is x and y in arena units.
type Point [2]float64

func pointOf(v fixed.Vec) Point { return Point{float64(v.X) / fixed.Unit, float64(v.Y) / fixed.Unit} }

func (p Point) String() string { return fmt.Sprintf("%.0f,%.0f", p[0], p[1]) }

// Judge says what is wrong with a ship at a place. Any part of the ship counts.
func Judge(arena *content.Arena, at Point) []Finding {
	const radius = float64(game.ShipRadius)/fixed.Unit - tolerance
	x, y, findings := at[0], at[1], []Finding{}
	if min(x, y, float64(arena.Width)-x, float64(arena.Height)-y) < radius {
		findings = append(findings, Outside)
	}
	if slices.ContainsFunc(arena.Rocks, func(r content.Rock) bool {
		return math.Hypot(x-float64(r.X), y-float64(r.Y)) < float64(r.Radius)+radius
	}) {
		findings = append(findings, InsideRock)
	}
	return findings
}

// Entry is the verdict on one spawn point or one saved pilot.
type Entry struct {
	Arena string
	// Spawn counts from 1. It is 0 for a saved pilot, which has Room and Pilot.
	Spawn       int
	Room, Pilot string
	Wanted, At  Point
	Distance    float64
	// Findings are about Wanted. Remaining are about At, and mean a fault in the game.
	Findings, Remaining []Finding
}

func examine(c *content.Content, arena int, wanted fixed.Vec) Entry {
	a := &c.Arenas[arena]
	e := Entry{Arena: a.ID, Wanted: pointOf(wanted), At: pointOf(game.Place(c, arena, wanted).At)}
	e.Distance = math.Round(math.Hypot(e.At[0]-e.Wanted[0], e.At[1]-e.Wanted[1])*10) / 10
	e.Findings, e.Remaining = Judge(a, e.Wanted), Judge(a, e.At)
	return e
}

// String is the entry as one line for people.
func (e Entry) String() string {
	words := func(findings []Finding) string {
		var all []string
		for _, f := range findings {
			all = append(all, string(f))
		}
		return strings.Join(all, " and ")
	}
	text := fmt.Sprintf("Arena %s, spawn %d at %v: ", e.Arena, e.Spawn, e.Wanted)
	if e.Spawn == 0 {
		text = fmt.Sprintf("Pilot %q in room %q, arena %s, at %v: ", e.Pilot, e.Room, e.Arena, e.Wanted)
	}
	if len(e.Findings) == 0 {
		text += "clear"
	}
	text += fmt.Sprintf("%s; appears at %v, %.0f units away.", words(e.Findings), e.At, e.Distance)
	if len(e.Remaining) > 0 {
		text += " That is still " + words(e.Remaining) + "."
	}
	return text
}

// Arenas examines every spawn point.
func Arenas(c *content.Content) (entries []Entry) {
	for i, arena := range c.Arenas {
		for n, p := range arena.Spawns {
			e := examine(c, i, fixed.Units(p.X, p.Y))
			e.Spawn = n + 1
			entries = append(entries, e)
		}
	}
	return entries
}

// Saved examines every pilot of every saved run, under the content that the run has.
// unreadable says which runs could not be examined, and why.
func Saved(ctx context.Context, db *store.Store) (entries []Entry, unreadable []error, err error) {
	saved, err := db.SavedRooms(ctx, "")
	for _, room := range saved {
		found, err := pilots(room.Run)
		if entries = append(entries, found...); err != nil {
			unreadable = append(unreadable, fmt.Errorf("The saved run of room %s cannot be examined: %w.", room.Room, err))
		}
	}
	return entries, unreadable, err
}

func pilots(data []byte) (entries []Entry, err error) {
	saved, err := rooms.DecodeSaved(data)
	run := saved.Run
	if run == nil {
		return nil, err
	}
	sim, err := run.Game()
	if err != nil {
		return nil, err
	}
	_, arena := sim.Arena()
	for seat := range uint8(session.Seats) {
		if p := sim.Pilot(seat); p.Present && run.Roster.Seats[seat].Taken {
			e := examine(run.Content, int(arena), p.At)
			e.Room, e.Pilot = run.Roster.Name, p.Name
			entries = append(entries, e)
		}
	}
	return entries, nil
}
