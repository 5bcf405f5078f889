package relay

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"darkcosmos/internal/testkit/lantest"
)

// workerd reads wrangler.json itself. A proxy stands in for Cloudflare's edge.
func TestTheConfigForCloudflareServesARun(t *testing.T) {
	build(t, "relay/dist/worker.js")
	if !lantest.Isolated(t) {
		return
	}
	m := machine{t: t}
	relay := &workerd{machine: m, address: "127.0.0.1:0"}
	relay.serve("wrangler.json", "--experimental", "--data-dir", t.TempDir())
	edge := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(&url.URL{Scheme: "http", Host: relay.address})
		r.Out.Header.Set("CF-Connecting-IP", "2001:db8::7")
	}})
	t.Cleanup(edge.Close)
	host, code := m.host(edge.URL, "--ticks", "60")
	finishTogether(t, host, m.cli("join", "--code", code, "--relay", edge.URL))
}

// It runs alone, since it builds what the browser's tests serve.
func TestMakeRelayServesAndStopsAtOnce(t *testing.T) {
	build(t, "relay/dist/worker.js")
	build(t, "web")
	m, state := machine{t, lantest.New(t, 0).Add()}, t.TempDir()
	stopped := map[*lantest.Process]bool{}
	stop := func(p *lantest.Process) {
		if !stopped[p] {
			stopped[p] = true
			p.Stop()
		}
	}
	start := func() *lantest.Process {
		p := m.node.Start("make", "-C", root, "-f", "relay/relay.mk", "relay", "RELAY_PORT=8123", "RELAY_STATE="+state)
		t.Cleanup(func() { stop(p) }) // killing make would leave workerd running
		return p
	}
	relay := start()
	host, code := m.host("ws://127.0.0.1:8123")
	guest := m.cli("join", "--code", code, "--relay", "ws://127.0.0.1:8123", "--on-host-loss", "retry")
	guest.Await("started")
	stop(relay)
	start()
	guest.Await("reconnected")
	assert.Len(t, host.Events("room"), 1)
}
