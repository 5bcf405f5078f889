//go:build linux

package lan

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAvahiSeesAHostComeAndGo(t *testing.T) {
	lan := newLAN(t, 2)
	lan.Node(1).Avahi("den") // the host shares port 5353 with its system's responder
	watcher := lan.Node(2).Avahi("observer").Start("avahi-browse", "-rp", "_darkcosmos._udp")
	room := host(lan.Node(1), "Zoë’s Mac 2.0")
	id := discover(lan.Node(2), "--discovery", "bonjour").Await("found").Text("id")
	watcher.AwaitText("=;eth0;IPv4;Zo-s-Mac-2-0-" + id + ";_darkcosmos._udp;local;darkcosmos-" + id + ".local;")
	watcher.AwaitText(";10.77.0.1;7777;")
	assert.Regexp(t, `"rules=\d+" "protocol=\d+" "id=`+id+`"`, watcher.Stdout())
	assert.Zero(t, room.Stop())
	watcher.AwaitText("-;eth0;IPv4;Zo-s-Mac-2-0-" + id)
}

func TestAServiceThatAvahiPublishesIsFound(t *testing.T) {
	lan := newLAN(t, 2)
	room := host(lan.Node(1), "Den", "--discovery", "none", "--port", "7790")
	early := discover(lan.Node(2))
	lan.Node(1).Avahi("den").Start("avahi-publish", "-s", "Zoë’s v1.2", "_darkcosmos._udp", "7790").AwaitText("Established")
	early.Await("found|changed", "name=Den", "address=10.77.0.1:7790", "via=[bonjour]")
	// Avahi gives each family's address in an answer of its own, so either may be the one that is joined.
	finish(t, room, lan.Node(2).CLI("join", "--find", "Den"))
}

func TestHostNamesResolve(t *testing.T) {
	lan := newLAN(t, 2)
	avahi, a := lan.Node(1).Avahi("den-tv"), lan.Node(2)
	avahi.Start("avahi-publish", "-aR", "zoës-mac.local", "10.77.0.1").AwaitText("Established")
	room := host(lan.Node(1), "Den", "--pilots", "4")
	finish(t, room, join(a, first, "Den-TV.local."), join(a, first, "den-tv"), join(a, first, "Zoës-Mac.local"))
}

func TestALinkLocalAddressNeedsNoZone(t *testing.T) {
	lan := newLAN(t, 2)
	lan.Node(1).Sh("ip addr add fe80::10/64 dev eth0")
	room := host(lan.Node(1), "Den", "--pilots", "3")
	const reached = "[fe80::10%eth0]:7777"
	finish(t, room, join(lan.Node(2), reached, "fe80::10"), join(lan.Node(2), reached, "fe80::10%en0"))
}

func TestAnotherApplicationHasItsOwnService(t *testing.T) {
	lan := newLAN(t, 2)
	h, a := lan.Node(1), lan.Node(2)
	watcher := a.Avahi("observer").Start("avahi-browse", "-rp", "_tag._udp")
	ours, theirs := discover(a), a.Start("env", "LAN_ROLE=browse", "LAN_APP=Tag", os.Args[0])
	host(h, "Den")
	h.Start("env", "LAN_ROLE=host", "LAN_APP=Tag", os.Args[0], "Yard", "1")
	ours.Await("found", "name=Den")
	theirs.Await("found", "name=Yard-0")
	watcher.AwaitText(";_tag._udp;local;tag-")
	time.Sleep(3 * time.Second) // by now a host that announces but does not answer would have a row too
	listedOnce(t, ours)
	listedOnce(t, theirs)
	assert.NotContains(t, watcher.Stdout(), "Den")
}

func TestAvahiSeesAConfinedHostOnlyOnItsInterface(t *testing.T) {
	h, a, b := twoNetworks(newLAN(t, 2))
	h.Avahi("den")
	outside := b.Avahi("outside").Start("avahi-browse", "-rp", "_darkcosmos._udp")
	room := host(h, "Den", "--interface", "eth0", "--discovery", "bonjour")
	time.Sleep(2 * time.Second) // the announcements are over, so the observer has to ask
	watcher := a.Avahi("observer").Start("avahi-browse", "-rp", "_darkcosmos._udp")
	watcher.AwaitText(";10.77.0.1;7777;")
	assert.Regexp(t, `"rules=\d+" "protocol=\d+" "id=`, watcher.Stdout())
	assert.Zero(t, room.Stop())
	watcher.AwaitText("-;eth0;IPv4;Den-")
	assert.Empty(t, outside.Stdout())
}

// The reflector answers from its cache, with one record for each question.
func TestAHostIsListedThroughAReflector(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{"all interfaces": nil, "a chosen interface": {"--interface", "eth0"}} {
		t.Run(name, func(t *testing.T) {
			router, h, a := twoNetworks(newLAN(t, 2))
			router.Sh("echo 1 >/proc/sys/net/ipv4/ip_forward")
			h.Sh("ip route add default via 10.77.0.1")
			a.Sh("ip route add default via 192.168.5.1")
			router.Avahi("router", "[reflector]", "enable-reflector=yes")
			room := host(h, "Den", flags...)
			time.Sleep(4 * time.Second) // the announcements are over, so the guest has to ask
			browser := discover(a)
			browser.AwaitWithin(promptly, "found", "name=Den", "address=10.77.0.2:7777", "reachable=true", "via=[bonjour]")
			finish(t, room, join(a, "10.77.0.2:7777", "--find", "Den"))
			assert.Empty(t, browser.Events("found|changed", "reachable=false"))
		})
	}
}

func TestAHostAnswersForTheNameThatItAdvertises(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{"all interfaces": nil, "chosen interfaces": {"--interface", "eth0", "--interface", "eth1"}} {
		t.Run(name, func(t *testing.T) {
			h, a, b := twoNetworks(newLAN(t, 2))
			room := host(h, "Den", append(flags, "--pilots", "3")...)
			own := "darkcosmos-" + discover(a, "--discovery", "beacon").Await("found").Text("id") + ".local"
			time.Sleep(4 * time.Second) // the announcements are over, so nobody has the name in a cache
			assert.Contains(t, a.Avahi("observer").Sh("avahi-resolve -4 -n %s", own), "10.77.0.1")
			b.Start("env", "LAN_ROLE=resolve", os.Args[0], own, "192.168.5.2").AwaitText("192.168.5.1")
			finish(t, room, join(a, first, own), join(b, "192.168.5.1:7777", own))
		})
	}
}
