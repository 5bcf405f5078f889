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
	conn, err := netif.Listen(quiet.Interfaces, 0)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn.(*net.UDPConn), netif.Unmap(conn.LocalAddr().(*net.UDPAddr).AddrPort())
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
