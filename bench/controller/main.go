//go:build linux

// Command controller measures the time from a touch on a phone's controller page to the host's row that uses
// it. The phone is a headless Chromium. It needs root, and the page: "make controller-bench".
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/station"
	"darkcosmos/internal/websock/site"
	"darkcosmos/internal/websock/socket"
	"darkcosmos/session"
)

const (
	tick     = time.Second / session.TickRate
	patience = 30 * time.Second
	// seat is the phone's, beside the host's own pilot.
	seat     = 1
	isolated = "CONTROLLER_BENCH_ISOLATED"
)

var touches = flag.Int("touches", 300, "how many touches of each kind to measure")

func main() {
	flag.Parse()
	run := isolate
	if os.Getenv(isolated) != "" {
		run = measureAll
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

// isolate runs this program again with only loopback, since a browser dials out by itself.
func isolate() error {
	cmd := exec.Command("/proc/self/exe", os.Args[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), isolated+"=1"), os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	return cmd.Run()
}

func measureAll() error {
	if err := exec.Command("ip", "link", "set", "lo", "up").Run(); err != nil {
		return fmt.Errorf("ip link: %w", err)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "link, one way\ttouch\tmedian\t99th\tlongest\ttarget\twithin it")
	for _, delay := range []time.Duration{0, 10 * time.Millisecond} {
		results, err := measure(delay)
		if err != nil {
			return err
		}
		for _, r := range results {
			slices.Sort(r.times)
			n, target := len(r.times), 2*tick+delay
			within, _ := slices.BinarySearch(r.times, target)
			_, _ = fmt.Fprintf(table, "%v\t%s\t%s\t%s\t%s\t%s\t%d of %d\n", delay, r.touch,
				ms(r.times[n/2]), ms(r.times[n*99/100]), ms(r.times[n-1]), ms(target), within, n)
		}
	}
	return table.Flush()
}

func ms(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

type result struct {
	touch string
	times []time.Duration
}

// rig is a host in a run where nothing happens unasked, and a phone with a ship in it.
type rig struct {
	host  *station.Station
	view  station.View
	phone *chromium
}

func measure(delay time.Duration) ([]result, error) {
	dir, err := os.MkdirTemp("", "controller-bench")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	var r rig
	if r.host, err = openHost(dir); err != nil {
		return nil, err
	}
	defer func() {
		r.host.Leave(false)
		<-r.host.Done()
	}()
	r.host.Read(&r.view)
	if problem := r.view.Page.Problem; problem != "" {
		return nil, errors.New(problem)
	}
	link, err := delayed(strings.Trim(strings.TrimPrefix(r.view.Page.URL, "http:"), "/"), delay)
	if err != nil {
		return nil, err
	}
	defer func() { _ = link.Close() }()
	if r.phone, err = openChromium(dir, "http://"+link.Addr().String()+"/controller"); err != nil {
		return nil, err
	}
	defer r.phone.close()
	if err := r.await(func() bool { return r.view.Sim.Pilot(seat).Present }); err != nil {
		return nil, err
	}
	time.Sleep(2 * time.Second) // the browser is still starting
	dashes, dashErr := r.dashes()
	turns, turnErr := r.turns()
	bare, bareErr := r.bareTurns("ws://" + link.Addr().String() + site.ControllerSocket)
	results := []result{{"Dash", dashes}, {"stick", turns}, {"stick, no browser", bare}}
	return results, errors.Join(dashErr, turnErr, bareErr, r.phone.err)
}

func openHost(dir string) (*station.Station, error) {
	calm, err := content.Load("", []string{
		"wave.first_per_minute=0", "wave.more_per_minute=0", "wave.rush=0", "pilot.invulnerable=true", "dash.recharge_ticks=12",
	})
	if err != nil {
		return nil, err
	}
	options := station.Options{Name: "Den", DataDir: dir, Content: calm, Discovery: discovery.Config{Interfaces: []string{"lo"}}}
	return station.Host(options, station.HostOptions{StartWith: 1})
}

// await looks at each row as the host publishes it, which is in the beat that made it.
func (r *rig) await(holds func() bool) error {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(500 * time.Microsecond) {
		r.host.Read(&r.view)
		if holds() {
			return nil
		}
	}
	return errors.New("the host did not get what the phone should have sent")
}

// time touches at a random point of the host's tick and of the browser's frame, and waits for the effect.
func (r *rig) time(touch func(), effect func() bool) (time.Duration, error) {
	time.Sleep(2*tick + rand.N(tick))
	began := time.Now()
	touch()
	err := r.await(effect)
	return time.Since(began), err
}

func (r *rig) dashes() (times []time.Duration, err error) {
	ship := func() game.Pilot { return r.view.Sim.Pilot(seat) }
	press := func() { r.phone.touch("touchStart", width-80, height-70) }
	for range *touches {
		if err := r.await(func() bool { return ship().DashPercent == 100 }); err != nil {
			return nil, err
		}
		took, err := r.time(press, func() bool { return ship().DashPercent < 100 })
		if err != nil {
			return nil, err
		}
		times = append(times, took)
		r.phone.touch("touchEnd", width-80, height-70)
	}
	return times, nil
}

func (r *rig) turns() ([]time.Duration, error) {
	r.phone.touch("touchStart", 200, 250)
	return r.swing(seat, func(x float64) { r.phone.touch("touchMove", 200+100*x, 250) })
}

// bareTurns is a second controller that writes to the socket itself, which leaves the link's and the host's share.
func (r *rig) bareTurns(url string) ([]time.Duration, error) {
	ctx := context.Background()
	ws, sayErr := socket.Dial(ctx, url, nil)
	if sayErr != nil {
		return nil, sayErr
	}
	defer ws.Abort()
	say := func(message string) {
		sayErr = cmp.Or(sayErr, ws.Write(ctx, socket.Frame{Text: true, Data: []byte(message)}))
	}
	say(`{"do":"hello","name":"Ben","token":"AAAAAAAAAAAAAAAAAAAAAA=="}`)
	if err := r.await(func() bool { return r.view.Sim.Pilot(seat + 1).Present }); err != nil {
		return nil, err
	}
	times, err := r.swing(seat+1, func(x float64) { say(fmt.Sprintf(`{"do":"stick","x":%v}`, x)) })
	return times, cmp.Or(sayErr, err)
}

// swing leans a seat's stick to the right and to the left in turn.
func (r *rig) swing(seat int, lean func(x float64)) (times []time.Duration, err error) {
	for i := range *touches {
		x, way := 1.0, uint8(0)
		if i%2 == 1 {
			x, way = -1, 128
		}
		turned := func() bool { return r.view.Last.Inputs[seat] == session.Input{Moving: true, Move: way} }
		took, err := r.time(func() { lean(x) }, turned)
		if err != nil {
			return nil, err
		}
		times = append(times, took)
	}
	return times, nil
}
