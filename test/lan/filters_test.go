//go:build linux

package lan

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

func TestOneSourceIsBlocked(t *testing.T) {
	t.Parallel()
	for via, blocked := range map[string]string{"bonjour": lantest.Broadcast, "beacon": lantest.Multicast} {
		t.Run(via+" remains", func(t *testing.T) {
			lan := newLAN(t, 3)
			lan.Drop(blocked)
			room, browser := host(lan.Node(1), "Den", "--pilots", "3"), discover(lan.Node(2))
			browser.Await("found", "pilots=1", "via=["+via+"]")
			join(lan.Node(3), first, "--find", "Den")
			browser.AwaitWithin(promptly, "changed", "pilots=2", "via=["+via+"]")
			room.Kill()
			browser.AwaitWithin(promptly, "lost")
			assert.Empty(t, browser.Events("found|changed", "reachable=false"))
		})
	}
}

func TestBothSourcesAreBlocked(t *testing.T) {
	lan := newLAN(t, 2)
	lan.Drop(lantest.Broadcast)
	lan.Drop(lantest.Multicast)
	h, a := lan.Node(1), lan.Node(2)
	room := host(h, "Den")
	empty := a.Start(lantest.CLI(t), "discover", "--data-dir", a.DataDir)
	assert.Zero(t, empty.Wait())
	assert.Regexp(t, "No hosts.*\n.*join ADDRESS", empty.Stdout())
	finish(t, room, join(a, first, "10.77.0.1"))

	room = host(h, "Den")
	discover(a).Await("found", "name=Den", "address="+first, "via=[remembered]", "remembered=true")
	finish(t, room, join(a, first, "--find", "Den"))
}

func TestTheGamePortIsDropped(t *testing.T) {
	t.Parallel()
	for _, source := range []string{"beacon", "bonjour"} {
		t.Run(source, func(t *testing.T) {
			lan := newLAN(t, 2)
			lan.Node(1).Drop("udp dport 7790")
			room := host(lan.Node(1), "Zoë’s Mac", "--port", "7790", "--discovery", source)
			browser, client := discover(lan.Node(2)), lan.Node(2).CLI("join", "--find", "Zoë’s Mac")
			row := browser.AwaitWithin(promptly, "found", "name=Zoë’s Mac", "address=10.77.0.1:7790", "reachable=false")
			assert.Regexp(t, "UDP port 7790.*does not answer.*firewall", row.Text("problem"))
			assert.Regexp(t, "UDP port 7790.*firewall", client.Await("error").Text("message"))
			time.Sleep(3 * time.Second)
			listedOnce(t, browser)
			room.Kill()
			browser.AwaitWithin(promptly, "lost")
		})
	}
}

func TestATypedAddressNeverAnswers(t *testing.T) {
	lan := newLAN(t, 2)
	a := lan.Node(2)
	cancelled := a.CLI("join", "10.77.0.99")
	began := time.Now()
	clients := map[*lantest.Process]string{
		a.CLI("join", "10.77.0.99"):   "No answer from 10.77.0.99:7777.*firewall allows UDP port 7777",
		a.CLI("join", "10.77.0.1"):    "No answer from 10.77.0.1:7777.*being hosted",
		a.CLI("join", "192.168.9.9"):  "on 10.77.0.0/24 and has no route",
		a.CLI("join", "nobody.local"): "No device named nobody.local",
		lan.Add().CLI("join", first):  "not on a network",
	}
	time.Sleep(1500 * time.Millisecond)
	assert.Zero(t, cancelled.Stop())
	assert.Empty(t, cancelled.Events("error"))
	for client, want := range clients {
		failure := client.Await("error")
		assert.Regexp(t, want, failure.Text("message"))
		assert.Less(t, failure.At.Sub(began), promptly)
		assert.Equal(t, 1, client.Wait())
	}
}

func TestAHostBehindNAT(t *testing.T) {
	lan := newLAN(t, 2)
	outer, a, container := lan.Node(1), lan.Node(2), lan.Add()
	lan.Plug(outer, "docker0", 1, "172.17.0.1/16")
	lan.Plug(container, "eth0", 1, "172.17.0.2/16")
	container.Sh("ip route add default via 172.17.0.1")
	lantest.Need(t, "nft")
	outer.Sh(`echo 1 >/proc/sys/net/ipv4/ip_forward
		nft 'table ip nat { chain pre { type nat hook prerouting priority -100; iifname eth0 udp dport 9000 dnat to 172.17.0.2:7777; }
			chain post { type nat hook postrouting priority 100; oifname eth0 masquerade; }; }'`)
	a.Sh(`ip route add default via 10.77.0.1
		nft 'table ip watch { chain out { type filter hook output priority 0; ip daddr 172.17.0.0/16 counter; }; }'`)
	finish(t, host(container, "Box"), join(a, "10.77.0.1:9000", "10.77.0.1:9000"))

	room := host(container, "Box")
	discover(a).Await("found", "name=Box", "addresses=[10.77.0.1:9000]")
	finish(t, room, join(a, "10.77.0.1:9000", "--find", "Box"))
	assert.Contains(t, a.Sh("nft list table ip watch"), "counter packets 0 ")
}

func peakMegabytes(t *testing.T, p *lantest.Process) int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Pid()))
	require.NoError(t, err)
	return must(strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))) >> 10
}

func TestAStrangerSendsJunkAndInventsHosts(t *testing.T) {
	lan := newLAN(t, 4)
	room, browser := host(lan.Node(1), "Den"), discover(lan.Node(2))
	browser.Await("found", "name=Den")
	stranger := startRole(lan.Node(3), "stranger")
	stranger.Await("flooding")
	time.Sleep(time.Second)
	host(lan.Node(4), "Newcomer")
	browser.AwaitWithin(promptly, "found", "name=Newcomer")
	require.Zero(t, stranger.Wait())
	assert.Empty(t, browser.Events("lost", "name=Den"))
	assert.Less(t, peakMegabytes(t, browser), 64)
	assert.Less(t, peakMegabytes(t, room), 64)
	finish(t, room, join(lan.Node(2), first, "--find", "Den"))
}

var soak = flag.Duration("soak", 10*time.Second, "how long TestALossyLinkDoesNotFlicker watches")

func TestALossyLinkDoesNotFlicker(t *testing.T) {
	lan := newLAN(t, 2)
	lan.Drop("meta l4proto udp numgen random mod 100 < 20")
	host(lan.Node(1), "Den")
	browser := discover(lan.Node(2))
	browser.Await("found", "reachable=true")
	time.Sleep(*soak)
	listedOnce(t, browser)
	assert.Empty(t, browser.Events("changed", "reachable=false"))
	t.Logf("%d changes in %v", len(browser.Events("changed")), *soak)
}
