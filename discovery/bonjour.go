//go:build !js

package discovery

import (
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/grandcat/zeroconf"
	"github.com/miekg/dns"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/lan/mdns"
	"darkcosmos/internal/lan/netif"
)

const (
	// settleTime is how long zeroconf needs after registering before it can shut down without a race.
	settleTime = 200 * time.Millisecond
	// maxTXTName fits one TXT string when every byte is escaped.
	maxTXTName = 80
)

// register keeps one Bonjour service for the port, named after the first room. zeroconf can
// follow no change, so each one is a new registration.
func (a *Announcer) register(ctx context.Context) {
	var withdraw func() // nil while nothing is registered
	var links *[]netif.Link
	var text []string
	for ; ctx.Err() == nil; sleep(ctx, netif.PollInterval/2) {
		rooms, current := a.offer.Load().rooms, a.links.Load()
		if withdraw != nil {
			if len(rooms) > 0 && links == current && slices.Equal(text, serviceText(rooms[0])) {
				continue
			}
			withdraw()
			withdraw = nil
		}
		// zeroconf would take no interface for all of them.
		if len(rooms) == 0 || len(mdns.Interfaces(*current)) == 0 {
			continue
		}
		links, text = current, serviceText(rooms[0])
		var err error
		if withdraw, err = a.publish(rooms[0], *links); err != nil {
			a.cfg.log().Debug("not registered with Bonjour", "error", err)
			sleep(ctx, beaconInterval)
		}
	}
	if withdraw != nil {
		withdraw()
	}
}

func (a *Announcer) publish(room Room, links []netif.Link) (withdraw func(), err error) {
	app, addrs := a.cfg.app(), a.spelledOut(links)
	// A host name of our own: claiming the machine's can make macOS rename the computer.
	host := fmt.Sprintf("%s-%016x", app.id(), room.ID)
	if len(a.cfg.Interfaces) > 0 {
		// zeroconf answers by whichever interface a question came, and Linux hands it those of
		// every interface on which any program has joined the group.
		return mdns.Publish(links, mdns.Service{
			Name: instanceName(room) + "." + app.serviceName(), Type: app.serviceName(), Host: host + ".local.",
			Port: a.port, Text: serviceText(room), Addrs: addrs,
		})
	}
	var ips []string
	for _, addr := range addrs {
		ips = append(ips, addr.String())
	}
	server, err := zeroconf.RegisterProxy(instanceName(room), app.serviceType(), "local.", int(a.port),
		host, ips, serviceText(room), mdns.Interfaces(links))
	if err != nil {
		return nil, err
	}
	settled := time.After(settleTime)
	return func() {
		<-settled
		server.Shutdown()
	}, nil
}

// spelledOut is nil where zeroconf can give each link its own addresses. On Windows it cannot,
// and with chosen interfaces it is not used.
func (a *Announcer) spelledOut(links []netif.Link) []netip.Addr {
	if a.cfg.Advertise.IsValid() {
		return []netip.Addr{a.cfg.Advertise}
	}
	var addrs []netip.Addr
	for _, l := range links {
		// Links come best first, so an IPv6 link-local address is given only for want of another.
		lastResort := len(a.cfg.Interfaces) > 0 && len(addrs) == 0 && l.Kind != netif.Loopback
		if lastResort || l.Shareable() && (runtime.GOOS == "windows" || len(a.cfg.Interfaces) > 0) {
			addrs = append(addrs, l.Addr())
		}
	}
	return addrs
}

var unsafeInLabel = regexp.MustCompile(`[^A-Za-z0-9]+`)

// instanceName is one DNS label that needs no escaping and that no other room has.
func instanceName(room Room) string {
	name := clipBytes(unsafeInLabel.ReplaceAllString(room.Name, "-"), 40)
	return strings.TrimLeft(fmt.Sprintf("%s-%016x", strings.TrimRight(name, "-"), room.ID), "-")
}

func serviceText(room Room) []string {
	return []string{
		fmt.Sprintf("id=%016x", room.ID), fmt.Sprintf("protocol=%d", room.Protocol), fmt.Sprintf("rules=%d", room.Rules),
		"name=" + url.PathEscape(clipBytes(room.Name, maxTXTName)),
	}
}

// bonjourListener hears services for a Browser. zeroconf's own resolver reports a service only
// once, so it would miss a host's new address.
type bonjourListener struct{ conn *mdns.Conn }

func (l *bonjourListener) open(b *Browser, links []netif.Link) {
	l.close()
	var err error
	l.conn, err = mdns.Listen(links, func(records []dns.RR, from netip.Addr) {
		for _, h := range bonjourHints(b.cfg.app(), records, from, links) {
			b.update(func(now time.Time) { b.table.hint(now, h) })
		}
	})
	if err != nil {
		b.cfg.log().Debug("not browsing with Bonjour", "error", err)
	}
}

func (l *bonjourListener) ask(app app) {
	if l.conn != nil {
		_ = l.conn.Ask(app.serviceName(), dns.TypePTR) // asked again soon; the doctor reports a link that cannot send
	}
}

func (l *bonjourListener) close() {
	if l.conn != nil {
		l.conn.Close()
		l.conn = nil
	}
}

// bonjourHints reads the services in one packet.
func bonjourHints(app app, records []dns.RR, from netip.Addr, links []netif.Link) []hint {
	var hints []hint
	for _, record := range records {
		srv, ok := record.(*dns.SRV)
		if !ok || srv.Hdr.Ttl == 0 || srv.Port == 0 || !dns.IsSubDomain(app.serviceName(), srv.Hdr.Name) {
			continue
		}
		id, name := readServiceText(records, srv.Hdr.Name)
		addrs := mdns.Addresses(records, srv.Target, from)
		if len(addrs) == 0 {
			// An announcement may leave the addresses out. Its sender is nearly always the host.
			addrs = []netip.Addr{from}
		}
		// A link-local IPv6 address is a last resort, and not worth polling beside a better one.
		if slices.ContainsFunc(addrs, func(a netip.Addr) bool { return a.Zone() == "" && netif.Find(links, a) >= 0 }) {
			addrs = slices.DeleteFunc(addrs, func(a netip.Addr) bool { return a.Zone() != "" })
		}
		for _, addr := range addrs[:min(len(addrs), crowd)] {
			// Nobody's announcement may send this device's packets to the internet.
			if addr.IsPrivate() || netif.Find(links, addr) >= 0 {
				hints = append(hints, hint{via: viaBonjour, addr: netip.AddrPortFrom(addr, srv.Port), id: id, name: name})
			}
		}
	}
	return hints
}

func readServiceText(records []dns.RR, instance string) (id uint64, name string) {
	for _, record := range records {
		if txt, ok := record.(*dns.TXT); ok && mdns.SameName(txt.Hdr.Name, instance) {
			for _, pair := range txt.Txt {
				switch key, value, _ := strings.Cut(pair, "="); key {
				case "id":
					id, _ = strconv.ParseUint(value, 16, 64) // without one, the host is listed once it answers
				case "name":
					name, _ = url.PathUnescape(value)
				}
			}
		}
	}
	if name == "" {
		name, _, _ = strings.Cut(instance, ".")
	}
	return id, plaintext.Clip(name, plaintext.MaxName)
}
