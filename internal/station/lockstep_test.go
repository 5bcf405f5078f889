package station

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

var (
	pause  = session.Command{Kind: session.KindPause}
	resume = session.Command{Kind: session.KindResume}
)

func person(d *device) { d.Autopilot = false }

func TestFourPeersAgreeThroughTenMinutes(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1, nasty, "boss.health=1000000")
	crew := w.crew(3, netplay.RoomOptions{Ticks: 36000}, netplay.GuestOptions{})
	w.agree(15*time.Minute, crew...)
	for _, d := range crew {
		ended := last[Ended](d)
		assert.Equal(t, uint32(36000), ended.Tick)
		assert.Equal(t, netplay.Finished, ended.Reason)
		assert.Greater(t, ended.LevelUps, 20)
		assert.Empty(t, all[Desync](d))
		assert.Equal(t, all[Checkpoint](crew[0]), all[Checkpoint](d))
	}
	assert.Len(t, all[Checkpoint](crew[0]), 600)
}

func TestGameOverEndsEverywhere(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1, wan, "pilot.invulnerable=false", "enemy.speed_percent=300")
	crew := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{})
	for _, d := range crew {
		d.Autopilot = false
	}
	w.agree(10*time.Minute, crew...)
	assert.Equal(t, netplay.GameOver, last[Ended](crew[1]).Reason)
}

func TestNudgeIsCaughtDiagnosedAndHealed(t *testing.T) {
	for _, at := range []uint32{91, 100, 119, 120} {
		w := newWorld(t, 1, lan)
		crew := w.crew(2, netplay.RoomOptions{}, netplay.GuestOptions{})
		host, nudged := crew[0], crew[1]
		nudged.NudgeAt = []uint{uint(at)}
		w.until(5*time.Second, "the mismatch is seen", func() bool { return nudged.view().Syncing })
		assert.LessOrEqual(t, nudged.tick(), at+30)
		assert.Less(t, w.until(time.Second, "it is healed", has[netplay.Resynced](nudged)), 100*time.Millisecond)
		w.run(2 * time.Second)
		w.finish(crew...)

		for _, d := range crew[:2] {
			require.Len(t, all[Desync](d), 1)
			assert.InDelta(t, at+1, last[Desync](d).Tick, 1, "a frame may run two ticks before the nudge")
			assert.Equal(t, session.Difference{Field: "nudges", A: "0", B: "1"}, last[Desync](d).Difference)
		}
		assert.Equal(t, last[Desync](host).Host, last[Desync](nudged).Host)
		assert.Empty(t, all[Desync](crew[2]))
		assert.Zero(t, last[Ended](host).Stats.Stalls)
	}
}

func TestNudgeInTheLastTicksIsHealedToo(t *testing.T) {
	w := newWorld(t, 1, wan)
	crew := w.crew(1, netplay.RoomOptions{Ticks: 100}, netplay.GuestOptions{})
	crew[1].NudgeAt = []uint{95}
	w.until(5*time.Second, "the host ends", has[Ended](crew[0]))
	crew[0].Leave(false)
	w.agree(5*time.Second, crew...)
	assert.Len(t, all[netplay.Resynced](crew[1]), 1)
}

func TestThreeDesyncsInAMinuteEndTheSession(t *testing.T) {
	w := newWorld(t, 1, lan)
	crew := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{OnHostLoss: netplay.RetryOnLoss})
	guest := crew[1]
	for _, wait := range []time.Duration{40, 40, 5} {
		guest.Sim.Nudge()
		w.run(wait * time.Second)
		require.False(t, guest.gone(), "three desyncs over more than a minute are survived")
	}
	guest.Sim.Nudge()
	w.until(time.Second, "it gives up", gone(guest))
	assert.ErrorContains(t, guest.err(), "Connection out of sync")
	assert.Equal(t, netplay.Desynced, last[Ended](guest).Reason)
	assert.Equal(t, "nudges", last[Desync](guest).Difference.Field)
	w.until(time.Second, "its seat is freed", has[netplay.PilotLeft](crew[0]))
	assert.Len(t, all[Desync](crew[0]), 4)
}

func TestFrozenClientNeverSlowsTheHost(t *testing.T) {
	w := newWorld(t, 1, lan)
	crew := w.crew(2, netplay.RoomOptions{}, netplay.GuestOptions{OnHostLoss: netplay.RetryOnLoss})
	host, frozen := crew[0], crew[1]
	w.run(time.Second)
	frozen.frozen = true
	before := host.tick()
	w.run(4 * time.Second)
	assert.InDelta(t, before+240, host.tick(), 1)
	assert.False(t, host.Sim.Pilot(1).Parked)
	assert.Zero(t, host.Sim.Pilot(1).Velocity, "its ship has coasted to a stop")
	assert.Greater(t, host.view().Health[1].Quiet, 3*time.Second)

	w.run(1100 * time.Millisecond)
	assert.True(t, host.Sim.Pilot(1).Parked)
	assert.Zero(t, crew[2].view().Stats.Stalls)

	frozen.frozen = false
	w.until(time.Second, "it is back", has[netplay.Reconnected](frozen))
	w.until(time.Second, "it flies", flying(frozen))
	w.finish(crew...)
}

func TestLevelUpBehindQueuedRowsDoesNotDeadlock(t *testing.T) {
	w := newWorld(t, 1, lan)
	host := w.host(netplay.RoomOptions{StartWith: 2})
	guest := w.join("a", host, netplay.GuestOptions{}, person)
	w.until(time.Second, "the run starts", has[netplay.Started](host, guest))

	// Find the level-up's tick in a twin world, so that the guest can be held just before it.
	twin := newWorld(t, 1, lan)
	twinHost := twin.host(netplay.RoomOptions{StartWith: 2})
	twin.join("a", twinHost, netplay.GuestOptions{}, person)
	twin.until(2*time.Minute, "a level-up", func() bool { return twinHost.Sim != nil && twinHost.Sim.Status().Waiting })
	w.until(2*time.Minute, "just before it", func() bool { return host.tick()+10 >= twinHost.tick() })
	guest.frozen = true
	w.run(time.Second)
	require.True(t, host.Sim.Status().Waiting)
	require.Less(t, guest.tick(), host.tick())

	guest.frozen = false
	var offer game.Offer
	w.until(200*time.Millisecond, "the guest sees its offer", func() (open bool) {
		offer, open = guest.Sim.Offer(1)
		return open
	})
	require.NoError(t, guest.Request(game.Pick(1, offer.Roll, 2)))
	paused := host.tick()
	w.until(200*time.Millisecond, "both go on", func() bool { return guest.tick() > paused })
	assert.NotZero(t, host.Sim.Pilot(1).Upgrades[offer.Choices[2].Upgrade])
	assert.Error(t, guest.Request(game.Pick(1, offer.Roll, 0)), "the roll is spent")
	w.finish(host, guest)
}

func TestHostPicksForAPilotWhoDoesNot(t *testing.T) {
	w := newWorld(t, 1, wan)
	host := w.host(netplay.RoomOptions{StartWith: 2})
	guest := w.join("a", host, netplay.GuestOptions{}, person)
	w.until(2*time.Minute, "a level-up", func() bool { return host.Sim != nil && host.Sim.Status().Waiting })
	waited := w.until(20*time.Second, "the automatic pick", func() bool { return !host.Sim.Status().Waiting })
	assert.InDelta(t, 15, waited.Seconds(), 0.2)
	w.finish(host, guest)
}

func TestAnyonePausesAndAnyoneResumes(t *testing.T) {
	w := newWorld(t, 1, wan)
	crew := w.crew(2, netplay.RoomOptions{}, netplay.GuestOptions{})
	host := crew[0]
	w.run(time.Second)
	require.NoError(t, crew[1].Request(pause))
	w.run(time.Second)
	held, stalls := host.tick(), crew[2].view().Stats.Stalls
	w.run(10 * time.Second)
	for _, d := range crew {
		assert.Equal(t, held, d.tick(), "everyone shows the same picture")
		assert.Equal(t, session.PausedBy(1), d.view().Last.Pause)
		assert.Greater(t, d.view().Stats.PauseWaits, 600)
	}
	assert.Equal(t, stalls, crew[2].view().Stats.Stalls, "a pause is no stall")

	require.NoError(t, crew[2].Request(resume))
	w.until(time.Second, "it goes on", func() bool { return crew[1].tick() > held })

	require.NoError(t, crew[1].Request(pause))
	w.until(time.Second, "it is paused again", func() bool { return host.view().Last.Pause != 0 })
	crew[1].Leave(false)
	w.until(time.Second, "the pause leaves with its pilot", func() bool { return host.view().Last.Pause == 0 })
	w.finish(host, crew[2])
}

func TestSilentHostIsReportedAfterFiveSeconds(t *testing.T) {
	for _, pilots := range []int{2, 3} { // in a run, and in the lobby
		w := newWorld(t, 1, lan)
		host := w.host(netplay.RoomOptions{StartWith: pilots})
		guest := w.join("a", host, netplay.GuestOptions{})
		w.run(20 * time.Second)
		require.False(t, guest.gone())
		host.kill()
		w.run(SilenceWarning + 20*time.Millisecond)
		assert.GreaterOrEqual(t, guest.view().Quiet, SilenceWarning)
		assert.InDelta(t, 4.4, w.until(6*time.Second, "it notices", gone(guest)).Seconds(), 0.2)
		assert.ErrorContains(t, guest.err(), "Host disconnected")
	}
}

func TestSecondRunInTheSameRoom(t *testing.T) {
	w := newWorld(t, 1, nasty)
	crew := w.crew(1, netplay.RoomOptions{Ticks: 200}, netplay.GuestOptions{})
	w.agree(10*time.Second, crew...)
	first := crew[1].view().Run.ID
	w.until(time.Second, "ready marks are cleared", func() bool { return !crew[1].view().Roster.Seats[1].Ready })
	assert.Equal(t, netplay.InLobby, crew[1].view().Phase)

	crew = append(crew, w.join("b", crew[0], netplay.GuestOptions{}))
	w.until(2*time.Second, "a newcomer is seated", has[netplay.Seated](crew[2]))
	require.NoError(t, crew[0].room().Start())
	w.until(2*time.Second, "it starts", func() bool { return crew[1].view().Run.ID != first })
	w.agree(10*time.Second, crew...)
	assert.Equal(t, 3, last[netplay.Started](crew[1]).Pilots)
	assert.Len(t, all[Ended](crew[1]), 2)
}
