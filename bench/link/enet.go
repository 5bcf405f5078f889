package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"darkcosmos/internal/testkit/impair"
	"darkcosmos/session"
)

func (b *bench) buildENet() {
	path := filepath.Join(b.dir, "enet")
	if out, err := exec.Command("cc", "-O2", "-o", path, "bench/link/peer/enet.c", "-lenet").CombinedOutput(); err != nil {
		log.Printf("ENet is left out; it needs a C compiler and libenet-dev: %v\n%s", err, out)
		return
	}
	b.enet = path
}

func (b *bench) deadline() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), time.Duration(b.ticks)*session.Interval+time.Minute)
}

func (b *bench) runENet(p profile, way string, seed uint64) (result, error) {
	port, err := freePort()
	if err != nil {
		return result{}, err
	}
	proxy, err := impair.New(p.Profile, seed, port)
	if err != nil {
		return result{}, err
	}
	defer proxy.Close()
	ctx, cancel := b.deadline()
	defer cancel()
	var out bytes.Buffer
	host := exec.CommandContext(ctx, b.enet, "host", way, strconv.Itoa(port), strconv.Itoa(b.ticks))
	client := exec.CommandContext(ctx, b.enet, "client", way, strconv.Itoa(int(proxy.Addr().Port())), strconv.Itoa(b.ticks))
	client.Stdout = &out
	if err := errors.Join(host.Start(), client.Start()); err != nil {
		return result{}, err
	}
	r, _ := watch(p, proxy)
	if err := errors.Join(client.Wait(), host.Wait()); err != nil {
		return r, fmt.Errorf("%s: %w", way, err)
	}
	var arrivals []time.Duration
	for i, field := range strings.Fields(out.String()) {
		late, err := time.ParseDuration(field + "ms")
		if err != nil {
			return r, err
		}
		arrivals = append(arrivals, time.Duration(i)*session.Interval+late)
	}
	if len(arrivals) == 0 {
		return r, fmt.Errorf("%s delivered no rows", way)
	}
	r.stalls, r.frames = stalls(arrivals)
	r.frozen = r.stalls
	return r, nil
}

// stalls plays rows that arrive at those times through a client with a fixed reserve of two:
// it runs two a frame while more are queued, and refills the reserve after running dry.
func stalls(arrivals []time.Duration) (stalled, frames int) {
	const reserve = 2
	got, ran, primed := 0, 0, false
	for now := arrivals[0] + session.Interval/2; got < len(arrivals); now += session.Interval {
		for got < len(arrivals) && arrivals[got] <= now {
			got++
		}
		queued := got - ran
		if primed = queued > reserve || primed && queued > 0; primed {
			ran += min(2, max(1, queued-reserve))
		}
		if ran > 0 {
			if frames++; !primed {
				stalled++
			}
		}
	}
	return stalled, frames
}
