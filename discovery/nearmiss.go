package discovery

import (
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"darkcosmos/internal/codec/plaintext"
)

// NearMiss returns the reachable host that was probably meant by an address at which nothing answered: one on
// another port, or whose address or name is a slip or two away. There is none if a host announces itself at a.
func (a Address) NearMiss(hosts []Host) (meant Host, ok bool) {
	least := 3
	for _, h := range hosts {
		for _, addr := range h.Candidates() {
			if addr.String() == a.String() {
				return Host{}, false
			}
			if slips := a.slipsFrom(h.Name, addr); h.Reachable && slips < least {
				meant, least, ok = h, slips, true
				meant.Addr, meant.Others = addr, slices.DeleteFunc(h.Candidates(), func(c netip.AddrPort) bool { return c == addr })
			}
		}
	}
	return meant, ok
}

func (a Address) slipsFrom(name string, addr netip.AddrPort) int {
	if ip, err := netip.ParseAddr(a.host); err == nil {
		return plaintext.Slips(ip.WithZone("").String(), addr.Addr().WithZone("").String())
	}
	typed := lettersOf(strings.TrimSuffix(a.host, ".local"))
	slips := plaintext.Slips(typed, lettersOf(name))
	if 2*slips >= len([]rune(typed)) {
		return len(typed) + 3 // too little of it is right
	}
	return slips
}

func lettersOf(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
