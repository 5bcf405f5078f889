package discovery

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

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
