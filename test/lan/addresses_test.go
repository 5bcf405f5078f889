//go:build linux

package lan

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"darkcosmos/internal/testkit/lantest"
)

// shapes are shell functions that each make an interface with a name and an address. All of them have a carrier.
const shapes = `
	card() { ip link add name $1 up type veth peer name $1.; ip link set dev $1. up; ip addr add $2 dev $1; }
	machines() { ip link add name $1 up type bridge; ip addr add $2 dev $1
		ip link add name $1. up master $1 type veth peer name $1..; ip link set dev $1.. up; }
`

// In each case the right address is on the interface that was made last.
func TestTheLargeAddressIsTheOneThatGuestsReach(t *testing.T) {
	t.Parallel()
	const wifi = "card wlan0 10.77.0.9/24; ip route add default via 10.77.0.254 metric 600"
	const hotspot = "card ap0 10.77.0.9/24"
	for name, setup := range map[string]string{
		"Multipass":                         "machines mpqemubr0 10.93.4.1/24;" + wifi,
		"an unknown bridge, and no router":  "machines lab 10.93.4.1/24; card wlan0 10.77.0.9/24",
		"an unknown host-only adapter":      "card lab 192.168.56.1/24;" + wifi,
		"an unknown VPN with all routes":    strings.ReplaceAll(fullTunnel, "tun", "work") + "; card wlan0 10.77.0.9/24",
		"a bridge that is the LAN":          "card lab 192.168.56.1/24; machines br-lan 10.77.0.9/24; ip route add default via 10.77.0.254",
		"Android's mobile data":             "card rmnet_data0 10.140.3.7/24; ip route add default via 10.140.3.1;" + hotspot,
		"MediaTek's mobile data":            "card ccmni1 10.140.3.7/8; ip route add default dev ccmni1;" + hotspot,
		"an iPhone's":                       "card pdp_ip0 10.140.3.7/32; ip route add default dev pdp_ip0; machines bridge100 10.77.0.9/28",
		"unknown mobile data, with no room": "card radio 10.140.3.6/30; ip route add default via 10.140.3.5;" + hotspot,
		"unknown mobile data, shared space": "card radio 100.81.3.7/24; ip route add default via 100.81.3.1;" + hotspot,
	} {
		t.Run(name, func(t *testing.T) {
			h := newLAN(t, 0).Add()
			h.Sh("%s%s", shapes, setup)
			// A carrier takes a moment to show.
			eventually(t, host(h, "Den"), "listening", "address=10.77.0.9:7777")
		})
	}
}

func TestAnAddressTypedOnAnotherLayoutJoins(t *testing.T) {
	lan := newLAN(t, 2)
	room, a := host(lan.Node(1), "Den", "--pilots", "3"), lan.Node(2)
	finish(t, room, join(a, first, "10ю77ю0ю1"), join(a, first, "&à;èè;à;&"))
}

func TestANearMissIsPointedOut(t *testing.T) {
	lan := newLAN(t, 2)
	host(lan.Node(1), "Den")
	var checks []func()
	for _, typed := range []string{"10.77.0.11", "10.77.1.0", "10.7.0.1", "10.77.0.1:777", "den", "dem.local"} {
		guest := lan.Node(2).CLI("join", typed)
		checks = append(checks, func() {
			message := guest.Await("error").Text("message")
			assert.Contains(t, message, "Did you mean Den, at "+first+"?", typed)
			assert.NotContains(t, message, "firewall", typed)
		})
	}
	far := lan.Node(2).CLI("join", "192.168.178.20")
	doctor := lan.Node(2).Start(lantest.CLI(t), "doctor", "10.77.0.11", "--data-dir", lan.Node(2).DataDir)
	for _, check := range checks {
		check()
	}
	assert.NotContains(t, far.Await("error").Text("message"), "Did you mean")
	assert.Equal(t, 1, doctor.Wait())
	assert.Regexp(t, `^false +The game port answers\n.*\n.*Next: Did you mean Den, at `+first, doctor.Stdout())
}
