// Package netif knows this machine's network interfaces, and opens sockets that keep to the chosen ones.
package netif

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"
)

// PollInterval is how often links are listed again. Polling is the one way that works on every system.
const PollInterval = 500 * time.Millisecond

// Kind says what an interface leads to. Other players are likelier to be behind a lower one.
type Kind uint8

// The kinds of interface.
const (
	LAN Kind = iota
	VPN
	Virtual // a bridge to containers or virtual machines, or a system's private link
	Loopback
)

// Link is one address of an interface that is up.
type Link struct {
	Name   string
	Index  int
	Prefix netip.Prefix // the address, with the length of its subnet
	Kind   Kind
	Flags  net.Flags
}

// Addr is the link's own address, with a zone where it needs one.
func (l Link) Addr() netip.Addr {
	if a := l.Prefix.Addr(); a.Is6() && a.IsLinkLocalUnicast() {
		return a.WithZone(l.Name)
	}
	return l.Prefix.Addr()
}

// Contains reports whether a is on the link's subnet.
func (l Link) Contains(a netip.Addr) bool {
	return (a.Zone() == "" || a.Zone() == l.Name) && l.Prefix.Contains(a.WithZone(""))
}

// Broadcast is the address that reaches everyone on the subnet, if there is one.
func (l Link) Broadcast() (netip.Addr, bool) {
	a := l.Prefix.Addr()
	switch {
	case a.Is4() && l.Kind == Loopback:
		return loopbackBroadcast, true
	case !a.Is4() || l.Flags&net.FlagBroadcast == 0 || !l.HasCarrier() || l.Prefix.Bits() > 30:
		return netip.Addr{}, false
	}
	b := a.As4()
	binary.BigEndian.PutUint32(b[:], binary.BigEndian.Uint32(b[:])|^uint32(0)>>l.Prefix.Bits())
	return netip.AddrFrom4(b), true
}

// HasCarrier reports whether anything is attached to the interface.
func (l Link) HasCarrier() bool { return l.Flags&net.FlagRunning != 0 }

// Shareable reports whether the address means anything when typed on another device.
func (l Link) Shareable() bool { return l.Kind != Loopback && l.Addr().Zone() == "" }

// rank orders links by how likely it is that a player in the same room can use their address.
func (l Link) rank() int {
	a := l.Prefix.Addr()
	form := 0
	switch {
	case a.Is6() && a.IsLinkLocalUnicast():
		return 100
	case a.IsLinkLocalUnicast():
		form = 3
	case a.Is6():
		form = 2
	case !a.IsPrivate():
		form = 1
	}
	return int(l.Kind)*4 + form
}

// Links lists the addresses of the named interfaces, or of all with no names, best first.
// An interface that is missing or down has none.
func Links(names []string) ([]Link, error) {
	all, err := net.Interfaces()
	if err != nil {
		return nil, fmt.Errorf("Can't list this device's network interfaces: %w", err)
	}
	var links []Link
	for _, ifc := range all {
		kind := kindOf(ifc)
		chosen := len(names) == 0 || slices.ContainsFunc(names, func(n string) bool { return isNamed(ifc, n) })
		if !chosen || ifc.Flags&net.FlagUp == 0 || kind == LAN && ifc.Flags&net.FlagRunning == 0 {
			continue
		}
		addrs, _ := ifc.Addrs() // fails when the interface has just gone
		for _, addr := range addrs {
			prefix, err := netip.ParsePrefix(addr.String())
			if err == nil && (kind != Loopback || prefix.Addr().IsLoopback()) {
				links = append(links, Link{ifc.Name, ifc.Index, prefix, kind, ifc.Flags})
			}
		}
	}
	slices.SortStableFunc(links, func(a, b Link) int { return cmp.Compare(a.rank(), b.rank()) })
	return links, nil
}

// Find returns the index of the first link whose subnet holds a, or -1.
func Find(links []Link, a netip.Addr) int {
	return slices.IndexFunc(links, func(l Link) bool { return l.Contains(a) })
}

// Check refuses a name that no interface has.
func Check(names []string) error {
	if len(names) == 0 {
		return nil
	}
	all, err := net.Interfaces()
	if err != nil {
		return fmt.Errorf("Can't list this device's network interfaces: %w", err)
	}
	for _, name := range names {
		if !slices.ContainsFunc(all, func(ifc net.Interface) bool { return isNamed(ifc, name) }) {
			unknown := &UnknownError{Name: name}
			for _, ifc := range all {
				unknown.Present = append(unknown.Present, ifc.Name)
			}
			return unknown
		}
	}
	return nil
}

// UnknownError is a wrong interface name.
type UnknownError struct {
	Name    string
	Present []string
}

func (e *UnknownError) Error() string {
	return fmt.Sprintf("There is no network interface named %q. This device has: %s.", e.Name, strings.Join(e.Present, ", "))
}

// LoopbackOnly reports whether the names keep everything on this machine.
func LoopbackOnly(names []string) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool {
		if name == "lo" {
			return false
		}
		ifc, err := net.InterfaceByName(name)
		return err != nil || ifc.Flags&net.FlagLoopback == 0
	})
}

// isNamed takes "lo" for loopback on every system.
func isNamed(ifc net.Interface, name string) bool {
	return ifc.Name == name || name == "lo" && ifc.Flags&net.FlagLoopback != 0
}

// No portable flag marks these, so they go by name. A plain "br0" is usually the LAN itself.
var (
	vpnPrefixes = []string{"tun", "tap", "utun", "wg", "ppp", "ipsec", "tailscale", "zt", "zerotier", "ham", "nordlynx",
		"proton", "mullvad", "openvpn", "wireguard", "radmin", "cscotun", "gpd"}
	virtualPrefixes = []string{"docker", "br-", "veth", "virbr", "vboxnet", "virtualbox", "vmnet", "vmware", "vnic", "lxc", "lxd",
		"incus", "podman", "cni", "flannel", "cali", "bridge1", "awdl", "llw", "anpi", "waydroid"}
)

func kindOf(ifc net.Interface) Kind {
	name := strings.ToLower(ifc.Name)
	starts := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	switch {
	case ifc.Flags&net.FlagLoopback != 0:
		return Loopback
	case ifc.Flags&net.FlagPointToPoint != 0 || strings.Contains(name, "vpn") || slices.ContainsFunc(vpnPrefixes, starts):
		return VPN
	case slices.ContainsFunc(virtualPrefixes, starts):
		return Virtual
	}
	return LAN
}
