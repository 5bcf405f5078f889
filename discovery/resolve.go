package discovery

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/miekg/dns"
	"golang.org/x/net/idna"

	"darkcosmos/internal/lan/mdns"
	"darkcosmos/internal/lan/netif"
)

// Resolve returns the addresses that a may mean, within 2 s. Names under .local are asked by
// multicast DNS, and a name with no dot both so and of the system. Kept to loopback, it asks nobody.
func Resolve(ctx context.Context, cfg Config, a Address) ([]netip.AddrPort, error) {
	ips, err := resolve(ctx, cfg, a.host)
	var addrs []netip.AddrPort
	for _, ip := range ips[:min(len(ips), crowd)] {
		addrs = append(addrs, netip.AddrPortFrom(ip.Unmap(), a.port))
	}
	return addrs, err
}

func resolve(ctx context.Context, cfg Config, host string) ([]netip.Addr, error) {
	if ip, err := netip.ParseAddr(host); err == nil {
		if ip.Is6() && ip.IsLinkLocalUnicast() {
			return withZones(cfg, ip)
		}
		return []netip.Addr{ip}, nil
	}
	switch {
	case host == "localhost" || strings.HasSuffix(host, ".localhost"):
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}, nil
	case netif.LoopbackOnly(cfg.Interfaces):
		choice, undo := cfg.app().loopback()
		return nil, fmt.Errorf("Can't look up %s: %s keeps everything on this machine. Use localhost, or %s.",
			host, choice, undo)
	}
	ips := lookUp(ctx, cfg, host)
	switch {
	case len(ips) > 0:
		return ips, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return nil, fmt.Errorf("No device named %s was found. Check the spelling, or type the numbers that the host's screen shows.", host)
}

// lookUp returns the first answer from the ways that suit the name.
func lookUp(ctx context.Context, cfg Config, host string) []netip.Addr {
	ctx, cancel := context.WithTimeout(ctx, resolveLimit)
	defer cancel()
	// The system is asked about .local too: a hosts file or an office's DNS may know the name.
	answers, waiting := make(chan []netip.Addr, 2), 1
	go func() { answers <- askSystem(ctx, host) }()
	if base := strings.TrimSuffix(host, ".local"); base != host || !strings.Contains(host, ".") {
		waiting++
		go func() { answers <- askMulticast(ctx, cfg, base+".local.") }()
	}
	for ; waiting > 0; waiting-- {
		if ips := <-answers; len(ips) > 0 {
			return ips
		}
	}
	return nil
}

func askSystem(ctx context.Context, host string) []netip.Addr {
	name, err := idna.ToASCII(host)
	if err != nil {
		return nil
	}
	ips, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", name) // to a player every failure means "not found"
	return slices.DeleteFunc(ips, func(ip netip.Addr) bool { return !oneMachine(ip.Unmap()) })
}

func askMulticast(ctx context.Context, cfg Config, name string) []netip.Addr {
	links, err := netif.Links(cfg.Interfaces)
	if err != nil {
		return nil
	}
	heard := make(chan []netip.Addr, crowd)
	conn, err := mdns.Listen(links, func(records []dns.RR, from netip.Addr) {
		if ips := mdns.Addresses(records, name, from); len(ips) > 0 {
			select {
			case heard <- ips:
			default:
			}
		}
	})
	if err != nil {
		return nil
	}
	defer conn.Close()
	var ips []netip.Addr
	var enough <-chan time.Time
	for ask := time.After(0); ; {
		select {
		case <-ctx.Done():
			return ips
		case <-enough:
			return ips
		case <-ask:
			// Repeated, since a responder gives one record at most twice a second.
			_ = conn.Ask(name, dns.TypeA, dns.TypeAAAA)
			ask = time.After(300 * time.Millisecond)
		case more := <-heard:
			if len(ips) == 0 {
				enough = time.After(time.Second) // the other family may give a better address than a link-local one
			}
			ips = append(ips, more...)
			slices.SortFunc(ips, netip.Addr.Compare)
			if ips = slices.Compact(ips); ips[0].Zone() == "" {
				return ips
			}
		}
	}
}

// withZones tries a link-local address on every link unless its zone is one of this device's.
// One that was copied from the host's screen names the host's interface.
func withZones(cfg Config, ip netip.Addr) ([]netip.Addr, error) {
	links, err := netif.Links(cfg.Interfaces)
	if err != nil {
		return nil, err
	}
	var ips []netip.Addr
	for _, l := range links {
		if zone := l.Addr().Zone(); zone != "" && zone == ip.Zone() {
			return []netip.Addr{ip}, nil
		} else if zone != "" && !slices.Contains(ips, ip.WithZone(zone)) {
			ips = append(ips, ip.WithZone(zone))
		}
	}
	if len(ips) == 0 {
		return nil, errors.New("That is an IPv6 link-local address, and this device has no IPv6 link. Type another of the host's addresses.")
	}
	return ips, nil
}
