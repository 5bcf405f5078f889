package netif

import (
	"net"
	"net/netip"
	"runtime"
	"slices"
	"strings"
)

// Kind says what an interface leads to. Other players are likelier to be behind a lower one.
type Kind uint8

// The kinds of interface.
const (
	LAN Kind = iota
	VPN
	Virtual // a bridge to containers or virtual machines, or a system's private link
	Mobile  // mobile data, where nobody can dial in
	Loopback
)

// traits is what a system says of an interface beyond its name and flags. None says all of it.
type traits struct {
	// gateway is a default route through a router. halves is the two routes by which a VPN overrides that.
	gateway, halves bool
	// tunnel ends in a program or another protocol. inner is a bridge with no network card in it.
	tunnel, inner, modem bool
}

// addRoute takes an IPv4 route with a prefix of so many bits.
func (t traits) addRoute(bits int, throughRouter bool) traits {
	t.gateway = t.gateway || bits == 0 && throughRouter
	t.halves = t.halves || bits == 1
	return t
}

// Names decide where the system says too little. A plain "br0" is usually the LAN itself.
var (
	mobilePrefixes = []string{"rmnet", "r_rmnet", "ccmni", "seth_", "pdp_ip", "ww", "cellular", "clat", "v4-"}
	vpnPrefixes    = []string{"tun", "tap", "utun", "wg", "ppp", "ipsec", "tailscale", "zt", "zerotier", "ham", "nordlynx",
		"proton", "mullvad", "openvpn", "wireguard", "radmin", "cscotun", "gpd", "feth"}
	virtualPrefixes = []string{"docker", "br-", "veth", "virbr", "vboxnet", "virtualbox", "vmnet", "vmware", "vnic", "lxc", "lxd",
		"incus", "podman", "cni", "flannel", "cali", "bridge1", "awdl", "llw", "anpi", "waydroid"}
)

func kindOf(ifc net.Interface, t traits) Kind {
	name := strings.ToLower(ifc.Name)
	named := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	shared := ifc.Flags&net.FlagBroadcast != 0
	switch {
	case ifc.Flags&net.FlagLoopback != 0:
		return Loopback
	case t.modem || named(mobilePrefixes...):
		return Mobile
	case ifc.Flags&net.FlagPointToPoint != 0 || t.halves || strings.Contains(name, "vpn") || named(vpnPrefixes...):
		return VPN
	case shared && t.gateway, runtime.GOOS == "ios" && named("bridge"): // the second is the Personal Hotspot
		return LAN
	case t.tunnel:
		return VPN
	case t.inner || named(virtualPrefixes...):
		return Virtual
	case !shared:
		return Mobile
	}
	return LAN
}

// carriers hand out addresses from these, for their own NAT and for 464XLAT.
var carriers = []netip.Prefix{netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/29")}

// rank orders links by how likely it is that a player in the same room can use their address. Lower is better.
func (l Link) rank() []int {
	a := l.Prefix.Addr()
	kind, form, router := l.Kind, 0, 1
	if kind == Virtual && !l.HasCarrier() {
		kind = Loopback
	}
	switch {
	case a.Is6() && a.IsLinkLocalUnicast():
		return []int{100}
	case a.IsLinkLocalUnicast():
		form = 4
	case a.Is6():
		form = 3
	case l.Prefix.Bits() > 28 || slices.ContainsFunc(carriers, func(p netip.Prefix) bool { return p.Contains(a) }):
		form = 2 // a subnet with hardly room for others, as a carrier's is
	case !a.IsPrivate():
		form = 1
	}
	if l.gateway {
		router = 0
	}
	return []int{int(kind), form, router, int(l.Kind)}
}
