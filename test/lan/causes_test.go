//go:build linux

package lan

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"darkcosmos/internal/testkit/lantest"
)

// In each case Den is heard and cannot be reached. The row, both ways to join and the doctor must agree on why.
func TestEveryMessageNamesTheCause(t *testing.T) {
	t.Parallel()
	killSwitch := func(name string) func(*lantest.LAN) {
		return func(l *lantest.LAN) {
			l.Node(2).Sh("%s", strings.ReplaceAll(fullTunnel, "tun0", name))
			l.Node(2).DropSent("oifname != { lo, " + name + " }")
		}
	}
	for _, c := range []struct {
		name         string
		setup        func(*lantest.LAN)
		says, spares string
		doctor       string // the checks that fail
	}{
		{"a VPN lets nothing past", killSwitch("tun0"), "VPN (tun0)", "host's firewall", "vpn port"},
		{"an unknown VPN lets nothing past", killSwitch("work"), "VPN (work)", "host's firewall", "vpn port"},
		{"a VPN takes the LAN's route", func(l *lantest.LAN) { l.Node(2).Sh("%s; ip route add 10.77.0.0/25 via 10.8.0.1", fullTunnel) },
			"VPN (tun0)", "host's firewall", "vpn port"},
		{"a VPN filters in silence", func(l *lantest.LAN) { l.Node(2).Sh(fullTunnel); l.Node(2).Drop("udp sport 7777") },
			"VPN (tun0)", "", "port"},
		{"the guest's own firewall", func(l *lantest.LAN) { l.Node(2).DropSent("udp dport 7777") },
			"its own firewall", "host's firewall", "port"},
		{"the access point isolates", func(l *lantest.LAN) { l.Drop("meta pkttype != { broadcast, multicast }") },
			"keeps its devices apart", "VPN (", "port"},
	} {
		t.Run(c.name, func(t *testing.T) {
			lan := newLAN(t, 2)
			c.setup(lan)
			host(lan.Node(1), "Den", "--discovery", "beacon")
			a := lan.Node(2)
			row, byName, typed := discover(a), a.CLI("join", "--find", "Den"), a.CLI("join", first)
			doctor := a.CLI("doctor", "--discovery", "beacon")
			assert.Equal(t, 1, doctor.Wait())
			var failed []string
			for _, check := range doctor.Events("check", "result=false") {
				failed = append(failed, check.Text("id"))
			}
			assert.Equal(t, c.doctor, strings.Join(failed, " "))
			for _, message := range []string{
				row.Await("found", "reachable=false").Text("problem"), byName.Await("error").Text("message"),
				typed.Await("error").Text("message"), doctor.Await("check", "id=port").Text("next"),
			} {
				assert.Contains(t, message, c.says)
				assert.False(t, c.spares != "" && strings.Contains(message, c.spares), message)
			}
		})
	}
}

func TestNothingIsHeardAtAll(t *testing.T) {
	lan := newLAN(t, 3)
	lan.Drop("meta pkttype != host")
	host(lan.Node(1), "Den")
	lan.Node(3).Sh(fullTunnel)
	isolated, tunnelled := lan.Node(2).CLI("join", "--find", "Den"), lan.Node(3).CLI("join", "--find", "Den")
	assert.Regexp(t, "keeps its devices apart.*hotspot.*relay", isolated.Await("error").Text("message"))
	assert.Contains(t, tunnelled.Await("error").Text("message"), "VPN (tun0)")
}

func TestPacketsThatAreTooLargeAreNamed(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name  string
		setup func(*lantest.LAN)
		says  string // empty if joining works
	}{
		{"the guest's MTU", func(l *lantest.LAN) { l.Node(2).Sh("ip link set eth0 mtu 1124") }, "eth0 has an MTU of 1124"},
		{"one byte short", func(l *lantest.LAN) { l.Node(2).Sh("ip link set eth0 mtu 1227") }, "eth0 has an MTU of 1227"},
		{"the host's MTU", func(l *lantest.LAN) { l.Node(1).Sh("ip link set eth0 mtu 576") }, "MTU of at least 1228"},
		{"only the way back", func(l *lantest.LAN) { l.Drop("ip saddr 10.77.0.1 ip length > 1000") }, "MTU of at least 1228"},
		{"just enough", func(l *lantest.LAN) { l.Node(2).Sh("ip link set eth0 mtu 1228") }, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			lan := newLAN(t, 2)
			c.setup(lan)
			room := host(lan.Node(1), "Den")
			began, doctor := time.Now(), lan.Node(2).CLI("doctor", first)
			if c.says == "" {
				doctor.Await("check", "id=size", "result=true")
				finish(t, room, join(lan.Node(2), first, first))
				return
			}
			failure := lan.Node(2).CLI("join", first).Await("error")
			assert.Contains(t, failure.Text("message"), c.says)
			assert.Less(t, failure.At.Sub(began), 2*promptly)
			assert.Equal(t, 1, doctor.Wait())
			assert.Contains(t, doctor.Await("check", "id=size", "result=false").Text("next"), c.says)
		})
	}
}
