//go:build linux

package lan

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"darkcosmos/internal/testkit/lantest"
)

// stateful lets in only the answers to what the node has sent.
func stateful(node *lantest.Node) { node.Drop("meta l4proto udp ct state new") }

func TestRepliesLeaveFromTheAddressThatWasDialled(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string]string{"all interfaces": "", "chosen interfaces": "--interface eth0 --interface wlan0"} {
		t.Run(name, func(t *testing.T) {
			lan := newLAN(t, 2)
			h, a := lan.Node(1), lan.Node(2)
			lan.Plug(h, "wlan0", 0, "10.77.0.101/24", "fd00::101/64")
			h.Sh("for more in 10.77.0.51/24 fd00::1/64 fd00::51/64 fe80::1/64; do ip addr add $more dev eth0; done")
			a.Sh("ip addr add fd00::2/64 dev eth0")
			stateful(a)
			host(h, "Den", append(strings.Fields(flags), "--pilots", "4")...)
			addresses := []string{
				first, "10.77.0.51:7777", "10.77.0.101:7777",
				"[fd00::1]:7777", "[fd00::51]:7777", "[fd00::101]:7777", "[fe80::1%eth0]:7777",
			}
			for _, address := range addresses {
				guest := a.CLI("join", address, "--spectate")
				assert.Equal(t, address, guest.Await("joined|error").Text("address"), guest.Stdout())
				guest.Kill()
			}
		})
	}
}

// Two direct cables are both in 169.254/16, so the routes cannot say which one leads to a guest.
func TestAnswersLeaveByTheInterfaceThatWasAsked(t *testing.T) {
	lan := newLAN(t, 0)
	h, guests := lan.Add(), []*lantest.Node{lan.Add(), lan.Add()}
	for i, guest := range guests {
		lan.Plug(h, fmt.Sprint("eth", i), i, fmt.Sprintf("169.254.%d.1/16", i+1))
		lan.Plug(guest, "eth0", i, fmt.Sprintf("169.254.%d.2/16", i+1))
		guest.Drop("udp dport 7778") // only the answer to a search is heard
	}
	room := host(h, "Den", "--pilots", "3", "--discovery", "beacon")
	finish(t, room, join(guests[0], "169.254.1.1:7777", "--find", "Den"), join(guests[1], "169.254.2.1:7777", "--find", "Den"))
}

func TestASearchLeavesByEveryCable(t *testing.T) {
	lan := newLAN(t, 0)
	a, hosts := lan.Add(), []*lantest.Node{lan.Add(), lan.Add()}
	a.Drop("udp dport 7778")
	for i, h := range hosts {
		lan.Plug(a, fmt.Sprint("eth", i), i, fmt.Sprintf("169.254.%d.2/16", i+1))
		lan.Plug(h, "eth0", i, fmt.Sprintf("169.254.%d.1/16", i+1))
		h.Sh("nft 'table ip watch { chain in { type filter hook input priority 0; udp dport 7778 counter; }; }'")
	}
	discover(a, "--discovery", "beacon")
	for _, h := range hosts {
		heard := func() bool { return !strings.Contains(h.Sh("nft list table ip watch"), "packets 0 ") }
		assert.Eventually(t, heard, promptly, 50*time.Millisecond)
	}
}
