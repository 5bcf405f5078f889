// Command link measures stalls, frozen frames, input delay and bytes on bad links, for the real programs, those of
// release 1.0.0 and C ENet, through one impairment proxy on loopback. Run it from the repository's root.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"darkcosmos/internal/testkit/impair"
)

const ms = time.Millisecond

type profile struct {
	name string
	impair.Profile
	// outage cuts the link for 2 s, 8 s into the run.
	outage bool
	// enemies holds the world at about that many. Such a profile says nothing new about ENet.
	enemies int
	// newcomers join late, over links like this one.
	newcomers int
}

var (
	wan      = impair.Profile{Delay: 74 * ms, Jitter: 5 * ms, Loss: 0.02}
	profiles = []profile{
		{name: "lan", Profile: impair.Profile{Delay: ms}},
		{name: "wifi", Profile: impair.Profile{Delay: 5 * ms, Jitter: 3 * ms, Loss: 0.05}},
		{name: "wan", Profile: wan},
		{name: "awful", Profile: impair.Profile{Delay: 74 * ms, Jitter: 5 * ms, Loss: 0.10}},
		{name: "wan-gap", Profile: wan, outage: true},
		{name: "wan-burst", Profile: impair.Profile{Delay: 74 * ms, Jitter: 5 * ms, Loss: 0.02, Burst: 4}},
		{name: "wan-reorder", Profile: impair.Profile{Delay: 74 * ms, Jitter: 5 * ms, Loss: 0.02, Reorder: 0.05}},
		{name: "wan-20", Profile: wan, enemies: 20},
		{name: "wan-2000", Profile: wan, enemies: 2000},
		{name: "wan-transfer", Profile: wan, enemies: 2000, newcomers: 2},
	}
)

// result is one run, or the sum of several.
type result struct {
	runs, frames, stalls int
	frozen               int     // without prediction of the world, the stalls
	down, up             float64 // bytes a second
	delay, rtt           float64 // ms; 0 for ENet, whose harness has no inputs that act
	recovery             time.Duration
	entities             int
}

func (r *result) add(o result) {
	r.runs, r.frames, r.stalls = r.runs+1, r.frames+o.frames, r.stalls+o.stalls
	r.frozen += o.frozen
	r.down, r.up, r.delay, r.rtt = r.down+o.down, r.up+o.up, r.delay+o.delay, r.rtt+o.rtt
	r.recovery, r.entities = max(r.recovery, o.recovery), max(r.entities, o.entities)
}

type bench struct {
	dir, enet string
	// clis are the programs of ours and of theRelease.
	clis  map[string]string
	ticks int
}

func main() {
	log.SetFlags(0)
	var b bench
	only := flag.String("profiles", "", "comma-separated profiles (default: all)")
	seeds := flag.Int("seeds", 3, "runs of each profile, side by side")
	withENet := flag.Bool("enet", true, "also measure ENet, if libenet is installed")
	withRelease := flag.Bool("release", true, "also measure release 1.0.0, if git's history has it")
	flag.IntVar(&b.ticks, "ticks", 1800, "length of a run; at least 1200")
	flag.Parse()
	chosen := slices.DeleteFunc(slices.Clone(profiles), func(p profile) bool {
		return *only != "" && !slices.Contains(strings.Split(*only, ","), p.name)
	})
	if len(chosen) == 0 || b.ticks < 1200 || *seeds < 1 || *seeds > 16 {
		log.Fatal("name a known profile, 1 to 16 seeds and at least 1200 ticks")
	}
	if err := b.run(chosen, *seeds, *withENet, *withRelease); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(chosen []profile, seeds int, withENet, withRelease bool) (err error) {
	if b.dir, err = os.MkdirTemp("", "darkcosmos-link"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.dir) }()
	b.clis = map[string]string{ours: filepath.Join(b.dir, "darkcosmos-cli")}
	if out, err := exec.Command("go", "build", "-o", b.clis[ours], "./cmd/darkcosmos-cli").CombinedOutput(); err != nil {
		return fmt.Errorf("building the CLI: %w\n%s", err, out)
	}
	if withRelease {
		b.buildRelease()
	}
	if withENet {
		b.buildENet()
	}
	for _, p := range chosen {
		if err := checkRoundTrip(p); err != nil {
			return err
		}
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "profile\trows sent by\tframes\tstalled %\tfrozen\tinput delay ms\tround trip ms\tdown B/s\tup B/s\t")
	for _, p := range chosen {
		log.Println("measuring", p.name)
		ways := slices.Sorted(maps.Keys(b.clis))
		if b.enet != "" && p.enemies == 0 {
			ways = append(ways, "enet-reliable", "enet-repeat")
		}
		totals, err := b.measure(p, ways, seeds)
		if err != nil {
			return errors.Join(fmt.Errorf("%s: %w", p.name, err), table.Flush())
		}
		for i, r := range totals {
			_, _ = fmt.Fprintln(table, r.line(p, ways[i]))
		}
	}
	return table.Flush()
}

// measure runs every way and seed of a profile at once, so all suffer the same machine.
func (b *bench) measure(p profile, ways []string, seeds int) ([]result, error) {
	var (
		mu      sync.Mutex
		running sync.WaitGroup
		failed  error
	)
	totals := make([]result, len(ways))
	for i, way := range ways {
		for seed := range uint64(seeds) {
			running.Go(func() {
				run := b.runENet
				if b.clis[way] != "" {
					run = b.runOurs
				}
				r, err := run(p, way, seed+1)
				mu.Lock()
				defer mu.Unlock()
				failed = errors.Join(failed, err)
				totals[i].add(r)
			})
		}
	}
	running.Wait()
	return totals, failed
}

func (r result) line(p profile, way string) string {
	n, delay, note := float64(r.runs), "-\t-", ""
	if r.rtt > 0 {
		delay = fmt.Sprintf("%.1f\t%.1f", r.delay/n, r.rtt/n)
		if p.outage {
			note = fmt.Sprintf("normal delay %.2f s after the outage, at worst", r.recovery.Seconds())
		} else if p.enemies > 0 {
			note = fmt.Sprintf("up to %d entities", r.entities)
		}
	}
	return fmt.Sprintf("%s\t%s\t%d\t%.2f\t%d\t%s\t%.0f\t%.0f\t%s",
		p.name, way, r.frames, 100*float64(r.stalls)/float64(r.frames), r.frozen, delay, r.down/n, r.up/n, note)
}
