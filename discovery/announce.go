package discovery

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"darkcosmos/internal/lan/netif"
)

// OwnAddress is an address at which other devices may reach this host.
type OwnAddress struct {
	Addr      netip.AddrPort
	Interface string
}

// Announcer makes the rooms on one game port known, and answers status queries about them.
type Announcer struct {
	cfg    Config
	socket Socket
	port   uint16

	offer     atomic.Pointer[offer]
	links     atomic.Pointer[[]netif.Link]
	addresses atomic.Pointer[[]OwnAddress]
	changed   chan struct{} // wakes the beacon loop

	// watchers are the browsers that asked lately, by the time of their last query.
	// Only the status loop uses it, and Close after that has ended.
	watchers map[netip.AddrPort]time.Time

	stop          context.CancelFunc
	loops, linger sync.WaitGroup // the goodbye waits for loops, and Close for both
	closing       sync.Once
}

// offer is what the host says of itself. It is never changed once stored.
type offer struct {
	rooms             []Room
	revision, listing uint16
}

func (o *offer) answer(q query) []byte {
	return reply{q.nonce, o.listing, len(o.rooms), q.first, o.rooms[min(q.first, len(o.rooms)):]}.bytes(q.size)
}

// Announce starts announcing rooms on port, which is that of s. It answers status queries even
// with both sources off, and needs no network to start.
func Announce(cfg Config, s Socket, port int, rooms []Room) (*Announcer, error) {
	if port < 1 || port > math.MaxUint16 {
		return nil, fmt.Errorf("Can't announce port %d: ports range from 1 to 65535.", port)
	}
	if err := cmp.Or(cfg.app().check(), netif.Check(cfg.Interfaces)); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	a := &Announcer{cfg: cfg, socket: s, port: uint16(port), stop: stop,
		changed: make(chan struct{}, 1), watchers: map[netip.AddrPort]time.Time{}}
	a.offer.Store(&offer{})
	a.links.Store(new([]netif.Link))
	a.addresses.Store(new([]OwnAddress))
	a.SetRooms(rooms)
	a.refresh()

	beacons, bonjour := cfg.sources()
	a.loops.Go(func() { a.answerStatus(ctx) })
	if beacons {
		a.answerSearches(ctx)
	}
	a.loops.Go(func() { a.follow(ctx, beacons) })
	if bonjour {
		a.linger.Go(func() { a.register(ctx) })
	}
	return a, nil
}

// SetRooms replaces the rooms; the first is the one that a typed address leads to. Only the first
// 128 are listed. It never blocks, and costs one comparison when nothing changed.
func (a *Announcer) SetRooms(rooms []Room) {
	rooms = rooms[:min(len(rooms), maxRooms)]
	for {
		old := a.offer.Load()
		if slices.Equal(old.rooms, rooms) {
			return
		}
		next := &offer{slices.Clone(rooms), old.revision + 1, old.listing}
		if !slices.EqualFunc(old.rooms, rooms, func(a, b Room) bool { return a.ID == b.ID }) {
			next.listing++
		}
		if a.offer.CompareAndSwap(old, next) {
			notify(a.changed)
			return
		}
	}
}

// Addresses lists this host's addresses, best first, or none with no network. It never blocks,
// and returns the same slice, which must not be changed, until the addresses do.
func (a *Announcer) Addresses() []OwnAddress { return *a.addresses.Load() }

// Close says goodbye and stops. Call it before the game socket is closed.
func (a *Announcer) Close() {
	a.closing.Do(func() {
		a.stop()
		a.loops.Wait() // nothing may answer after the goodbye, or the row would come back
		goodbye := a.beacon()
		goodbye.goodbye = true
		if beacons, _ := a.cfg.sources(); beacons {
			a.broadcast(goodbye)
		}
		a.forgetWatchers()
		for watcher := range a.watchers {
			a.send(goodbye.bytes(), watcher)
		}
		a.linger.Wait()
	})
}

func (a *Announcer) beacon() beacon {
	o := a.offer.Load()
	p := beacon{port: a.port, revision: o.revision}
	if len(o.rooms) > 0 {
		p.id, p.name = o.rooms[0].ID, o.rooms[0].Name
	}
	return p
}

func (a *Announcer) broadcast(p beacon) {
	for _, link := range *a.links.Load() {
		if err := netif.Broadcast(link, BeaconPort, a.cfg.app().wrap(p.bytes())); err != nil {
			a.cfg.log().Debug("beacon not sent", "interface", link.Name, "error", err)
		}
	}
}

func (a *Announcer) send(b []byte, to netip.AddrPort) {
	if err := a.socket.WritePacket(a.cfg.app().wrap(b), to); err != nil {
		a.cfg.log().Debug("answer not sent", "to", to, "error", err)
	}
}

// follow keeps the addresses current, and sends beacons on time and on every change.
func (a *Announcer) follow(ctx context.Context, beacons bool) {
	poll, beat := time.NewTicker(netif.PollInterval), time.NewTicker(beaconInterval)
	defer poll.Stop()
	defer beat.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-poll.C:
			if !a.refresh() {
				continue
			}
		case <-beat.C:
		case <-a.changed:
		}
		if beacons {
			a.broadcast(a.beacon())
			sleep(ctx, retryInterval) // a burst of changes shares one beacon
		}
	}
}

// refresh lists the links again, and reports whether they changed.
func (a *Announcer) refresh() bool {
	links, err := netif.Links(a.cfg.Interfaces)
	if err != nil {
		a.cfg.log().Debug("interfaces not listed", "error", err)
		return false
	}
	if slices.Equal(links, *a.links.Load()) {
		return false
	}
	a.links.Store(&links)
	if own := ownAddresses(links, a.port, len(a.cfg.Interfaces) > 0); !slices.Equal(own, a.Addresses()) {
		a.addresses.Store(&own)
	}
	return true
}

// ownAddresses leaves loopback out unless it was chosen. Idle bridges alone are no network.
func ownAddresses(links []netif.Link, port uint16, chosen bool) []OwnAddress {
	var own []OwnAddress
	attached := chosen
	for _, l := range links {
		if l.Shareable() || chosen && l.Kind == netif.Loopback && l.Addr().Is4() {
			own = append(own, OwnAddress{netip.AddrPortFrom(l.Addr(), port), l.Name})
			attached = attached || l.HasCarrier()
		}
	}
	if !attached {
		return nil
	}
	return own
}

func (a *Announcer) answerStatus(ctx context.Context) {
	buf := a.cfg.app().wrap(make([]byte, maxPacket+1))
	for ctx.Err() == nil {
		n, from, err := a.socket.ReadPacket(ctx, buf)
		if err != nil {
			sleep(ctx, retryInterval)
			continue
		}
		q, ok := parse(a.cfg.app().unwrap(buf[:n])).(query)
		if !ok {
			continue
		}
		if b := a.offer.Load().answer(q); b != nil {
			a.send(b, from)
			a.addWatcher(from)
		}
	}
}

func (a *Announcer) addWatcher(addr netip.AddrPort) {
	if len(a.watchers) == maxWatchers {
		a.forgetWatchers()
	}
	if _, known := a.watchers[addr]; known || len(a.watchers) < maxWatchers {
		a.watchers[addr] = time.Now()
	}
}

func (a *Announcer) forgetWatchers() {
	now := time.Now()
	maps.DeleteFunc(a.watchers, func(_ netip.AddrPort, asked time.Time) bool { return now.Sub(asked) > silenceLimit })
}

// answerSearches is a shortcut: without it a browser finds this host by the next beacon.
func (a *Announcer) answerSearches(ctx context.Context) {
	conn, err := netif.ListenShared(a.cfg.Interfaces, BeaconPort)
	if err != nil {
		a.cfg.log().Warn("the beacon port cannot be opened, so this host may take a second to be listed", "port", BeaconPort, "error", err)
		return
	}
	closeWith(ctx, &a.loops, conn)
	a.loops.Go(func() {
		netif.Answer(conn, func(b []byte, _ netip.AddrPort) []byte {
			b = a.cfg.app().unwrap(b)
			if _, ok := parse(b).(search); ok && len(b) >= searchSize {
				return a.cfg.app().wrap(a.beacon().bytes())
			}
			return nil
		})
	})
}

// serve hands conn's packets to handle in the background, and closes conn when ctx ends.
func serve(ctx context.Context, wg *sync.WaitGroup, conn net.PacketConn, handle func([]byte, netip.AddrPort)) {
	wg.Go(func() { netif.Serve(conn, handle) })
	closeWith(ctx, wg, conn)
}

func closeWith(ctx context.Context, wg *sync.WaitGroup, conn net.PacketConn) {
	wg.Go(func() {
		<-ctx.Done()
		_ = conn.Close()
	})
}

// notify leaves a mark in a channel of capacity 1.
func notify(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
