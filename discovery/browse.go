package discovery

import (
	"context"
	"net"
	"net/netip"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"darkcosmos/internal/lan/netif"
)

// rememberInterval is how often a remembered address is resolved again.
const rememberInterval = 10 * time.Second

// beaconsFirst lets hosts answer a search before Bonjour is asked, whose answers every host must read.
const beaconsFirst = 80 * time.Millisecond

// inBrowser has no UDP, so Config.Relay is the only source. The linker then drops what a guest would have to download.
const inBrowser = runtime.GOOS == "js"

// Browser keeps a live list of the rooms nearby.
type Browser struct {
	cfg     Config
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
	hosts   atomic.Pointer[[]Host]
	changed chan struct{}
	stale   chan struct{} // wakes the loop to publish the table

	// Addresses that have answered are asked from a socket of their own, since packets for absent
	// machines can fill the buffer of the other.
	known, strangers *sender
	searcher         *netif.Conn // nil without beacons

	mu         sync.Mutex
	table      *table
	remembered map[Address]bool
}

// Browse starts looking for rooms. It needs no network to start, and follows changes.
func Browse(cfg Config) (*Browser, error) {
	if err := cfg.app().check(); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	b := &Browser{cfg: cfg, ctx: ctx, stop: stop, remembered: map[Address]bool{},
		changed: make(chan struct{}, 1), stale: make(chan struct{}, 1)}
	b.hosts.Store(new([]Host))
	b.table = newTable(cfg.app(), func(packet []byte, to netip.AddrPort, alive bool) {
		if alive {
			b.known.send(packet, to)
		} else {
			b.strangers.send(packet, to)
		}
	})
	if !inBrowser {
		b.table.obstacle = func(links []netif.Link, to netip.Addr, refused bool) (string, bool) {
			return netif.Obstacle(links, to, len(cfg.Interfaces) == 0, refused)
		}
	}
	for _, s := range []**sender{&b.known, &b.strangers} {
		if inBrowser {
			*s = &sender{}
			continue
		}
		conn, err := netif.Listen(cfg.Interfaces, 0)
		if err != nil {
			b.Close()
			return nil, err
		}
		*s = b.newSender(conn)
	}
	beacons, _ := cfg.sources()
	if beacons && !inBrowser {
		var err error
		if b.searcher, err = netif.ListenIPv4(cfg.Interfaces); err != nil {
			b.Close()
			return nil, err
		}
		_ = b.searcher.SetReadBuffer(socketBuffer) // the system may grant less
		serve(ctx, &b.running, b.searcher, b.handle)
		b.hearBeacons()
	}
	if cfg.Relay != nil {
		b.running.Go(b.followRelay)
	}
	b.running.Go(b.run)
	if !inBrowser {
		b.running.Go(b.search)
	}
	return b, nil
}

// Hosts returns the rows: reachable ones first, then by name. The slice must not be changed.
func (b *Browser) Hosts() []Host { return *b.hosts.Load() }

// Changed receives a value after Hosts has changed. Changes that come close together share one.
func (b *Browser) Changed() <-chan struct{} { return b.changed }

// Remember adds an address, in any form that ParseAddress takes, as a source. Its rooms are
// listed while it answers. One that does not parse, or is past the 64th, is logged and left out.
func (b *Browser) Remember(address string) {
	addr, err := ParseAddress(address)
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case inBrowser || b.remembered[addr] || b.ctx.Err() != nil:
		return
	case err != nil || len(b.remembered) == maxRemembered:
		b.cfg.log().Warn("a remembered host is left out", "address", address, "error", err)
		return
	}
	b.remembered[addr] = true
	b.running.Go(func() {
		for b.ctx.Err() == nil {
			candidates, _ := Resolve(b.ctx, b.cfg, addr) // a host that is switched off has no name
			for _, c := range candidates {
				b.update(func(now time.Time) { b.table.hint(now, hint{via: viaRemembered, addr: c}) })
			}
			sleep(b.ctx, rememberInterval)
		}
	})
}

// Close stops browsing.
func (b *Browser) Close() {
	b.mu.Lock()
	b.stop()
	b.mu.Unlock()
	b.running.Wait()
}

// update runs a change to the table.
func (b *Browser) update(change func(now time.Time)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change(time.Now())
	if b.table.dirty {
		notify(b.stale)
	}
}

func (b *Browser) handle(packet []byte, from netip.AddrPort) {
	if p := parse(b.cfg.app().unwrap(packet)); p != nil {
		b.update(func(now time.Time) { b.table.handle(now, p, from) })
	}
}

// hearBeacons is a shortcut: without it new hosts are found by the next search.
func (b *Browser) hearBeacons() {
	conn, err := netif.ListenShared(b.cfg.Interfaces, BeaconPort)
	if err != nil {
		b.cfg.log().Warn("the beacon port cannot be opened, so new hosts may take a few seconds to be listed", "port", BeaconPort, "error", err)
		return
	}
	serve(b.ctx, &b.running, conn, b.handle)
}

// run keeps the table's time and publishes its rows.
func (b *Browser) run() {
	tick := time.NewTicker(retryInterval / 3)
	defer tick.Stop()
	for {
		select {
		case <-b.ctx.Done():
			return
		case <-tick.C:
			b.update(b.table.advance)
		case <-b.stale:
			b.mu.Lock()
			start := time.Now()
			changed, rows := b.table.list(), b.table.rows
			b.mu.Unlock()
			if changed {
				b.hosts.Store(&rows)
				notify(b.changed)
			}
			// A flood of rooms must leave most of the time to packets.
			if took := time.Since(start); took > time.Millisecond {
				sleep(b.ctx, min(4*took, retryInterval))
			}
		}
	}
}

// search follows the links, and asks the sources who is there: often at first and after a
// change, and then ever more rarely, since hosts announce themselves.
func (b *Browser) search() {
	beacons, bonjour := b.cfg.sources()
	var links []netif.Link
	var listed, asked time.Time
	var gap time.Duration
	var listener bonjourListener
	defer listener.close()
	for ; b.ctx.Err() == nil; sleep(b.ctx, 100*time.Millisecond) {
		relink := false
		if time.Since(listed) >= netif.PollInterval {
			listed = time.Now()
			if current, err := netif.Links(b.cfg.Interfaces); err == nil && !slices.Equal(current, links) {
				links, relink, gap = current, true, 0
				b.update(func(now time.Time) { b.table.setLinks(now, links) })
			}
		}
		b.update(func(time.Time) {
			if b.table.doubt {
				b.table.doubt, gap = false, min(gap, 300*time.Millisecond)
			}
		})
		listener.followUp()
		if time.Since(asked) < gap {
			continue
		}
		asked, gap = time.Now(), min(max(2*gap, 250*time.Millisecond), bonjourInterval)
		if beacons {
			b.broadcastSearch(links)
			sleep(b.ctx, beaconsFirst)
		}
		if bonjour && relink {
			listener.open(b, links)
		}
		listener.ask(b.cfg.app())
	}
}

func (b *Browser) broadcastSearch(links []netif.Link) {
	for _, l := range links {
		// Where multicast stands in for loopback's broadcast, only a socket bound to loopback may send it.
		if to, ok := l.Broadcast(); ok && (!to.IsMulticast() || netif.LoopbackOnly(b.cfg.Interfaces)) {
			_, err := b.searcher.WriteTo(b.cfg.app().wrap(search{}.bytes()), netif.By(l, netip.AddrPortFrom(to, BeaconPort)))
			if err != nil {
				b.cfg.log().Debug("search not sent", "interface", l.Name, "error", err)
			}
		}
	}
}

// sender writes to a socket without ever making its caller wait.
type sender struct{ queue chan outgoing }

type outgoing struct {
	packet []byte
	to     netip.AddrPort
}

func (b *Browser) newSender(conn net.PacketConn) *sender {
	s := &sender{make(chan outgoing, maxEndpoints)}
	if buffered, ok := conn.(interface {
		SetReadBuffer(int) error
		SetWriteBuffer(int) error
	}); ok {
		_, _ = buffered.SetReadBuffer(socketBuffer), buffered.SetWriteBuffer(socketBuffer) // the system may grant less
	}
	serve(b.ctx, &b.running, conn, b.handle)
	b.running.Go(func() {
		for {
			select {
			case <-b.ctx.Done():
				return
			case out := <-s.queue:
				b.write(conn, out)
			}
		}
	})
	return s
}

func (b *Browser) write(conn net.PacketConn, out outgoing) {
	err := netif.Write(conn, b.cfg.app().wrap(out.packet), out.to)
	if err != nil {
		b.cfg.log().Debug("query not sent", "to", out.to, "error", err)
	}
	if netif.IsRefusal(err) {
		b.update(func(now time.Time) { b.table.refuse(now, out.to) })
	}
}

func (s *sender) send(packet []byte, to netip.AddrPort) {
	select {
	case s.queue <- outgoing{packet, to}:
	default:
	}
}
