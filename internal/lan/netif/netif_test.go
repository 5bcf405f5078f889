package netif

import (
	"net"
	"net/netip"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/testkit/lantest"
)

func TestLoopbackIsBoundAndATakenPortIsRecognised(t *testing.T) {
	conn, err := Listen([]string{"lo"}, 0)
	require.NoError(t, err)
	defer func() { _ = conn.Close() }()
	addr := conn.LocalAddr().(*net.UDPAddr)
	assert.True(t, addr.IP.IsLoopback())
	_, err = Listen([]string{"lo"}, addr.Port)
	assert.True(t, IsPortTaken(err), "%v", err)
	_, err = Listen([]string{"eht0"}, 0)
	assert.False(t, IsPortTaken(err))
	assert.ErrorContains(t, err, "This device has: lo")
}

func TestBroadcastAddresses(t *testing.T) {
	for prefix, want := range map[string]string{
		"192.168.1.7/24": "192.168.1.255", "10.1.2.3/22": "10.1.3.255", "169.254.3.4/16": "169.254.255.255",
		"10.0.0.1/31": "invalid IP", "10.0.0.1/32": "invalid IP", "fd00::1/64": "invalid IP",
	} {
		got, _ := Link{Prefix: netip.MustParsePrefix(prefix), Flags: net.FlagBroadcast | net.FlagRunning}.Broadcast()
		assert.Equal(t, want, got.String(), prefix)
	}
}

func TestKinds(t *testing.T) {
	for kind, names := range map[Kind][]string{
		LAN:     {"eth0", "enp3s0", "wlan0", "en0", "br0", "bond0", "Wi-Fi", "Ethernet 2"},
		VPN:     {"tun0", "utun4", "wg0", "tailscale0", "ztabc", "OpenVPN TAP-Windows6", "Radmin VPN"},
		Mobile:  {"rmnet_data2", "ccmni0", "pdp_ip0", "wwan0", "wwp0s20u4i6", "v4-rmnet_data0", "Cellular 2"},
		Virtual: {"docker0", "br-1a2b", "virbr0", "vboxnet0", "bridge100", "awdl0", "vEthernet (WSL)", "VMware Network Adapter VMnet8"},
	} {
		for _, name := range names {
			assert.Equal(t, kind, kindOf(net.Interface{Name: name, Flags: net.FlagBroadcast}, traits{}), name)
		}
	}
}

func TestWhatTheSystemSaysOutweighsAnUnknownName(t *testing.T) {
	for _, c := range []struct {
		name  string
		flags net.Flags
		traits
		want Kind
	}{
		{"radio", 0, traits{gateway: true}, Mobile},
		{"Mobilfunk", net.FlagBroadcast, traits{modem: true, gateway: true}, Mobile},
		{"work", net.FlagPointToPoint, traits{gateway: true}, VPN},
		{"Ethernet 3", net.FlagBroadcast, traits{tunnel: true}, VPN},
		{"eth0", net.FlagBroadcast, traits{tunnel: true, gateway: true}, LAN}, // a rootless container's
		{"vEthernet (External)", net.FlagBroadcast, traits{gateway: true}, LAN},
	} {
		assert.Equal(t, c.want, kindOf(net.Interface{Name: c.name, Flags: c.flags}, c.traits), c.name)
	}
}

func TestAConfinedSocketRefusesOtherInterfaces(t *testing.T) {
	if !lantest.Isolated(t) {
		return
	}
	out, err := exec.Command("sh", "-ec", `ip link add name a up type veth peer name b; ip link set dev b up
		ip addr add 10.1.0.1/24 dev a; ip addr add 10.2.0.1/24 dev b`).CombinedOutput()
	require.NoError(t, err, "%s", out)
	require.Eventually(t, func() bool { links, _ := Links([]string{"a"}); return len(links) > 0 }, lantest.Patience, PollInterval/10)

	confined, err := Listen([]string{"a"}, 7000)
	require.NoError(t, err)
	other, err := Listen(nil, 7001)
	require.NoError(t, err)
	for _, ip := range []string{"127.0.0.1", "10.2.0.1", "10.1.0.1"} {
		require.NoError(t, Write(other, []byte(ip), netip.MustParseAddrPort(ip+":7000")))
	}
	buf := make([]byte, 64)
	n, _, err := confined.ReadFrom(buf)
	require.NoError(t, err)
	assert.Equal(t, "10.1.0.1", string(buf[:n]))
	assert.ErrorContains(t, Write(confined, buf, netip.MustParseAddrPort("127.0.0.1:7001")), "cannot be reached by a")
}
