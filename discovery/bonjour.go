//go:build !js

package discovery

import (
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/grandcat/zeroconf"

	"darkcosmos/internal/lan/mdns"
	"darkcosmos/internal/lan/netif"
)

const (
	// settleTime is how long zeroconf needs after registering before it can shut down without a race.
	settleTime = 200 * time.Millisecond
	// maxTXTName fits one TXT string when every byte is escaped.
	maxTXTName = 80
)

// register keeps one Bonjour service for the port, named after the first room. zeroconf can
// follow no change, so each one is a new registration.
func (a *Announcer) register(ctx context.Context) {
	var withdraw func() // nil while nothing is registered
	var links *[]netif.Link
	var text []string
	for ; ctx.Err() == nil; sleep(ctx, netif.PollInterval/2) {
		rooms, current := a.offer.Load().rooms, a.links.Load()
		if withdraw != nil {
			if len(rooms) > 0 && links == current && slices.Equal(text, serviceText(rooms[0])) {
				continue
			}
			withdraw()
			withdraw = nil
		}
		// zeroconf would take no interface for all of them.
		if len(rooms) == 0 || len(mdns.Interfaces(*current)) == 0 {
			continue
		}
		links, text = current, serviceText(rooms[0])
		var err error
		if withdraw, err = a.publish(rooms[0], *links); err != nil {
			a.cfg.log().Debug("not registered with Bonjour", "error", err)
			sleep(ctx, beaconInterval)
		}
	}
	if withdraw != nil {
		withdraw()
	}
}

// zeroconfWorks is false on Windows, which ignores how zeroconf picks an adapter; on Android, where it cannot look
// an interface up; and on iOS, where it would spin on a socket that died in a suspension.
const zeroconfWorks = runtime.GOOS != "windows" && runtime.GOOS != "android" && runtime.GOOS != "ios"

func (a *Announcer) publish(room Room, links []netif.Link) (withdraw func(), err error) {
	app := a.cfg.app()
	// A host name of our own: claiming the machine's can make macOS rename the computer.
	host := fmt.Sprintf("%s-%016x", app.id(), room.ID)
	service := mdns.Service{Host: host + ".local."}
	var ips []string
	if a.cfg.Advertise.IsValid() {
		service.Addrs, ips = []netip.Addr{a.cfg.Advertise}, []string{a.cfg.Advertise.String()}
	}
	// zeroconf answers by whichever interface a question came, and Linux hands it those of
	// every interface on which any program has joined the group.
	if len(a.cfg.Interfaces) > 0 || !zeroconfWorks {
		service.Name, service.Type = instanceName(room)+"."+app.serviceName(), app.serviceName()
		service.Port, service.Text = a.port, serviceText(room)
		return mdns.Publish(links, service)
	}
	// zeroconf answers for the service, and not for the host name that it gives.
	withdrawName, err := mdns.Publish(links, service)
	if err != nil {
		return nil, err
	}
	server, err := zeroconf.RegisterProxy(instanceName(room), app.serviceType(), "local.", int(a.port),
		host, ips, serviceText(room), mdns.Interfaces(links))
	if err != nil {
		withdrawName()
		return nil, err
	}
	settled := time.After(settleTime)
	return func() {
		<-settled
		server.Shutdown()
		withdrawName()
	}, nil
}

var unsafeInLabel = regexp.MustCompile(`[^A-Za-z0-9]+`)

// instanceName is one DNS label that needs no escaping and that no other room has.
func instanceName(room Room) string {
	name := clipBytes(unsafeInLabel.ReplaceAllString(room.Name, "-"), 40)
	return strings.TrimLeft(fmt.Sprintf("%s-%016x", strings.TrimRight(name, "-"), room.ID), "-")
}

func serviceText(room Room) []string {
	return []string{
		fmt.Sprintf("id=%016x", room.ID), fmt.Sprintf("protocol=%d", room.Protocol), fmt.Sprintf("rules=%d", room.Rules),
		"name=" + url.PathEscape(clipBytes(room.Name, maxTXTName)),
	}
}
