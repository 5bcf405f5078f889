//go:build linux

package lan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"darkcosmos/internal/testkit/lantest"
)

// crashLimit is how long a crashed host is watched. A figure of 10,000 ms means "still listed".
const crashLimit = 10 * time.Second

// rival is one way to find hosts. Hosts run on node 1 and browsers on node 2.
type rival struct {
	// host announces name-0 and up. It returns the time at which it began.
	host   func(name string, count int) (hosts []*lantest.Process, began time.Time)
	browse func() (browser *lantest.Process, began time.Time)
	// found and lost give the text with which the browser reports a name.
	found, lost func(name string) string
	crash       func(host *lantest.Process)
}

func stamp(e lantest.Event) time.Time {
	return time.Unix(0, must(strconv.ParseInt(e.Text("ns"), 10, 64)))
}

// library is a rival that is timed from inside its process, so that starting that is left out.
func library(lan *lantest.LAN, start func(node *lantest.Node, role string, args ...string) *lantest.Process) rival {
	return rival{
		host: func(name string, count int) ([]*lantest.Process, time.Time) {
			p := start(lan.Node(1), "host", name, strconv.Itoa(count))
			return []*lantest.Process{p}, stamp(p.Await("listening"))
		},
		browse: func() (*lantest.Process, time.Time) {
			p := start(lan.Node(2), "browse")
			return p, stamp(p.Await("browsing"))
		},
		found: func(name string) string { return `"found","name":"` + name + `"` },
		lost:  func(name string) string { return `"lost","name":"` + name + `"` },
		crash: (*lantest.Process).Kill,
	}
}

// avahi is timed from the start of its command-line tools, with the daemons already running.
func avahi(lan *lantest.LAN) rival {
	hosting, browsing := lan.Node(1).Avahi("one"), lan.Node(2).Avahi("two")
	return rival{
		host: func(name string, count int) (hosts []*lantest.Process, began time.Time) {
			began = time.Now()
			for i := range count {
				hosts = append(hosts, hosting.Start("avahi-publish", "-s", fmt.Sprintf("%s-%d", name, i), "_bench._udp", "7000"))
			}
			return hosts, began
		},
		browse: func() (*lantest.Process, time.Time) {
			began := time.Now()
			return browsing.Start("avahi-browse", "-pk", "_bench._udp"), began
		},
		found: func(name string) string { return "+;eth0;IPv4;" + name + ";" },
		lost:  func(name string) string { return "-;eth0;IPv4;" + name + ";" },
		crash: func(*lantest.Process) { hosting.Daemon.Kill() },
	}
}

func python(node *lantest.Node, role string, args ...string) *lantest.Process {
	return node.Start("/usr/bin/python3", append([]string{"testdata/peer.py", role}, args...)...)
}

func ms(d time.Duration) float64 { return d.Seconds() * 1000 }

func report(b *testing.B, name string, samples []time.Duration) {
	slices.Sort(samples)
	b.ReportMetric(ms(samples[len(samples)/2]), name+"-ms")
	b.ReportMetric(ms(samples[len(samples)-1]), name+"-max-ms")
}

// BenchmarkDiscovery gives medians over its iterations; use -benchtime 11x. The crash and the 100 hosts are timed once.
func BenchmarkDiscovery(b *testing.B) {
	for _, tool := range []struct {
		name string
		on   func(*lantest.LAN) rival
	}{
		{"darkcosmos", func(lan *lantest.LAN) rival { return library(lan, startRole) }},
		{"avahi", avahi},
		{"python-zeroconf", func(lan *lantest.LAN) rival { return library(lan, python) }},
	} {
		b.Run(tool.name, func(b *testing.B) { measure(b, tool.on(lantest.New(b, 2))) })
	}
}

func measure(b *testing.B, r rival) {
	// Responders hold back what they sent in the last second, and announce for about three.
	const settle = 3500 * time.Millisecond
	since := func(began time.Time, browser *lantest.Process, text string) time.Duration {
		browser.AwaitText(text)
		return time.Since(began)
	}
	var existing, appears, stops []time.Duration
	for b.Loop() {
		old, fresh := fmt.Sprint("old", len(existing)), fmt.Sprint("new", len(existing))
		first, _ := r.host(old, 1)
		time.Sleep(settle)
		browser, began := r.browse()
		existing = append(existing, since(began, browser, r.found(old+"-0")))
		time.Sleep(settle / 2)
		second, began := r.host(fresh, 1)
		appears = append(appears, since(began, browser, r.found(fresh+"-0")))
		began = time.Now()
		first[0].Signal(syscall.SIGTERM)
		stops = append(stops, since(began, browser, r.lost(old+"-0")))
		second[0].Stop()
		browser.Stop()
	}
	b.ReportMetric(0, "ns/op")
	report(b, "existing", existing)
	report(b, "new", appears)
	report(b, "stop", stops)

	hosts, _ := r.host("many", 100)
	time.Sleep(2 * settle)
	browser, began := r.browse()
	for i := range 100 {
		browser.AwaitText(r.found(fmt.Sprint("many-", i)))
	}
	b.ReportMetric(ms(time.Since(began)), "100-hosts-ms")

	began = time.Now()
	r.crash(hosts[0])
	for !strings.Contains(browser.Stdout(), r.lost("many-0")) && time.Since(began) < crashLimit {
		time.Sleep(5 * time.Millisecond)
	}
	b.ReportMetric(ms(min(time.Since(began), crashLimit)), "crash-ms")
}

// BenchmarkHundredMachines lists 100 hosts that each have a namespace, and so an ARP exchange, of their own.
func BenchmarkHundredMachines(b *testing.B) {
	lan := lantest.New(b, 101)
	for i := 1; i <= 100; i++ {
		startRole(lan.Node(i), "host", fmt.Sprint("host", i), "1").Await("ready")
	}
	time.Sleep(4 * time.Second)
	var took []time.Duration
	for b.Loop() {
		lan.Node(101).Sh("ip neigh flush all")
		browser := startRole(lan.Node(101), "browse")
		began := stamp(browser.Await("browsing"))
		for range 99 {
			browser.Await("found")
		}
		took = append(took, browser.Await("found").At.Sub(began))
		browser.Stop()
	}
	b.ReportMetric(0, "ns/op")
	report(b, "listed", took)
}

// BenchmarkIdleHost counts a minute of all that a host sends, Ethernet headers included.
func BenchmarkIdleHost(b *testing.B) {
	alone, longest, watched := lantest.New(b, 1), lantest.New(b, 1), lantest.New(b, 2)
	startRole(alone.Node(1), "host", "Den TV", "1")
	startRole(longest.Node(1), "host", strings.Repeat("🎮", 62), "1")
	startRole(watched.Node(1), "host", "Den TV", "1")
	startRole(watched.Node(2), "browse")
	time.Sleep(10 * time.Second)
	sent := func(lan *lantest.LAN) float64 {
		return must(strconv.ParseFloat(strings.TrimSpace(lan.Node(1).Sh("cat /sys/class/net/eth0/statistics/tx_bytes")), 64))
	}
	lans := map[string]*lantest.LAN{"idle": alone, "longest-name": longest, "one-browser": watched}
	before, began := map[string]float64{}, time.Now()
	for name, lan := range lans {
		before[name] = sent(lan)
	}
	time.Sleep(time.Minute)
	b.ReportMetric(0, "ns/op")
	for name, lan := range lans {
		b.ReportMetric((sent(lan)-before[name])/time.Since(began).Seconds(), name+"-B/s")
	}
}
