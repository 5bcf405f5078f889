package relay

import (
	"context"
	"net/url"
	"time"
)

// watchPingAfter is what the relay expects of a watcher.
const watchPingAfter = 20 * time.Second

// Listed is a room whose host gave Client.List a description. Both fields are a stranger's word.
type Listed struct {
	Code    string
	Listing []byte
}

// Watch reports the rooms that are listed behind this device's public address, whenever they
// change, until ctx ends. While the relay is out of reach it reports none, and why.
func (s Server) Watch(ctx context.Context, report func([]Listed, error)) {
	woken := make(chan struct{}, 1)
	network := &internet{server: s, wake: func() {
		select {
		case woken <- struct{}{}:
		default:
		}
	}}
	defer network.Wait()
	for retry := quickRetry; ; retry = min(2*retry, slowRetry) {
		l := &link{server: s, once: true, pingAfter: watchPingAfter}
		l.dial = func() Pipe { return network.open("nearby", url.Values{}, nil) }
		l.follow(ctx, woken, func(c *control) {
			if c.Type == "nearby" {
				report(c.Rooms, nil)
				retry = quickRetry
			}
		})
		if ctx.Err() != nil {
			return
		}
		report(nil, l.err)
		select {
		case <-time.After(retry):
		case <-ctx.Done():
			return
		}
	}
}

// follow runs a link in real time until it or ctx ends. It counts steps, so that waking from sleep is no silence.
func (l *link) follow(ctx context.Context, woken <-chan struct{}, obey func(*control)) {
	steps := time.NewTicker(time.Second)
	defer steps.Stop()
	l.start(0)
	for l.err == nil {
		now := l.now
		select {
		case <-woken:
		case <-steps.C:
			now += time.Second
		case <-ctx.Done():
			l.end(ctx.Err())
		}
		for item, ok := l.poll(); ok; item, ok = l.poll() {
			if item.control != nil {
				obey(item.control)
			}
		}
		l.beat(now)
	}
}
