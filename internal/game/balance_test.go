package game

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game/content"
	"darkcosmos/session"
)

// longestRun is far more than any fight with the boss takes.
const longestRun = 20 * minute

// flyToEnd flies what "probe --play" does, with other ships or other first weapons if they are given.
func flyToEnd(t testing.TB, c *content.Content, seed, pilots int, difficulty Difficulty, setup Setup, weapons ...Upgrade) *Sim {
	play, err := NewPlay(c, uint64(seed), pilots, difficulty)
	require.NoError(t, err)
	sc, err := newScript(c, play.Start, pilots, func(uint8) Setup { return setup })
	require.NoError(t, err)
	for seat := range pilots {
		if p := &sc.Sim.pilots[seat]; len(weapons) > 0 {
			clear(p.upgrades[:])
			for _, weapon := range weapons {
				p.upgrades[weapon] = 1
			}
		}
	}
	return sc.runTo(longestRun)
}

func TestAutopilotSometimesWinsAndSometimesLoses(t *testing.T) {
	for _, pilots := range []int{1, 4} {
		ends := map[session.End]int{}
		for seed := 0; seed < 20 && (ends[session.Finished] == 0 || ends[session.GameOver] == 0); seed++ {
			ends[flyToEnd(t, content.Default(), seed, pilots, NormalRun, Setup{}).end]++
		}
		assert.Positive(t, ends[session.Finished], "wins of %d", pilots)
		assert.Positive(t, ends[session.GameOver], "losses of %d", pilots)
		assert.Zero(t, ends[session.Running], "endless runs of %d", pilots)
	}
}

var sets = flag.String("set", "", "KEY=VALUE,... for BenchmarkBalance")

// BenchmarkBalance flies one whole run for each of b.N seeds: use -benchtime 100x.
func BenchmarkBalance(b *testing.B) {
	c := load(b, strings.FieldsFunc(*sets, func(r rune) bool { return r == ',' })...)
	cell := func(name string, difficulty Difficulty, setup Setup, weapons ...Upgrade) {
		for _, pilots := range []int{1, 2, 4} {
			b.Run(fmt.Sprintf("%s/%d", name, pilots), func(b *testing.B) {
				var runs []*Sim
				for seed := 1; b.Loop(); seed++ {
					runs = append(runs, flyToEnd(b, c, seed, pilots, difficulty, setup, weapons...))
				}
				reportBalance(b, runs)
			})
		}
	}
	for difficulty := range DifficultyCount {
		cell(difficulty.String(), difficulty, Setup{})
	}
	cell("Assist", NormalRun, Setup{Assist: true})
	unlocked := [WeaponCount]bool{Seeker: true, Lance: true}
	cell("Everything", HardRun, Setup{Boosts: [BoostCount]uint8{5, 5, 5, 5}, Unlocked: unlocked, Feats: AllFeats})
	for hull := Striker; hull < HullCount; hull++ {
		cell(hull.String(), NormalRun, Setup{Hull: hull})
	}
	cell("Unlocked", NormalRun, Setup{Unlocked: unlocked})
	for a := range WeaponCount {
		for b := a + 1; b < WeaponCount; b++ {
			for c := b + 1; c < WeaponCount; c++ {
				cell(fmt.Sprintf("Build:%v+%v+%v", a, b, c), NormalRun, Setup{Unlocked: unlocked}, a, b, c)
			}
		}
	}
}

func reportBalance(b *testing.B, runs []*Sim) {
	percent := func(unit string, of, where func(*Sim) bool) {
		var part, whole float64
		for _, s := range runs {
			if where(s) {
				whole++
				if of(s) {
					part++
				}
			}
		}
		b.ReportMetric(math.Round(100*part/max(1, whole)), unit)
	}
	median := func(unit string, of func(*Sim) int32) {
		var all []int32
		for _, s := range runs {
			all = append(all, of(s))
		}
		slices.Sort(all)
		b.ReportMetric(float64(all[len(all)/2]), unit)
	}
	won, always := func(s *Sim) bool { return s.end == session.Finished }, func(*Sim) bool { return true }
	percent("%won", won, always)
	percent("%met-portal", func(s *Sim) bool { return s.portal == PortalPassed }, always)
	percent("%met-boss", func(s *Sim) bool { return s.bossClock > 0 }, always)
	for _, boss := range []EnemyKind{Boss, Hive} {
		percent("%beat-"+boss.String(), won, func(s *Sim) bool { return s.bossClock > 0 && s.boss.Kind == boss })
	}
	percent("%beat-guardian", func(s *Sim) bool { return s.felled > 0 }, always)
	median("seconds", func(s *Sim) int32 { return s.clock / second })
	median("level", func(s *Sim) int32 { return s.level })
	median("gold", func(s *Sim) int32 { return s.gold })
	median("kills", func(s *Sim) int32 { return int32(s.pilots[0].kills) })
	median("chests", func(s *Sim) int32 { return int32(s.opened) })
}
