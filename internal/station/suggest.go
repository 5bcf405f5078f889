package station

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/datadir/known"
	"darkcosmos/internal/lan/netif"
	"darkcosmos/netplay"
	"darkcosmos/transport"
)

// lookAroundAfter is longer than a host that is there takes to answer.
const lookAroundAfter = 300 * time.Millisecond

// NearMiss is a typed address that led nowhere, while a host with nearly that address or name is listed.
type NearMiss struct {
	Typed discovery.Address
	Meant discovery.Host
}

func (e *NearMiss) Error() string {
	return fmt.Sprintf("No answer from %s. Did you mean %s, at %s?", e.Typed, e.Meant.Name, e.Meant.Addr)
}

// queryOrSuggest is queryAddress, which looks for other hosts while a typed address keeps silent.
func (s *Station) queryOrSuggest(ctx context.Context, j *JoinOptions) ([]discovery.Host, error) {
	if inBrowser || j.Address == (discovery.Address{}) {
		return s.queryAddress(ctx, j)
	}
	started := make(chan *discovery.Browser, 1)
	timer := time.AfterFunc(lookAroundAfter, func() { started <- s.lookAround() })
	rooms, err := s.queryAddress(ctx, j)
	if timer.Stop() {
		return rooms, err
	}
	browser := <-started
	if browser == nil {
		return rooms, err
	}
	defer browser.Close()
	if meant, ok := j.Address.NearMiss(browser.Hosts()); ok && err != nil && ctx.Err() == nil {
		return nil, &NearMiss{j.Address, meant}
	}
	return rooms, err
}

// lookAround lists what the home screen does of the LAN. It returns nil if it cannot.
func (s *Station) lookAround() *discovery.Browser {
	browser, err := discovery.Browse(s.options.Discovery)
	if err != nil {
		return nil
	}
	remembered, err := known.List(s.options.DataDir)
	s.disk.notice(err)
	for _, h := range remembered {
		browser.Remember(h.Address)
	}
	return browser
}

// explainSilence adds the likely cause when the host at an address has answered a status query, and then no handshake.
func (s *Station) explainSilence(err error) error {
	to, notLAN := netip.ParseAddrPort(s.located)
	byQUIC := !inBrowser && notLAN == nil && !s.options.Home.IsSet()
	if !byQUIC || s.view.Phase != netplay.Connecting || !errors.Is(err, transport.ErrNoAnswer) {
		return err
	}
	links, _ := netif.Links(s.options.Discovery.Interfaces) // without them the message is the general one
	return fmt.Errorf("%w It did answer small packets. %s", err, netif.TooLarge(links, to.Addr()))
}
