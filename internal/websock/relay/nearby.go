package relay

import (
	"context"
	"sync"
	"time"
)

// watchCheckEvery pings about every 20 s, which the relay expects of a watcher.
const watchCheckEvery = 10 * time.Second

// Listed is a room whose host gave Hub.List a description. Both fields are a stranger's word.
type Listed struct {
	Code    string
	Listing []byte
}

// Watch reports the rooms that are listed behind this device's public address, whenever they
// change, until ctx ends. While the relay is out of reach it reports none, and why.
func (s Server) Watch(ctx context.Context, report func([]Listed, error)) {
	var running sync.WaitGroup
	defer running.Wait()
	for retry := quickRetry; ; retry = min(2*retry, slowRetry) {
		p := s.open(&running, pipeOptions{path: "nearby", checkEvery: watchCheckEvery, wake: func() {}})
		stop := context.AfterFunc(ctx, p.abort)
		for p.ctx.Err() == nil {
			select {
			case item := <-p.in:
				if item.control != nil && item.control.Type == "nearby" {
					report(item.control.Rooms, nil)
					retry = quickRetry
				}
			case <-p.ctx.Done():
			}
		}
		if !stop() {
			return
		}
		report(nil, context.Cause(p.ctx))
		select {
		case <-time.After(retry):
		case <-ctx.Done():
			return
		}
	}
}
