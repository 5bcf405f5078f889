package doctor

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	"darkcosmos/discovery"
	"darkcosmos/internal/lan/netif"
)

// The networks that can be built on Linux are in test/lan.

func compatible(discovery.Room) string { return "" }

func results(r Report) map[string]Result {
	byID := map[string]Result{}
	for _, c := range r.Checks {
		byID[c.ID] = c.Result
	}
	return byID
}

func onWiFi() *facts {
	return &facts{
		cfg:   discovery.Config{Beacon: true, Bonjour: true},
		links: []netif.Link{{Name: "en0", Prefix: netip.MustParsePrefix("192.168.1.2/24"), Flags: net.FlagRunning}},
	}
}

func TestLocalNetworkPermission(t *testing.T) {
	f := onWiFi()
	assert.NotContains(t, results(f.judge(compatible)), "permission")
	f.macOS = true
	assert.Equal(t, Unknown, results(f.judge(compatible))["permission"])
	f.sendErr = fmt.Errorf("write: %w", syscall.EHOSTUNREACH)
	assert.Equal(t, False, results(f.judge(compatible))["permission"])
	assert.True(t, f.judge(compatible).Blocked())
	f.multicast = netip.MustParseAddr("192.168.1.9")
	assert.Equal(t, True, results(f.judge(compatible))["permission"])
}

func TestAHostOnThisDeviceProvesNothingAboutTheNetwork(t *testing.T) {
	f := onWiFi()
	f.macOS = true
	f.own = f.links
	f.hosts = []discovery.Host{{Addr: netip.MustParseAddrPort("192.168.1.2:7777"), Reachable: true, Via: []string{"beacon", "bonjour"}}}
	got := results(f.judge(compatible))
	assert.Equal(t, []Result{Unknown, Unknown, Unknown, True}, []Result{got["permission"], got["beacons"], got["multicast"], got["port"]})
}

func TestAnInterruptedRunBlamesNothing(t *testing.T) {
	silent, err := netif.Listen([]string{"lo"}, 0)
	if !assert.NoError(t, err) {
		return
	}
	defer func() { _ = silent.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	report := Run(ctx, discovery.Config{Interfaces: []string{"lo"}}, silent.LocalAddr().String(), compatible)
	assert.Equal(t, Unknown, results(report)["port"])
}

func TestRoomBehindTheRelayIsNotJudged(t *testing.T) {
	relay := func(_ context.Context, report func([]discovery.Listing)) {
		report([]discovery.Listing{{Room: discovery.Room{ID: 7, Name: "Den"}, Code: "ABCDE"}})
	}
	report := Run(t.Context(), discovery.Config{Interfaces: []string{"lo"}, Relay: relay}, "", compatible)
	assert.Equal(t, Unknown, results(report)["subnet"])
	assert.Equal(t, Unknown, results(report)["port"])
}
