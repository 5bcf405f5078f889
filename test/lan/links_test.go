//go:build linux

package lan

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"darkcosmos/internal/testkit/lantest"
)

const first = "10.77.0.1:7777"

// fullTunnel gives a node a VPN that holds the default route, as OpenVPN sets it up.
const fullTunnel = `ip link add name tun0 up type veth peer name tunend; ip link set dev tunend up
	ip addr add 10.8.0.2/24 dev tun0; ip route add 0.0.0.0/1 via 10.8.0.1; ip route add 128.0.0.0/1 via 10.8.0.1`

func TestNoDefaultRouteOrAVPNHoldsIt(t *testing.T) {
	t.Parallel()
	for name, setup := range map[string]string{"none": "true", "vpn": fullTunnel} {
		t.Run(name, func(t *testing.T) {
			lan := newLAN(t, 2)
			lan.Node(1).Sh("%s", setup)
			lan.Node(2).Sh("%s", strings.Replace(setup, "10.8.0.2", "10.8.0.3", 1))
			h := host(lan.Node(1), "Den")
			assert.Equal(t, first, h.Events("listening")[0].Text("address"))
			discover(lan.Node(2)).Await("found|changed", "name=Den", "address="+first, "reachable=true", "compatible=true", "via=[beacon bonjour]")
			finish(t, h, join(lan.Node(2), first, "--find", "Den"))
		})
	}
}

func twoNetworks(lan *lantest.LAN) (h, a, b *lantest.Node) {
	h, a, b = lan.Node(1), lan.Node(2), lan.Add()
	lan.Plug(h, "eth1", 1, "192.168.5.1/24")
	lan.Plug(b, "eth0", 1, "192.168.5.2/24")
	return h, a, b
}

func TestEachNetworkSeesItsOwnAddress(t *testing.T) {
	t.Parallel()
	for _, source := range []string{"beacon", "bonjour"} {
		t.Run(source, func(t *testing.T) {
			h, a, b := twoNetworks(newLAN(t, 2))
			room := host(h, "Den", "--pilots", "3")
			discover(a, "--discovery", source).Await("found|changed", "address="+first)
			discover(b, "--discovery", source).Await("found|changed", "address=192.168.5.1:7777")
			finish(t, room, join(a, first, "--find", "Den", "--discovery", source), join(b, "192.168.5.1:7777", "--find", "Den", "--discovery", source))
		})
	}
}

func TestAChosenInterfaceKeepsOthersOut(t *testing.T) {
	h, a, b := twoNetworks(newLAN(t, 2))
	h.Avahi("host") // makes Bonjour's questions arrive by every interface
	b.Sh("ip route add default via 192.168.5.1")
	room := host(h, "Den", "--interface", "eth0")
	assert.Equal(t, "["+first+"]", room.Events("listening")[0].Text("addresses"))
	outside := discover(b)
	for _, refused := range []*lantest.Process{b.CLI("join", "192.168.5.1"), b.CLI("join", first)} {
		assert.Contains(t, refused.Await("error").Text("message"), "No answer")
	}
	assert.Empty(t, outside.Stdout())
	finish(t, room, join(a, first, "--find", "Den", "--interface", "eth0", "--discovery", "bonjour"))
}

func TestLoopbackSendsNothingOut(t *testing.T) {
	lan := newLAN(t, 1)
	node := lan.Node(1)
	node.Sh("echo 1 >/proc/sys/net/ipv6/conf/eth0/disable_ipv6; ip route add default via 10.77.0.254")
	sent := func() string { return node.Sh("cat /sys/class/net/eth0/statistics/tx_packets") }
	before := sent()
	h := host(node, "Den", "--interface", "lo")
	others := []*lantest.Process{
		node.CLI("join", "10.77.0.2", "--interface", "lo"), node.CLI("join", "den.local", "--interface", "lo"), node.CLI("doctor", "den.example", "--interface", "lo"),
	}
	finish(t, h, join(node, "127.0.0.1:7777", "--find", "Den", "--interface", "lo"))
	for _, p := range others {
		assert.Equal(t, 1, p.Wait())
		assert.Contains(t, p.Stdout(), "--interface lo")
	}
	assert.Equal(t, before, sent())
}

func TestCableWiFiAndIPv6AreOneRow(t *testing.T) {
	lan := newLAN(t, 2)
	h, a := lan.Node(1), lan.Node(2)
	lan.Plug(h, "wlan0", 0, "10.77.0.101/24", "fd00::1/64")
	a.Sh("ip addr add fd00::2/64 dev eth0")
	room, browser := host(h, "Den"), discover(a)
	for all := false; !all; {
		listed := browser.Await("found|changed").Text("addresses")
		all = strings.Contains(listed, first) && strings.Contains(listed, "10.77.0.101:") && strings.Contains(listed, "[fd00::1]:")
	}
	h.Sh("ip link del eth0")
	browser.AwaitWithin(promptly, "changed", "addresses=[10.77.0.101:7777 [fd00::1]:7777]")
	h.Sh("ip addr del 10.77.0.101/24 dev wlan0")
	browser.AwaitWithin(promptly, "changed", "address=[fd00::1]:7777")
	listedOnce(t, browser)
	finish(t, room, join(a, "[fd00::1]:7777", "--find", "Den"))
}

func TestTheLargeAddressIsTheLANs(t *testing.T) {
	lan := newLAN(t, 1)
	h := lan.Add()
	// They come first in the system's list.
	h.Sh(`ip link add name docker0 up type bridge; ip addr add 172.17.0.1/16 dev docker0
		ip link add name vboxnet0 up type bridge; ip addr add 192.168.56.1/24 dev vboxnet0; %s`, fullTunnel)
	lan.Plug(h, "eth1", 1, "169.254.7.7/16")
	lan.Plug(h, "wlan0", 0, "10.77.0.9/24")
	listening := host(h, "Den").Events("listening")[0]
	assert.Equal(t, "10.77.0.9:7777", listening.Text("address"))
	assert.Equal(t, "[10.77.0.9:7777 169.254.7.7:7777 10.8.0.2:7777 172.17.0.1:7777 192.168.56.1:7777]", listening.Text("addresses"))

	text := h.Start(lantest.CLI(t), "host", "--port", "7790", "--data-dir", h.DataDir)
	for _, want := range []string{"10.77.0.9:7790", "169.254.7.7:7790 (eth1)", "10.8.0.2:7790 (tun0)", "172.17.0.1:7790 (docker0)", "192.168.56.1:7790 (vboxnet0)"} {
		text.AwaitText(want)
	}
	discover(lan.Node(1)).Await("found|changed", "name=Den", "address=10.77.0.9:7777")
}

func TestAHostGetsANetworkAndThenAnotherAddress(t *testing.T) {
	t.Parallel()
	for _, source := range []string{"beacon", "bonjour"} {
		t.Run(source, func(t *testing.T) {
			lan := newLAN(t, 1)
			a, h := lan.Node(1), lan.Add()
			room, browser := host(h, "Den", "--discovery", source), discover(a)
			assert.Empty(t, room.Events("listening")[0].Text("address"))
			agree := func(address string) {
				room.AwaitWithin(promptly, "listening", "address="+address)
				browser.AwaitWithin(promptly, "found|changed", "address="+address, "reachable=true")
			}
			lan.Plug(h, "eth0", 0, "10.77.0.50/24")
			agree("10.77.0.50:7777")
			h.Sh("ip addr del 10.77.0.50/24 dev eth0; ip addr add 10.77.0.51/24 dev eth0")
			agree("10.77.0.51:7777")
			assert.Empty(t, browser.Events("found|changed", "reachable=false"))
			finish(t, room, join(a, "10.77.0.51:7777", "--find", "Den"))
		})
	}
}

func TestABrowserGetsANetwork(t *testing.T) {
	lan := newLAN(t, 1)
	a := lan.Add()
	host(lan.Node(1), "Den")
	browser := discover(a)
	time.Sleep(time.Second)
	lan.Plug(a, "eth0", 0, "10.77.0.2/24")
	browser.AwaitWithin(promptly, "found|changed", "address="+first, "via=[beacon bonjour]")
}

func TestAHostSleepsAndItsLinkIsRecreated(t *testing.T) {
	lan := newLAN(t, 2)
	h, a := lan.Node(1), lan.Node(2)
	room, browser := host(h, "Den"), discover(a)
	id := browser.Await("found").Text("id")
	room.Signal(syscall.SIGSTOP)
	h.Sh("ip link del eth0")
	browser.AwaitWithin(promptly, "lost")
	if !testing.Short() {
		time.Sleep(time.Minute)
	}
	lan.Plug(h, "eth0", 0, "10.77.0.1/24")
	room.Signal(syscall.SIGCONT)
	browser.AwaitWithin(promptly, "found", "id="+id, "reachable=true")
	client := join(a, first, "--find", "Den")
	assert.Len(t, browser.Events("found"), 2)
	finish(t, room, client)
}
