//go:build !js

package doctor

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/lan/netif"
	"darkcosmos/transport"
)

// wsaRefused is Windows' ECONNREFUSED.
const wsaRefused = syscall.Errno(10061)

// handshake is how far a connection got to a host whose status queries are answered.
type handshake struct {
	host discovery.Host
	err  error
}

// shakeHands starts a connection as joining does, and leaves before saying hello. Its packets are full-size both ways.
func (f *facts) shakeHands(ctx context.Context) {
	hosts := f.subjects()
	i := slices.IndexFunc(hosts, func(h discovery.Host) bool { return h.Reachable })
	if i < 0 {
		return
	}
	socket, err := netif.Listen(f.cfg.Interfaces, 0)
	if err != nil {
		return
	}
	endpoint, err := transport.NewQUIC(socket, transport.NewIdentity(), func() {})
	if err != nil {
		return
	}
	defer endpoint.Close()
	conn := endpoint.Dial(hosts[i].Addr.String(), transport.Fingerprint{})
	defer conn.Abort()
	for polls := time.Tick(5 * time.Millisecond); ctx.Err() == nil; <-polls {
		_, established := conn.Remote()
		if _, err := conn.Poll(); established || err != nil {
			f.handshake = &handshake{hosts[i], err}
			return
		}
	}
}

func (f *facts) size() verdict {
	host := f.handshake.host
	if !errors.Is(f.handshake.err, transport.ErrNoAnswer) {
		return holds("%s answers the 1,200-byte packets that start a connection.", host.Name)
	}
	return verdict{False, fmt.Sprintf("%s answers small packets, but not the 1,200-byte ones that start a connection.", host.Name),
		netif.TooLarge(f.links, host.Addr.Addr())}
}

// isRefused sends an empty packet, to see whether this device lets it out.
func (f *facts) isRefused(to netip.AddrPort) bool {
	socket, err := netif.Listen(f.cfg.Interfaces, 0)
	if err != nil {
		return false
	}
	defer func() { _ = socket.Close() }()
	return netif.IsRefusal(netif.Write(socket, nil, to))
}

// knock tries the TCP port of a silent neighbour. Even a refusal shows that the network lets packets reach it.
func (f *facts) knock(ctx context.Context) {
	to, ok := f.silent()
	if !ok || !f.onLink(to) || f.isOwn(to.Addr()) || f.meant.Addr.IsValid() {
		return
	}
	limited, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	conn, err := netif.DialTCP(limited, f.cfg.Interfaces, to)
	if err == nil {
		_ = conn.Close()
	}
	f.knocked, f.present = true, err == nil || errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, wsaRefused)
}

// isolation is asked only if no other device's host answers, and nothing on this device explains that.
func (f *facts) isolation() (v verdict, asked bool) {
	_, connected := netif.First(f.links, netif.LAN)
	to, silent := f.silent()
	switch {
	case !connected || f.cut || f.refused || f.othersAnswer() || f.vpn().result == False:
		return v, false
	case f.present:
		return holds("The device at %s is there, and answers by TCP.", to.Addr()), true
	case f.knocked:
		return verdict{Unknown, fmt.Sprintf("Nothing came back from %s, by UDP or by TCP.", to.Addr()), netif.Isolation}, true
	}
	return verdict{Unknown, "No other device's host has answered.", netif.Isolation}, !silent
}
