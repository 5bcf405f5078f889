//go:build linux

package lan

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// promptly is the product's promise of 3 s, and as much again for a machine that runs other tests.
// The virtual-time tests of package discovery and the benchmark hold it to the real figure.
const promptly = 6 * time.Second

func newLAN(t *testing.T, nodes int) *lantest.LAN {
	t.Parallel()
	lan := lantest.New(t, nodes)
	lantest.CLI(t)
	return lan
}

// host starts a room that runs for half a second once two pilots are in it. Later flags win.
func host(node *lantest.Node, name string, flags ...string) *lantest.Process {
	p := node.CLI(append([]string{"host", "--name", name, "--ticks", "30"}, flags...)...)
	p.Await("listening")
	return p
}

func discover(node *lantest.Node, flags ...string) *lantest.Process {
	return node.CLI(append([]string{"discover", "--for", "0"}, flags...)...)
}

// finish waits until all have played one run to the same end.
func finish(t *testing.T, peers ...*lantest.Process) lantest.Event {
	t.Helper()
	first := peers[0].Await("ended")
	require.Equal(t, "finished", first.Text("reason"))
	require.NotEmpty(t, first.Text("checksum"))
	for _, p := range peers[1:] {
		p.Await("ended", "reason=finished", "tick="+first.Text("tick"), "checksum="+first.Text("checksum"))
	}
	for _, p := range peers {
		assert.Zero(t, p.Wait())
	}
	return first
}

// join joins with the arguments, and checks the address that it went by.
func join(node *lantest.Node, address string, args ...string) *lantest.Process {
	p := node.CLI(append([]string{"join"}, args...)...)
	p.Await("joined", "address="+address)
	return p
}

// listedOnce checks that a browser has shown one row, all the time.
func listedOnce(t *testing.T, browser *lantest.Process) {
	t.Helper()
	assert.Len(t, browser.Events("found"), 1)
	assert.Empty(t, browser.Events("lost"))
}

// eventually waits for an event, whatever the order in which events have come.
func eventually(t *testing.T, p *lantest.Process, names string, fields ...string) lantest.Event {
	t.Helper()
	require.Eventually(t, func() bool { return len(p.Events(names, fields...)) > 0 }, lantest.Patience, 20*time.Millisecond, "%s %s", names, fields)
	return p.Events(names, fields...)[0]
}
