package discovery_test

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"darkcosmos/discovery"
	"darkcosmos/internal/lan/netif"
	"darkcosmos/internal/testkit/lantest"
)

var quiet = discovery.Config{Interfaces: []string{"lo"}}

func listen(t *testing.T) (*net.UDPConn, netip.AddrPort) {
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn, netif.AddrPort(conn.LocalAddr())
}

func announce(t *testing.T, cfg discovery.Config, rooms ...discovery.Room) (*discovery.Announcer, netip.AddrPort) {
	conn, addr := listen(t)
	a, err := discovery.Announce(cfg, udpSocket{conn}, int(addr.Port()), rooms)
	require.NoError(t, err)
	t.Cleanup(a.Close)
	return a, addr
}

func awaitRows(t *testing.T, b *discovery.Browser, want string) {
	t.Helper()
	for timeout := time.After(lantest.Patience); ; {
		var got []string
		for _, h := range b.Hosts() {
			got = append(got, fmt.Sprint(h.Name, " ", h.Pilots, " ", h.Via))
		}
		if strings.Join(got, ", ") == want {
			return
		}
		select {
		case <-b.Changed():
		case <-timeout:
			t.Fatalf("the rows are %q, not %q", got, want)
		}
	}
}

func TestCopiesOnOneMachineFindEachOtherWithNoNetwork(t *testing.T) {
	if !lantest.Isolated(t) {
		return
	}
	for _, cfg := range []discovery.Config{
		{Beacon: true, Bonjour: true},
		{Beacon: true, Interfaces: []string{"lo"}},
		{Bonjour: true, Interfaces: []string{"lo"}},
	} {
		before := goleak.IgnoreCurrent()
		early, _ := announce(t, cfg, discovery.Room{ID: 1, Name: "early"})
		assert.Len(t, early.Addresses(), len(cfg.Interfaces))
		b, err := discovery.Browse(cfg)
		require.NoError(t, err)
		awaitRows(t, b, "early 0 [beacon]")
		late, _ := announce(t, cfg, discovery.Room{ID: 2, Name: "late"})
		early.SetRooms([]discovery.Room{{ID: 1, Name: "early", Pilots: 3}})
		awaitRows(t, b, "early 3 [beacon], late 0 [beacon]")
		early.Close()
		late.SetRooms(nil)
		awaitRows(t, b, "")
		late.Close()
		b.Close()
		goleak.VerifyNone(t, before)
	}
}

func TestQueryReturnsAllRoomsOfTheCandidateThatAnswers(t *testing.T) {
	rooms := make([]discovery.Room, 100)
	for i := range rooms {
		rooms[i] = discovery.Room{ID: uint64(1000 - i), Name: strings.Repeat("客", 64)}
	}
	_, dead := listen(t)
	_, live := announce(t, quiet, rooms...)
	hosts, err := discovery.Query(t.Context(), quiet, []netip.AddrPort{dead, live})
	require.NoError(t, err)
	require.Len(t, hosts, len(rooms))
	for i, h := range hosts {
		assert.Equal(t, rooms[i], h.Room)
		assert.Equal(t, live, h.Addr)
	}
}

func TestQueryNamesWhatWentWrong(t *testing.T) {
	t.Parallel()
	_, dead := listen(t)
	_, empty := announce(t, quiet)
	for addr, want := range map[netip.AddrPort]string{dead: "this device itself", empty: "no room open"} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		_, err := discovery.Query(ctx, quiet, []netip.AddrPort{addr})
		cancel()
		assert.ErrorContains(t, err, want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := discovery.Query(ctx, quiet, []netip.AddrPort{dead})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestAnUnchangedTickAllocatesNothing(t *testing.T) {
	rooms := []discovery.Room{{ID: 1, Name: "Den"}}
	a, addr := announce(t, quiet, rooms...)
	assert.Equal(t, addr, a.Addresses()[0].Addr)
	assert.Zero(t, testing.AllocsPerRun(10000, func() { a.SetRooms(rooms); a.Addresses() }))
}

func TestAnUnknownInterfaceIsRefused(t *testing.T) {
	_, err := discovery.Browse(discovery.Config{Interfaces: []string{"eht0"}})
	assert.ErrorContains(t, err, `no network interface named "eht0". This device has: lo`)
}

func as(app string) discovery.Config { return discovery.Config{App: app, Interfaces: quiet.Interfaces} }

func TestApplicationsListOnlyTheirOwnRooms(t *testing.T) {
	if !lantest.Isolated(t) {
		return
	}
	apps := []string{"", "Tag", "Tag 2"}
	var browsers []*discovery.Browser
	var addrs []netip.AddrPort
	for i, app := range apps {
		cfg := as(app)
		cfg.Beacon = true
		_, addr := announce(t, cfg, discovery.Room{ID: uint64(i + 1), Name: "of " + app + "."})
		b, err := discovery.Browse(cfg)
		require.NoError(t, err)
		defer b.Close()
		browsers, addrs = append(browsers, b), append(addrs, addr)
	}
	for _, b := range browsers {
		for _, addr := range addrs {
			b.Remember(addr.String())
		}
	}
	time.Sleep(2500 * time.Millisecond) // by now a host that announces but does not answer would have a row too
	for i, b := range browsers {
		awaitRows(t, b, "of "+apps[i]+". 0 [beacon remembered]")
	}
}

func TestOnlyTheSameApplicationAnswersAQuery(t *testing.T) {
	t.Parallel()
	const longest = "The Longest Of All"
	rooms := make([]discovery.Room, 100) // their pages fill whole packets
	for i := range rooms {
		rooms[i] = discovery.Room{ID: uint64(i + 1), Name: strings.Repeat("x", i%60+1)}
	}
	ask := func(host, guest string, patience time.Duration) ([]discovery.Host, error) {
		_, addr := announce(t, as(host), rooms...)
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		return discovery.Query(ctx, as(guest), []netip.AddrPort{addr})
	}
	for host, guest := range map[string]string{"": "Dark Cosmos", "Tag": "tag", longest: longest} {
		hosts, err := ask(host, guest, lantest.Patience)
		require.NoError(t, err)
		assert.Len(t, hosts, len(rooms))
	}
	for host, guest := range map[string]string{"": "Tag", "Tag": "", "Tag 2": "Tag"} {
		_, err := ask(host, guest, 300*time.Millisecond)
		assert.ErrorContains(t, err, "No answer", "%q asked by %q", host, guest)
	}
}

func TestABadIdentityIsRefused(t *testing.T) {
	conn, addr := listen(t)
	for _, app := range []string{" ", "2048", "my.game", "Zoë", "tag-", "a--b", "tag\n", "SixteenLettersXY"} {
		want := fmt.Sprintf("%q can't be an application's identity", app)
		_, err := discovery.Announce(as(app), udpSocket{conn}, int(addr.Port()), nil)
		assert.ErrorContains(t, err, want)
		_, err = discovery.Browse(as(app))
		assert.ErrorContains(t, err, want)
		_, err = discovery.Query(t.Context(), as(app), []netip.AddrPort{addr})
		assert.ErrorContains(t, err, want)
	}
}

func TestOnlyDarkCosmosIsToldOfItsFlag(t *testing.T) {
	name, err := discovery.ParseAddress("den.local")
	require.NoError(t, err)
	_, err = discovery.Resolve(t.Context(), quiet, name)
	assert.ErrorContains(t, err, "--interface lo keeps everything on this machine")
	_, err = discovery.Resolve(t.Context(), as("Tag"), name)
	assert.ErrorContains(t, err, `"lo" keeps everything on this machine. Use localhost, or choose another interface.`)
}
