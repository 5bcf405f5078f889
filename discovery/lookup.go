//go:build !js

package discovery

import (
	"context"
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
