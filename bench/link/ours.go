package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"time"

	"darkcosmos/internal/testkit/impair"
	"darkcosmos/internal/testkit/release"
)

const (
	ours, theRelease = "darkcosmos", "release"
	// normalDelay is what input delay may exceed the round trip by, in ms.
	normalDelay = 70
)

type event struct {
	Event, Reason, Checksum, Message string
	Frames, Stalls, Frozen, Entities int
	Delay                            float64 `json:"input_delay_ms"`
	RTT                              float64 `json:"rtt_ms"`
	at                               time.Time
}

func (b *bench) buildRelease() {
	path, err := release.BuildCLI()
	if err != nil {
		log.Printf("Release 1.0.0 is left out; it needs git's history: %v", err)
		return
	}
	b.clis[theRelease] = path
}

// play runs the CLI on loopback, and returns its events, of which the last is "ended".
func (b *bench) play(ctx context.Context, way string, p profile, args ...string) (events []event, err error) {
	dir, err := os.MkdirTemp(b.dir, "data")
	if err != nil {
		return nil, err
	}
	args = append(args, "--json", "--interface", "lo", "--discovery", "none", "--data-dir", dir)
	for _, set := range p.sets() {
		args = append(args, "--set", set)
	}
	cmd := exec.CommandContext(ctx, b.clis[way], args...)
	out, _ := cmd.StdoutPipe() // Start reports what could go wrong
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	var last event
	for lines := json.NewDecoder(out); ; {
		var e event
		if lines.Decode(&e) != nil {
			break
		}
		e.at = time.Now()
		events, last = append(events, e), e
	}
	if err := cmd.Wait(); err != nil || last.Reason != "finished" {
		return nil, fmt.Errorf("%s did not finish its run: %w; its last event was %+v", args[0], cmp.Or(err, io.EOF), last)
	}
	return events, nil
}

func (p profile) sets() []string {
	sets := []string{"pilot.invulnerable=true"}
	if p.enemies > 0 {
		sets = append(sets, fmt.Sprintf("enemy.limit=%d", p.enemies), "wave.first_per_minute=60000", "enemy.chaser.health=10000")
	}
	return sets
}

func (b *bench) runOurs(p profile, way string, seed uint64) (result, error) {
	port, err := freePort()
	if err != nil {
		return result{}, err
	}
	proxies := make([]*impair.Proxy, 1+p.newcomers)
	for i := range proxies {
		if proxies[i], err = impair.New(p.Profile, seed+100*uint64(i), port); err != nil {
			return result{}, err
		}
		defer proxies[i].Close()
	}
	ctx, cancel := b.deadline()
	defer cancel()
	var playing sync.WaitGroup
	played, errs := make([][]event, 2+p.newcomers), make([]error, 2+p.newcomers)
	start := func(i int, after time.Duration, args ...string) {
		playing.Go(func() {
			time.Sleep(after)
			played[i], errs[i] = b.play(ctx, way, p, args...)
		})
	}
	start(0, 0, "host", "--port", strconv.Itoa(port), "--seed", fmt.Sprint(seed), "--ticks", strconv.Itoa(b.ticks))
	start(1, 0, "join", proxies[0].Addr().String(), "--link-every", "100ms")
	for i, proxy := range proxies[1:] {
		start(2+i, outageAt+time.Duration(i)*4*time.Second, "join", proxy.Addr().String())
	}
	r, healed := watch(p, proxies[0])
	playing.Wait()
	if err := cmp.Or(errs...); err != nil {
		return r, err
	}
	hosted, events := played[0], played[1]
	end := events[len(events)-1]
	if want := hosted[len(hosted)-1].Checksum; end.Checksum != want {
		return r, fmt.Errorf("the client ended on %s and the host on %s", end.Checksum, want)
	}
	r.frames, r.stalls, r.delay, r.rtt = end.Frames, end.Stalls, end.Delay, end.RTT
	r.frozen = end.Frozen
	if way == theRelease {
		r.frozen = end.Stalls
	}
	for _, e := range events {
		r.entities = max(r.entities, e.Entities)
	}
	if p.outage {
		r.recovery = recovery(events, healed, 2*p.Delay.Seconds()*1000+normalDelay)
	}
	return r, nil
}

// recovery is the time from healed to the first of five samples in a row with a normal delay and no stall.
func recovery(events []event, healed time.Time, normal float64) time.Duration {
	var streak []event
	for _, e := range events {
		if e.Event != "link" || e.at.Before(healed) {
			continue
		}
		if streak = append(streak, e); e.Delay == 0 || e.Delay > normal || e.Stalls > streak[0].Stalls {
			streak = nil
		} else if len(streak) == 5 {
			return streak[0].at.Sub(healed)
		}
	}
	return events[len(events)-1].at.Sub(healed)
}
