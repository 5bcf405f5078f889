//go:build linux

package lan

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"darkcosmos/internal/testkit/lantest"
)

// In each case node 1 is the host's machine, and node 2 runs the doctor.
func TestDoctor(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name    string
		setup   func(*lantest.LAN)
		hosting bool
		args    string
		want    string // every check that is not true
		says    string
		exit    int
	}{
		{name: "all is well", hosting: true},
		{name: "all is well at an address", hosting: true, args: "10,77,0,1", says: first},
		{name: "nobody hosts", want: "subnet? beacons? multicast? port? isolation? versions?", says: "Press Host"},
		{name: "only a printer", setup: func(l *lantest.LAN) {
			l.Node(1).Avahi("printer").Start("avahi-publish", "-s", "printer", "_ipp._tcp", "631").AwaitText("Established")
		}, want: "subnet? beacons? port? isolation? versions?"},
		{name: "no network", setup: func(l *lantest.LAN) { l.Node(2).Sh("ip link del eth0") },
			want: "network! subnet? beacons? multicast? port? versions?", exit: 1},
		{name: "no broadcast", setup: func(l *lantest.LAN) { l.Drop(lantest.Broadcast) }, hosting: true, want: "beacons!", says: "UDP port 7778"},
		{name: "neither source", setup: func(l *lantest.LAN) { l.Drop(lantest.Broadcast); l.Drop(lantest.Multicast) },
			hosting: true, args: first, want: "beacons! multicast!"},
		{name: "firewall", setup: func(l *lantest.LAN) { l.Node(1).Drop("udp dport 7777") }, hosting: true,
			want: "port! versions?", says: `in the host's firewall."`, exit: 1},
		{name: "isolated", setup: func(l *lantest.LAN) { l.Drop("meta pkttype != host") }, hosting: true, args: first,
			want: "beacons? multicast? port! isolation? versions?", says: "phone's hotspot, or a relay", exit: 1},
		{name: "firewall for TCP", setup: func(l *lantest.LAN) { l.Node(1).Drop("tcp dport 7777") }, hosting: true,
			want: "browser!", says: "TCP port 7777, in the host's firewall"},
		{name: "wrong port", hosting: true, args: "10.77.0.1:7790", want: "port! versions?", says: "Use " + first, exit: 1},
		{name: "wrong address", hosting: true, args: "10.77.0", want: "address! subnet? port? versions?", says: "four numbers", exit: 1},
		{name: "other subnet", args: "192.168.9.9", want: "subnet! beacons? multicast? port! versions?", exit: 1},
		{name: "harmless VPN", setup: func(l *lantest.LAN) { l.Node(2).Sh(fullTunnel) }, hosting: true},
		{name: "VPN takes the LAN", setup: func(l *lantest.LAN) { l.Node(2).Sh("%s; ip route add 10.77.0.0/25 via 10.8.0.1", fullTunnel) },
			args: first, want: "vpn! beacons? multicast? port! versions?", says: "tun0", exit: 1},
		{name: "other settings", hosting: true, args: "--set enemy.speed_percent=120", want: "versions!", exit: 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			lan := newLAN(t, 2)
			if c.setup != nil {
				c.setup(lan)
			}
			if c.hosting {
				host(lan.Node(1), "Den")
			}
			doctor := lan.Node(2).CLI(strings.Fields("doctor " + c.args)...)
			assert.Equal(t, c.exit, doctor.Wait())
			var got []string
			assert.GreaterOrEqual(t, len(doctor.Events("check")), 7)
			for _, check := range doctor.Events("check") {
				assert.NotEmpty(t, check.Text("observed"))
				if mark := map[string]string{"false": "!", "unknown": "?"}[check.Text("result")]; mark != "" {
					got = append(got, check.Text("id")+mark)
					assert.NotEmpty(t, check.Text("next"))
				}
			}
			assert.Equal(t, c.want, strings.Join(got, " "))
			assert.Contains(t, doctor.Stdout(), c.says)
		})
	}
}
