//go:build !js

package site

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"darkcosmos/discovery"
	"darkcosmos/internal/websock/direct"
)

// privateDomains cannot be registered, so no stranger's site can have a name in them.
var privateDomains = []string{".local", ".localhost", ".localdomain", ".lan", ".home", ".home.arpa", ".internal"}

// isOwnName keeps out a site on the internet that has pointed its own name at this host (DNS rebinding).
// Any IP address will do, since a router or a container may stand in between.
func (s *Site) isOwnName(hostAndPort string) bool {
	name := strings.ToLower((&url.URL{Host: hostAndPort}).Hostname())
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	single := name != "" && !strings.Contains(name, ".")
	name = strings.TrimSuffix(name, ".")
	private := slices.ContainsFunc(privateDomains, func(domain string) bool { return strings.HasSuffix(name, domain) })
	return single || private || name != "" && strings.EqualFold(name, strings.TrimSuffix(s.config.Name, "."))
}

// admitsOrigin lets in programs, which send none, and this host's own page. A former host's page shows that it
// is one by the room's id, which a stranger's site cannot learn: that takes UDP, or a socket.
func (s *Site) admitsOrigin(r *http.Request) bool {
	origins := r.Header.Values("Origin")
	if len(origins) == 0 {
		return true
	}
	origin, err := url.Parse(origins[0])
	switch {
	case err != nil || len(origins) > 1 || origin.Scheme != "http" && origin.Scheme != "https":
		return false
	case strings.EqualFold(origin.Host, r.Host):
		return true
	}
	named := func(room discovery.Room) bool { return direct.RoomValue(room.ID) == r.URL.Query().Get(direct.RoomKey) }
	return s.config.Successive && s.isOwnName(origin.Host) && slices.ContainsFunc(s.guests.Rooms(), named)
}
