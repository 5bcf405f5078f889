//go:build unix

package server

import (
	"crypto/rand"
	"flag"
	"fmt"
	"maps"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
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
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/transport"
)

var (
	benchClients = flag.Int("clients", 100, "how many clients the benchmarks connect, four to a room")
	benchSpan    = flag.Duration("span", 20*time.Second, "how long BenchmarkServer measures")
	benchSets    = flag.String("sets", "", "content values for the benchmarks, as KEY=VALUE with commas between")
)

// crowd starts a server on the first core alone, and signed-in autopilots that play on it. Run
// the benchmark itself on the others, with taskset.
func crowd(b *testing.B, source string) *served {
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
	b.Cleanup(bots.Wait)
	for i := range *benchClients {
		pilot, err := db.EnsurePilot(b.Context(), fmt.Sprint("user ", i), fmt.Sprint("Pilot ", i))
		require.NoError(b, err)
		socket, err := netif.Listen([]string{"lo"}, 0)
		require.NoError(b, err)
		identity := transport.NewIdentity()
		endpoint, err := transport.NewQUIC(socket, identity, func() {})
		require.NoError(b, err)
		bot := &station.Core{Content: c, Fingerprint: identity.Fingerprint(), Autopilot: true, Random: rand.Reader}
		bot.Emit = func(station.Event) {}
		token := keys.Issue(auth.Claim{User: pilot.User, Pilot: pilot.ID}, time.Now(), time.Hour)
		bot.Join(0, endpoint, netplay.Target{Address: s.address}, netplay.GuestOptions{Ready: true, Token: token}, false)
		bots.Go(func() {
			defer endpoint.Close()
			for clock := beat.NewClock(); b.Context().Err() == nil; {
				<-clock.Due()
				now, missed := clock.Beat()
				bot.Beat(now, missed, [session.Seats]session.Input{})
			}
			bot.Leave(false)
		})
		time.Sleep(5 * time.Millisecond)
	}
	until(b, "every room to run", func() bool { return int(s.metrics()["darkcosmos_rooms_running"]) == *benchClients/4 })
	return s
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
	measure(b, crowd(b, b.TempDir()+"/server.db"), "", *benchSpan)
}

func BenchmarkFrozenDatabase(b *testing.B) {
	pg := storetest.NewPostgres(b)
	s := crowd(b, pg.NewDatabase(b))
	measure(b, s, "live-", 10*time.Second)
	pg.Freeze()
	measure(b, s, "frozen-", 10*time.Second)
	pg.Thaw()
	s.AwaitText("takes writes again")
}
