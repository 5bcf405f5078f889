package mdns

import (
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
	hostLife, serviceLife = 120, 4500
	// unique is the class of a record that replaces those of its name in a cache.
	unique = dns.ClassINET | 1<<15
)

// Service is one DNS-SD service. Its names are whole, such as "box.local.". Name and Host must be
// unique on the network: nothing probes for a conflict.
type Service struct {
	Name, Type, Host string
	Port             uint16
	Text             []string
	Addrs            []netip.Addr
}

// Publish announces the service, and answers for it on these links and no others, until withdraw says goodbye.
func Publish(links []netif.Link, s Service) (withdraw func(), err error) {
	var c Conn
	var mu sync.Mutex // nothing may answer after the goodbye, or caches would keep the service
	response := s.response(1)
	records := s.response(1).Answer
	respond := func(families ...family) {
		mu.Lock()
		defer mu.Unlock()
		for _, f := range families {
			_ = c.send(response, f) // browsers ask again
		}
	}
	err = c.open(links, func(f family, packet []byte, _ netip.Addr) {
		var query dns.Msg
		if query.Unpack(packet) == nil && !query.Response && wants(&query, records) {
			respond(f)
		}
	})
	if err != nil {
		return nil, err
	}
	respond(c.families...)
	again := time.AfterFunc(time.Second, func() { respond(c.families...) })
	return func() {
		again.Stop()
		mu.Lock()
		response = s.response(0)
		mu.Unlock()
		respond(c.families...)
		c.Close()
	}, nil
}

// response holds all of the service's records, with their lifetimes multiplied by life: 0 says goodbye.
func (s Service) response(life uint32) *dns.Msg {
	header := func(name string, kind, class uint16, seconds uint32) dns.RR_Header {
		return dns.RR_Header{Name: name, Rrtype: kind, Class: class, Ttl: seconds * life}
	}
	records := []dns.RR{
		&dns.PTR{Hdr: header(ServiceTypes, dns.TypePTR, dns.ClassINET, serviceLife), Ptr: s.Type},
		&dns.PTR{Hdr: header(s.Type, dns.TypePTR, dns.ClassINET, serviceLife), Ptr: s.Name},
		&dns.SRV{Hdr: header(s.Name, dns.TypeSRV, unique, hostLife), Port: s.Port, Target: s.Host},
		&dns.TXT{Hdr: header(s.Name, dns.TypeTXT, unique, serviceLife), Txt: s.Text},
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
