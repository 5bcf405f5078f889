package relay

import (
	"encoding/pem"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

func TestLANAndRelayPilotsShareARoom(t *testing.T) {
	t.Parallel()
	m := machine{t: t}
	relay := m.relay()
	host, code := m.host(relay.url(), "--pilots", "3", "--ticks", "420", "--password", "owl")
	lan := m.cli("join", host.Events("listening")[0].Text("address"), "--password", "owl")
	byCode := m.cli("join", "--code", strings.ToLower(code[:2]+" - "+code[2:]), "--relay", relay.url(), "--password", "owl")
	assert.Equal(t, "room "+code, byCode.Await("joined").Text("address"))
	host.Await("pilot_joined")
	watcher := m.cli("join", code, "--relay", relay.url(), "--password", "owl", "--spectate")
	watcher.Await("joined")
	byLink := m.cli("join", host.Events("room")[0].Text("link"), "--relay", relay.url(), "--password", "owl")
	finishTogether(t, host, lan, byCode, byLink, watcher)
	assert.NotContains(t, lan.Events("joined")[0].Text("address"), "room")
	assert.Empty(t, relay.Stderr())
}

func TestARunSendsTwoTicksAMessage(t *testing.T) {
	t.Parallel()
	m := machine{t: t}
	counter := newProxy(t, m.relay().address, 0, 0)
	host, code := m.host(counter.url, "--ticks", "300")
	guest := m.cli("join", "--code", code, "--relay", counter.url)
	ended := finishTogether(t, host, guest)
	frames, _ := strconv.Atoi(ended.Text("frames"))
	// Two devices at a message in two frames. The rest is the handshake and the goodbye.
	assert.Less(t, int(counter.messages.Load()), frames*5/4)
	assert.Greater(t, int(counter.messages.Load()), frames/4)
}

func TestARunResumes(t *testing.T) {
	t.Parallel()
	type parts struct {
		relay       *workerd
		host, guest *proxy
	}
	for name, c := range map[string]struct {
		mishap func(parts)
		onLoss string
	}{
		"after the guest's socket drops": {func(p parts) { p.guest.cut() }, "end"},
		"after the host's socket drops":  {func(p parts) { p.host.cut() }, "end"},
		"after the host's socket hangs":  {func(p parts) { p.host.blackHole() }, "retry"},
		"after the relay restarts":       {func(p parts) { p.relay.Kill(); p.relay.start() }, "retry"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := machine{t: t}
			relay := m.relay()
			p := parts{relay, newProxy(t, relay.address, 0, 0), newProxy(t, relay.address, 0, 0)}
			host, code := m.host(p.host.url)
			guest := m.cli("join", "--code", code, "--relay", p.guest.url, "--on-host-loss", c.onLoss)
			guest.Await("checkpoint")
			c.mishap(p)
			guest.Await("reconnected")
			after := guest.Await("checkpoint")
			host.Await("checkpoint", "tick="+after.Text("tick"), "checksum="+after.Text("checksum"))
			assert.Len(t, host.Events("room"), 1, "the code stays")
			assert.Empty(t, host.Events("pilot_left"), "so does the seat")
		})
	}
}

func TestARestartedGuestReclaimsItsSeat(t *testing.T) {
	t.Parallel()
	m, dir := machine{t: t}, t.TempDir()
	relay := m.relay()
	host, code := m.host(relay.url())
	guest := m.cli("join", "--code", code, "--relay", relay.url(), "--data-dir", dir)
	guest.Await("checkpoint")
	guest.Kill()
	guest = m.cli("join", "--code", code, "--relay", relay.url(), "--data-dir", dir, "--rejoin")
	guest.Await("joined", "pilot=1")
	after := guest.Await("checkpoint")
	host.Await("checkpoint", "tick="+after.Text("tick"), "checksum="+after.Text("checksum"))
}

func TestAHostOutlivesItsRelay(t *testing.T) {
	t.Parallel()
	m := machine{t: t}
	relay := m.relay()
	relay.Kill()
	host := m.cli("host", "--relay", relay.url())
	host.AwaitText("Can't reach the relay")
	m.cli("join", host.Await("listening").Text("address")).Await("started")
	relay.start()
	first := host.Await("room").Text("code")

	// A relay that has lost its rooms gives a new code.
	relay.Kill()
	relay.state = t.TempDir()
	relay.start()
	second := host.Await("room").Text("code")
	assert.NotEqual(t, first, second)
	m.cli("join", "--code", second, "--relay", relay.url()).Await("started")
}

func TestARelayBehindTLS(t *testing.T) {
	t.Parallel()
	m := machine{t: t}
	relay := m.relay("ADDRESS_HEADER=X-Forwarded-For")
	front := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: relay.address}))
	t.Cleanup(front.Close)
	authority := filepath.Join(t.TempDir(), "authority.pem")
	require.NoError(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw}), 0o600))
	trusting := func(args ...string) *lantest.Process {
		cmd := m.cliCommand(append(args, "--relay", front.URL)...)
		cmd.Env = append(os.Environ(), "SSL_CERT_FILE="+authority)
		return lantest.Start(t, cmd)
	}
	host := trusting("host", "--ticks", "60")
	room := host.Await("room")
	assert.Contains(t, room.Text("link"), front.URL+"/#"+room.Text("code")+".")
	assert.Contains(t, m.cli("join", "--code", room.Text("code"), "--relay", front.URL).Await("error").Text("message"), "certificate")
	finishTogether(t, host, trusting("join", "--code", room.Text("code")))
}

func TestListedRoomsAreJoinedByTheLANFirst(t *testing.T) {
	t.Parallel()
	m := machine{t, lantest.New(t, 0).Add()}
	relay := m.relay()
	m.host(relay.url(), "--name", "Unlisted")
	host, code := m.host(relay.url(), "--relay-list", "--pilots", "4")
	address := host.Events("listening")[0].Text("address")

	browser := m.cli("discover", "--for", "0", "--relay", relay.url())
	browser.Await("found|changed", "name=Den", "address="+address, "via=[relay]", "code="+code, "compatible=true")
	for _, way := range [][]string{{"--find", "den"}, {"--code", code}} {
		guest := m.cli(append([]string{"join", "--relay", relay.url()}, way...)...)
		assert.Equal(t, address, guest.Await("joined").Text("address"))
		require.Zero(t, guest.Stop())
	}
	mover := m.cli("join", "--relay", relay.url(), "--code", code, "--name", "Mover", "--on-host-loss", "retry")
	mover.Await("joined", "address="+address)

	// As on a guest Wi-Fi that keeps its devices apart.
	m.node.Drop("meta l4proto udp")
	browser.Await("changed", "name=Den", "address=", "reachable=true", "code="+code)
	m.cli("join", "--relay", relay.url(), "--find", "den").Await("joined", "address=room "+code)
	mover.Await("pilot_joined", "pilot=2") // which only the relay can have told it
	assert.Empty(t, host.Events("pilot_left", "name=Mover"), "its seat is kept meanwhile")
	require.Zero(t, host.Stop())
	browser.Await("lost", "name=Den")
	assert.Empty(t, browser.Events("found", "name=Unlisted"))
}
