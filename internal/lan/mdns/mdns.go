// Package mdns asks multicast DNS questions and hears the answers, announcements and goodbyes.
// It can also answer for one service.
package mdns

import (
	"errors"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/miekg/dns"
	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"

	"darkcosmos/internal/lan/netif"
)

const port = 5353

var (
	group4 = &net.UDPAddr{IP: net.IPv4(224, 0, 0, 251), Port: port}
	group6 = &net.UDPAddr{IP: net.ParseIP("ff02::fb"), Port: port}
)

// ErrNoInterface means that no link can carry multicast.
var ErrNoInterface = errors.New("no network interface carries multicast")

// Interfaces lists the interfaces of the links that can carry multicast to other devices.
func Interfaces(links []netif.Link) []net.Interface {
	var list []net.Interface
	for _, l := range links {
		if l.Flags&net.FlagMulticast != 0 && l.HasCarrier() && l.Kind != netif.Loopback &&
			!slices.ContainsFunc(list, func(ifc net.Interface) bool { return ifc.Index == l.Index }) {
			list = append(list, net.Interface{Index: l.Index, Name: l.Name, Flags: l.Flags})
		}
	}
	return list
}

// member is what ipv4.PacketConn and ipv6.PacketConn have in common.
type member interface {
	JoinGroup(*net.Interface, net.Addr) error
	SetMulticastInterface(*net.Interface) error
}

type family struct {
	conn  *netif.Conn
	group *net.UDPAddr
	// interfaces are those with an address of the family.
	interfaces []net.Interface
}

func memberOf(group *net.UDPAddr, udp *net.UDPConn) member {
	if group == group4 {
		return ipv4.NewPacketConn(udp)
	}
	return ipv6.NewPacketConn(udp)
}

// Conn is a member of the mDNS groups on a fixed set of links. Open another when they change.
type Conn struct {
	families []family
	asked    int
	sending  sync.Mutex // a send chooses its interface on the shared socket first
	readers  sync.WaitGroup
}

// Listen joins the groups, and calls heard, from several goroutines, with the records of each
// packet. A question has none.
func Listen(links []netif.Link, heard func(records []dns.RR, from netip.Addr)) (*Conn, error) {
	c := &Conn{}
	err := c.open(links, func(_ family, packet []byte, from netip.AddrPort) []byte {
		if records, ok := Parse(packet); ok {
			heard(records, from.Addr())
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

// open joins the groups, and hands on the packets that arrive by the links. What handle returns goes to the sender alone.
func (c *Conn) open(links []netif.Link, handle func(f family, packet []byte, from netip.AddrPort) []byte) error {
	failure := ErrNoInterface
	interfaces := Interfaces(links)
	if len(interfaces) == 0 {
		return failure
	}
	for _, group := range []*net.UDPAddr{group4, group6} {
		f, err := openFamily(group, interfaces, links)
		if err != nil {
			if errors.Is(failure, ErrNoInterface) {
				failure = err
			}
			continue
		}
		c.families = append(c.families, f)
		c.readers.Go(func() {
			netif.Answer(f.conn, func(b []byte, from netip.AddrPort) []byte { return handle(f, b, from) })
		})
	}
	if len(c.families) == 0 {
		return failure
	}
	return nil
}

func openFamily(group *net.UDPAddr, interfaces []net.Interface, links []netif.Link) (f family, err error) {
	f.group = group
	var names []string
	for _, ifc := range interfaces {
		if slices.ContainsFunc(links, func(l netif.Link) bool { return l.Index == ifc.Index && l.Addr().Is4() == (group == group4) }) {
			f.interfaces, names = append(f.interfaces, ifc), append(names, ifc.Name)
		}
	}
	if len(names) == 0 {
		return f, ErrNoInterface
	}
	interfaces = f.interfaces
	f.conn, err = netif.Open(names, func() (*net.UDPConn, error) { return join(group, interfaces) })
	return f, err
}

// join fails only if the group can be joined on none of the interfaces.
func join(group *net.UDPAddr, interfaces []net.Interface) (*net.UDPConn, error) {
	network := "udp6"
	if group == group4 {
		network = "udp4"
	}
	// Given a group, Go binds the wildcard address and shares the port with the system's responder.
	udp, err := net.ListenUDP(network, group)
	if err != nil {
		return nil, err
	}
	// Responders may ignore a hop limit other than 255.
	if group == group4 {
		_ = ipv4.NewPacketConn(udp).SetMulticastTTL(255)
	} else {
		_ = ipv6.NewPacketConn(udp).SetMulticastHopLimit(255)
	}
	joined := false
	for _, ifc := range interfaces {
		err = memberOf(group, udp).JoinGroup(&ifc, group)
		joined = joined || err == nil
	}
	if !joined {
		return nil, errors.Join(err, udp.Close())
	}
	return udp, nil
}

// Parse returns the records of a response, and none for a question.
func Parse(packet []byte) (records []dns.RR, ok bool) {
	var msg dns.Msg
	if msg.Unpack(packet) != nil {
		return nil, false
	}
	if !msg.Response {
		return nil, true
	}
	return append(msg.Answer, msg.Extra...), true
}

// Ask sends a question for each type of record on every link. It fails only if none could be sent.
// Where a link has both families they take turns, since every host answers each question.
// One goroutine at a time may call it.
func (c *Conn) Ask(name string, types ...uint16) error {
	turn := c.asked % len(c.families)
	c.asked++
	return c.send(question(name, types), slices.Concat(c.families[turn:], c.families[:turn])...)
}

// AskBoth is Ask in both families at once, for a name that only one host has. A reflector keeps the families apart.
func (c *Conn) AskBoth(name string, types ...uint16) {
	for _, f := range c.families {
		_ = c.send(question(name, types), f) // the caller asks again
	}
}

func question(name string, types []uint16) func(net.Interface) *dns.Msg {
	var msg dns.Msg
	for _, t := range types {
		msg.Question = append(msg.Question, dns.Question{Name: name, Qtype: t, Qclass: dns.ClassINET})
	}
	return func(net.Interface) *dns.Msg { return &msg }
}

// send multicasts each interface's message, unless that is nil, by the first of the families that works there.
// It fails only if nothing was sent.
func (c *Conn) send(messageFor func(net.Interface) *dns.Msg, families ...family) (err error) {
	c.sending.Lock()
	defer c.sending.Unlock()
	sent := map[int]bool{}
	for _, f := range families {
		for _, ifc := range f.interfaces {
			if msg := messageFor(ifc); msg != nil && !sent[ifc.Index] {
				err = f.send(msg, ifc)
				sent[ifc.Index] = err == nil
			}
		}
	}
	if slices.Contains(slices.Collect(maps.Values(sent)), true) {
		return nil
	}
	return err
}

// send chooses the interface by a socket option, which every system heeds.
func (f family) send(msg *dns.Msg, ifc net.Interface) error {
	packet, err := msg.Pack()
	udp := f.conn.UDP()
	if err == nil {
		err = memberOf(f.group, udp).SetMulticastInterface(&ifc)
	}
	if err == nil {
		_, err = udp.WriteTo(packet, f.group)
	}
	return err
}

// Close leaves the groups. The callback is not called after it returns.
func (c *Conn) Close() {
	for _, f := range c.families {
		_ = f.conn.Close()
	}
	c.readers.Wait()
}

// Addresses returns the addresses that records give to name, IPv4 first. Link-local IPv6 ones are
// kept only if the sender's address says which link they are on.
func Addresses(records []dns.RR, name string, from netip.Addr) []netip.Addr {
	var addrs []netip.Addr
	for _, record := range records {
		var ip net.IP
		switch r := record.(type) {
		case *dns.A:
			ip = r.A
		case *dns.AAAA:
			ip = r.AAAA
		}
		addr, ok := netip.AddrFromSlice(ip)
		if !ok || record.Header().Ttl == 0 || !SameName(record.Header().Name, name) {
			continue
		}
		if addr = addr.Unmap(); addr.Is6() && addr.IsLinkLocalUnicast() {
			if addr = addr.WithZone(from.Zone()); addr.Zone() == "" {
				continue
			}
		}
		if addr.IsGlobalUnicast() || addr.IsLinkLocalUnicast() {
			addrs = append(addrs, addr)
		}
	}
	slices.SortFunc(addrs, netip.Addr.Compare)
	return slices.Compact(addrs)
}

// SameName compares names as they are on the wire, whatever their case and escapes.
func SameName(a, b string) bool { return strings.EqualFold(wireName(a), wireName(b)) }

func wireName(name string) string {
	var buf [256]byte
	n, err := dns.PackDomainName(name, buf[:], 0, nil, false)
	if err != nil {
		return name
	}
	return string(buf[:n])
}
