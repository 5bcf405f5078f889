package station

import (
	"context"
	"slices"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/netplay"
)

// lookEvery is soon enough to say that the network is gone before a run is given up for it.
const lookEvery = 400 * time.Millisecond

// lookOut tells the driver, from a goroutine of its own, whether the device has a network, and of
// other hosts of its room while any could matter. It also keeps the controllers' shop up to date.
func (s *Station) lookOut(ctx context.Context) {
	var browser *discovery.Browser
	closeBrowser := func() {
		if browser != nil {
			browser.Close()
			browser = nil
		}
	}
	defer closeBrowser()
	for beats := time.Tick(lookEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-beats:
		}
		s.mu.Lock()
		status, phones := s.view.Status, s.view.Controllers
		s.mu.Unlock()
		if status.Phase == netplay.InLobby && slices.Contains(phones[:], true) {
			s.phones.readShop()
		}
		if !status.Seeking {
			closeBrowser()
		} else if browser == nil && !inBrowser {
			browser, _ = discovery.Browse(s.options.Discovery) // tried again at the next look
		}
		var hosts []discovery.Host
		if browser != nil {
			hosts = browser.Hosts()
		}
		offline := isOffline(&s.options, status.Host.Address)
		s.loop.Post(func() {
			s.core.SetOffline(offline)
			s.reportHosts(hosts, status.Roster.ID)
		})
	}
}

func (s *Station) reportHosts(hosts []discovery.Host, room uint64) {
	for _, h := range hosts {
		itself := h.Fingerprint == s.core.Fingerprint && int(h.Addr.Port()) == s.sockets.port
		if h.ID == room && h.Reachable && !itself {
			s.core.Sighted(netplay.Target{Address: h.Addr.String(), Fingerprint: h.Fingerprint})
		}
	}
}
