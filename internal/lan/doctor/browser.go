//go:build !js

package doctor

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/lan/netif"
)

// pageTimeout is many round trips on any LAN.
const pageTimeout = time.Second

// pageAnswer is what came from the TCP port of a host whose UDP port answers.
type pageAnswer struct {
	host discovery.Host
	// server names the program that answered with status. With err none did.
	server string
	status int
	err    error
}

func (f *facts) askForPage(ctx context.Context) {
	hosts := f.subjects()
	i := slices.IndexFunc(hosts, func(h discovery.Host) bool { return h.Reachable })
	if i < 0 {
		return
	}
	limited, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	page := &pageAnswer{host: hosts[i]}
	response, err := head(limited, f.cfg.Interfaces, page.host.Addr)
	if err == nil {
		page.server, page.status = response.Header.Get("Server"), response.StatusCode
		_ = response.Body.Close()
	}
	page.err = err
	if ctx.Err() == nil {
		f.page = page
	}
}

// head uses no proxy and follows no redirect, so it reaches only that address.
func head(ctx context.Context, interfaces []string, to netip.AddrPort) (*http.Response, error) {
	dial := func(context.Context, string, string) (net.Conn, error) { return netif.DialTCP(ctx, interfaces, to) }
	host := netip.AddrPortFrom(to.Addr().WithZone(""), to.Port())
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, "http://"+host.String()+"/", nil)
	if err != nil {
		return nil, err
	}
	return (&http.Transport{DialContext: dial, DisableKeepAlives: true}).RoundTrip(request)
}

func (p *pageAnswer) verdict() verdict {
	port := p.host.Addr.Port()
	at := fmt.Sprintf("TCP port %d of %s", port, p.host.Name)
	allow := fmt.Sprintf("Allow Dark Cosmos, or TCP port %d, in the host's firewall. The app needs only UDP.", port)
	dialling, _ := errors.AsType[*net.OpError](p.err)
	timeout, _ := errors.AsType[net.Error](p.err)
	switch {
	case p.server == "darkcosmos" && p.status == http.StatusServiceUnavailable:
		return holds("%s answers, though that build lacks the browser page.", at)
	case p.server == "darkcosmos":
		return holds("%s answers.", at)
	case timeout != nil && timeout.Timeout():
		return verdict{False, at + " did not answer, though its UDP port does.", allow}
	case dialling != nil && dialling.Op == "dial":
		return verdict{False, at + " is closed.",
			`On the host, switch on "Guests in a browser" or leave out --browser=false. If it is on: ` + allow}
	}
	return verdict{False, at + " belongs to another program.", "Close that program and host again, or host on another port."}
}
