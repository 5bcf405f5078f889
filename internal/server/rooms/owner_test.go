package rooms

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

const attic = 77

var (
	opening  = netplay.GuestOptions{Room: attic, Open: "Attic", Ready: true, OnHostLoss: netplay.RetryOnLoss}
	visiting = netplay.GuestOptions{Room: attic, Ready: true, OnHostLoss: netplay.RetryOnLoss}
	start    = lobby.Directive{Kind: lobby.StartRun}
)

func (w *world) direct(p *player, directives ...lobby.Directive) {
	w.t.Helper()
	for _, d := range directives {
		require.NoError(w.t, p.Direct(d))
	}
	w.run(500 * time.Millisecond)
}

func kickSeat(p *player, seat uint8) lobby.Directive {
	key := p.view().Roster.Seats[seat].Key
	return lobby.Directive{Kind: lobby.KickSeat, Value: uint32(seat), Data: key[:]}
}

func leading(players ...*player) (leads []bool) {
	for _, p := range players {
		leads = append(leads, p.view().Leading)
	}
	return leads
}

func TestAnOwnerRunsItsRoomAsAHostWould(t *testing.T) {
	w := newWorld(t, "run.portal_second=1", "run.portal_open_seconds=0")
	w.SetAddress("10.0.0.1:7777", "http://10.0.0.1:7777/#pin")
	ann, bob, eve := w.join(opening), w.join(visiting), w.join(visiting)
	watcher := w.join(netplay.GuestOptions{Room: attic, Spectate: true})
	w.run(2 * Countdown)
	require.Equal(t, netplay.InLobby, ann.view().Phase, "it waits for Start")
	assert.Equal(t, []bool{true, false, false, false}, leading(ann, bob, w.join(netplay.GuestOptions{}), watcher))
	assert.Equal(t, lobby.Invitation{Address: "10.0.0.1:7777/1077", Link: "http://10.0.0.1:7777/1077#pin"}, bob.view().Roster.Invitation)
	assert.ErrorIs(t, bob.Direct(start), netplay.ErrNotHost)

	flags := game.Switches()[0].Flag
	w.direct(ann, lobby.Directive{Kind: lobby.ChooseArena, Value: 1}, lobby.Directive{Kind: lobby.ChooseFlags, Value: uint32(flags)},
		lobby.Directive{Kind: lobby.LockRoom, Data: lobby.PasswordKey("sesame", attic)}, kickSeat(ann, 2),
		lobby.Directive{Kind: lobby.KickWatcher, Value: uint32(ann.view().Roster.Watchers[0].Peer)})
	assert.ErrorContains(t, eve.view().Err, "removed you")
	assert.ErrorContains(t, watcher.view().Err, "removed you")
	assert.ErrorContains(t, w.joinFrom(2, "Eve", visiting).view().Err, "removed this device")
	assert.ErrorContains(t, w.join(visiting).view().Err, "password")
	w.direct(ann, lobby.Directive{Kind: lobby.CloseRoom, Value: 1})
	assert.ErrorContains(t, w.join(visiting).view().Err, "closed")

	w.direct(ann, start)
	assert.Equal(t, []any{uint8(1), uint32(flags)}, []any{bob.view().Run.Start.Arena, bob.view().Run.Start.Flags})
	w.run(3 * time.Second)
	require.Equal(t, game.PortalChoosing, ann.view().Sim.Portal().Stage, "the portal waits for the owner")
	assert.ErrorContains(t, bob.Request(game.PickArena(1)), "only the host")
	require.NotEqual(t, uint8(1), ann.view().Sim.Portal().Next)
	require.NoError(t, ann.Request(game.PickArena(1)))
	w.run(time.Second)
	_, arena := bob.view().Sim.Arena()
	assert.Equal(t, []any{game.PortalPassed, uint8(1)}, []any{bob.view().Sim.Portal().Stage, arena})

	w.direct(ann, lobby.Directive{Kind: lobby.StopRun})
	assert.Equal(t, netplay.InLobby, bob.view().Phase)
	assert.Equal(t, "stopped", w.results[0].Outcome)
	assert.Empty(t, ann.notices)
}

func TestAnOwnerCannotHarmTheServer(t *testing.T) {
	w := newWorld(t)
	ann, bob := w.join(opening), w.join(visiting)
	stale := kickSeat(ann, 1)
	bob.Leave(false)
	w.run(time.Second)
	cy := w.join(visiting)
	w.direct(ann, start)
	for _, d := range []lobby.Directive{
		{Kind: lobby.ChooseArena, Value: 256}, {Kind: lobby.ChooseFlags, Value: 1 << 31}, {Kind: lobby.LockRoom, Data: []byte{1}},
		{Kind: lobby.KickSeat, Value: 9}, {Kind: lobby.KickWatcher, Value: 1}, kickSeat(ann, 0), stale, start,
		{Kind: lobby.SteerRun, Command: game.Patch("enemy.gold_percent", 50)},
		{Kind: lobby.SteerRun, Command: session.Command{Pilot: 200, Kind: session.KindPause}},
	} {
		ann.notices = nil
		w.direct(ann, d)
		assert.Len(t, ann.notices, 1, "%+v", d)
	}
	ann.notices = nil
	for range 50 {
		require.NoError(t, ann.Direct(lobby.Directive{Kind: lobby.ChooseArena}))
	}
	w.run(time.Second)
	assert.Contains(t, ann.notices, "That was too many changes at once. Try again.")
	assert.Equal(t, netplay.Flying, cy.view().Phase)
	assert.Zero(t, w.Failures)
}

func TestOwnershipPassesOn(t *testing.T) {
	w := newWorld(t)
	ann, gone, bob := w.join(opening), w.join(visiting), w.join(netplay.GuestOptions{Room: attic})
	gone.Leave(false)
	w.run(time.Second)
	cy := w.join(visiting)
	require.Less(t, cy.view().Seat, bob.view().Seat)

	ann.dead = true
	w.run(lobby.SilenceTimeout + time.Second)
	require.Equal(t, []bool{false, true}, leading(bob, cy), "a stand-in, while the owner's seat is kept")
	w.direct(cy, kickSeat(cy, 0))
	assert.Equal(t, []string{"The room's owner cannot be removed."}, cy.notices)
	// Without a ticket it gets a new key.
	ann = w.joinFrom(0, "pilot 0", visiting)
	assert.Equal(t, []bool{true, false, false}, leading(ann, bob, cy))

	ann.Leave(false)
	w.run(time.Second)
	assert.Equal(t, []bool{true, false}, leading(bob, cy), "to the one who has been there longest")
	assert.True(t, bob.view().Roster.Seats[bob.view().Seat].Ready)
	assert.False(t, w.joinFrom(0, "pilot 0", visiting).view().Leading)
}

func TestARoomWithNobodyAtItsLeaderRunsItself(t *testing.T) {
	w := newWorld(t, "run.portal_second=1", "run.portal_open_seconds=0")
	ann, bot := w.join(opening), w.join(netplay.GuestOptions{Room: attic, Ready: true, Unattended: true})
	w.run(2 * Countdown)
	require.Equal(t, netplay.InLobby, bot.view().Phase)
	ann.Leave(false)
	w.run(Countdown + 3*time.Second)
	assert.Equal(t, game.PortalPassed, bot.view().Sim.Portal().Stage)
}

func TestAScreenCanOwnARoom(t *testing.T) {
	w := newWorld(t)
	screen := w.join(netplay.GuestOptions{Room: attic, Open: "Attic", Spectate: true})
	w.direct(screen, start)
	assert.Equal(t, []string{"Nobody has a seat yet."}, screen.notices)
	bob := w.join(visiting)
	w.direct(screen, start)
	require.NoError(t, screen.Request(session.Command{Kind: session.KindPause}))
	w.run(time.Second)
	assert.Equal(t, session.PausedByHost, bob.view().Last.Pause)
	require.Equal(t, 1, w.kick(bob.Pilot.Name))
	w.run(time.Second)
	assert.True(t, screen.view().Leading)
	assert.Empty(t, w.saved)
}

func TestAnOwnedRoomOutlivesTheServer(t *testing.T) {
	for name, c := range map[string]struct {
		run, goodbye bool
		phase        netplay.Phase
	}{
		"a lobby, at a crash": {false, false, netplay.InLobby}, "a lobby, at a shutdown": {false, true, netplay.InLobby},
		"a run, at a crash": {true, false, netplay.Flying},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			first, _, bob := w.join(opening), w.join(visiting), w.join(visiting)
			w.direct(first, kickSeat(first, 1), lobby.Directive{Kind: lobby.ChooseArena, Value: 1})
			cy := w.join(visiting)
			w.direct(first, lobby.Directive{Kind: lobby.LockRoom, Data: lobby.PasswordKey("sesame", attic)},
				lobby.Directive{Kind: lobby.CloseRoom, Value: 1})
			if c.run {
				w.direct(first, start)
			}
			first.Leave(false)
			w.run(2 * time.Second)
			if c.goodbye {
				w.Close()
			}
			w.boot(w.Config)
			w.SetAddress("10.0.0.2:7777", "")
			w.run(15 * time.Second)

			v := bob.view()
			require.Equal(t, []any{c.phase, false}, []any{v.Phase, v.Searching})
			assert.Equal(t, []bool{true, false}, leading(bob, cy))
			assert.Equal(t, []any{uint8(1), true, true}, []any{v.Roster.Arena, v.Roster.HasPassword(), v.Roster.Closed})
			assert.Equal(t, station.RoomAddress("10.0.0.2:7777", attic), v.Roster.Invitation.Address)
			assert.ErrorContains(t, w.joinFrom(1, "Eve", visiting).view().Err, "removed this device")
			bob.Leave(false)
			cy.Leave(false)
			w.run(time.Second)
			assert.Empty(t, w.saved)
		})
	}
}
