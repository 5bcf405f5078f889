package station

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game/content"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/transport"
)

func (w *world) refused(d *device, reason lobby.Reason) netplay.Rejection {
	w.t.Helper()
	w.until(10*time.Second, "the refusal", gone(d))
	var rejection *netplay.Rejection
	require.ErrorAs(w.t, d.err(), &rejection)
	require.Equal(w.t, reason, rejection.Reason, rejection.Message)
	return *rejection
}

func TestDifferentSettingsAreNamedAndCanBeAdopted(t *testing.T) {
	w := newWorld(t, 1, awful, "enemy.speed_percent=120")
	host := w.host(netplay.RoomOptions{StartWith: 2, Ticks: 120})
	plain := func(d *device) { d.Content = content.Default() }

	rejection := w.refused(w.join("a", host, netplay.GuestOptions{}, plain), lobby.WrongContent)
	assert.Contains(t, rejection.Message, "Can't join Den TV: its settings differ.")
	assert.Contains(t, rejection.Message, "enemy.speed_percent is 120 there and 100 here.")
	assert.Contains(t, rejection.Message, "pilot.invulnerable is true there and false here.")
	assert.Len(t, rejection.Cause, 2)
	assert.Empty(t, all[netplay.PilotJoined](host))

	assert.Equal(t, lobby.WrongContent, Mismatch(host.room().Listing(), content.Default()).Reason)
	assert.Nil(t, Mismatch(host.room().Listing(), w.content))

	w.agree(20*time.Second, host, w.join("a", host, netplay.GuestOptions{}, plain, func(d *device) { d.adopt = true }))
}

func TestRefusalsDoNotDisturbARun(t *testing.T) {
	w := newWorld(t, 1, lan)
	crew := w.crew(3, netplay.RoomOptions{}, netplay.GuestOptions{})
	host := crew[0]
	assert.Contains(t, w.refused(w.join("fifth", host, netplay.GuestOptions{}), lobby.Full).Message, "the room is full")
	w.refused(w.join("lost", host, netplay.GuestOptions{Room: 8}), lobby.NoRoom)

	stranger := w.add("stranger")
	stranger.dead = true // it has no Player; the test speaks for it
	junk, mute := stranger.endpoint.Dial(host.address, lobby.Fingerprint{}), stranger.endpoint.Dial(host.address, lobby.Fingerprint{})
	w.run(100 * time.Millisecond)
	junk.Remote()
	mute.Remote()
	junk.Send(session.Reliable, []byte("GET / HTTP/1.1"))
	w.run(lobby.HelloTimeout - 100*time.Millisecond)
	answer, _ := junk.Poll()
	assert.Contains(t, string(answer), "not a Dark Cosmos hello")
	answer, _ = mute.Poll()
	assert.Nil(t, answer)
	w.run(200 * time.Millisecond)
	answer, _ = mute.Poll()
	assert.Contains(t, string(answer), "no hello arrived within 5 s")

	assert.Equal(t, 3, host.endpoint.Open())
	w.finish(crew...)
	assert.Zero(t, last[Ended](crew[1]).Stats.Stalls)
}

func TestFloodingClientIsDroppedAndOthersNoticeNothing(t *testing.T) {
	w := newWorld(t, 1, lan)
	crew := w.crew(2, netplay.RoomOptions{}, netplay.GuestOptions{})
	for range 5000 {
		require.NoError(t, crew[1].Request(resume))
	}
	w.until(2*time.Second, "it is dropped", gone(crew[1]))
	assert.ErrorContains(t, crew[1].err(), "more than 300 messages a second")
	w.finish(crew[0], crew[2])
	assert.Zero(t, last[Ended](crew[2]).Stats.Stalls)
}

func TestAddressThatNeverAnswers(t *testing.T) {
	w := newWorld(t, 1, lan)
	host := w.host(netplay.RoomOptions{})
	host.kill()
	guest := w.join("a", host, netplay.GuestOptions{OnHostLoss: netplay.RetryOnLoss})
	w.until(5*time.Second, "it gives up", gone(guest))
	assert.ErrorContains(t, guest.err(), "no answer")
}

func TestKickArrivesOnALossyLinkAndKeepsTheDeviceOut(t *testing.T) {
	w := newWorld(t, 1, awful)
	crew := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{OnHostLoss: netplay.TakeOverOnLoss})
	require.NoError(t, crew[0].room().Lobby().Kick(w.net.Now, 1))
	w.until(3*time.Second, "it is out", gone(crew[1]))
	assert.Equal(t, netplay.Kicked, last[Ended](crew[1]).Reason)
	assert.False(t, crew[0].Sim.Pilot(1).Present)
	w.refused(w.join("other name", crew[0], netplay.GuestOptions{}, sameDevice(crew[1])), lobby.Banned)
}

func TestLateJoin(t *testing.T) {
	moments := map[string]func(w *world, host *device){
		"in flight": func(w *world, _ *device) { w.run(time.Minute) },
		"in a pause": func(w *world, host *device) {
			w.run(time.Second)
			require.NoError(t, host.Request(pause))
		},
		"in a level-up": func(w *world, host *device) {
			host.Autopilot = false
			w.until(3*time.Minute, "a level-up", func() bool { return host.Sim.Status().Waiting })
		},
		"at the boss": func(w *world, host *device) {
			w.until(15*time.Minute, "the boss", func() bool { _, phase := host.Sim.Boss(); return phase > 0 })
		},
	}
	for name, reach := range moments {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, 1, lan)
			crew := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{})
			host := crew[0]
			reach(w, host)
			w.run(100 * time.Millisecond)
			before, paused := crew[1].view().Stats, host.view().Last.Pause

			late := w.join("late", host, netplay.GuestOptions{})
			w.until(500*time.Millisecond, "the newcomer flies", flying(late))
			assert.Equal(t, paused, host.view().Last.Pause, "joining neither pauses nor resumes")
			assert.Equal(t, before.Stalls, crew[1].view().Stats.Stalls)
			assert.NotZero(t, last[netplay.Started](late).Tick)
			sim := host.Sim
			assert.GreaterOrEqual(t, sim.Pilot(2).Level+1, sim.Pilot(0).Level)
			assert.Positive(t, sim.Pilot(2).SafeTicks)
			w.run(time.Second)
			w.finish(append(crew, late)...)
		})
	}
}

func TestSpectators(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 1, lan)
	host := w.host(netplay.RoomOptions{StartWith: 2})
	watchers := []*device{w.join("early", host, netplay.GuestOptions{Spectate: true})}
	w.run(time.Second)
	pilot := w.join("a", host, netplay.GuestOptions{})
	w.run(time.Second)
	for len(watchers) < lobby.MaxSpectators {
		watchers = append(watchers, w.join("late", host, netplay.GuestOptions{Spectate: true}))
	}
	w.until(time.Second, "all watch", has[netplay.Started](watchers...))
	assert.Contains(t, w.refused(w.join("one more", host, netplay.GuestOptions{Spectate: true}), lobby.Full).Message, "32 spectators")
	assert.Equal(t, 2, last[netplay.Started](watchers[31]).Pilots)
	assert.ErrorContains(t, watchers[0].Request(pause), "spectator")

	watchers[31].frozen = true
	w.run(6 * time.Second)
	assert.Equal(t, 31, pilot.view().Roster.Spectators)
	w.finish(append([]*device{host, pilot}, watchers[:31]...)...)
	assert.Zero(t, last[Ended](pilot).Stats.Stalls)
}

func TestLimitOfConnectionsThatSayNothing(t *testing.T) {
	w := newWorld(t, 1, lan)
	host, stranger := w.host(netplay.RoomOptions{}), w.add("stranger")
	stranger.dead = true // it has no Player; the test speaks for it
	const maxUnrouted = 256
	for _, count := range []int{maxUnrouted, 1000} {
		var conns []transport.Conn
		for range count {
			conns = append(conns, stranger.endpoint.Dial(host.address, lobby.Fingerprint{}))
		}
		w.run(50 * time.Millisecond)
		for _, conn := range conns {
			conn.Remote()
		}
		w.run(50 * time.Millisecond)
		assert.Equal(t, maxUnrouted, host.endpoint.Open())
	}
	w.until(100*time.Millisecond, "an honest pilot still gets in", has[netplay.Seated](w.join("a", host, netplay.GuestOptions{})))
}

func TestHostThatSendsNonsenseIsLeftWithAMessage(t *testing.T) {
	for _, nonsense := range [][]byte{{}, {0x1f}, {0x05, 1, 2, 3}, {0x21, 1, 0, 9, 0xff}, {0x23, 1, 0, 0, 1, 0, 1, 0}, {0xff, 1, 0}} {
		w := newWorld(t, 1, lan)
		crew := w.crew(2, netplay.RoomOptions{}, netplay.GuestOptions{OnHostLoss: netplay.TakeOverOnLoss})
		crew[0].accepted[0].Send(session.Reliable, nonsense)
		w.until(100*time.Millisecond, "it leaves", gone(crew[1]))
		assert.ErrorContains(t, crew[1].err(), "cannot be used", "% x", nonsense)
		w.finish(crew[0], crew[2])
	}
}
