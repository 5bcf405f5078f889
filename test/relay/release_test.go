//go:build release

package relay

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/internal/testkit/release"
)

func TestTheFirstReleasePlaysWithItselfAndIsToldWhyNotWithThis(t *testing.T) {
	t.Parallel()
	m, program := machine{t: t}, release.CLI(t)
	relay := m.relay()
	old := func(args ...string) *lantest.Process {
		common := []string{"--json", "--interface", "lo", "--discovery", "none", "--data-dir", t.TempDir(), "--relay", relay.url()}
		return lantest.Start(t, m.command(program, append(args, common...)...))
	}
	refused := func(guest *lantest.Process, versions string) {
		assert.Contains(t, guest.Await("rejected", "reason=protocol").Text("message"), versions)
		assert.Equal(t, 3, guest.Wait())
	}
	oldHost := old("host", "--ticks", "120")
	oldAddress, oldCode := oldHost.Await("listening").Text("address"), oldHost.Await("room").Text("code")
	host, code := m.host(relay.url())
	for _, way := range []string{oldCode, oldAddress} {
		refused(m.cli("join", way, "--relay", relay.url()), "is 1 there and 2 here. Update Dark Cosmos on the host.")
	}
	for _, way := range []string{code, host.Events("listening")[0].Text("address")} {
		refused(old("join", way), "is 2 there and 1 here. Update Dark Cosmos on this device.")
	}
	finishTogether(t, oldHost, old("join", oldCode))
}
