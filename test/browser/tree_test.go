//go:build unix

package browser

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/internal/testkit/release"
	"darkcosmos/internal/testkit/workerd"
)

// tree is a version's source, with its page, relay and CLI built.
type tree struct{ root, cli string }

func thisTree(t testing.TB) tree {
	require.NoError(t, built())
	return tree{root, lantest.CLI(t)}
}

var releaseBuilt sync.Once

func releaseTree(t testing.TB) tree {
	tr := tree{release.Tree(t), release.CLI(t)}
	releaseBuilt.Do(func() { require.NoError(t, buildRelay(tr.root)) })
	return tr
}

// relay serves the tree's relay on one node, and returns the address of its page there and on the other.
// That is on loopback, since elsewhere a relay needs TLS, so the other node forwards it.
func (tr tree) relay(t testing.TB, on, other *lantest.Node) string {
	relay := workerd.Relay{Root: tr.root, Command: on.Command, Address: "0.0.0.0:8787"}
	relay.Serve(t, "workerd.capnp", "--experimental", "--directory-path", "state="+t.TempDir())
	other.Sh(`sysctl -w net.ipv4.conf.all.route_localnet=1 && nft 'table ip relay {
		chain out { type nat hook output priority -100; tcp dport 8787 dnat to %s; }
		chain back { type nat hook postrouting priority 100; tcp dport 8787 masquerade; }
	}'`, on.IP)
	return "http://127.0.0.1:8787"
}

func (tr tree) host(t testing.TB, node *lantest.Node, args ...string) *lantest.Process {
	common := []string{"host", "--json", "--name", "Den", "--discovery", "none", "--data-dir", t.TempDir()}
	return node.Start(tr.cli, append(common, args...)...)
}
