package game

import (
	"slices"
	"strings"

	"darkcosmos/internal/game/content"
	"darkcosmos/session"
)

// Result is how a crew's run came out, as the records keep it.
type Result struct {
	// Difficulty is the easiest, and Crew the most pilots, that the run had at any time.
	Difficulty Difficulty `toml:"difficulty"`
	Crew       uint8      `toml:"crew"`
	Won        bool       `toml:"won"`
	// Seconds is the run's length by its Clock.
	Seconds int32  `toml:"seconds"`
	Level   int32  `toml:"level"`
	Kills   uint32 `toml:"kills"`
}

// Beats reports whether r is the better result: a win over a loss, a quicker win or a longer loss.
func (r Result) Beats(other Result) bool {
	switch {
	case r.Won != other.Won:
		return r.Won
	case r.Won:
		return r.Seconds < other.Seconds
	}
	return r.Seconds > other.Seconds
}

// noteConditions keeps what a Result is filed under.
func (s *Sim) noteConditions() {
	s.easiest, s.largestCrew = min(s.easiest, s.flags.Difficulty()), max(s.largestCrew, s.present())
	s.altered = s.altered || s.flags.With(NormalRun) != 0
}

// Result returns the run's. It counts for the records if the run was won or lost with the built-in
// numbers and arenas, and every kind of enemy. Once the run is over, a call takes some 100 µs.
func (s *Sim) Result() (r Result, counts bool) {
	r = Result{
		Difficulty: s.flags.Difficulty(), Crew: s.present(), Won: s.end == session.Finished,
		Seconds: s.clock / second, Level: s.level, Kills: s.tally.Kills,
	}
	if !s.rules.scores {
		return r, false
	}
	r.Difficulty, r.Crew = s.easiest, max(1, min(s.largestCrew, session.Seats))
	// A server may have a default spawn of its own.
	matters := func(d content.Difference) bool { return !strings.HasPrefix(d.Key, "spawn.fallback_") }
	return r, s.end != session.Running && !s.altered && !slices.ContainsFunc(content.Diff(s.content, content.Default()), matters)
}
