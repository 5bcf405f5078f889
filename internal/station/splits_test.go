package station

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/lobby"
	"darkcosmos/netplay"
)

var (
	takesOver   = netplay.GuestOptions{OnHostLoss: netplay.TakeOverOnLoss}
	asTheWindow = netplay.GuestOptions{OnHostLoss: netplay.TakeOverIfConfirmed}
)

// neverSplit fails the test at the first beat at which two devices host.
func (w *world) neverSplit() {
	w.afterBeat = func(*device) {
		if len(w.those(hosting)) > 1 {
			w.t.Fatalf("the run has split\n%s", w.transcript())
		}
	}
}

// unite waits for all to fly under one host, and returns them with the host first.
func (w *world) unite(limit time.Duration) []*device {
	w.t.Helper()
	w.until(limit, "all fly under one host", func() bool {
		return w.united() && len(w.those(func(d *device) bool { return alive(d) && !flying(d)() })) == 0
	})
	return append(w.those(hosting), w.those(func(d *device) bool { return alive(d) && !hosting(d) })...)
}

func part(side, otherSide []*device, cut bool) {
	for _, a := range side {
		for _, b := range otherSide {
			a.cut(b, cut)
		}
	}
}

func merged(d *device) bool {
	changes := all[netplay.HostChanged](d)
	return len(changes) > 0 && changes[len(changes)-1].Merged
}

func TestHandOverToAStalledSuccessorLeavesOneHost(t *testing.T) {
	for _, firewalls := range []bool{false, true} {
		for stall := time.Duration(0); stall <= 3*time.Second; stall += 250 * time.Millisecond {
			w := newWorld(t, 1, wifi)
			w.firewalls = firewalls
			crew := w.crew(2, netplay.RoomOptions{}, netplay.GuestOptions{})
			w.run(time.Second)
			crew[1].frozen = true
			crew[0].Leave(true)
			w.until(time.Second, "the host has left", gone(crew[0]))
			w.neverSplit()
			w.run(stall)
			crew[1].frozen = false
			w.finish(w.unite(3 * time.Second)...)
			assert.Len(t, w.those(alive), 2)
		}
	}
}

func TestDeviceWithNoNetworkSaysSoAndNeverHosts(t *testing.T) {
	w := newWorld(t, 1, wifi)
	crew := w.crew(2, netplay.RoomOptions{}, takesOver)
	guest := crew[1]
	w.neverSplit()
	w.run(time.Second)
	guest.isolated, guest.offline = true, true
	w.run(8 * time.Second)
	status := guest.Status()
	assert.Equal(t, netplay.LostNetwork, status.Lost)
	assert.False(t, status.CanTakeOver)
	assert.Error(t, guest.TakeOver())

	guest.isolated, guest.offline = false, false
	w.finish(w.unite(3 * time.Second)...)
	assert.Equal(t, uint8(1), last[netplay.Seated](guest).Seat)
	assert.Len(t, all[netplay.PilotJoined](crew[0]), 2)
}

func TestWindowGoesOnUnaskedOnlyWhenAnotherPilotHasLostTheHostToo(t *testing.T) {
	for guests, goesOn := range map[int]bool{1: false, 2: true} {
		w := newWorld(t, 1, wifi)
		crew := w.crew(guests, netplay.RoomOptions{}, asTheWindow)
		w.run(time.Second)
		crew[0].kill()
		w.run(lobby.SilenceTimeout + 2*time.Second)
		assert.Equal(t, goesOn, hosting(crew[1]))
		assert.Equal(t, !goesOn, crew[1].Status().CanTakeOver)
	}
}

func TestHostThatSleptIsToldAndJoinsInItsOwnShip(t *testing.T) {
	for _, guests := range []int{1, 2} {
		w := newWorld(t, 1, wifi)
		crew := w.crew(guests, netplay.RoomOptions{}, takesOver)
		sleeper := crew[0]
		w.run(time.Second)
		sleeper.frozen, sleeper.asleep, sleeper.isolated = true, true, true
		w.run(20 * time.Second)
		sleeper.frozen, sleeper.asleep, sleeper.isolated = false, false, false
		united := w.unite(healWithin)
		assert.Same(t, crew[1], united[0])
		assert.True(t, merged(sleeper))
		assert.Equal(t, uint8(0), sleeper.Status().Seat)
		w.finish(united...)
	}
}

func TestPartitionHealsTowardsTheSideThatShouldStay(t *testing.T) {
	for name, c := range map[string]struct{ withHost, stays int }{
		"more pilots with the first host": {withHost: 3, stays: 0},
		"more pilots with the successor":  {withHost: 1, stays: 1},
		"as many, so the later epoch":     {withHost: 2, stays: 2},
	} {
		// The seats have gone after the longer one, and the hosts must still look for each other.
		for _, apart := range []time.Duration{10 * time.Second, lobby.SeatHold + 20*time.Second} {
			t.Run(name+"/"+apart.String(), func(t *testing.T) {
				t.Parallel()
				w := newWorld(t, 1, wifi)
				w.firewalls = true
				crew := w.crew(3, netplay.RoomOptions{}, takesOver)
				w.run(time.Second)
				part(crew[:c.withHost], crew[c.withHost:], true)
				w.run(apart)
				require.Len(t, w.those(hosting), 2)
				part(crew[:c.withHost], crew[c.withHost:], false)
				united := w.unite(healWithin)
				require.Same(t, crew[c.stays], united[0])
				for i, d := range crew {
					assert.Equal(t, i < c.withHost != (c.stays == 0), merged(d), d.name)
				}
				w.finish(united...)
			})
		}
	}
}

func TestGuestThatIsOutOfSyncLeavesHostingToAnother(t *testing.T) {
	w := newWorld(t, 1, wan)
	crew := w.crew(2, netplay.RoomOptions{}, takesOver)
	w.run(time.Second)
	crew[1].Sim.Nudge()
	w.until(2*time.Second, "it notices", func() bool { return crew[1].Status().Syncing })
	crew[0].kill()
	united := w.unite(lobby.SilenceTimeout + healWithin)
	assert.Same(t, crew[2], united[0])
	w.finish(united...)
}

// The world fails the test if a device on another network dials an address of the LAN.
func TestRelayGuestFollowsUnderTheSameCodeAndSucceedsLast(t *testing.T) {
	w := newWorld(t, 1, wifi)
	w.useRelay = true
	host := w.host(netplay.RoomOptions{StartWith: 4})
	w.until(time.Second, "it has a code", func() bool { return host.code() != "" })
	code := host.code()
	far := w.join("far", host, netplay.GuestOptions{}, remote)
	w.until(2*time.Second, "it is seated", has[netplay.Seated](far))
	near, other := w.join("near", host, netplay.GuestOptions{}), w.join("other", host, netplay.GuestOptions{}, remote)
	w.until(5*time.Second, "the run starts", has[netplay.Started](host, far, near, other))
	w.neverSplit()

	for _, successors := range [][]string{{near.name}, {far.name, other.name}} {
		w.run(time.Second)
		host.Leave(true)
		w.until(time.Second, "the host has left", gone(host))
		host = w.unite(healWithin)[0]
		require.Contains(t, successors, host.name)
		assert.Equal(t, code, host.code())
	}
	w.finish(w.unite(0)...)
}

func TestRelayGuestKnowsWhetherTheRelayOrTheHostIsLost(t *testing.T) {
	for want, mishap := range map[netplay.Loss]func(*world){
		netplay.LostRelay: func(w *world) { w.relayDown = true },
		netplay.LostHost:  func(w *world) { w.devices[0].kill() },
	} {
		w := newWorld(t, 1, wifi)
		w.useRelay = true
		host := w.host(netplay.RoomOptions{StartWith: 2})
		w.until(time.Second, "it has a code", func() bool { return host.code() != "" })
		guest := w.join("far", host, asTheWindow, remote)
		w.until(2*time.Second, "it flies", flying(guest))
		mishap(w)
		w.run(15 * time.Second)
		assert.Equal(t, want, guest.Status().Lost)
		assert.False(t, hosting(guest))
	}
}

// The host's link to the relay is left working one way, and the guest asks for the room every second.
// So how the two meet depends on where in that second the host wakes.
func TestRelayGuestIsBackSoonWheneverItsHostWakes(t *testing.T) {
	t.Parallel()
	for sleep := 3 * time.Second; sleep < 4*time.Second; sleep += 50 * time.Millisecond {
		t.Run(sleep.String(), func(t *testing.T) {
			w := newWorld(t, 1, wan)
			w.useRelay = true
			host := w.host(netplay.RoomOptions{StartWith: 3, OnHostLoss: netplay.TakeOverOnLoss}, sofa(2))
			w.until(time.Second, "it has a code", func() bool { return host.code() != "" })
			far := w.join("far", host, takesOver, remote)
			w.until(5*time.Second, "it flies", flying(far))
			w.relayDown = true
			w.run(250 * time.Millisecond)
			host.frozen, host.asleep = true, true
			w.run(sleep)
			host.frozen, host.asleep, w.relayDown = false, false, false
			w.run(healWithin)
			require.True(t, w.united(), w.transcript())
		})
	}
}

func TestClosingOnePartOfARunLeavesItsCodeToTheOther(t *testing.T) {
	w := newWorld(t, 1, wifi)
	w.useRelay = true
	host := w.host(netplay.RoomOptions{StartWith: 2})
	w.until(time.Second, "it has a code", func() bool { return host.code() != "" })
	code, far := host.code(), w.join("far", host, takesOver, remote)
	w.until(2*time.Second, "it flies", flying(far))
	far.isolate(true)
	w.run(8 * time.Second)
	host.Leave(false)
	w.run(time.Second)
	far.isolate(false)
	w.until(10*time.Second, "it goes on", func() bool { return hosting(far) })
	w.run(time.Second)
	assert.Equal(t, code, far.code())
}
