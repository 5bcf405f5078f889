package discovery

import (
	"context"
	"fmt"
	"math"
	"net"
	"net/netip"
	"net/url"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/grandcat/zeroconf"
	"github.com/miekg/dns"
	"golang.org/x/net/bpf"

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
	var server *zeroconf.Server
	var links *[]netif.Link
	var text []string
	var registered time.Time
	withdraw := func() {
		if server != nil {
			time.Sleep(settleTime - time.Since(registered))
			server.Shutdown()
			server = nil
		}
	}
	defer withdraw()
	for ; ctx.Err() == nil; sleep(ctx, netif.PollInterval/2) {
		rooms, current := a.offer.Load().rooms, a.links.Load()
		if len(rooms) == 0 {
			withdraw()
			continue
		}
		room, interfaces := rooms[0], mdns.Interfaces(*current)
		if server != nil && links == current && slices.Equal(text, serviceText(room)) {
			continue
		}
		withdraw()
		if len(interfaces) == 0 {
			continue // zeroconf would take that for all of them
		}
		links, text, registered = current, serviceText(room), time.Now()
		var err error
		// A host name of our own: claiming the machine's can make macOS rename the computer.
		server, err = zeroconf.RegisterProxy(instanceName(room), a.cfg.app().serviceType(), "local.", int(a.port),
			fmt.Sprintf("%s-%016x", a.cfg.app().id(), room.ID), a.spelledOut(*links), text, interfaces)
		if err != nil {
			a.cfg.log().Debug("not registered with Bonjour", "error", err)
			sleep(ctx, beaconInterval)
		} else if len(a.cfg.Interfaces) > 0 {
			keepTo(server, interfaces)
		}
	}
}

// keepTo stops the server from hearing, and so from answering, questions on other interfaces.
// Linux hands it those once any program has joined the group there, and elsewhere SetBPF does nothing.
// zeroconf does not export its sockets; a test in test/lan fails if their names change.
func keepTo(server *zeroconf.Server, interfaces []net.Interface) {
	program := []bpf.Instruction{bpf.LoadExtension{Num: bpf.ExtInterfaceIndex}}
	for _, ifc := range interfaces {
		program = append(program, bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(ifc.Index), SkipFalse: 1}, bpf.RetConstant{Val: math.MaxUint16})
	}
	filter, _ := bpf.Assemble(append(program, bpf.RetConstant{})) // these instructions always assemble
	for _, name := range []string{"ipv4conn", "ipv6conn"} {
		if field := reflect.ValueOf(server).Elem().FieldByName(name); field.IsValid() && !field.IsNil() {
			if conn, ok := reflect.NewAt(field.Type().Elem(), field.UnsafePointer()).Interface().(bpf.Setter); ok {
				_ = conn.SetBPF(filter)
			}
		}
	}
}

// spelledOut is nil where zeroconf can give each link its own addresses. On Windows it cannot,
// and with chosen interfaces it must never give those of another.
func (a *Announcer) spelledOut(links []netif.Link) []string {
	if a.cfg.Advertise.IsValid() {
		return []string{a.cfg.Advertise.String()}
	}
	var addrs []string
	for _, l := range links {
		if l.Shareable() && (runtime.GOOS == "windows" || len(a.cfg.Interfaces) > 0) {
			addrs = append(addrs, l.Addr().String())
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
