//go:build unix

package browser

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/session"
)

// slowly allows for the release's page under a throttle.
const slowly = 4 * lantest.Patience

// setting is a host and a phone on a LAN.
type setting struct {
	*testing.B
	tree
	den, guest *lantest.Node
	relay      string // empty for the host's own page
}

// sideBySide measures this tree by the host's page and by a relay, and the release, which has only a relay.
func sideBySide(b *testing.B, measure func(setting)) {
	for _, name := range []string{"host", "relay", "release"} {
		b.Run(name, func(b *testing.B) {
			lan := lantest.New(b, 2)
			s := setting{B: b, tree: thisTree(b), den: lan.Node(1), guest: lan.Node(2)}
			if name == "release" {
				s.tree = releaseTree(b)
			}
			if name != "host" {
				s.relay = s.tree.relay(b, s.den, s.guest)
			}
			measure(s)
			b.ReportMetric(0, "ns/op")
		})
	}
}

func (s setting) host(args ...string) (_ *lantest.Process, link string) {
	if s.relay == "" {
		host := s.tree.host(s, s.den, args...)
		return host, host.Await("listening").Text("page")
	}
	host := s.tree.host(s, s.den, append(args, "--relay", s.relay)...)
	return host, host.Await("room").Text("link")
}

func (s setting) phone(t testing.TB) *page {
	p := &page{chromium: newChromium(t, s.guest.Command)}
	p.become(device{"phone", 844, 390, 1, true})
	return p
}

// reach opens a link and answers each question with Enter at once. It returns how long the screen took.
func (p *page) reach(link, screen string) time.Duration {
	p.call(nil, "Page.navigate", object{"url": "about:blank"})
	time.Sleep(time.Second)
	began := time.Now()
	p.call(nil, "Page.navigate", object{"url": link})
	p.chooseOwnScreen()
	for {
		switch shown := p.AwaitWithin(slowly, "screen"); shown.Text("name") {
		case screen:
			p.eval(`new Promise(requestAnimationFrame)`)
			return time.Since(began)
		case "name", "differences":
			p.press("Enter")
		}
	}
}

// BenchmarkVisit is from opening a link to the lobby, over 50 Mbit/s. Bytes are all that the phone's interface takes in.
func BenchmarkVisit(b *testing.B) {
	sideBySide(b, func(s setting) {
		s.den.Sh("tc qdisc add dev eth0 root tbf rate 50mbit burst 64kb latency 50ms")
		received := func() float64 {
			bytes, err := strconv.ParseFloat(strings.TrimSpace(s.guest.Sh("cat /sys/class/net/eth0/statistics/rx_bytes")), 64)
			require.NoError(s, err)
			return bytes
		}
		figures := map[string][]float64{}
		for range 3 {
			p := s.phone(s)
			time.Sleep(2 * time.Second) // the browser's own start is no part of it
			for _, visit := range []string{"first", "next"} {
				host, link := s.host("--pilots", "4")
				before := received()
				figures["s-"+visit] = append(figures["s-"+visit], p.reach(link, "lobby").Seconds())
				figures["kB-"+visit] = append(figures["kB-"+visit], (received()-before)/1000)
				p.call(nil, "Page.navigate", object{"url": "about:blank"})
				host.Kill()
			}
		}
		for unit, all := range figures {
			slices.Sort(all)
			s.ReportMetric(all[len(all)/2], unit)
		}
	})
}

// fight keeps 500 entities in play: enemies of every kind that are too tough to die, and their shots.
var fight = []string{
	"pilot.invulnerable=true", "level.first_experience=100000", "spawn.enemy_distance=400", "wave.first_per_minute=20000",
	"enemy.limit=470", "enemy.chaser.health=9000", "enemy.shooter.health=9000", "enemy.tackler.health=9000",
	"enemy.suppressor.health=9000", "enemy.healer.health=9000", "enemy.shooter.first_wave=1", "enemy.tackler.first_wave=1",
	"enemy.suppressor.first_wave=1", "enemy.healer.first_wave=1",
}

const countFrames = `window.frameCount = 0; (function count() { frameCount++; requestAnimationFrame(count) })()`

// noPixels stands in for a phone's GPU. Without one the cores fill the pixels, and that sets the frame rate.
const noPixels = `for (const {prototype: gl} of [WebGLRenderingContext, WebGL2RenderingContext]) {
	const {drawElements, drawArrays} = gl
	gl.drawElements = function (mode, count, type, offset) { drawElements.call(this, mode, 0, type, offset) }
	gl.drawArrays = function (mode, first) { drawArrays.call(this, mode, first, 0) }
}`

// BenchmarkFight reads DevTools' counters of the page's thread, in CPU time, without and with its throttle.
func BenchmarkFight(b *testing.B) {
	sideBySide(b, func(s setting) {
		record := filepath.Join(s.TempDir(), "fight.dcreplay")
		args := []string{"--pilots", "1", "--seed", "7", "--record", record}
		for _, set := range fight {
			args = append(args, "--set", set)
		}
		host, link := s.host(args...)
		p := s.phone(s)
		p.reach(link, "run")
		p.press("Escape", "Escape") // a page has sound only after a press
		p.call(nil, "Input.dispatchTouchEvent", object{"type": "touchStart", "touchPoints": []object{{"x": 100, "y": 200}}})
		p.eval("%s", countFrames)
		p.call(nil, "Performance.enable", object{"timeDomain": "threadTicks"})
		time.Sleep(15 * time.Second) // the hints go, and the browser compiles what is hot
		p.screenshot("fight-" + filepath.Base(s.Name()))

		p.eval("%s", noPixels)
		firstTick := session.TickRate * len(host.Events("checkpoint"))
		stop := p.profile(filepath.Base(s.Name()))
		s.reportFrames(p, 1)
		stop()
		s.reportFrames(p, 4)
		require.Zero(s, host.Stop())
		s.ReportMetric(meanEntities(s, record, uint32(firstTick)), "entities")
	})
}

// reportFrames measures 15 s with the CPU throttled by that much.
func (s setting) reportFrames(p *page, throttle int) {
	p.call(nil, "Emulation.setCPUThrottlingRate", object{"rate": throttle})
	before := p.counters()
	time.Sleep(15 * time.Second)
	after := p.counters()
	used := func(name string) float64 { return after[name] - before[name] }
	at := fmt.Sprintf("@%dx", throttle)
	s.ReportMetric(1000*used("ScriptDuration")/used("frames"), "script-ms/frame"+at)
	s.ReportMetric(1000*used("TaskDuration")/used("frames"), "thread-ms/frame"+at)
	s.ReportMetric(used("frames")/used("Timestamp"), "frames/s"+at)
}

func (p *page) counters() map[string]float64 {
	var answer struct {
		Metrics []struct {
			Name  string
			Value float64
		}
	}
	p.call(&answer, "Performance.getMetrics", nil)
	counters := map[string]float64{"frames": p.eval("frameCount").(float64)}
	for _, m := range answer.Metrics {
		counters[m.Name] = m.Value
	}
	return counters
}

// profile records one for DevTools until stop, if PROFILES names a folder for it.
func (p *page) profile(name string) (stop func()) {
	dir := os.Getenv("PROFILES")
	if dir == "" {
		return func() {}
	}
	p.call(nil, "Profiler.enable", nil)
	p.call(nil, "Profiler.start", nil)
	return func() {
		var answer struct{ Profile json.RawMessage }
		p.call(&answer, "Profiler.stop", nil)
		require.NoError(p.t, os.WriteFile(filepath.Join(dir, name+".cpuprofile"), answer.Profile, 0o600))
	}
}

func meanEntities(t testing.TB, record string, fromTick uint32) float64 {
	run, err := recordings.Open(record)
	require.NoError(t, err)
	sim, err := recordings.NewGame(run.Header)
	require.NoError(t, err)
	var sum, ticks float64
	for player := run.NewPlayer(sim); player.Step() == nil; {
		if sim.Status().Tick >= fromTick {
			sum, ticks = sum+float64(sim.Entities()), ticks+1
		}
	}
	return sum / ticks
}
