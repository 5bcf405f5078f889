package game

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"darkcosmos/internal/game/content"
	"darkcosmos/session"
)

// longestRun is far more than any fight with the boss takes.
const longestRun = 20 * minute

func flyToEnd(t testing.TB, c *content.Content, seed, pilots int, setup Setup, flags Flags) *Sim {
	st := start(uint64(seed), pilots, setup)
	st.Arena, st.Flags = uint8(seed%len(c.Arenas)), uint32(flags)
	return flown(t, c, st).runTo(longestRun)
}

func TestAutopilotSometimesWinsAndSometimesLoses(t *testing.T) {
	for _, pilots := range []int{1, 4} {
		ends := map[session.End]int{}
		for seed := 0; seed < 20 && (ends[session.Finished] == 0 || ends[session.GameOver] == 0); seed++ {
			ends[flyToEnd(t, content.Default(), seed, pilots, Setup{}, 0).end]++
		}
		assert.Positive(t, ends[session.Finished], "wins of %d", pilots)
		assert.Positive(t, ends[session.GameOver], "losses of %d", pilots)
		assert.Zero(t, ends[session.Running], "endless runs of %d", pilots)
	}
}

// BenchmarkBalance flies one whole run for each of b.N seeds: use -benchtime 100x.
func BenchmarkBalance(b *testing.B) {
	bought := Setup{Boosts: [BoostCount]uint8{5, 5, 5, 5}, Unlocked: [WeaponCount]bool{Seeker: true, Lance: true}}
	for _, profile := range []struct {
		name  string
		setup Setup
		flags Flags
	}{{"new", Setup{}, 0}, {"striker", Setup{Hull: Striker}, 0}, {"bulwark", Setup{Hull: Bulwark}, 0}, {"bought", bought, 0}, {"hard", bought, Hard}} {
		for _, pilots := range []int{1, 2, 4} {
			b.Run(fmt.Sprintf("%s/%d", profile.name, pilots), func(b *testing.B) {
				var wins, bosses float64
				var clocks, levels, gold []int32
				for seed := 0; b.Loop(); seed++ {
					s := flyToEnd(b, content.Default(), seed, pilots, profile.setup, profile.flags)
					if s.end == session.Finished {
						wins++
					}
					bosses += float64(min(1, s.bossClock))
					clocks, levels, gold = append(clocks, s.clock/second), append(levels, s.level), append(gold, s.pilots[0].gold)
				}
				median := func(all []int32) float64 { return float64(slices.Sorted(slices.Values(all))[len(all)/2]) }
				b.ReportMetric(100*wins/float64(b.N), "%won")
				b.ReportMetric(100*bosses/float64(b.N), "%met-boss")
				b.ReportMetric(float64(slices.Min(clocks)), "shortest-s")
				b.ReportMetric(median(clocks), "median-s")
				b.ReportMetric(median(levels), "level")
				b.ReportMetric(median(gold), "gold")
			})
		}
	}
}
