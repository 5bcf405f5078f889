package station

import (
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"darkcosmos/discovery"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/game"
	"darkcosmos/internal/lan/netif"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// live is a Station on loopback, with the real clock.
type live struct {
	*Station
	t        *testing.T
	mu       sync.Mutex
	troubles []string // notices and desyncs
}

func (l *live) optionsIn(dir string) Options {
	return Options{
		Name: "Den", DataDir: dir, Content: loadContent(l.t, "enemy.gold_percent=100", "wave.first_per_minute=3000", "spawn.enemy_distance=200"),
		Discovery: discovery.Config{Interfaces: []string{"lo"}}, Autopilot: true,
		OnEvent: func(e Event) {
			l.mu.Lock()
			defer l.mu.Unlock()
			switch e := e.(type) {
			case netplay.Notice:
				l.troubles = append(l.troubles, e.Text)
			case Desync:
				l.troubles = append(l.troubles, e.Difference.Field)
			}
		},
	}
}

func (l *live) opened(n *Station, err error) *live {
	require.NoError(l.t, err)
	l.Station = n
	l.t.Cleanup(func() { _ = l.leave() })
	return l
}

func (l *live) leave() error {
	l.Leave(false)
	return l.Wait()
}

func liveHost(t *testing.T, dir string, h HostOptions) *live {
	probe, err := netif.Listen([]string{"lo"}, 0)
	require.NoError(t, err)
	h.Port = int(netip.MustParseAddrPort(probe.LocalAddr().String()).Port())
	require.NoError(t, probe.Close())
	l := &live{t: t}
	return l.opened(Host(l.optionsIn(dir), h))
}

func liveJoin(t *testing.T, dir string, to netip.AddrPort, options netplay.GuestOptions) *live {
	l := &live{t: t}
	return l.opened(Join(l.optionsIn(dir), JoinOptions{Candidates: []netip.AddrPort{to}, GuestOptions: options}))
}

func (l *live) await(what string, condition func(*View) bool) *View {
	l.t.Helper()
	var v View
	for start := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		if l.Read(&v); condition(&v) {
			return &v
		}
		require.Less(l.t, time.Since(start), 30*time.Second, "%s (%v)", what, v.Err)
	}
}

func (l *live) address() netip.AddrPort {
	return l.await("an address", func(v *View) bool { return len(v.Addresses) > 0 }).Addresses[0].Addr
}

func TestNodesPlayBankAndLeaveNothingRunning(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	host, dir := liveHost(t, t.TempDir(), HostOptions{}), t.TempDir()
	require.NoError(t, host.SetPassword("open"))
	var rejection *netplay.Rejection
	require.ErrorAs(t, liveJoin(t, dir, host.address(), netplay.GuestOptions{}).Wait(), &rejection)
	assert.Equal(t, lobby.WrongPassword, rejection.Reason)

	guest := liveJoin(t, dir, host.address(), netplay.GuestOptions{Password: "open"})
	guest.await("the lobby", func(v *View) bool { return v.Phase == netplay.InLobby })
	assert.ErrorIs(t, guest.Start(), netplay.ErrNotHost)
	require.NoError(t, guest.Wish(true, game.Setup{Hull: game.Bulwark}))
	require.NoError(t, guest.Say("hi"))
	host.await("the chat", func(v *View) bool { return len(v.Chat) == 1 })
	require.NoError(t, host.Start())
	v := guest.await("gold", func(v *View) bool { return v.Phase == netplay.Flying && v.Sim.Pilot(1).Gold > 0 })
	assert.Equal(t, game.Bulwark, v.Sim.Pilot(1).Hull)

	require.NoError(t, host.leave())
	assert.ErrorContains(t, guest.Wait(), "closed the room")
	v = guest.await("the end", func(v *View) bool { return v.Phase == netplay.Gone })
	banked, err := profile.Open(dir).Load()
	require.NoError(t, err)
	assert.Equal(t, v.Sim.Pilot(1).Gold, banked.Gold)
	assert.ErrorIs(t, guest.Say("anyone?"), netplay.ErrNotInRoom)
	assert.Empty(t, guest.troubles)
}

func TestChangedCertificateAndDamagedFileArePointedOut(t *testing.T) {
	hostDir, dir := t.TempDir(), t.TempDir()
	visit := func() (hostNotices, guestNotices string) {
		host := liveHost(t, hostDir, HostOptions{})
		guest := liveJoin(t, dir, host.address(), netplay.GuestOptions{})
		guest.await("the lobby", func(v *View) bool { return v.Phase == netplay.InLobby })
		require.NoError(t, guest.leave())
		require.NoError(t, host.leave())
		return strings.Join(host.troubles, ""), strings.Join(guest.troubles, "")
	}
	visit()
	_, notices := visit()
	assert.Empty(t, notices)

	require.NoError(t, os.WriteFile(filepath.Join(hostDir, "secrets.toml"), []byte("format = 1\nidentity = 'x'"), 0o600))
	damaged, changed := visit()
	assert.Contains(t, damaged, "secrets.toml.damaged-1")
	assert.Contains(t, changed, "certificate")
}

func TestJoinCanBeCancelled(t *testing.T) {
	silent, err := netif.Listen([]string{"lo"}, 0)
	require.NoError(t, err)
	defer func() { _ = silent.Close() }()
	guest := liveJoin(t, t.TempDir(), netip.MustParseAddrPort(silent.LocalAddr().String()), netplay.GuestOptions{})
	assert.NoError(t, guest.leave(), "left to time out, it would fail")
}

func TestSlowGameReadsAsSuchInThePacingLog(t *testing.T) {
	dir := t.TempDir()
	host := liveHost(t, dir, HostOptions{Ticks: 90})
	require.NoError(t, host.do(func() error {
		emit := host.core.Emit
		host.core.Emit = func(e Event) {
			if _, inBeat := e.(Checkpoint); inBeat {
				time.Sleep(5 * session.Interval)
			}
			emit(e)
		}
		return nil
	}))
	require.NoError(t, host.Start())
	host.await("the end", func(v *View) bool { return v.Result != nil })
	require.NoError(t, host.leave())
	log, err := os.ReadFile(filepath.Join(dir, "logs", "pacing.log"))
	require.NoError(t, err)
	assert.Regexp(t, `the game is slow" .* inside_max_ms=(8|9|\d\d)\d`, string(log))
}
