package station

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/internal/testkit/release"
)

// feel adds to fairness what only a predicted world can get wrong.
type feel struct {
	fairness
	frozen, stalls int
	killsTakenBack share
	// errors are the distances from each enemy on the screen to where the host had it in that tick.
	errors []int32
}

// places holds enemies by their tags.
type places map[uint32]fixed.Vec

func (f *feel) watch(d *duel, span time.Duration, bursts bool) {
	shownAt := map[uint32]places{} // by tick
	var last places
	var lastArena uint8
	killed := map[uint32]bool{}
	onFrame := func() {
		sim, pose := d.shown()
		all, onScreen := places{}, places{}
		for e := range sim.Enemies() {
			all[e.Tag()] = e.At
			if way := e.At.Sub(pose.At); max(way.X, -way.X) < 640*fixed.Unit && max(way.Y, -way.Y) < 360*fixed.Unit {
				onScreen[e.Tag()] = e.At
			}
			if killed[e.Tag()] {
				f.killsTakenBack.part++
				delete(killed, e.Tag())
			}
		}
		_, arena := sim.Arena()
		for tag := range last {
			if _, alive := all[tag]; !alive && arena == lastArena {
				f.killsTakenBack.whole++
				killed[tag] = true
			}
		}
		last, lastArena, shownAt[sim.Status().Tick] = all, arena, onScreen
	}
	onTick := func() {
		tick := d.host.tick()
		for e := range d.host.Sim.Enemies() {
			if at, shown := shownAt[tick][e.Tag()]; shown {
				f.errors = append(f.errors, at.Sub(e.At).Len())
			}
		}
		delete(shownAt, tick)
	}
	f.fairness.watch(d, span, bursts, onFrame, onTick)
	f.frozen, f.stalls = f.frozen+d.guest.Frozen, f.stalls+d.guest.Status().Stats.Stalls
}

// enemyError is the 99th percentile, in ships' widths.
func (f *feel) enemyError() float64 {
	slices.Sort(f.errors)
	return float64(f.errors[len(f.errors)*99/100]) / (2 * game.ShipRadius)
}

func BenchmarkFeel(b *testing.B) {
	eachFeelLink(b, func() (func(*duel, bool), func(*testing.B)) {
		var f feel
		return func(d *duel, bursts bool) { f.watch(d, wholeRun, bursts) }, func(b *testing.B) {
			f.report(b)
			b.ReportMetric(float64(f.frozen), "frozen")
			b.ReportMetric(float64(f.stalls), "stalls")
			b.ReportMetric(f.enemyError(), "p99-widths")
			b.ReportMetric(f.killsTakenBack.percent(), "%kills-back")
		}
	})
}

// BenchmarkTheReleasesFeel prints the figures of BenchmarkFeel for release 1.0.0's own code, in which a stall is a frozen frame.
func BenchmarkTheReleasesFeel(b *testing.B) {
	dir := filepath.Join(release.Tree(b), "internal/netplay")
	for _, path := range []string{"fairness_test.go", "testdata/release/duel_test.go"} {
		source, err := os.ReadFile(path)
		require.NoError(b, err)
		moved := strings.NewReplacer("package station", "package netplay", "darkcosmos/transport", "darkcosmos/internal/transport")
		require.NoError(b, os.WriteFile(filepath.Join(dir, filepath.Base(path)), []byte(moved.Replace(string(source))), 0o600))
	}
	run := exec.Command("go", "test", "-buildvcs=false", "-run", "^$", "-bench", "Feel", "-benchtime", flag.Lookup("test.benchtime").Value.String())
	run.Dir, run.Stdout, run.Stderr = dir, os.Stdout, os.Stderr
	require.NoError(b, run.Run())
	b.SkipNow() // it has no figure of its own, and must not be run again
}
