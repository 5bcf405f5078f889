package station

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/websock/direct"
	"darkcosmos/internal/websock/relay"
	"darkcosmos/transport"
)

// askHomeEvery is how often a page's list of rooms is renewed.
const askHomeEvery = 3 * time.Second

// OpenedAt sets the one way to others that a page at that URL has: the host that served it, or else the
// relay that did. It returns what to Aim at, which is empty for a relay's page without a code.
func (o *Options) OpenedAt(href string, byHost bool) (link string, err error) {
	u, err := url.Parse(href)
	if err != nil || u.Host == "" {
		return "", fmt.Errorf("The game cannot be played from %q. Open the address on the host's screen.", href)
	}
	page := url.URL{Scheme: u.Scheme, Host: u.Host, Path: "/"}
	if byHost {
		port := map[string]string{"http": "80", "https": "443"}[u.Scheme]
		page.Host = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port))
		o.Home = direct.Home{Address: page.Host, TLS: u.Scheme == "https"}
	} else if o.Relay, err = relay.ParseServer(page.String()); err != nil {
		return "", err
	}
	if _, number := cutRoomNumber(u.Host + u.Path); number != 0 && byHost {
		page.Path += strconv.Itoa(number)
	}
	switch {
	case u.Fragment != "":
		return page.String() + "#" + u.Fragment, nil
	case byHost:
		return page.String(), nil
	}
	return "", nil
}

// checkHome refuses an address that a page cannot reach. Other hosts let in only their own.
func (o *Options) checkHome(address discovery.Address) error {
	if home, _ := discovery.ParseAddress(o.Home.Address); address != home {
		return fmt.Errorf("This page cannot reach %s. To join there, open %s in the browser.", address, direct.Page(address.String()))
	}
	return nil
}

// Link is what leads a page back to this room after a reload, or empty if nothing does.
func (s *Station) Link() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	host, room := s.view.Host, s.view.Roster.ID
	switch code := relay.CodeIn(host.Address); {
	case s.view.Hosting:
		return cmp.Or(s.view.Relay.Link, s.view.Page.Link)
	case room == 0:
	case code != "":
		return s.options.Relay.Link(code, host.Fingerprint, room)
	case host.Address == s.options.Home.Address && s.view.Roster.Owned:
		return RoomLink(direct.Link(host.Address, host.Fingerprint), room)
	case host.Address == s.options.Home.Address:
		return direct.Link(host.Address, host.Fingerprint)
	}
	return ""
}

func (s *Station) askHome(ctx context.Context) (hosts []discovery.Host, err error) {
	rooms, err := s.home.Rooms(ctx)
	for _, room := range rooms {
		hosts = append(hosts, discovery.Host{Room: room})
	}
	return hosts, err
}

// watchHome reports the rooms of the host that served the page, until ctx ends.
func watchHome(ctx context.Context, home direct.Home, report func([]discovery.Listing)) {
	dialer := direct.NewDialer(home, transport.NewIdentity(), func() {})
	defer dialer.Close()
	for {
		rooms, _ := dialer.Rooms(ctx) // a host that has gone has none
		var listings []discovery.Listing
		for _, room := range rooms {
			listings = append(listings, discovery.Listing{Room: room})
		}
		report(listings)
		select {
		case <-time.After(askHomeEvery):
		case <-ctx.Done():
			return
		}
	}
}
