//go:build !js

package doctor

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"syscall"

	"darkcosmos/discovery"
	"darkcosmos/internal/lan/mdns"
	"darkcosmos/internal/lan/netif"
)

const (
	startAHost  = "Press Host on the other device, then check again."
	giveAddress = "Check again with the address that the host's screen shows."
)

// verdict is a check without its name.
type verdict struct {
	result         Result
	observed, next string
}

func holds(format string, args ...any) verdict {
	return verdict{result: True, observed: fmt.Sprintf(format, args...)}
}

func (f *facts) judge(mismatch func(discovery.Room) string) Report {
	var r Report
	add := func(id, title string, v verdict) {
		r.Checks = append(r.Checks, Check{id, title, v.result, v.observed, v.next})
	}
	add("network", "This device is on a network", f.network())
	if f.setupErr != nil {
		return r
	}
	if f.macOS {
		add("permission", "macOS allows Local Network access", f.permission())
	}
	add("vpn", "Packets get past any VPN", f.vpn())
	if f.typed != "" {
		add("address", "The address is understood", f.address())
	}
	add("subnet", "The host is on this device's subnet", f.subnet())
	add("beacons", "Beacons are heard", f.beacons())
	add("multicast", "Multicast (Bonjour) is heard", f.bonjour())
	port := f.port()
	if f.present {
		port.next = strings.Replace(port.next, " "+netif.Isolation, "", 1) // that is ruled out
	}
	add("port", "The game port answers", port)
	if v, asked := f.isolation(); asked {
		add("isolation", "The network lets devices reach each other", v)
	}
	if f.handshake != nil {
		add("size", "Full-size packets get through", f.size())
	}
	if f.page != nil {
		add("browser", "The TCP port for browsers answers", f.page.verdict())
	}
	add("versions", "Versions and settings match", f.versions(mismatch))
	return r
}

func (f *facts) network() verdict {
	const connect = "Connect to the same Wi-Fi or cable as the host."
	if f.setupErr != nil {
		return verdict{False, f.setupErr.Error(), "Put that right, then check again."}
	}
	if netif.LoopbackOnly(f.cfg.Interfaces) {
		return verdict{False, "--interface lo keeps everything on this device.", "Leave that flag out to play with other devices."}
	}
	var list []string
	for _, l := range f.links {
		if l.Shareable() {
			list = append(list, fmt.Sprintf("%s has %s", l.Name, l.Prefix))
		}
	}
	seen := strings.Join(list, ", ") + "."
	lan, ok := netif.First(f.links, netif.LAN)
	switch {
	case len(list) == 0:
		return verdict{False, "No interface has an address that another device could type.", connect}
	case ok && !lan.Addr().IsLinkLocalUnicast() || f.othersAnswer():
		return holds("%s", seen)
	case ok:
		return verdict{Unknown, seen + " A device gives itself a 169.254 address when no router gives it one.",
			"That works over a direct cable if the host has one too. Otherwise reconnect, or restart the router."}
	}
	return verdict{Unknown, seen + " These look like mobile data, VPNs or virtual machines' networks.", connect}
}

func (f *facts) othersAnswer() bool {
	return slices.ContainsFunc(slices.Concat(f.answered, f.hosts), func(h discovery.Host) bool { return h.Reachable && !f.isOwn(h.Addr.Addr()) })
}

func (f *facts) permission() verdict {
	const allow = "In System Settings > Privacy & Security > Local Network, switch Dark Cosmos on, then restart it."
	switch {
	case f.othersAnswer() || f.multicast.IsValid():
		return holds("Packets from another device arrive.")
	case errors.Is(f.sendErr, syscall.EHOSTUNREACH):
		return verdict{False, `macOS refused to send on a connected network with "no route to host", which is how it denies that access.`, allow}
	}
	return verdict{Unknown, "macOS does not tell an app, and nothing was heard from another device.", allow}
}

func (f *facts) vpn() verdict {
	vpn, ok := netif.First(f.links, netif.VPN)
	if !ok {
		return holds("No VPN interface is in use.")
	}
	const allow = netif.AllowLAN
	switch {
	case slices.ContainsFunc(f.subjects(), func(h discovery.Host) bool { return h.Reachable && !f.isOwn(h.Addr.Addr()) }):
		return holds("%s is up, and a host answers all the same.", vpn.Name)
	case f.refused:
		return verdict{False, fmt.Sprintf("%s is up, and this device lets no packet out to the LAN.", vpn.Name), allow}
	case f.route.Kind == netif.VPN && !f.route.Contains(f.routeTo):
		return verdict{False, fmt.Sprintf("Packets for %s would leave by the VPN interface %s.", f.routeTo, f.route.Name), allow}
	}
	return verdict{Unknown, fmt.Sprintf("%s is up. Whether it filters the LAN cannot be seen from here.", vpn.Name), allow}
}

func (f *facts) address() verdict {
	switch {
	case f.addressErr == nil && f.candidates[0].String() == f.typed:
		return holds("It reads as %s.", f.typed)
	case f.addressErr == nil:
		return holds("%s is %s.", f.typed, f.candidates[0])
	case f.cut:
		return interrupted
	case f.meant.Addr.IsValid():
		return verdict{False, f.addressErr.Error(), f.didYouMean()}
	}
	return verdict{False, f.addressErr.Error(), giveAddress}
}

func (f *facts) didYouMean() string {
	return fmt.Sprintf("Did you mean %s, at %s?", f.meant.Name, f.meant.Addr)
}

var interrupted = verdict{Unknown, "The check was interrupted.", "Check again."}

func (f *facts) onLink(a netip.AddrPort) bool { return netif.Find(f.links, a.Addr()) >= 0 }

func (f *facts) subnet() verdict {
	targets := f.targets()
	if len(targets) == 0 {
		return verdict{Unknown, "No host's address is known.", giveAddress}
	}
	// One good address of a typed name is enough. In the list, any host elsewhere is worth a word.
	near := slices.IndexFunc(targets, f.onLink)
	away := slices.IndexFunc(targets, func(a netip.AddrPort) bool { return !f.onLink(a) })
	if away < 0 || near >= 0 && f.typed != "" {
		l := f.links[netif.Find(f.links, targets[near].Addr())]
		return holds("%s is in %s, on %s.", targets[near].Addr(), l.Prefix.Masked(), l.Name)
	}
	seen := fmt.Sprintf("%s is in none of this device's subnets.", targets[away].Addr())
	if slices.ContainsFunc(f.subjects(), func(h discovery.Host) bool { return h.Reachable && h.Addr == targets[away] }) {
		return verdict{False, seen + " It answers through a router.", "Join by typing its address. Announcements do not cross routers."}
	}
	return verdict{False, seen, "Check the address, and put both devices on the same network. A guest Wi-Fi is a separate one."}
}

// source judges one source. Silence counts against it only if a host on the same subnet is known to be there.
func (f *facts) source(via, what, blockedBy string) verdict {
	other := func(h discovery.Host) bool { return !f.isOwn(h.Addr.Addr()) }
	heard := func(h discovery.Host) bool {
		meant := len(f.answered) == 0 || slices.ContainsFunc(f.answered, func(a discovery.Host) bool { return a.ID == h.ID })
		return meant && other(h) && slices.Contains(h.Via, via)
	}
	if i := slices.IndexFunc(f.hosts, heard); i >= 0 {
		return holds("Heard from %s at %s.", f.hosts[i].Name, f.hosts[i].Addr)
	}
	if f.cut {
		return interrupted
	}
	present := f.answered
	if len(present) == 0 {
		present = f.hosts
	}
	if i := slices.IndexFunc(present, func(h discovery.Host) bool { return other(h) && f.onLink(h.Addr) }); i >= 0 {
		return verdict{False, fmt.Sprintf("%s is at %s, but no %s came from it.", present[i].Name, present[i].Addr, what),
			fmt.Sprintf("Typing its address works without this. Otherwise look at the host's --discovery flag, and at whether the router or a firewall blocks %s.", blockedBy)}
	}
	next := startAHost + " If it is hosting already, check with its address."
	if len(present) > 0 {
		next = "Check again while another device on this subnet is hosting."
	}
	return verdict{Unknown, fmt.Sprintf("No %s came from another device. There may be none to hear.", what), next}
}

var switchedOff = verdict{Unknown, "This source is switched off here.", "Leave out --discovery to use both sources."}

func (f *facts) beacons() verdict {
	if !f.cfg.Beacon {
		return switchedOff
	}
	return f.source("beacon", "beacon", fmt.Sprintf("broadcasts to UDP port %d", discovery.BeaconPort))
}

func (f *facts) bonjour() verdict {
	v := f.source("bonjour", "Bonjour announcement", "multicast to UDP port 5353")
	switch {
	case !f.cfg.Bonjour:
		return switchedOff
	case errors.Is(f.sendErr, mdns.ErrNoInterface):
		return verdict{Unknown, "No interface in use carries multicast.", "Connect to a network, then check again."}
	case v.result == Unknown && f.multicast.IsValid():
		return holds("Multicast from %s was heard, though no host's.", f.multicast)
	case v.result != True && f.refused && f.vpn().result == False:
		return verdict{Unknown, "This device was not allowed to ask.", "Put the VPN right first."}
	case v.result != True && f.sendErr != nil:
		return verdict{False, fmt.Sprintf("This device could not ask: %v.", f.sendErr), "Allow UDP port 5353 in this device's firewall."}
	}
	return v
}

func (f *facts) port() verdict {
	hosts := f.subjects()
	if i := slices.IndexFunc(hosts, func(h discovery.Host) bool { return !h.Reachable }); i >= 0 {
		return verdict{False, fmt.Sprintf("%s at %s did not answer.", hosts[i].Name, hosts[i].Addr), hosts[i].Problem}
	}
	switch {
	case len(hosts) > 0:
		return holds("%s at %s answered in %.1f ms.", hosts[0].Name, hosts[0].Addr, hosts[0].Ping.Seconds()*1000)
	case f.cut:
		return interrupted
	case f.queryErr == nil:
		return verdict{Unknown, "There was no host to ask.", giveAddress}
	}
	seen := fmt.Sprintf("No room was reported from UDP port %d at %s.", f.candidates[0].Port(), f.candidates[0].Addr())
	// An announcement from the same machine says more than the silence does.
	for _, h := range f.hosts {
		switch {
		case slices.Contains(f.candidates, h.Addr) && !h.Reachable:
			return verdict{False, seen, h.Problem}
		case slices.ContainsFunc(f.candidates, func(c netip.AddrPort) bool { return c.Addr() == h.Addr.Addr() && c != h.Addr }):
			return verdict{False, fmt.Sprintf("%s %s is on port %d there.", seen, h.Name, h.Addr.Port()), fmt.Sprintf("Use %s.", h.Addr)}
		}
	}
	if f.meant.Addr.IsValid() {
		return verdict{False, seen, f.didYouMean()}
	}
	return verdict{False, seen, f.queryErr.Error()}
}

func (f *facts) versions(mismatch func(discovery.Room) string) verdict {
	v := verdict{Unknown, "No host answered.", "Get the game port to answer first."}
	for _, h := range f.subjects() {
		if !h.Reachable {
			continue
		}
		if why := mismatch(h.Room); why != "" {
			return verdict{False, fmt.Sprintf("%s: %s", h.Label, why), "Put the same version on both devices. If only settings differ, joining offers to use the host's."}
		}
		v = holds("%s has protocol %d, rules %d and the same settings.", h.Name, h.Protocol, h.Rules)
	}
	return v
}
