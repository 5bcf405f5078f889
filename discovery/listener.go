//go:build !js

package discovery

import (
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/miekg/dns"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/lan/mdns"
	"darkcosmos/internal/lan/netif"
)

const (
	// askAgainAfter is how soon one service's missing records may be asked for again.
	askAgainAfter = 700 * time.Millisecond
	// maxFollowUps bounds the questions that wait to be sent, so that forged answers cannot cause a flood.
	maxFollowUps = 16
)

// bonjourListener hears services for a Browser. zeroconf's own resolver reports a service only
// once, so it would miss a host's new address.
type bonjourListener struct {
	conn   *mdns.Conn
	pieces pieces
}

func (l *bonjourListener) open(b *Browser, links []netif.Link) {
	l.close()
	var err error
	l.conn, err = mdns.Listen(links, func(records []dns.RR, from netip.Addr) {
		records = l.pieces.complete(time.Now(), b.cfg.app(), records)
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

// followUp asks for what the answers so far have left out.
func (l *bonjourListener) followUp() {
	for _, q := range l.pieces.questions() {
		if l.conn != nil {
			l.conn.AskBoth(q.name, q.types...)
		}
	}
}

func (l *bonjourListener) close() {
	if l.conn != nil {
		l.conn.Close()
		l.conn = nil
	}
}

// pieces puts together the services that come in several packets. A reflector between two subnets
// answers from its cache, with only the record that was asked for.
type pieces struct {
	mu       sync.Mutex
	services map[string]*partial // by name in lower case
	wanted   []question
}

type partial struct {
	srv *dns.SRV
	txt *dns.TXT
	// heard is when a record last came, and the others when its own and its host's were last asked for.
	heard, askedService, askedHost time.Time
}

type question struct {
	name  string
	types []uint16
}

// complete adds to a packet's records the earlier ones that they belong with, and notes what is still missing.
func (p *pieces) complete(now time.Time, app app, records []dns.RR) []dns.RR {
	p.mu.Lock()
	defer p.mu.Unlock()
	named, hosts := map[string]*partial{}, map[string]bool{}
	for _, record := range records {
		name := strings.ToLower(record.Header().Name)
		if ptr, ok := record.(*dns.PTR); ok && name == app.serviceName() {
			name = strings.ToLower(ptr.Ptr)
		}
		switch kind := record.Header().Rrtype; {
		case kind == dns.TypeA || kind == dns.TypeAAAA:
			hosts[name] = true
		case !strings.HasSuffix(name, "."+app.serviceName()):
		case record.Header().Ttl == 0:
			delete(p.services, name)
		default:
			named[name] = p.keep(now, name, record)
		}
	}
	for name, s := range p.services {
		fresh := s.srv != nil && slices.Contains(records, dns.RR(s.srv))
		addressed := s.srv != nil && hosts[strings.ToLower(s.srv.Target)]
		switch {
		case addressed && !fresh:
			records = append(records, s.srv)
		case fresh && !addressed:
			p.want(now, &s.askedHost, question{s.srv.Target, []uint16{dns.TypeA, dns.TypeAAAA}})
		case !fresh && named[name] != nil:
			p.want(now, &s.askedService, question{name, []uint16{dns.TypeSRV, dns.TypeTXT}})
		}
		if addressed && s.txt != nil {
			records = append(records, s.txt)
		}
	}
	return records
}

// keep stores a service's record. It returns nil if there is no room.
func (p *pieces) keep(now time.Time, name string, record dns.RR) *partial {
	if p.services == nil {
		p.services = map[string]*partial{}
	}
	if len(p.services) == maxHosts {
		maps.DeleteFunc(p.services, func(_ string, s *partial) bool { return now.Sub(s.heard) > silenceLimit })
	}
	s := p.services[name]
	if s == nil {
		if len(p.services) == maxHosts {
			return nil
		}
		s = &partial{}
		p.services[name] = s
	}
	s.heard = now
	switch r := record.(type) {
	case *dns.SRV:
		s.srv = r
	case *dns.TXT:
		s.txt = r
	}
	return s
}

func (p *pieces) want(now time.Time, asked *time.Time, q question) {
	if now.Sub(*asked) >= askAgainAfter && len(p.wanted) < maxFollowUps {
		*asked, p.wanted = now, append(p.wanted, q)
	}
}

func (p *pieces) questions() []question {
	p.mu.Lock()
	defer p.mu.Unlock()
	wanted := p.wanted
	p.wanted = nil
	return wanted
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
			// An announcement may leave the addresses out. Its sender is the host or a reflector, so it is listed only if it answers.
			addrs, id = []netip.Addr{from}, 0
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
