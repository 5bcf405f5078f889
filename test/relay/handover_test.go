package relay

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheCodeOutlastsEveryHost(t *testing.T) {
	t.Parallel()
	m := machine{t: t}
	relay := m.relay()
	host, code := m.host(relay.url(), "--pilots", "3", "--ticks", "600")
	far := m.cli("join", "--code", code, "--relay", relay.url())
	far.Await("joined", "pilot=1")
	near := m.cli("join", host.Events("listening")[0].Text("address"), "--relay", relay.url())
	far.Await("checkpoint")

	require.Zero(t, host.Stop())
	assert.Equal(t, code, near.Await("room").Text("code"))
	far.Await("host_changed")
	far.Await("checkpoint")
	assert.Empty(t, far.Events("room"), "a pilot on the LAN goes first")

	require.Zero(t, near.Stop())
	assert.Equal(t, code, far.Await("room").Text("code"))
	finishTogether(t, far, m.cli("join", "--code", code, "--relay", relay.url()))
}

func TestAGuestWhoLosesTheRelayNamesIt(t *testing.T) {
	t.Parallel()
	m := machine{t: t}
	relay := m.relay()
	_, code := m.host(relay.url())
	guest := m.cli("join", "--code", code, "--relay", relay.url())
	guest.Await("checkpoint")
	relay.Kill()
	message := guest.Await("error").Text("message")
	assert.Contains(t, message, "relay "+relay.address)
	assert.NotContains(t, message, "Host disconnected")
}
