//go:build unix

package browser

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

// onALAN is a phone on the last of that many nodes.
func onALAN(t *testing.T, nodes int) (*lantest.LAN, *page) {
	lantest.Need(t, "make", "node", "npm", "chromium")
	require.NoError(t, built())
	t.Parallel()
	lan := lantest.New(t, nodes)
	p := &page{chromium: newChromium(t, lan.Node(nodes).Command), fingers: map[int]point{}}
	p.become(phone)
	return lan, p
}

// agreesWith waits for the page's next checkpoint to be the host's.
func (p *page) agreesWith(host *lantest.Process) {
	p.t.Helper()
	at := p.Await("checkpoint")
	host.Await("checkpoint", "tick="+at.Text("tick"), "checksum="+at.Text("checksum"))
}

func TestAPhoneFliesAtADedicatedServer(t *testing.T) {
	lan, p := onALAN(t, 2)
	server := lan.Node(1).CLI("serve", "--pilots", "1")
	p.arrive(server.Await("listening").Text("page"), "Ada")
	p.at("lobby")
	p.screenshot("server-lobby")
	p.activate("go", "Ready")
	p.at("run")
	p.agreesWith(server)
}

func TestARoomsAddressLeadsThereInABrowser(t *testing.T) {
	lan, p := onALAN(t, 2)
	server := lan.Node(1).CLI("serve", "--pilots", "2")
	address := server.Await("listening").Text("address")
	owner := lan.Node(2).CLI("join", address, "--open", "Attic", "--name", "Bob")
	owner.Await("joined")
	number := regexp.MustCompile(`name:Attic number:(\d+)`).FindStringSubmatch(lan.Node(1).CLI("admin", "status").Await("server").Text("rooms"))[1]
	p.arrive("http://"+address+"/"+number, "Ada")
	p.at("lobby")
	p.see("Attic")
	p.until(`location.pathname == "/%s" && location.hash != ""`, number)
	require.Zero(t, owner.Stop())
	p.see("This room is yours now.")
	p.screenshot("owned-lobby")
	p.reload()
	p.at("lobby")
	p.activate("go", "Start alone")
	p.at("run")
	p.agreesWith(server)
}

func TestAPhoneRidesOutALostNetworkAndFollowsTheSuccessor(t *testing.T) {
	lan, p := onALAN(t, 3)
	host := lan.Node(1).CLI("host", "--pilots", "2")
	link := host.Await("listening").Text("link")
	heir := lan.Node(2).CLI("join", link, "--on-host-loss", "take-over")
	heir.Await("checkpoint")
	p.arrive(link, "Ada")
	seat := p.Await("joined").Text("pilot")
	p.agreesWith(host)

	lan.Node(3).Sh("ip link set eth0 down")
	p.Await("link_lost", "cause=network")
	p.see("lost its network")
	p.screenshot("no-network")
	lan.Node(3).Sh("ip link set eth0 up")
	p.Await("reconnected")
	p.agreesWith(host)

	require.Zero(t, host.Stop())
	p.Await("host_changed")
	p.agreesWith(heir)
	assert.Len(t, heir.Events("pilot_joined", "name=Ada", "pilot="+seat), 1)

	require.Zero(t, heir.Stop())
	p.at("results")
	p.screenshot("host-left")
}
