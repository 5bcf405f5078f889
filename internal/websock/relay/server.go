// Package relay is the transport that goes through a relay: a Client hosts a room there, or dials one.
//
// A WebSocket loses nothing, so every lane is reliable and session.Repeat is dropped. The relay is
// billed by the frame, so a link sends one every few beats, as many as the relay asks for.
package relay

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
)

// Server is a relay's address. The zero value is no relay.
type Server struct {
	host   string // with a port, unless that is the default
	secure bool
}

// ParseServer reads a relay's address as a ws, wss, http or https URL, or as a bare name.
// Blank text is no relay.
func ParseServer(typed string) (Server, error) {
	if len(typed) > maxTyped {
		return Server{}, fmt.Errorf("That is too long for a relay's address: the limit is %d bytes.", maxTyped)
	}
	text := strings.ToLower(unwrap(typed))
	if text == "" {
		return Server{}, nil
	}
	if !strings.Contains(text, "://") {
		text = "//" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.User != nil || !isHost(u) {
		return Server{}, fmt.Errorf("%q is not a relay's address. It should look like wss://relay.example.org.", typed)
	}
	if path := strings.Trim(u.Path, "/"); path != "" && path != "index.html" && !strings.HasPrefix(path+"/", "mp/") {
		return Server{}, fmt.Errorf("A relay's address has no path. Leave out %q.", u.Path)
	}
	s := Server{host: strings.TrimSuffix(u.Host, ":")}
	if u.Hostname() == "localhost" {
		// No resolver then decides whether this leaves the machine.
		s.host = "127.0.0.1" + strings.TrimPrefix(s.host, "localhost")
	}
	switch u.Scheme {
	case "":
		s.secure = !s.IsLoopback()
	case "wss", "https":
		s.secure = true
	case "ws", "http":
		if !s.IsLoopback() {
			return Server{}, fmt.Errorf("A relay that is not on this machine needs encryption. Use wss://%s.", s.host)
		}
	default:
		return Server{}, fmt.Errorf("A relay's address starts with wss://, not %s://.", u.Scheme)
	}
	return s, nil
}

func isHost(u *url.URL) bool {
	if port := u.Port(); port != "" {
		if _, err := netip.ParseAddrPort(net.JoinHostPort("::", port)); err != nil {
			return false
		}
	}
	name := u.Hostname()
	if ip, err := netip.ParseAddr(name); err == nil {
		return ip.Zone() == "" && ip.Is6() == strings.HasPrefix(u.Host, "[")
	}
	return name != "" && !strings.HasSuffix(name, ".") && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789.-_") == ""
}

// IsSet reports whether there is a relay.
func (s Server) IsSet() bool { return s.host != "" }

// IsLoopback reports whether the relay is on this machine.
func (s Server) IsLoopback() bool {
	ip, err := netip.ParseAddr((&url.URL{Host: s.host}).Hostname())
	return err == nil && ip.IsLoopback()
}

// Name is what messages call the relay.
func (s Server) Name() string { return s.host }

// String is the cleaned address, or empty for no relay. It parses to the same Server.
func (s Server) String() string { return s.url("ws") }

func (s Server) url(scheme string) string {
	switch {
	case !s.IsSet():
		return ""
	case s.secure:
		scheme += "s"
	}
	return scheme + "://" + s.host
}
