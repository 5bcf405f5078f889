package station

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/saves"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

func TestReconnectAfterAnOutage(t *testing.T) {
	w := newWorld(t, 1, wan)
	crew := w.crew(2, netplay.RoomOptions{}, netplay.GuestOptions{OnHostLoss: netplay.RetryOnLoss})
	host, guest := crew[0], crew[1]
	w.run(time.Minute)
	guest.isolate(true)
	w.run(6 * time.Second)
	parked := host.Sim.Pilot(1)
	require.True(t, parked.Parked)
	assert.True(t, guest.view().Searching)
	w.run(100 * time.Second)
	assert.Equal(t, parked.At, host.Sim.Pilot(1).At)

	guest.isolate(false)
	w.until(2*time.Second, "it flies again", flying(guest))
	assert.Len(t, all[netplay.Reconnected](guest), 1)
	assert.Len(t, all[netplay.Started](guest), 1)
	assert.Empty(t, all[netplay.PilotLeft](host))
	w.finish(crew...)
}

func TestSeatIsKeptForTwoMinutes(t *testing.T) {
	w := newWorld(t, 1, lan)
	crew := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{})
	crew[1].kill()
	held := w.until(3*time.Minute, "the seat is freed", has[netplay.PilotLeft](crew[0]))
	assert.InDelta(t, (lobby.SilenceTimeout + lobby.SeatHold).Seconds(), held.Seconds(), 0.1)
	w.refused(w.join("a", crew[0], netplay.GuestOptions{Rejoin: true, Tickets: crew[1].tickets()}), lobby.SeatGone)
	assert.False(t, crew[0].Sim.Pilot(1).Present)
}

func TestOnlyTheTicketReclaimsASeatEvenFromALiveLink(t *testing.T) {
	w := newWorld(t, 1, lan)
	crew := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{OnHostLoss: netplay.RetryOnLoss})
	host, old := crew[0], crew[1]
	w.run(time.Minute)
	w.refused(w.join("a", host, netplay.GuestOptions{Rejoin: true}), lobby.SeatGone)
	w.refused(w.join("a", host, netplay.GuestOptions{Rejoin: true, Tickets: []lobby.Ticket{{1}}}), lobby.SeatGone)
	w.refused(w.join("a", host, netplay.GuestOptions{Rejoin: true, Tickets: host.tickets()}), lobby.SeatGone)

	upgrades := host.Sim.Pilot(1).Upgrades
	back := w.join("a", host, netplay.GuestOptions{Rejoin: true, Tickets: old.tickets()})
	w.until(200*time.Millisecond, "it flies", flying(back))
	assert.Equal(t, uint8(1), last[netplay.Seated](back).Seat)
	assert.Equal(t, old.tickets(), back.tickets())
	assert.Equal(t, old.Opened.Run.ID, back.Opened.Run.ID, "its gold is not banked twice")
	assert.Equal(t, upgrades, back.Sim.Pilot(1).Upgrades)
	assert.ErrorContains(t, old.err(), "rejoined from somewhere else")
	w.finish(host, back)
}

func TestRunThatEndedMeanwhile(t *testing.T) {
	w := newWorld(t, 1, lan)
	crew := w.crew(1, netplay.RoomOptions{Ticks: 420}, netplay.GuestOptions{OnHostLoss: netplay.RetryOnLoss})
	crew[1].isolate(true)
	w.run(10 * time.Second)
	crew[1].isolate(false)
	w.until(2*time.Second, "it is told", has[netplay.Notice](crew[1]))
	assert.Equal(t, netplay.InLobby, crew[1].view().Phase)
	assert.True(t, crew[0].view().Roster.Seats[1].Taken)
}

func TestHostThatQuitsHandsOver(t *testing.T) {
	for _, w := range []*world{newWorld(t, 1, lan), newWorld(t, 1, wifi)} {
		crew := w.crew(3, netplay.RoomOptions{Ticks: 900, PasswordKey: lobby.PasswordKey("open", 7)}, netplay.GuestOptions{Password: "open"})
		watcher := w.join("watcher", crew[0], netplay.GuestOptions{Spectate: true, Password: "open"})
		w.run(5 * time.Second)
		crew[0].Leave(true)
		rest := []*device{crew[1], crew[2], crew[3], watcher}
		w.until(time.Second, "all follow", has[netplay.HostChanged](rest...))
		assert.Equal(t, netplay.Left, last[Ended](crew[0]).Reason)
		assert.Equal(t, last[Ended](crew[0]).Tick, last[netplay.HostChanged](crew[1]).Tick, "no tick is lost")
		require.NotNil(t, crew[1].room())
		assert.Equal(t, uint32(1), crew[1].Status().Run.Epoch)

		w.refused(w.join("stranger", crew[1], netplay.GuestOptions{}), lobby.WrongPassword)
		assert.False(t, crew[1].Sim.Pilot(0).Present)
		w.agree(20*time.Second, rest...)
		assert.Equal(t, uint32(900), last[Ended](crew[3]).Tick)
		assert.Equal(t, uint8(0), last[netplay.PilotLeft](crew[3]).Seat)
	}
}

func TestHostThatClosesEndsTheRoom(t *testing.T) {
	w := newWorld(t, 1, lan)
	crew := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{OnHostLoss: netplay.TakeOverOnLoss})
	crew[0].Leave(false)
	w.until(100*time.Millisecond, "the guest is told", gone(crew[1]))
	assert.ErrorContains(t, crew[1].err(), "closed the room")
}

func TestTakeOverWhenTheHostDies(t *testing.T) {
	for dead := 1; dead <= 3; dead++ {
		w := newWorld(t, 1, wifi)
		crew := w.crew(3, netplay.RoomOptions{}, netplay.GuestOptions{OnHostLoss: netplay.TakeOverOnLoss})
		w.run(5 * time.Second)
		for _, d := range crew[:dead] {
			d.kill()
		}
		rest := crew[dead:]
		took := w.until(lobby.SilenceTimeout+2*time.Second, "all go on", has[netplay.HostChanged](rest...))
		assert.Greater(t, took, lobby.SilenceTimeout-100*time.Millisecond)
		require.NotNil(t, rest[0].room())

		// The former host can come back as a pilot.
		back := w.join("host", rest[0], netplay.GuestOptions{Rejoin: true, Tickets: crew[0].tickets()})
		w.until(time.Second, "it flies", flying(back))
		assert.Equal(t, uint8(0), last[netplay.Seated](back).Seat)
		w.finish(append(rest, back)...)
	}
}

func TestWindowRetriesUntilSomebodyChoosesToGoOn(t *testing.T) {
	w := newWorld(t, 1, lan)
	crew := w.crew(2, netplay.RoomOptions{}, netplay.GuestOptions{OnHostLoss: netplay.RetryOnLoss})
	assert.Error(t, crew[2].TakeOver(), "not while the host lives")
	crew[0].kill()
	w.run(30 * time.Second)
	require.True(t, crew[2].view().CanTakeOver)
	require.NoError(t, crew[2].TakeOver())
	w.until(2*time.Second, "the other follows", has[netplay.HostChanged](crew[1:]...))
	w.finish(crew[2], crew[1])
}

func TestClientThatAloneLostItsLinkDrawsNobodyAway(t *testing.T) {
	for _, lonely := range []int{1, 2} {
		w := newWorld(t, 1, wifi)
		crew := w.crew(3, netplay.RoomOptions{}, netplay.GuestOptions{OnHostLoss: netplay.TakeOverOnLoss})
		w.run(time.Second)
		crew[lonely].cut(crew[0], true)
		w.run(20 * time.Second)
		crew[lonely].cut(crew[0], false)
		w.until(2*time.Second, "it is back", has[netplay.Reconnected](crew[lonely]))
		for _, d := range crew {
			assert.Empty(t, all[netplay.HostChanged](d))
		}

		// With no link at all it cannot tell that from a dead host, and goes on by itself.
		crew[lonely].isolate(true)
		w.until(8*time.Second, "it hosts", has[netplay.HostChanged](crew[lonely]))
		crew[lonely].isolate(false)
		w.run(5 * time.Second)
		w.finish(crew[0], crew[3-lonely], crew[3])
	}
}

func TestGoldIsBankedWhenTheHostVanishes(t *testing.T) {
	w := newWorld(t, 1, lan)
	crew := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{})
	guest := crew[1]
	w.until(10*time.Minute, "gold that is not banked yet", func() bool { return guest.Sim.Pilot(1).Gold > guest.paid[0] })
	crew[0].kill()
	w.until(6*time.Second, "it notices", gone(guest))
	assert.Equal(t, netplay.HostLost, last[Ended](guest).Reason)
	assert.Equal(t, guest.Sim.Pilot(1).Gold, last[Earned](guest).Gold)
}

func TestSavedRunGivesEachPilotItsShipBack(t *testing.T) {
	for _, saver := range []int{0, 2} {
		w := newWorld(t, 1, lan)
		crew := w.crew(3, netplay.RoomOptions{Seed: new(uint64(1))}, netplay.GuestOptions{})
		w.run(time.Minute)
		require.NoError(t, crew[saver].Request(pause))
		w.run(time.Second)
		run, err := crew[saver].Save()
		require.NoError(t, err)
		saved, err := saves.Decode(run.Encode())
		require.NoError(t, err)
		before := crew[0].view()
		for _, d := range crew {
			d.kill()
		}

		host := w.host(netplay.RoomOptions{Resume: Resumable(saved)})
		w.run(3 * time.Minute) // seats are kept for as long as the lobby waits
		w.refused(w.join("a", host, netplay.GuestOptions{}), lobby.Full)
		third := w.join("c", host, netplay.GuestOptions{Tickets: crew[3].tickets()})
		w.until(time.Second, "it is seated", has[netplay.Seated](third))
		require.NoError(t, host.room().Start())
		w.until(time.Second, "it flies", flying(third))
		late := w.join("a", host, netplay.GuestOptions{Tickets: crew[1].tickets()})
		w.until(time.Second, "it flies", flying(late))
		assert.Equal(t, 3, host.Sim.Countdown())
		w.run(4 * time.Second)

		assert.Equal(t, before.Sim.Status().Tick, last[netplay.Started](host).Tick)
		for seat, d := range map[int]*device{saver: host, 1: late, 3: third} {
			v := d.view()
			assert.Equal(t, uint8(seat), v.Seat)
			assert.Equal(t, session.Pause(0), v.Last.Pause)
			assert.Equal(t, before.Sim.Pilot(v.Seat).Upgrades, v.Sim.Pilot(v.Seat).Upgrades)
			assert.Equal(t, crew[seat].Opened.Run.ID, d.Opened.Run.ID)
		}
		assert.True(t, host.Sim.Pilot(uint8(2-saver)).Parked)
		w.finish(host, third, late)
	}
}

func TestKickedWhileAwayIsAKick(t *testing.T) {
	w := newWorld(t, 1, lan)
	crew := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{OnHostLoss: netplay.RetryOnLoss})
	host, guest := crew[0], crew[1]
	guest.isolate(true)
	w.run(6 * time.Second)
	require.NoError(t, host.room().Lobby().Kick(w.net.Now, 1))
	guest.isolate(false)
	w.until(3*time.Second, "it is out", gone(guest))
	assert.Equal(t, netplay.Kicked, last[Ended](guest).Reason)
}
