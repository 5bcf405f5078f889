package game

import (
	"errors"
	"strings"

	"darkcosmos/internal/game/fixed"
)

// Difficulty is how hard a run is. It travels in the run's Flags.
type Difficulty uint8

// The difficulties, from the easiest.
const (
	EasyRun Difficulty = iota
	NormalRun
	HardRun
	DifficultyCount
)

var difficultyLabels = [DifficultyCount]label{
	{"Easy", "Weaker enemies that hurt much less."},
	{"Normal", "A fair fight."},
	{"Hard", "Tougher enemies that hurt more, and more gold."},
}

func (d Difficulty) String() string { return difficultyLabels[d].name }

// Description is a sentence for a menu.
func (d Difficulty) Description() string { return difficultyLabels[d].description }

// MarshalText returns the word in files and flags: easy, normal or hard.
func (d Difficulty) MarshalText() ([]byte, error) { return []byte(strings.ToLower(d.String())), nil }

// UnmarshalText reads what MarshalText wrote, in any case.
func (d *Difficulty) UnmarshalText(text []byte) error {
	for known := range DifficultyCount {
		if strings.EqualFold(known.String(), string(text)) {
			*d = known
			return nil
		}
	}
	return errors.New("the difficulty must be easy, normal or hard")
}

// Difficulty returns the one that the flags set.
func (f Flags) Difficulty() Difficulty {
	switch {
	case f&Hard != 0:
		return HardRun
	case f&Easy != 0:
		return EasyRun
	}
	return NormalRun
}

// With returns the flags with another difficulty.
func (f Flags) With(d Difficulty) Flags {
	return f&^(Easy|Hard) | [DifficultyCount]Flags{EasyRun: Easy, HardRun: Hard}[d]
}

// byDifficulty scales n by one of two percentages, and leaves it as it is on Normal.
func (s *Sim) byDifficulty(n, easy, hard int32) int32 {
	return fixed.Percent(n, [DifficultyCount]int32{easy, 100, hard}[s.flags.Difficulty()])
}

func (s *Sim) healthByDifficulty(health int32) int32 {
	return max(1, s.byDifficulty(health, s.tun.Easy.HealthPercent, s.tun.Hard.HealthPercent))
}

func (s *Sim) damageByDifficulty(damage int32) int32 {
	return s.byDifficulty(damage, s.tun.Easy.DamagePercent, s.tun.Hard.DamagePercent)
}
