package netif

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
)

// Advice for players that several messages share.
const (
	AllowLAN  = "Switch on the VPN's setting for local network access, or disconnect it."
	Isolation = "Guest, hotel or campus Wi-Fi often keeps its devices apart: use another network, such as a phone's hotspot, or a relay."
)

// fullPacket is the size of the packets with which QUIC starts. It allows no smaller.
const fullPacket = 1200

// IsRefusal reports whether a packet was not sent because a rule on this device forbids it.
func IsRefusal(err error) bool {
	return errors.Is(err, os.ErrPermission) || errors.Is(err, errForbidden)
}

// First returns the best link of a kind that is in use.
func First(links []Link, kind Kind) (Link, bool) {
	for _, l := range links {
		if l.Kind == kind && l.Shareable() && l.HasCarrier() {
			return l, true
		}
	}
	return Link{}, false
}

// Route returns the link by which the system would send to an address. Connecting a UDP socket sends nothing.
func Route(links []Link, to netip.Addr) (Link, bool) {
	conn, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(netip.AddrPortFrom(to, 9)))
	if err != nil {
		return Link{}, false
	}
	from := AddrPort(conn.LocalAddr()).Addr()
	_ = conn.Close()
	if i := slices.IndexFunc(links, func(l Link) bool { return l.Addr() == from }); i >= 0 {
		return links[i], true
	}
	return Link{}, false
}

// Obstacle says, for a player, what on this device keeps an address from answering. Unless it is sure, it is one cause
// among others, or empty. links are all of this device's, and refused says that IsRefusal held for packets to there.
// routed is false for a socket that keeps to chosen interfaces.
func Obstacle(links []Link, to netip.Addr, routed, refused bool) (advice string, sure bool) {
	vpn, up := First(links, VPN)
	on := Find(links, to)
	up = up && (on < 0 || links[on].Kind == LAN)
	switch {
	case refused && up:
		return fmt.Sprintf("This device's VPN (%s), or its own firewall, lets no packet out to it. %s", vpn.Name, AllowLAN), true
	case refused:
		return "This device is not allowed to send to it. Check its own firewall.", true
	case !up || on < 0:
		return "", false
	}
	if routed {
		if by, ok := Route(links, to); ok && by.Kind == VPN {
			return fmt.Sprintf("This device's VPN (%s) takes the packets for it. %s", by.Name, AllowLAN), true
		}
	}
	return SuspectVPN(links), false
}

// SuspectVPN names a VPN that is up as a possible cause of silence. It is empty if there is none.
func SuspectVPN(links []Link) string {
	if vpn, up := First(links, VPN); up {
		return fmt.Sprintf("This device's VPN (%s) may be in the way. %s", vpn.Name, AllowLAN)
	}
	return ""
}

// TooLarge says what to do about an address that answers small packets, and not those that start a connection.
func TooLarge(links []Link, to netip.Addr) string {
	need := fullPacket + 8 + 40
	if to.Is4() {
		need = fullPacket + 8 + 20
	}
	if by, ok := Route(links, to); ok && by.MTU > 0 && by.MTU < need {
		return fmt.Sprintf("This device's %s has an MTU of %d, and the game needs %d. Raise it, or join through a relay or a browser.",
			by.Name, by.MTU, need)
	}
	return fmt.Sprintf("The host, and any VPN or router on the way, need an MTU of at least %d, and no firewall there may block QUIC. "+
		"A relay or a browser needs neither.", need)
}
