//go:build !js

package station

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/websock/site"
	"darkcosmos/internal/websock/socket"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// phone is a controller page on a real socket, with a thumb that stays on its stick.
type phone struct {
	t     *testing.T
	ws    *socket.Socket
	heard atomic.Value // the last message
}

func dialPhone(t *testing.T, address, name string, x, y int) *phone {
	ws, err := socket.Dial(t.Context(), "ws://"+address+site.ControllerSocket, nil)
	require.NoError(t, err)
	p := &phone{t: t, ws: ws}
	p.heard.Store("")
	require.NoError(t, p.say(`{"do":"hello","name":%q,"token":"%.3sAAAAAAAAAAAAAAAAAAA=="}`, name, name))
	go func() {
		defer ws.Abort()
		for frame, err := ws.Read(t.Context()); err == nil; frame, err = ws.Read(t.Context()) {
			p.heard.Store(string(frame.Data))
		}
	}()
	go func() {
		for p.say(`{"do":"stick","x":%d,"y":%d}`, x, y) == nil {
			time.Sleep(50 * time.Millisecond)
		}
	}()
	return p
}

func (p *phone) say(format string, args ...any) error {
	return p.ws.Write(p.t.Context(), socket.Frame{Text: true, Data: fmt.Appendf(nil, format, args...)})
}

func (p *phone) hears(text string) {
	p.t.Helper()
	require.EventuallyWithT(p.t, func(t *assert.CollectT) {
		assert.Contains(t, p.heard.Load(), text)
	}, 30*time.Second, 5*time.Millisecond)
}

// awaitFlight waits for a row in which the ship of that name flies that way.
func (l *live) awaitFlight(name string, way uint8) {
	l.t.Helper()
	l.await(name+" in flight", func(v *View) bool {
		for seat, in := range v.Last.Inputs {
			if ship := v.Sim.Pilot(uint8(seat)); ship.Present && ship.Name == name {
				return in == session.Input{Moving: true, Move: way}
			}
		}
		return false
	})
}

func TestFourPhonesFlyAtAScreenAndTheAutopilotLeavesThemAlone(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	host := liveHost(t, t.TempDir(), HostOptions{Screen: true})
	address := host.address().String()
	var phones []*phone
	for _, name := range []string{"Ada", "Ben", "Cyd", "Dee"} {
		p := dialPhone(t, address, name, 0, 1)
		p.hears(`"lobby"`)
		phones = append(phones, p)
	}
	dialPhone(t, address, "Eve", 0, 0).hears("5 pilots, and the room has 4 seats")
	require.NoError(t, host.Start())
	host.awaitFlight("Dee", 64)
	phones[0].hears(`"ship"`)
	v := host.await("four controllers", func(v *View) bool { return v.Controllers == [4]bool{true, true, true, true} })
	for range 30 {
		time.Sleep(session.Interval)
		host.Read(v)
		assert.Contains(t, []session.Input{{Moving: true, Move: 64}, {}}, v.Last.Inputs[0])
	}

	require.NoError(t, host.Kick(v.Locals[0].Seat))
	phones[3].hears(`"kicked"`)
	require.NoError(t, host.RemovePilot(1))
	_, err := host.AddPilot(session.Pilot{Name: "Pad"})
	require.NoError(t, err)
	phones[0].hears(`"removed"`)
	require.NoError(t, host.leave())
	phones[1].hears(`"gone"`)
}

func TestMenuKeysAreBoundedAndGoWithTheHostsLeave(t *testing.T) {
	var s Station
	s.menus.press("Up")
	assert.Empty(t, s.ControllerKeys())
	s.LetControllersWorkMenus(true)
	for range 2 * maxMenuKeys {
		s.menus.press("Up")
	}
	assert.Len(t, s.ControllerKeys(), maxMenuKeys)
	assert.Empty(t, s.ControllerKeys())
	s.menus.press("Up")
	s.LetControllersWorkMenus(false)
	assert.Empty(t, s.ControllerKeys())
}

// splitRun returns two hosts of one run, which each of its pilots has resumed.
func splitRun(t *testing.T) (hosts [2]*live) {
	dirs := [2]string{t.TempDir(), t.TempDir()}
	first := liveHost(t, dirs[0], HostOptions{})
	second := liveJoin(t, dirs[1], first.address(), netplay.GuestOptions{})
	second.await("the lobby", func(v *View) bool { return v.Phase == netplay.InLobby })
	require.NoError(t, first.Start())
	var saved [2]*saves.Run
	for i, l := range []*live{first, second} {
		l.await("the run", func(v *View) bool { return v.Phase == netplay.Flying })
		path, err := l.Save("")
		require.NoError(t, err)
		saved[i], err = saves.Read(path)
		require.NoError(t, err)
	}
	require.NoError(t, first.leave())
	<-second.Done()
	for i, dir := range dirs {
		hosts[i] = liveHost(t, dir, HostOptions{Resume: saved[i]})
		require.NoError(t, hosts[i].Start())
	}
	return hosts
}

// yieldedHost is a device that has hosted a phone, and is now the guest of another that has one too.
type yieldedHost struct {
	*live
	winner        *live
	address, name string
	phone         *phone
}

func mergeTwoHosts(t *testing.T) yieldedHost {
	hosts, names := splitRun(t), [2]string{"Ada", "Ben"}
	var addresses [2]string
	var phones [2]*phone
	for i, host := range hosts {
		addresses[i] = host.address().String()
		phones[i] = dialPhone(t, addresses[i], names[i], 0, 1)
		host.awaitFlight(names[i], 64)
	}
	yielded := -1
	require.Eventually(t, func() bool {
		for i, host := range hosts {
			other := netplay.Target{Address: addresses[1-i], Fingerprint: hosts[1-i].core.Fingerprint}
			if host.asHost(func(*netplay.Room) error { return nil }) != nil {
				yielded = i
			}
			host.loop.Post(func() { host.core.Sighted(other) })
		}
		return yielded >= 0
	}, 30*time.Second, 100*time.Millisecond)
	hosts[1-yielded].awaitFlight(names[yielded], 64)
	return yieldedHost{hosts[yielded], hosts[1-yielded], addresses[yielded], names[yielded], phones[yielded]}
}

func TestAControllerComesBackToADeviceThatHasYieldedTheHostRole(t *testing.T) {
	y := mergeTwoHosts(t)
	y.phone.ws.Abort()
	back := dialPhone(t, y.address, y.name, -1, 0)
	y.winner.awaitFlight(y.name, 128)

	require.NoError(t, back.say(`{"do":"leave"}`))
	assert.Eventually(t, func() bool {
		response, err := http.Head("http://" + y.address)
		return err != nil || response.Body.Close() != nil
	}, 30*time.Second, 20*time.Millisecond, "a guest with no controller serves no page")
}

func TestAControllerFliesOnWhenTheHostRoleComesBackAndInTheNextRun(t *testing.T) {
	y := mergeTwoHosts(t)
	y.winner.Leave(true)
	again := y.await("the host role", func(v *View) bool { return v.Hosting && len(v.Addresses) > 0 })
	y.await("rows of its own", func(v *View) bool { return v.Sim.Status().Tick > again.Sim.Status().Tick })
	y.awaitFlight(y.name, 64)

	require.NoError(t, y.Stop())
	y.phone.hears(`"lobby"`)
	dialPhone(t, y.address, "Cyd", 1, 0).hears(`"lobby"`)
	require.NoError(t, y.Start())
	y.awaitFlight("Cyd", 0)
	y.awaitFlight(y.name, 64)
	y.phone.hears(`"ship"`)
}

func TestANewControllerHasWhatTheDeviceHasBoughtSinceItOpened(t *testing.T) {
	dir := t.TempDir()
	host := liveHost(t, dir, HostOptions{Screen: true})
	require.NoError(t, host.Start())
	_, err := profile.Open(dir).Bank("earlier", 100_000)
	require.NoError(t, err)
	_, err = profile.Open(dir).Buy("armour")
	require.NoError(t, err)
	dialPhone(t, host.address().String(), "Ada", 0, 0).hears(`"maxHealth":108`)
}
