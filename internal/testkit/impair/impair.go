// Package impair is a seeded UDP proxy on loopback that makes a link bad, for tests and benchmarks.
package impair

import (
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// headers are those of IPv4 and UDP.
const headers = 28

// Profile is what each direction suffers, independently of the other.
type Profile struct {
	// Delay is one way. Jitter is added to it or taken from it, uniformly; order is kept.
	Delay, Jitter time.Duration
	Loss          float64
	// Burst is the mean length of a run of losses, if above 1. The share lost stays Loss.
	Burst float64
	// Reorder holds that share of packets back by up to 40 ms, while later ones pass.
	Reorder float64
}

// Proxy carries one client's packets to a host and back.
type Proxy struct {
	// Cut drops everything while it is set.
	Cut atomic.Bool
	// Up and Down count the bytes to the host and to the client, before loss and with headers.
	Up, Down atomic.Int64

	front, back *net.UDPConn
	client      atomic.Pointer[netip.AddrPort]
	running     sync.WaitGroup
}

var loopback = netip.AddrFrom4([4]byte{127, 0, 0, 1})

// New starts a proxy to a port of 127.0.0.1.
func New(profile Profile, seed uint64, hostPort int) (*Proxy, error) {
	var p Proxy
	var err error
	anyPort := net.UDPAddrFromAddrPort(netip.AddrPortFrom(loopback, 0))
	if p.front, err = net.ListenUDP("udp4", anyPort); err != nil {
		return nil, err
	}
	if p.back, err = net.ListenUDP("udp4", anyPort); err != nil {
		_ = p.front.Close()
		return nil, err
	}
	host := netip.AddrPortFrom(loopback, uint16(hostPort))
	p.carry(profile, rand.New(rand.NewPCG(seed, 1)), p.front, &p.Up, func(b []byte) { _, _ = p.back.WriteToUDPAddrPort(b, host) })
	p.carry(profile, rand.New(rand.NewPCG(seed, 2)), p.back, &p.Down, func(b []byte) { _, _ = p.front.WriteToUDPAddrPort(b, *p.client.Load()) })
	return &p, nil
}

// Addr is where the client connects.
func (p *Proxy) Addr() netip.AddrPort { return netip.MustParseAddrPort(p.front.LocalAddr().String()) }

// Close stops the proxy.
func (p *Proxy) Close() {
	_, _ = p.front.Close(), p.back.Close()
	p.running.Wait()
}

type packet struct {
	due  time.Time
	data []byte
}

func (p *Proxy) carry(profile Profile, random *rand.Rand, from *net.UDPConn, count *atomic.Int64, send func([]byte)) {
	queue := make(chan packet, 8192)
	p.running.Go(func() {
		for next := range queue {
			time.Sleep(time.Until(next.due))
			send(next.data)
		}
	})
	p.running.Go(func() {
		defer close(queue)
		buf, lost := make([]byte, 1<<16), false
		for {
			n, sender, err := from.ReadFromUDPAddrPort(buf)
			if err != nil {
				return
			}
			if from == p.front {
				p.client.Store(&sender)
			}
			count.Add(int64(n + headers))
			delay := profile.Delay + time.Duration((2*random.Float64()-1)*float64(profile.Jitter))
			data := slices.Clone(buf[:n])
			switch lost = random.Float64() < profile.chanceOfLoss(lost); {
			case lost || p.Cut.Load():
			case random.Float64() < profile.Reorder:
				time.AfterFunc(delay+time.Duration(random.Int64N(int64(40*time.Millisecond))), func() { send(data) })
			default:
				queue <- packet{time.Now().Add(delay), data}
			}
		}
	})
}

// chanceOfLoss is a two-state Markov chain when losses come in bursts.
func (p Profile) chanceOfLoss(afterLoss bool) float64 {
	switch {
	case p.Burst <= 1:
		return p.Loss
	case afterLoss:
		return 1 - 1/p.Burst
	}
	return p.Loss / (1 - p.Loss) / p.Burst
}
