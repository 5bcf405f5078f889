package site

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/secrets"
	"darkcosmos/internal/lan/netif"
	"darkcosmos/internal/page"
	"darkcosmos/internal/testkit/lantest"
	"darkcosmos/internal/websock/direct"
)

const first = "http://10.77.0.1:7777/"

var immortal = []string{"--set", "pilot.invulnerable=true"}

func newLAN(t *testing.T, nodes int) *lantest.LAN {
	t.Parallel()
	lantest.Need(t, "curl")
	return lantest.New(t, nodes)
}

// listen starts a host or a server, and returns it with its listening event.
func listen(node *lantest.Node, args ...string) (*lantest.Process, lantest.Event) {
	p := node.CLI(slices.Concat(args, immortal)...)
	return p, p.Await("listening")
}

func guest(t testing.TB, node *lantest.Node, args ...string) *lantest.Process {
	asAPage := []string{"--data-dir", t.TempDir(), "--discovery", "none"}
	return node.Start(lantest.Build(t, "./test/site/guest"), slices.Concat(args, immortal, asAPage)...)
}

// serves reports whether a host answers a request from the node.
func serves(node *lantest.Node, url string) bool {
	out, _ := node.Command("curl", "--head", "--silent", "--noproxy", "*", "--max-time", "5", url).Output()
	return strings.Contains(string(out), "Server: darkcosmos")
}

// hasPage is true for the programs too, since they are built from the same tree.
func hasPage() bool {
	index, err := page.Files().Open("index.html")
	return err == nil && index.Close() == nil
}

func agree(host, guest *lantest.Process) {
	at := guest.Await("checkpoint")
	host.Await("checkpoint", "tick="+at.Text("tick"), "checksum="+at.Text("checksum"))
}

func TestAPageAndAnAppEndARunOnTheHostsChecksum(t *testing.T) {
	lan := newLAN(t, 3)
	host, listening := listen(lan.Node(1), "host", "--pilots", "3", "--ticks", "180", "--password", "größe")
	if hasPage() {
		assert.Equal(t, first, listening.Text("page"))
		assert.Regexp(t, "^"+first+"#[0-9a-f]{32}$", listening.Text("link"))
	} else {
		assert.Empty(t, listening.Text("page"))
		host.AwaitText("lacks the browser page")
	}
	lan.Node(2).Drop("meta l4proto udp")
	guest(t, lan.Node(2), first, "--password", "gre").Await("rejected", "reason=password")
	byPage := guest(t, lan.Node(2), first, "--password", "größe")
	app := lan.Node(3).CLI(slices.Concat([]string{"join", "Join me! " + first, "--password", "größe"}, immortal)...)
	ended := host.Await("ended", "reason=finished")
	for _, p := range []*lantest.Process{byPage, app} {
		p.Await("ended", "reason=finished", "tick=180", "checksum="+ended.Text("checksum"))
	}
}

func TestALinkLeadsOnlyToTheHostThatMadeIt(t *testing.T) {
	lan := newLAN(t, 2)
	listen(lan.Node(1), "host", "--pilots", "4")
	own, err := secrets.LoadIdentity(lan.Node(1).DataDir)
	require.NoError(t, err)
	for _, join := range []func(link string) *lantest.Process{
		func(link string) *lantest.Process { return guest(t, lan.Node(2), link) },
		func(link string) *lantest.Process {
			return lan.Node(2).CLI(append([]string{"join", link}, immortal...)...)
		},
	} {
		refused := join(first + "#" + strings.Repeat("0", 32))
		assert.Contains(t, refused.Await("error").Text("message"), "not the host that made this link")
		join(direct.Link("10.77.0.1:7777", own.Fingerprint())).Await("joined", "address=10.77.0.1:7777")
	}
}

func TestAPageEntersAServersRooms(t *testing.T) {
	lan := newLAN(t, 2)
	_, listening := listen(lan.Node(1), "serve", "--pilots", "2")
	assert.Equal(t, hasPage(), listening.Text("page") == first)
	guest(t, lan.Node(2), first).Await("joined", "name=main")
	opener := lan.Node(2).CLI(slices.Concat([]string{"join", first, "--open", "Attic", "--password", "owl"}, immortal)...)
	opener.Await("joined", "name=Attic")
	lan.Node(2).CLI("discover", "--for", "0").Await("found", "name=Attic")
	agree(opener, guest(t, lan.Node(2), first, "--room", "attic", "--password", "owl"))
}

func TestAPageFollowsToTheSuccessor(t *testing.T) {
	for name, c := range map[string]struct {
		lose func(*lantest.Process)
		// shut is what the successor's firewall drops.
		shut string
	}{
		"after a handover, by the usual port":    {func(p *lantest.Process) { p.Stop() }, "tcp dport != 7777 iif eth0"},
		"after a crash, by the port that it had": {(*lantest.Process).Kill, "tcp dport 7777 iif eth0"},
	} {
		t.Run(name, func(t *testing.T) {
			lan := newLAN(t, 3)
			lan.Node(2).Drop(c.shut)
			host, _ := listen(lan.Node(1), "host", "--pilots", "3")
			byPage := guest(t, lan.Node(3), first)
			byPage.Await("joined", "pilot=1")
			heir := lan.Node(2).CLI(slices.Concat([]string{"join", first, "--on-host-loss", "take-over"}, immortal)...)
			heir.Await("checkpoint")
			c.lose(host)
			byPage.Await("host_changed")
			assert.Equal(t, hasPage(), heir.Await("listening").Text("page") == "http://10.77.0.2:7777/")
			agree(heir, byPage)
			assert.True(t, serves(lan.Node(2), "http://10.77.0.2:7777/"))
			assert.Empty(t, byPage.Events("listening"))
		})
	}
}

func TestHostingGoesOnWithoutTheTCPPort(t *testing.T) {
	for _, command := range []string{"host", "serve"} {
		t.Run(command, func(t *testing.T) {
			lan := newLAN(t, 2)
			doctor := func() string {
				return lan.Node(2).CLI("doctor", first).Await("check", "id=browser", "result=false").Text("observed")
			}
			off, listening := listen(lan.Node(1), command, "--browser=false")
			assert.Equal(t, "", listening.Fields["page"])
			assert.Contains(t, doctor(), "is closed")
			assert.Contains(t, guest(t, lan.Node(2), first).Await("error").Text("message"), "The room may have closed")
			require.Zero(t, off.Stop())
			assert.NotContains(t, off.Stderr(), "browser")

			listen(lan.Node(1), "serve", "--name", "other", "--port", "7790", "--http", ":7777", "--discovery", "none")
			host, listening := listen(lan.Node(1), command)
			host.AwaitText("TCP port 7777 is taken")
			assert.Equal(t, "", listening.Fields["page"])
			assert.Contains(t, doctor(), "another program")
			lan.Node(2).CLI(append([]string{"join", first}, immortal...)...).Await("joined")
		})
	}
}

func TestThePageKeepsToTheChosenInterfaces(t *testing.T) {
	lan := newLAN(t, 2)
	host, near, far := lan.Node(1), lan.Node(2), lan.Add()
	lan.Plug(host, "eth1", 1, "10.78.0.1/24")
	lan.Plug(far, "eth0", 1, "10.78.0.2/24")
	far.Sh("ip route add 10.77.0.0/24 via 10.78.0.1")

	listen(host, "host", "--port", "7790")
	assert.True(t, serves(far, "http://10.77.0.1:7790/"), "with none chosen")
	listen(host, "host", "--port", "7791", "--interface", "lo")
	assert.True(t, serves(host, "http://127.0.0.1:7791/"))
	assert.False(t, serves(near, "http://10.77.0.1:7791/"))

	confined, _ := listen(host, "host", "--interface", "eth0")
	assert.True(t, serves(near, first))
	assert.True(t, serves(host, first))
	assert.False(t, serves(host, "http://127.0.0.1:7777/"))
	assert.False(t, serves(far, "http://10.78.0.1:7777/"))
	assert.False(t, serves(far, first), "the chosen address, by another interface")

	host.Sh("ip addr del 10.77.0.1/24 dev eth0; ip addr add 10.77.0.9/24 dev eth0")
	confined.Await("listening", "address=10.77.0.9:7777")
	assert.Eventually(t, func() bool { return serves(near, "http://10.77.0.9:7777/") }, lantest.Patience, netif.PollInterval/5)
}
