package main

import (
	"encoding/binary"
	"fmt"
	"log"
	"net"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"darkcosmos/internal/lan/netif"
	"darkcosmos/internal/testkit/impair"
)

// Times from a client's start. Bytes are counted in a window that leaves out the handshake and the end.
const (
	countFrom, countTo = 5 * time.Second, 19 * time.Second
	outageAt, outage   = 8 * time.Second, 2 * time.Second
)

// watch runs a profile's script on a proxy, and returns the bytes a second and when the outage ended.
func watch(p profile, proxy *impair.Proxy) (r result, healed time.Time) {
	start := time.Now()
	time.Sleep(countFrom)
	down, up := proxy.Down.Load(), proxy.Up.Load()
	if p.outage {
		time.Sleep(time.Until(start.Add(outageAt)))
		proxy.Cut.Store(true)
		time.Sleep(outage)
		proxy.Cut.Store(false)
		healed = time.Now()
	}
	time.Sleep(time.Until(start.Add(countTo)))
	seconds := (countTo - countFrom).Seconds()
	return result{down: float64(proxy.Down.Load()-down) / seconds, up: float64(proxy.Up.Load()-up) / seconds}, healed
}

func listen() (*net.UDPConn, int, error) {
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, 0, err
	}
	return conn, conn.LocalAddr().(*net.UDPAddr).Port, nil
}

var portsUsed atomic.Int32

// freePort returns a port that was free a moment ago. It is below those that the system hands out,
// since any of the sockets that open meanwhile could get one of those.
func freePort() (int, error) {
	for {
		port := 21000 + int(portsUsed.Add(1))
		conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
		if err == nil {
			return port, conn.Close()
		}
		if port > 22000 {
			return 0, err
		}
	}
}

// checkRoundTrip fails if the proxy does not deliver the profile, as on an overloaded machine.
func checkRoundTrip(p profile) error {
	const pings = 40
	echo, port, err := listen()
	if err != nil {
		return err
	}
	defer func() { _ = echo.Close() }()
	go netif.Serve(echo, func(b []byte, from netip.AddrPort) { _ = netif.Write(echo, b, from) })
	proxy, err := impair.New(p.Profile, 1, port)
	if err != nil {
		return err
	}
	defer proxy.Close()
	conn, err := net.DialUDP("udp4", nil, net.UDPAddrFromAddrPort(proxy.Addr()))
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()

	start, want := time.Now(), 2*p.Delay
	go func() {
		for range pings {
			_, _ = conn.Write(binary.LittleEndian.AppendUint64(nil, uint64(time.Since(start))))
			time.Sleep(15 * ms)
		}
	}()
	_ = conn.SetReadDeadline(start.Add(pings*16*ms + 2*want))
	var trips []time.Duration
	for b := make([]byte, 8); ; {
		if _, err := conn.Read(b); err != nil {
			break
		}
		trips = append(trips, time.Since(start)-time.Duration(binary.LittleEndian.Uint64(b)))
	}
	if slices.Sort(trips); len(trips) < pings/2 {
		return fmt.Errorf("%s: only %d of %d pings came back", p.name, len(trips), pings)
	}
	got := trips[len(trips)/2]
	log.Printf("%s: round trip %v, for a profile of %v", p.name, got.Round(100*time.Microsecond), want)
	if (got - want).Abs() > p.Jitter/2+2*ms {
		return fmt.Errorf("%s: that does not match the profile, so nothing is measured. Is the machine busy?", p.name)
	}
	return nil
}
