//go:build !js

package doctor

import (
	"context"
	"net/netip"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/miekg/dns"

	"darkcosmos/discovery"
	"darkcosmos/internal/lan/mdns"
	"darkcosmos/internal/lan/netif"
)

// listenTime holds two beacons of every host, and shows one that does not answer.
const listenTime = 2200 * time.Millisecond

// Run takes 2 to 7 s, or until ctx ends. The address may be empty. Mismatch says why this device
// cannot play in a room, or "" if it can.
func Run(ctx context.Context, cfg discovery.Config, address string, mismatch func(discovery.Room) string) Report {
	return observe(ctx, cfg, address).judge(mismatch)
}

// facts is all that was observed.
type facts struct {
	cfg   discovery.Config
	macOS bool
	// links are the chosen ones of own, which are all that this device has.
	links, own []netif.Link
	// setupErr is why nothing could be observed at all.
	setupErr error
	// cut is set if the listening ended early, so that silence means nothing.
	cut bool

	hosts     []discovery.Host // the list at the end
	sendErr   error            // from a multicast question
	multicast netip.Addr       // another device whose multicast was heard

	typed      string
	candidates []netip.AddrPort
	addressErr error
	answered   []discovery.Host
	queryErr   error
	meant      discovery.Host // a listed host that the typed address narrowly misses, if it has an Addr
	page       *pageAnswer    // nil unless a host was asked for it
	handshake  *handshake     // nil unless a host was dialled
	// knocked is set if a silent neighbour's TCP port was tried, and present if anything came back.
	knocked, present bool

	// route is the link that packets to routeTo would leave by. refused is set if this device forbids them.
	routeTo netip.Addr
	route   netif.Link
	refused bool
}

func observe(ctx context.Context, cfg discovery.Config, address string) *facts {
	f := &facts{cfg: cfg, typed: address, macOS: runtime.GOOS == "darwin"}
	if f.links, f.setupErr = netif.Links(cfg.Interfaces); f.setupErr != nil {
		return f
	}
	f.own, _ = netif.Links(nil) // it has just worked
	browser, err := discovery.Browse(cfg)
	if err != nil {
		f.setupErr = err
		return f
	}
	defer browser.Close()
	var asking sync.WaitGroup
	if address != "" {
		asking.Go(func() { f.ask(ctx) })
	}
	f.listen(ctx)
	asking.Wait()
	// A room that only the relay leads to has no address, and says nothing about the LAN.
	f.hosts = slices.DeleteFunc(slices.Clone(browser.Hosts()), func(h discovery.Host) bool { return !h.Addr.IsValid() })
	f.cut = ctx.Err() != nil
	f.findRoute()
	if addr, err := discovery.ParseAddress(f.typed); err == nil && len(f.answered) == 0 {
		f.meant, _ = addr.NearMiss(f.hosts)
	}
	asking.Go(func() { f.askForPage(ctx) })
	asking.Go(func() { f.shakeHands(ctx) })
	asking.Go(func() { f.knock(ctx) })
	asking.Wait()
	return f
}

func (f *facts) ask(ctx context.Context) {
	addr, err := discovery.ParseAddress(f.typed)
	if err == nil {
		f.typed = addr.String()
		f.candidates, err = discovery.Resolve(ctx, f.cfg, addr)
	}
	if f.addressErr = err; err == nil {
		f.answered, f.queryErr = discovery.Query(ctx, f.cfg, f.candidates)
	}
}

// listen spends listenTime on hearing any other device's multicast: a printer's will do.
func (f *facts) listen(ctx context.Context) {
	var heard atomic.Pointer[netip.Addr]
	if f.cfg.Bonjour {
		conn, err := mdns.Listen(f.links, func(_ []dns.RR, from netip.Addr) {
			if !f.isOwn(from) {
				heard.CompareAndSwap(nil, &from)
			}
		})
		if f.sendErr = err; err == nil {
			defer conn.Close()
			f.sendErr = conn.Ask(mdns.ServiceTypes, dns.TypePTR)
		}
	}
	select {
	case <-ctx.Done():
	case <-time.After(listenTime):
	}
	if from := heard.Load(); from != nil {
		f.multicast = *from
	}
}

// findRoute asks the system which way it would send to the host, or to a neighbour on the LAN.
func (f *facts) findRoute() {
	f.refused = netif.IsRefusal(f.sendErr)
	if silent, ok := f.silent(); ok {
		f.refused = f.isRefused(silent)
	}
	if len(f.cfg.Interfaces) > 0 {
		return // the routes do not decide
	}
	if targets := f.targets(); len(targets) > 0 {
		f.routeTo = targets[0].Addr()
	} else if lan, ok := netif.First(f.links, netif.LAN); ok {
		if f.routeTo = lan.Prefix.Masked().Addr().Next(); f.routeTo == lan.Addr() {
			f.routeTo = f.routeTo.Next()
		}
	} else {
		return
	}
	f.route, _ = netif.Route(f.links, f.routeTo)
}

func (f *facts) isOwn(a netip.Addr) bool {
	return a.IsLoopback() || slices.ContainsFunc(f.own, func(l netif.Link) bool { return l.Prefix.Addr() == a.WithZone("") })
}

// silent returns the address that the checks are about, if it has not answered.
func (f *facts) silent() (netip.AddrPort, bool) {
	if i := slices.IndexFunc(f.subjects(), func(h discovery.Host) bool { return !h.Reachable }); i >= 0 {
		return f.subjects()[i].Addr, true
	}
	if len(f.answered) == 0 && len(f.candidates) > 0 {
		return f.candidates[0], true
	}
	return netip.AddrPort{}, false
}

// subjects are the hosts that the checks are about: those at the typed address, or else all.
func (f *facts) subjects() []discovery.Host {
	if f.typed != "" {
		return f.answered
	}
	return f.hosts
}

// targets are the addresses that the checks are about.
func (f *facts) targets() []netip.AddrPort {
	if f.typed != "" && len(f.answered) == 0 {
		return f.candidates
	}
	var addrs []netip.AddrPort
	for _, h := range f.subjects() {
		addrs = append(addrs, h.Addr)
	}
	return addrs
}
