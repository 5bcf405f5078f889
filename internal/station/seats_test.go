package station

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
)

func TestSeatAndMarkOutlastADropInTheLobby(t *testing.T) {
	for name, meanwhile := range map[string]func(*netplay.Room){
		"nothing happens": func(*netplay.Room) {},
		"the run starts":  func(r *netplay.Room) { require.NoError(t, r.Start()) },
		"the room closes": func(r *netplay.Room) { r.Lobby().SetClosed(true) },
	} {
		w := newWorld(t, 1, wifi)
		host := w.host(netplay.RoomOptions{})
		guest := w.join("a", host, asTheWindow)
		w.run(time.Second)
		guest.isolate(true)
		w.run(6 * time.Second)
		seat := host.Status().Roster.Seats[1]
		require.True(t, seat.Taken && seat.Away && seat.Ready, name)
		meanwhile(host.room())
		w.run(time.Second)

		guest.isolate(false)
		w.until(3*time.Second, name, func() bool { return !host.Status().Roster.Seats[1].Away })
		if !host.inRun() {
			require.NoError(t, host.room().Start(), name)
		}
		w.until(2*time.Second, name, flying(guest))
		assert.Equal(t, uint8(1), guest.Status().Seat, name)
		w.finish(host, guest)
	}
}

func TestPlainJoinAfterACrashGetsItsOwnShip(t *testing.T) {
	for _, guests := range []int{1, 3} {
		for _, withTicket := range []bool{false, true} {
			w := newWorld(t, 1, wifi)
			crew := w.crew(guests, netplay.RoomOptions{PasswordKey: lobby.PasswordKey("owl", 7)}, netplay.GuestOptions{Password: "owl"})
			crew[0].room().Lobby().SetClosed(true)
			w.run(time.Second)
			crew[1].kill()
			var options netplay.GuestOptions
			if withTicket {
				options.Tickets = crew[1].tickets()
			}
			back := w.join("a", crew[0], options, sameDevice(crew[1]))
			w.until(4*time.Second, "it flies", flying(back))
			assert.Equal(t, uint8(1), back.Status().Seat)
			taken := slices.DeleteFunc(back.view().Roster.Seats[:], func(m lobby.Member) bool { return !m.Taken })
			assert.Len(t, taken, guests+1)
		}
	}
}

func TestSecondCopyOnADeviceEvictsNobody(t *testing.T) {
	w := newWorld(t, 1, wifi)
	crew := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{})
	twin := w.join("a", crew[0], netplay.GuestOptions{Tickets: crew[1].tickets()}, sameDevice(crew[1]))
	w.until(2*time.Second, "it flies", flying(twin))
	assert.Equal(t, uint8(2), twin.Status().Seat)
	w.finish(crew[0], crew[1], twin)
}

func TestLastWordsOfACrashedCopyDoNotPassForASecondOne(t *testing.T) {
	w := newWorld(t, 1, lan)
	crew := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{})
	w.link.Delay = 300 * time.Millisecond
	w.run(time.Second)
	crew[1].frozen = true // what it has sent is still on its way
	w.link = lan
	back := w.join("a", crew[0], netplay.GuestOptions{}, sameDevice(crew[1]))
	w.until(4*time.Second, "it flies", flying(back))
	assert.Equal(t, uint8(1), back.Status().Seat)
}

// asks waits for the host to be asked one thing.
func (w *world) asks(host *device) lobby.Ask {
	w.t.Helper()
	w.until(2*time.Second, "the host is asked", func() bool { return len(host.Status().Asks) == 1 })
	return host.Status().Asks[0]
}

func (w *world) answer(host *device, agreed bool) {
	w.t.Helper()
	require.NoError(w.t, host.room().Lobby().Answer(w.net.Now, w.asks(host).Peer, agreed))
}

func TestParkedShipGoesToAnotherDeviceOnlyWithConsent(t *testing.T) {
	w := newWorld(t, 1, wifi)
	crew := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{})
	host := crew[0]
	w.run(time.Minute)
	host.Autopilot = false // which would answer
	crew[1].kill()
	w.run(6 * time.Second)
	upgrades := host.Sim.Pilot(1).Upgrades

	offer := w.refused(w.join("phone", host, netplay.GuestOptions{Offers: true}), lobby.ShipsWait)
	assert.Equal(t, []lobby.Ship{{Seat: 1, Name: "a"}}, offer.Ships)

	declined := w.join("stranger", host, netplay.GuestOptions{Claim: "a"})
	w.answer(host, false)
	w.until(2*time.Second, "it flies", flying(declined))
	assert.Equal(t, uint8(2), declined.Status().Seat)
	assert.Contains(t, last[netplay.Notice](declined).Text, "kept the ship of a")

	phone := w.join("phone", host, netplay.GuestOptions{Claim: "A"})
	assert.Equal(t, "phone", w.asks(host).From)
	w.run(10 * time.Second)
	require.NotNil(t, phone.Status().Asking)
	w.answer(host, true)
	w.until(2*time.Second, "it flies", flying(phone))
	assert.Equal(t, uint8(1), phone.Status().Seat)
	for i, level := range phone.Sim.Pilot(1).Upgrades {
		assert.GreaterOrEqual(t, level, upgrades[i])
	}

	w.refused(w.join("a", host, netplay.GuestOptions{Rejoin: true, Tickets: crew[1].tickets()}), lobby.SeatGone)
	w.finish(host, declined, phone)
}

// resumed returns a new host of a full run, whose guests are gone.
func (w *world) resumed(adjust ...func(*device)) *device {
	crew := w.crew(3, netplay.RoomOptions{}, netplay.GuestOptions{})
	w.run(time.Second)
	saved, err := crew[0].Save()
	require.NoError(w.t, err)
	for _, d := range crew {
		d.kill()
	}
	host := w.host(netplay.RoomOptions{Resume: Resumable(saved)}, adjust...)
	require.NoError(w.t, host.room().Start())
	return host
}

func TestSavedShipWaitsUntilTheHostGivesItOrItsSeatAway(t *testing.T) {
	w := newWorld(t, 1, lan)
	host := w.resumed()
	w.run(lobby.SeatHold + 10*time.Second)
	host.Autopilot = false
	assert.Empty(t, all[netplay.PilotLeft](host))

	turnedDown := w.join("b", host, netplay.GuestOptions{Claim: "b"})
	w.answer(host, false)
	w.refused(turnedDown, lobby.Declined)

	b := w.join("b", host, netplay.GuestOptions{Claim: "b"})
	w.answer(host, true)
	w.until(2*time.Second, "it flies", flying(b))
	assert.Equal(t, uint8(2), b.Status().Seat)

	newcomer := w.join("new", host, netplay.GuestOptions{})
	ask := w.asks(host)
	assert.True(t, ask.SeatOnly)
	w.answer(host, true)
	w.until(2*time.Second, "it flies", flying(newcomer))
	assert.Equal(t, "new", host.Status().Roster.Seats[ask.Ship.Seat].Name)
	w.finish(host, b, newcomer)
}

func TestNewRunAfterAResumedOneHasTodaysNameAndPurchases(t *testing.T) {
	w := newWorld(t, 1, lan)
	setup := game.Setup{Boosts: [game.BoostCount]uint8{1}}.Encode()
	host := w.resumed(func(d *device) { d.Pilot.Name, d.Pilot.Setup = "renamed", setup })
	w.run(time.Second)
	assert.NotEqual(t, setup, host.Status().Run.Start.Pilots[0].Setup)
	w.finish(host)
	w.run(time.Second)
	require.NoError(t, host.room().Start())
	pilot := host.Status().Run.Start.Pilots[0]
	assert.Equal(t, "renamed", pilot.Name)
	assert.Equal(t, setup, pilot.Setup)
}

func TestDeviceCannotGoByAFriendsFingerprint(t *testing.T) {
	w := newWorld(t, 1, lan)
	host := w.host(netplay.RoomOptions{})
	friend := w.join("friend", host, netplay.GuestOptions{})
	member := w.add("member")
	member.Fingerprint = friend.Fingerprint
	member.Join(w.net.Now, member, netplay.Target{Address: host.address}, netplay.GuestOptions{}, false)
	assert.Contains(t, w.refused(member, lobby.BadHello).Message, "did not prove the key")

	honest := w.join("member", host, netplay.GuestOptions{}, sameDevice(member))
	w.until(time.Second, "it is seated", has[netplay.Seated](honest))
	require.NoError(t, host.room().Lobby().Kick(w.net.Now, honest.Status().Seat))
	friend.Leave(false)
	w.refused(w.join("member", host, netplay.GuestOptions{}, sameDevice(member)), lobby.Banned)
	back := w.join("friend", host, netplay.GuestOptions{}, sameDevice(friend))
	w.until(time.Second, "the friend is seated", has[netplay.Seated](back))
}
