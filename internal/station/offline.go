//go:build !js

package station

import (
	"net/netip"
	"slices"

	"darkcosmos/internal/lan/netif"
)

// isOffline reports whether the device surely has no way to others. A bridge to containers or a
// VPN stays up when the Wi-Fi is gone, so it counts only if the host is on it.
func isOffline(o *Options, host string) bool {
	links, err := netif.Links(o.Discovery.Interfaces)
	if err != nil || netif.LoopbackOnly(o.Discovery.Interfaces) || o.Relay.IsSet() && o.Relay.IsLoopback() {
		return false
	}
	at, _ := netip.ParseAddrPort(host) // a room's code is on no link
	return !slices.ContainsFunc(links, func(l netif.Link) bool {
		return (l.Kind == netif.LAN || l.Kind == netif.Mobile) && l.Shareable() || l.Contains(at.Addr())
	})
}
