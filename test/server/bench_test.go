//go:build unix

package server

import (
	"crypto/rand"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game/content"
	"darkcosmos/internal/lan/netif"
	"darkcosmos/internal/server/auth"
	"darkcosmos/internal/server/store"
	"darkcosmos/internal/server/store/storetest"
	"darkcosmos/internal/station"
	"darkcosmos/internal/station/beat"
	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/internal/testkit/release"
	"darkcosmos/internal/websock/direct"
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/transport"
)

var (
	benchClients  = flag.Int("clients", 100, "how many clients the benchmarks connect, four to a room")
	benchSpan     = flag.Duration("span", 20*time.Second, "how long BenchmarkServer measures")
	benchWatchers = flag.Int("watchers", 200, "how many follow the page in BenchmarkParty")
	benchRounds   = flag.Int("rounds", 3, "how often BenchmarkBesideTheRelease measures each")
	benchSets     = flag.String("sets", "", "content values for the benchmarks, as KEY=VALUE with commas between")
)

// crowd starts a server on the first core alone, and signed-in autopilots that play on it, of which every
// fifth may be on a WebSocket. Run the benchmark itself on the others, with taskset.
func crowd(b *testing.B, source string, browsers bool) *served {
	lantest.Need(b, "taskset")
	sets := append(strings.FieldsFunc(*benchSets, func(r rune) bool { return r == ',' }), "pilot.invulnerable=true")
	c, err := content.Load("", sets)
	require.NoError(b, err)
	s := &served{machine: newMachine(b, withSecret, "GAMESERVER_DB="+source, "GAMESERVER_RECORD_INPUTS="+b.TempDir())}
	args := []string{"serve", "--json", "--port", freePort(b), "--http", ":0", "--pilots", "4", "--max-clients", strconv.Itoa(*benchClients)}
	for _, set := range sets {
		args = append(args, "--set", set)
	}
	cmd := s.command(args...)
	pinned := exec.Command("taskset", append([]string{"--cpu-list", "0"}, cmd.Args...)...)
	pinned.Env = cmd.Env
	s.adopt(lantest.Start(b, pinned))

	db, err := store.Open(source, store.Existing)
	require.NoError(b, err)
	defer db.Close()
	keys, err := auth.NewKeys(strings.TrimPrefix(withSecret, "JWT_SECRET="), "DarkCosmos", "DarkCosmosClient")
	require.NoError(b, err)
	var bots sync.WaitGroup
	var felt [session.Seats]station.View
	b.Cleanup(func() {
		bots.Wait()
		reportFeel(b, felt[:])
	})
	for i := range *benchClients {
		pilot, err := db.EnsurePilot(b.Context(), fmt.Sprint("user ", i), fmt.Sprint("Pilot ", i))
		require.NoError(b, err)
		identity := transport.NewIdentity()
		// The first room's also poll between beats, as a station does. One core is too little for all to do so.
		waker, wake := beat.NewWaker(), func() {}
		if i < len(felt) {
			wake = waker.Wake
		}
		endpoint := s.endpoint(identity, browsers && i%5 == 0, wake)
		bot := &station.Core{Content: c, Fingerprint: identity.Fingerprint(), Autopilot: true, Random: rand.Reader}
		bot.Emit = func(station.Event) {}
		token := keys.Issue(auth.Claim{User: pilot.User, Pilot: pilot.ID}, time.Now(), time.Hour)
		bot.Join(0, endpoint, netplay.Target{Address: s.address}, netplay.GuestOptions{Ready: true, Token: token}, false)
		bots.Go(func() {
			defer endpoint.Close()
			for clock := beat.NewClock(); b.Context().Err() == nil; {
				select {
				case <-waker:
					bot.Poll(clock.Now())
				case <-clock.Due():
					now, missed := clock.Beat()
					bot.Beat(now, missed, [session.Seats]session.Input{})
					clock.Shift(bot.Shift())
				}
			}
			if i < len(felt) {
				bot.Fill(&felt[i])
			}
			bot.Leave(false)
		})
		time.Sleep(5 * time.Millisecond)
	}
	until(b, "every room to run", func() bool { return int(s.metrics()["darkcosmos_rooms_running"]) == *benchClients/4 })
	return s
}

func reportFeel(b *testing.B, views []station.View) {
	var all session.Stats
	for i := range views {
		one := views[i].Stats
		all.Inputs, all.InputTime = all.Inputs+one.Inputs, all.InputTime+one.InputTime
		all.Frames, all.Stalls = all.Frames+one.Frames, all.Stalls+one.Stalls
	}
	b.ReportMetric(all.InputDelay().Seconds()*1000, "input-delay-ms")
	b.ReportMetric(100*float64(all.Stalls)/float64(all.Frames), "stalls-%")
}

type endpoint interface {
	transport.Endpoint
	Close()
}

func (s *served) endpoint(identity transport.Identity, browser bool, wake func()) endpoint {
	if browser {
		return direct.NewDialer(direct.Home{Address: s.address}, identity, wake)
	}
	socket, err := netif.Listen([]string{"lo"}, 0)
	require.NoError(s.t, err)
	quic, err := transport.NewQUIC(socket, identity, wake)
	require.NoError(s.t, err)
	return quic
}

// measure reports the server's own figures for a span in which everyone plays.
func measure(b *testing.B, s *served, prefix string, span time.Duration) {
	before, start, own := s.metrics(), time.Now(), ownCPU()
	time.Sleep(span)
	after, seconds := s.metrics(), time.Since(start).Seconds()
	require.EqualValues(b, *benchClients, after["darkcosmos_players"], regexp.MustCompile(`.*connection ended.*`).FindString(s.Stderr()))
	require.Empty(b, s.Events("desync"))
	grew := func(name string) float64 { return after[name] - before[name] }
	// The figure is the upper bound of the histogram's bucket that holds the 99th percentile.
	p99, bucket := math.Inf(1), regexp.MustCompile(`^darkcosmos_tick_gap_seconds_bucket\{le="(.*)"`)
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if m := bucket.FindStringSubmatch(name); m != nil && grew(name) >= 0.99*grew("darkcosmos_tick_gap_seconds_count") {
			bound, _ := strconv.ParseFloat(m[1], 64)
			p99 = min(p99, bound)
		}
	}
	b.ReportMetric(p99*1000, prefix+"gap-p99-ms")
	b.ReportMetric(100*(gapsOver(after, 0.025)-gapsOver(before, 0.025))/grew("darkcosmos_tick_gap_seconds_count"), prefix+"%gaps>25ms")
	b.ReportMetric(1000*grew("darkcosmos_beat_seconds_sum")/grew("darkcosmos_beat_seconds_count"), prefix+"beat-ms")
	b.ReportMetric(100*grew("process_cpu_seconds_total")/seconds, prefix+"%core")
	b.ReportMetric(after["process_resident_memory_bytes"]/1e6, prefix+"MB")
	// Near 100 it is the clients that cannot keep up.
	b.ReportMetric(100*(ownCPU()-own).Seconds()/seconds, prefix+"clients-%core")
	b.ReportMetric(0, "ns/op")
}

func ownCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func BenchmarkServer(b *testing.B) {
	measure(b, crowd(b, b.TempDir()+"/server.db", false), "", *benchSpan)
}

func BenchmarkParty(b *testing.B) {
	s := crowd(b, b.TempDir()+"/server.db", true)
	snapshots := make([]*atomic.Int64, *benchWatchers)
	var opening sync.WaitGroup
	for i := range snapshots {
		opening.Go(func() { snapshots[i] = s.watch(b.Context(), "/snapshots?brief") })
	}
	opening.Wait()
	for _, count := range snapshots {
		count.Store(0)
	}
	start := time.Now()
	measure(b, s, "", *benchSpan)
	var rates []float64
	for _, count := range snapshots {
		rates = append(rates, float64(count.Load())/time.Since(start).Seconds())
	}
	b.ReportMetric(slices.Min(rates), "slowest-watcher-Hz")
	b.ReportMetric(slices.Max(rates), "fastest-watcher-Hz")
}

// BenchmarkBesideTheRelease takes turns between release 1.0.0's BenchmarkServer, with its own clients, and this tree's.
func BenchmarkBesideTheRelease(b *testing.B) {
	dir, old := filepath.Join(release.Tree(b), "test", "server"), filepath.Join(b.TempDir(), "release.test")
	build := exec.Command("go", "test", "-c", "-o", old)
	build.Dir = dir
	out, err := build.CombinedOutput()
	require.NoError(b, err, "%s", out)
	core := func(program, dir string) float64 {
		run := exec.Command(program, "-test.run=^$", "-test.bench=^BenchmarkServer$", "-test.benchtime=1x",
			fmt.Sprint("-clients=", *benchClients), fmt.Sprint("-span=", *benchSpan), "-sets="+*benchSets)
		run.Dir = dir
		out, err := run.CombinedOutput()
		require.NoError(b, err, "%s", out)
		b.Logf("%s: %s", filepath.Base(program), strings.Join(strings.Fields(regexp.MustCompile(`BenchmarkServer.*`).FindString(string(out))), " "))
		share, err := strconv.ParseFloat(regexp.MustCompile(`(\S+) %core`).FindStringSubmatch(string(out))[1], 64)
		require.NoError(b, err)
		return share
	}
	var before, now float64
	for range *benchRounds {
		before += core(old, dir) / float64(*benchRounds)
		now += core(os.Args[0], ".") / float64(*benchRounds)
	}
	b.ReportMetric(before, "release-%core")
	b.ReportMetric(now, "%core")
	b.ReportMetric(now/before, "of-release")
	b.ReportMetric(0, "ns/op")
}

func BenchmarkFrozenDatabase(b *testing.B) {
	pg := storetest.NewPostgres(b)
	s := crowd(b, pg.NewDatabase(b), false)
	measure(b, s, "live-", 10*time.Second)
	pg.Freeze()
	measure(b, s, "frozen-", 10*time.Second)
	pg.Thaw()
	s.AwaitText("takes writes again")
}
