package mdns

import (
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/miekg/dns"

	"darkcosmos/internal/lan/netif"
)

// ServiceTypes is the name under which a network lists its types of service.
const ServiceTypes = "_services._dns-sd._udp.local."

const (
	// Lifetimes in seconds, as RFC 6762 advises.
	hostLife, serviceLife, plainLife = 120, 4500, 10
	// unique is the class of a record that replaces those of its name in a cache.
	unique = dns.ClassINET | 1<<15
)

// Service is one DNS-SD service. Its names are whole, such as "box.local.". Name and Host must be
// unique on the network: nothing probes for a conflict.
type Service struct {
	// Without a Name only Host is answered for, and another responder announces the service.
	Name, Type, Host string
	Port             uint16
	Text             []string
	// With no Addrs each interface is given its own.
	Addrs []netip.Addr
}

// publisher answers for a service.
type publisher struct {
	Conn
	service Service
	links   []netif.Link

	mu   sync.Mutex // nothing may answer after the goodbye, or caches would keep the service
	life uint32
}

// Publish announces the service, and answers for it on these links and no others, until withdraw says goodbye.
func Publish(links []netif.Link, s Service) (withdraw func(), err error) {
	p := &publisher{service: s, links: links, life: 1}
	if err := p.open(links, p.handle); err != nil {
		return nil, err
	}
	announce := func() {
		if s.Name != "" {
			p.respond(func(net.Interface, []dns.RR) bool { return true }, p.families...)
		}
	}
	announce()
	again := time.AfterFunc(time.Second, announce)
	return func() {
		again.Stop()
		p.mu.Lock()
		p.life = 0
		p.mu.Unlock()
		p.respond(func(net.Interface, []dns.RR) bool { return true }, p.families...)
		p.Close()
	}, nil
}

func (p *publisher) handle(f family, packet []byte, from netip.AddrPort) []byte {
	var query dns.Msg
	if query.Unpack(packet) != nil || query.Response {
		return nil
	}
	near := slices.DeleteFunc(slices.Clone(p.links), func(l netif.Link) bool { return !l.Contains(from.Addr()) })
	if from.Port() == port {
		p.respond(func(ifc net.Interface, records []dns.RR) bool {
			asked := len(near) == 0 || slices.ContainsFunc(near, func(l netif.Link) bool { return l.Index == ifc.Index })
			return asked && wants(&query, records)
		}, f)
		return nil
	}
	if len(near) == 0 {
		return nil
	}
	return plainReply(&query, p.on(near[0].Index).response(1).Answer)
}

// respond multicasts the service's records on the interfaces where they are due.
func (p *publisher) respond(due func(net.Interface, []dns.RR) bool, families ...family) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, f := range families {
		_ = p.send(func(ifc net.Interface) *dns.Msg { // browsers ask again
			if msg := p.on(ifc.Index).response(p.life); due(ifc, msg.Answer) {
				return msg
			}
			return nil
		}, f)
	}
}

// on is the service as one interface offers it. An IPv6 link-local address is given only for want of another of IPv6.
func (p *publisher) on(index int) Service {
	s := p.service
	if len(s.Addrs) > 0 {
		return s
	}
	// Links come best first.
	for _, l := range p.links {
		if l.Index == index && (l.Shareable() || !slices.ContainsFunc(s.Addrs, netip.Addr.Is6)) {
			s.Addrs = append(s.Addrs, l.Prefix.Addr())
		}
	}
	return s
}

// plainReply answers a resolver that asks from a port of its own, as Android's does, and hears no multicast:
// RFC 6762, 6.7. It is nil if there is nothing to say.
func plainReply(query *dns.Msg, records []dns.RR) []byte {
	reply := dns.Msg{MsgHdr: dns.MsgHdr{Id: query.Id, Response: true, Authoritative: true}, Compress: true, Question: query.Question}
	for _, record := range records {
		if wants(query, []dns.RR{record}) {
			record.Header().Class, record.Header().Ttl = dns.ClassINET, plainLife
			reply.Answer = append(reply.Answer, record)
		}
	}
	packet, err := reply.Pack()
	if err != nil || len(reply.Answer) == 0 {
		return nil
	}
	return packet
}

// response holds all of the service's records, with their lifetimes multiplied by life: 0 says goodbye.
func (s Service) response(life uint32) *dns.Msg {
	header := func(name string, kind, class uint16, seconds uint32) dns.RR_Header {
		return dns.RR_Header{Name: name, Rrtype: kind, Class: class, Ttl: seconds * life}
	}
	var records []dns.RR
	if s.Name != "" {
		records = []dns.RR{
			&dns.PTR{Hdr: header(ServiceTypes, dns.TypePTR, dns.ClassINET, serviceLife), Ptr: s.Type},
			&dns.PTR{Hdr: header(s.Type, dns.TypePTR, dns.ClassINET, serviceLife), Ptr: s.Name},
			&dns.SRV{Hdr: header(s.Name, dns.TypeSRV, unique, hostLife), Port: s.Port, Target: s.Host},
			&dns.TXT{Hdr: header(s.Name, dns.TypeTXT, unique, serviceLife), Txt: s.Text},
		}
	}
	for _, addr := range s.Addrs {
		if addr.Is4() {
			records = append(records, &dns.A{Hdr: header(s.Host, dns.TypeA, unique, hostLife), A: addr.AsSlice()})
		} else {
			records = append(records, &dns.AAAA{Hdr: header(s.Host, dns.TypeAAAA, unique, hostLife), AAAA: addr.AsSlice()})
		}
	}
	return &dns.Msg{MsgHdr: dns.MsgHdr{Response: true, Authoritative: true}, Compress: true, Answer: records}
}

// wants reports whether the query asks for one of the records, and does not list it as known for long enough.
func wants(query *dns.Msg, records []dns.RR) bool {
	return slices.ContainsFunc(records, func(record dns.RR) bool {
		h := record.Header()
		asks := func(q dns.Question) bool {
			return (q.Qtype == h.Rrtype || q.Qtype == dns.TypeANY) && SameName(q.Name, h.Name)
		}
		knows := func(known dns.RR) bool { return known.Header().Ttl >= h.Ttl/2 && dns.IsDuplicate(known, record) }
		return slices.ContainsFunc(query.Question, asks) && !slices.ContainsFunc(query.Answer, knows)
	})
}
