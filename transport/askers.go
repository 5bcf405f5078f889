//go:build !js

package transport

import (
	"cmp"
	"net/netip"
	"sync"

	"darkcosmos/internal/lan/netif"
)

// maxAskers is the least number of senders that are remembered. Twice as many may be.
const maxAskers = 512

// askers is the latest senders of packets that are not QUIC.
type askers struct {
	mu           sync.Mutex
	newer, older map[netip.AddrPort]*netif.Peer
}

func (a *askers) note(peer *netif.Peer) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.newer == nil || len(a.newer) == maxAskers {
		a.newer, a.older = map[netip.AddrPort]*netif.Peer{}, a.newer
	}
	a.newer[netif.AddrPort(peer)] = peer
}

// find returns nil for an address that is not remembered.
func (a *askers) find(addr netip.AddrPort) *netif.Peer {
	a.mu.Lock()
	defer a.mu.Unlock()
	addr = netif.Unmap(addr)
	return cmp.Or(a.newer[addr], a.older[addr])
}
