package discovery_test

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/netip"
	"time"

	"darkcosmos/discovery"
)

// udpSocket is a game socket that carries nothing else.
type udpSocket struct{ *net.UDPConn }

func (s udpSocket) ReadPacket(ctx context.Context, b []byte) (int, netip.AddrPort, error) {
	defer context.AfterFunc(ctx, func() { _ = s.SetReadDeadline(time.Now()) })()
	return s.ReadFromUDPAddrPort(b)
}

func (s udpSocket) WritePacket(b []byte, to netip.AddrPort) error {
	_, err := s.WriteToUDPAddrPort(b, to)
	return err
}

func Example() {
	// On a LAN use Config{Beacon: true, Bonjour: true}, which needs no Remember.
	cfg := discovery.Config{Interfaces: []string{"lo"}}

	conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = conn.Close() }()
	room := discovery.Room{ID: 1, Name: "Den TV", Pilots: 1, MaxPilots: 4}
	announcer, err := discovery.Announce(cfg, udpSocket{conn}, conn.LocalAddr().(*net.UDPAddr).Port, []discovery.Room{room})
	if err != nil {
		log.Panic(err)
	}

	browser, err := discovery.Browse(cfg)
	if err != nil {
		log.Panic(err)
	}
	defer browser.Close()
	browser.Remember(announcer.Addresses()[0].Addr.String())
	<-browser.Changed()
	for _, host := range browser.Hosts() {
		fmt.Printf("%s: %d of %d pilots\n", host.Label, host.Pilots, host.MaxPilots)
	}

	announcer.Close()
	for len(browser.Hosts()) > 0 {
		<-browser.Changed()
	}
	fmt.Println("gone")
	// Output:
	// Den TV: 1 of 4 pilots
	// gone
}
