package station

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

var takeOver = netplay.GuestOptions{OnHostLoss: netplay.TakeOverOnLoss}

func byHand(d *device) { d.Autopilot = false }

// sofas starts a run in which a host and one guest bring that many pilots.
func (w *world) sofas(hostPilots, guestPilots int, adjust ...func(*device)) (host, guest *device) {
	room := netplay.RoomOptions{StartWith: hostPilots + guestPilots, OnHostLoss: netplay.TakeOverOnLoss}
	host = w.host(room, append(adjust, sofa(hostPilots))...)
	guest = w.join("Loft", host, takeOver, append(adjust, sofa(guestPilots))...)
	w.until(10*time.Second, "the run starts", has[netplay.Started](host, guest))
	return host, guest
}

// inPlay holds once exactly those seats have a ship that is not parked.
func inPlay(d *device, seats ...uint8) func() bool {
	return func() bool {
		var found session.SeatSet
		for seat := range uint8(session.Seats) {
			if ship := d.Sim.Pilot(seat); ship.Present && !ship.Parked {
				found |= session.SeatsOf(seat)
			}
		}
		return found == session.SeatsOf(seats...)
	}
}

func TestEachPilotOfADeviceSteersItsOwnShipOverOneConnection(t *testing.T) {
	w := newWorld(t, 1, wifi)
	host, guest := w.sofas(2, 2, byHand)
	assert.Equal(t, lobby.Places{2, 3, session.NoSeat, session.NoSeat}, last[netplay.Seated](guest).Places)
	assert.Equal(t, 1, host.room().Connections())
	for place := range 2 {
		host.held[place] = session.Input{Moving: true, Move: uint8(10 + place)}
		guest.held[place] = session.Input{Moving: true, Move: uint8(20 + place)}
	}
	w.run(time.Second)
	for seat, want := range []uint8{10, 11, 20, 21} {
		assert.Equal(t, want, host.Status().Last.Inputs[seat].Move, "seat %d", seat)
	}
	assert.Equal(t, "Loft 2", host.Sim.Pilot(3).Name)
	w.finish(host, guest)
}

func TestPilotsAreAdmittedTogetherOrNotAtAll(t *testing.T) {
	w := newWorld(t, 1, lan)
	host := w.host(netplay.RoomOptions{}, sofa(2))
	three := w.join("Loft", host, takeOver, sofa(3))
	w.until(time.Second, "it is refused", gone(three))
	require.ErrorContains(t, three.err(), "this device brings 3 pilots, and the room has 2 free seats")
	taken, _ := host.view().Roster.Count()
	assert.Equal(t, 2, taken)

	two := w.join("Loft", host, takeOver, sofa(2))
	w.until(time.Second, "it is seated", has[netplay.Seated](two))
	_, err := host.AddPilot(session.Pilot{Name: "Fifth"})
	require.ErrorContains(t, err, "No seat is free for Fifth: that would make 5 pilots, and the room has 4 seats.")
	place, err := two.AddPilot(session.Pilot{Name: "Fifth"})
	require.NoError(t, err)
	w.until(time.Second, "the guest hears why not", has[netplay.Unseated](two))
	assert.Equal(t, lobby.Full, last[netplay.Unseated](two).Why.Reason)
	assert.False(t, two.Status().Locals[place].Here)
}

func TestAClosedRoomTakesNoFurtherPilot(t *testing.T) {
	w := newWorld(t, 1, lan)
	host, guest := w.sofas(1, 1)
	host.room().Lobby().SetClosed(true)
	_, err := guest.AddPilot(session.Pilot{Name: "Late"})
	require.NoError(t, err)
	w.until(time.Second, "the guest hears why not", has[netplay.Unseated](guest))
	assert.Equal(t, lobby.Closed, last[netplay.Unseated](guest).Why.Reason)
}

func TestPilotsComeRestAndGoDuringARun(t *testing.T) {
	w := newWorld(t, 2, wan)
	host, guest := w.sofas(1, 1)
	for i, d := range []*device{host, guest} {
		other := []*device{guest, host}[i]
		place, err := d.AddPilot(session.Pilot{Name: "Pad"})
		require.NoError(t, err)
		w.until(2*time.Second, "its ship enters", inPlay(other, 0, 1, 2))
		assert.Equal(t, netplay.PilotJoined{Seat: 2, Name: "Pad"}, last[netplay.PilotJoined](other))

		require.NoError(t, d.RestPilot(place, true))
		w.until(2*time.Second, "it is parked", inPlay(other, 0, 1))
		w.run(lobby.SeatHold + time.Second)
		require.NoError(t, d.RestPilot(place, false))
		w.until(2*time.Second, "it is back", inPlay(other, 0, 1, 2))

		require.NoError(t, d.RemovePilot(place))
		w.until(2*time.Second, "it has left", func() bool { return !other.Sim.Pilot(2).Present })
		assert.True(t, inPlay(other, 0, 1)())
	}
	w.finish(host, guest)
}

func TestAPressOfAPilotWhoLeftDoesNotActForTheNext(t *testing.T) {
	w := newWorld(t, 2, wan)
	host, guest := w.sofas(1, 2, byHand)
	guest.held[1].Dash = true
	w.run(time.Second)
	require.NoError(t, guest.RemovePilot(1))
	guest.held[1].Dash = false
	w.until(time.Second, "it has left", inPlay(host, 0, 1))
	_, err := guest.AddPilot(session.Pilot{Name: "Next"})
	require.NoError(t, err)
	w.afterBeat = func(*device) { require.False(t, host.Status().Last.Inputs[2].Dash) }
	w.run(2 * time.Second)
	assert.True(t, inPlay(host, 0, 1, 2)())
}

func TestAllPilotsOfADeviceChooseAtOnceAndTheirGoldIsBankedOnce(t *testing.T) {
	w := newWorld(t, 3, lan, "level.first_experience=1", "enemy.gold_percent=100", "spawn.enemy_distance=200")
	host, guest := w.sofas(1, 3)
	w.until(time.Minute, "there is gold and a level-up", func() bool { return host.Sim.Pilot(1).Gold > 0 && host.Sim.LevelUps() > 3 })
	w.finish(host, guest)
	assert.Equal(t, guest.Sim.Pilot(1).Gold, last[Earned](guest).Gold)
	assert.Equal(t, last[Earned](host).Gold, last[Earned](guest).Gold)
}

func TestASofaComesBackWholeAndCanTakeOver(t *testing.T) {
	w := newWorld(t, 4, wifi)
	host, guest := w.sofas(2, 2)
	guest.isolated = true
	w.until(6*time.Second, "both are parked", inPlay(host, 0, 1))
	require.NoError(t, guest.RestPilot(1, true), "a gamepad drops out while the link is down")
	guest.isolated = false
	w.until(10*time.Second, "one run again", func() bool { return w.united() && inPlay(guest, 0, 1, 2)() })
	require.NoError(t, guest.RestPilot(1, false))
	w.until(5*time.Second, "all fly", inPlay(host, 0, 1, 2, 3))

	leaver, stayer := host, guest
	if guest.room() != nil {
		leaver, stayer = guest, host
	}
	seats := stayer.Status().Places()
	leaver.Leave(true)
	w.until(5*time.Second, "only the other sofa flies", inPlay(stayer, seats[0], seats[1]))
	w.finish(stayer)
}

func TestARestartedDeviceFindsItsOtherShipsWaiting(t *testing.T) {
	w := newWorld(t, 4, lan)
	host, before := w.sofas(1, 3)
	before.kill()
	again := w.join("Loft", host, netplay.GuestOptions{Tickets: before.tickets()}, sameDevice(before))
	w.until(5*time.Second, "its first pilot is back", func() bool { return again.started && inPlay(again, 0, 1)() })
	assert.False(t, host.Status().Seeking, "the device of the ships that wait is here")
	_, err := again.AddPilot(session.Pilot{Name: "Loft 3"})
	require.NoError(t, err)
	w.until(time.Second, "the third has its own ship", inPlay(host, 0, 1, 3))
	w.finish(host, again)
}

func TestSofasResumeASavedRun(t *testing.T) {
	w := newWorld(t, 5, lan)
	host, guest := w.sofas(2, 2)
	w.run(2 * time.Second)
	saved, err := guest.Save()
	require.NoError(t, err)
	host.kill()
	guest.kill()
	as := func(before *device) func(*device) { return func(d *device) { d.Pilot = before.Pilot } }
	second := w.host(netplay.RoomOptions{Resume: Resumable(saved), StartWith: 4}, sameDevice(guest), as(guest), sofa(2))
	first := w.join("host", second, netplay.GuestOptions{Tickets: host.tickets()}, sameDevice(host), sofa(2))
	w.until(5*time.Second, "all four fly", func() bool { return first.started && inPlay(first, 0, 1, 2, 3)() })
	assert.Equal(t, session.SeatsOf(2, 3), second.Status().Places().Set())
	assert.GreaterOrEqual(t, last[netplay.Started](first).Tick, saved.Tick)
	w.finish(second, first)

	crowd := w.host(netplay.RoomOptions{Resume: Resumable(saved)}, sameDevice(guest), as(guest), sofa(3))
	require.ErrorContains(t, crowd.err(), "This device brings 3 pilots, and the saved run has 2 seats for them.")
}

func TestAHostThatIsOnlyAScreen(t *testing.T) {
	w := newWorld(t, 6, lan)
	screen, guest := w.sofas(0, 2)
	assert.Equal(t, session.SeatsOf(0, 1), guest.Status().Places().Set())
	require.NoError(t, screen.Request(pause))
	w.until(time.Second, "no pilot is named for the pause", func() bool { return guest.Status().Last.Pause == session.PausedByHost })
	require.NoError(t, guest.Request(resume))

	// Cut off, the pilots go on by themselves, and the screen follows them once it can.
	screen.isolated = true
	w.until(10*time.Second, "the guest takes over", func() bool { return guest.room() != nil })
	screen.isolated = false
	w.until(healWithin, "the screen has yielded", func() bool { return w.united() && !screen.Status().Merging })
	assert.Equal(t, []string{"host"}, watchers(guest))
	w.finish(guest, screen)
	assert.Empty(t, all[Earned](screen))
}

func watchers(d *device) (names []string) {
	for _, w := range d.Status().Roster.Watchers {
		names = append(names, w.Name)
	}
	return names
}

func TestAWatcherIsNamedTakesASeatAndCanBeKicked(t *testing.T) {
	w := newWorld(t, 7, lan)
	host, guest := w.sofas(1, 1)
	watcher := w.join("Sofa", host, netplay.GuestOptions{Spectate: true})
	w.until(5*time.Second, "it watches", has[netplay.Started](watcher))
	assert.Equal(t, []string{"Sofa"}, watchers(guest))

	require.NoError(t, watcher.AddPilotAt(0, watcher.Pilot))
	w.until(time.Second, "it flies", inPlay(guest, 0, 1, 2))
	assert.Empty(t, watchers(host))
	assert.Equal(t, host.Status().Roster.Seats[2].Key, last[netplay.Seated](watcher).Ticket.Key(), "it can reclaim the seat")
	assert.NotEmpty(t, all[SittingBegan](watcher), "its run is saved from now on")

	require.NoError(t, watcher.RemovePilot(0))
	w.until(time.Second, "it watches again", func() bool { return len(watchers(host)) == 1 })
	require.NoError(t, host.room().Lobby().KickWatcher(w.net.Now, host.Status().Roster.Watchers[0].Peer))
	w.until(time.Second, "it is out", gone(watcher))
	again := w.join("Sofa", host, netplay.GuestOptions{Spectate: true}, sameDevice(watcher))
	w.until(time.Second, "it stays out", gone(again))
	require.ErrorContains(t, again.err(), "the host removed this device")
	w.finish(host, guest)
}

func TestAKickTakesAGuestsWholeSofaButOnlyOneOfTheHosts(t *testing.T) {
	w := newWorld(t, 8, lan)
	host, guest := w.sofas(2, 2)
	require.NoError(t, host.room().Lobby().Kick(w.net.Now, 3))
	require.NoError(t, host.room().Lobby().Kick(w.net.Now, 1))
	w.until(time.Second, "only the host's first pilot flies", func() bool { return guest.gone() && inPlay(host, 0)() })
	assert.Equal(t, 1, last[netplay.Unseated](host).Place)
}
