// Package netif knows this machine's network interfaces, and opens sockets that keep to the chosen ones.
package netif

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// PollInterval is how often links are listed again. Polling is the one way that works on every system.
const PollInterval = 500 * time.Millisecond

// Link is one address of an interface that is up.
type Link struct {
	Name   string
	Index  int
	Prefix netip.Prefix // the address, with the length of its subnet
	Kind   Kind
	Flags  net.Flags
	MTU    int

	gateway bool
	// numbered is set where Go cannot list interfaces, and so gives an address's zone as an index.
	numbered bool
}

// Addr is the link's own address, with a zone where it needs one.
func (l Link) Addr() netip.Addr {
	if a := l.Prefix.Addr(); a.Is6() && a.IsLinkLocalUnicast() {
		return a.WithZone(l.zone())
	}
	return l.Prefix.Addr()
}

func (l Link) zone() string {
	if l.numbered {
		return strconv.Itoa(l.Index)
	}
	return l.Name
}

// Contains reports whether a is on the link's subnet.
func (l Link) Contains(a netip.Addr) bool {
	return (a.Zone() == "" || a.Zone() == l.zone()) && l.Prefix.Contains(a.WithZone(""))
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

// adapter is an interface. Only one that was listed as restricted comes with its prefixes.
type adapter struct {
	net.Interface
	restricted bool
	prefixes   []netip.Prefix
}

// forbidden is set once the system has refused Go's way to list interfaces. Android logs every such try.
var forbidden atomic.Bool

func adapters() ([]adapter, error) {
	if !forbidden.Load() {
		listed, err := net.Interfaces()
		if err == nil {
			all := make([]adapter, len(listed))
			for i, ifc := range listed {
				all[i].Interface = ifc
			}
			return all, nil
		}
		if !errors.Is(err, os.ErrPermission) {
			return nil, fmt.Errorf("Can't list this device's network interfaces: %w", err)
		}
		forbidden.Store(true)
	}
	all, err := listRestricted()
	if err != nil {
		return nil, fmt.Errorf("This device does not let the app list its network interfaces: %w", err)
	}
	return all, nil
}

func (a adapter) addresses() []netip.Prefix {
	if a.restricted {
		return a.prefixes
	}
	var prefixes []netip.Prefix
	addrs, _ := a.Addrs() // fails when the interface has just gone
	for _, addr := range addrs {
		if prefix, err := netip.ParsePrefix(addr.String()); err == nil {
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes
}

// Links lists the addresses of the named interfaces, or of all with no names, best first.
// An interface that is missing or down has none.
func Links(names []string) ([]Link, error) {
	all, err := adapters()
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(a adapter) bool {
		return a.Flags&net.FlagUp == 0 || len(names) > 0 && !slices.ContainsFunc(names, a.isNamed)
	})
	var known map[int]traits
	if slices.ContainsFunc(all, func(a adapter) bool { return a.Flags&net.FlagLoopback == 0 }) {
		known = readTraits(all)
	}
	var links []Link
	for _, a := range all {
		kind := kindOf(a.Interface, known[a.Index])
		if (kind == LAN || kind == Mobile) && a.Flags&net.FlagRunning == 0 {
			continue
		}
		for _, prefix := range a.addresses() {
			if kind != Loopback || prefix.Addr().IsLoopback() {
				links = append(links, Link{a.Name, a.Index, prefix, kind, a.Flags, a.MTU, known[a.Index].gateway, a.restricted})
			}
		}
	}
	slices.SortStableFunc(links, func(a, b Link) int { return slices.Compare(a.rank(), b.rank()) })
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
	all, err := adapters()
	if err != nil {
		return err
	}
	for _, name := range names {
		if !slices.ContainsFunc(all, func(a adapter) bool { return a.isNamed(name) }) {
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
		all, _ := adapters() // with no list it is not known to be loopback
		return !slices.ContainsFunc(all, func(a adapter) bool { return a.Name == name && a.Flags&net.FlagLoopback != 0 })
	})
}

// isNamed takes "lo" for loopback on every system.
func (a adapter) isNamed(name string) bool {
	return a.Name == name || name == "lo" && a.Flags&net.FlagLoopback != 0
}
