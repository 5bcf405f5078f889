package station

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/datadir/saves"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

func TestEachShipIsSavedEvery15SecondsUntilTheRunIsPlayedOut(t *testing.T) {
	w := newWorld(t, 1, lan)
	crew := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{})
	watcher := w.join("watcher", crew[0], netplay.GuestOptions{Spectate: true})
	w.run(2*AutosaveEvery - time.Second)
	for _, d := range crew {
		assert.Len(t, all[Autosaved](d), 1)
	}
	w.run(2 * time.Second)
	crew[1].autosave(true)
	assert.True(t, last[Autosaved](crew[1]).Branch)
	w.finish(crew...)
	for seat, d := range crew {
		d.autosave(false)
		assert.Len(t, all[Autosaved](d), 2+seat)
		assert.EqualValues(t, seat, last[Autosaved](d).Run.Seat)
		assert.Equal(t, []PlayedOut{{d.Opened.Run.ID}}, all[PlayedOut](d))
	}
	assert.Empty(t, all[Autosaved](watcher))
}

func TestEveryWayOfLeavingSavesTheLastTick(t *testing.T) {
	for way, c := range map[string]struct {
		seat  int
		cause func(host, guest *device)
	}{
		"a guest quits":      {1, func(_, guest *device) { guest.Leave(true) }},
		"a host hands over":  {0, func(host, _ *device) { host.Leave(true) }},
		"a host closes":      {0, func(host, _ *device) { host.Leave(false) }},
		"the room is closed": {1, func(host, _ *device) { host.Leave(false) }},
		"the host is lost":   {1, func(host, _ *device) { host.kill() }},
		"a kick":             {1, func(host, _ *device) { _ = host.room().Lobby().Kick(host.world.net.Now, 1) }},
	} {
		t.Run(way, func(t *testing.T) {
			w := newWorld(t, 1, lan)
			crew := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{})
			w.until(5*time.Second, "a late pilot flies", flying(w.join("late", crew[0], netplay.GuestOptions{})))
			w.run(time.Second)
			d := crew[c.seat]
			c.cause(crew[0], crew[1])
			w.until(10*time.Second, "it is out", gone(d))

			run, err := saves.Decode(last[Autosaved](d).Run.Encode())
			require.NoError(t, err)
			assert.Equal(t, d.Result.Checksum, session.Checksum(run.Snapshot.State))
			assert.Equal(t, d.Result.Tick, run.Tick)
			taken, _ := run.Roster.Count()
			assert.Equal(t, 3, taken)
			sim, err := run.Game()
			require.NoError(t, err)
			resumed := session.NewHost(run.Run, sim, run.Seat)
			require.NoError(t, resumed.Restore(run.Snapshot))
			assert.True(t, resumed.Flying(2), "the late pilot's seat is in the snapshot")
		})
	}
}

func TestAStateKnownToBeWrongIsNotSaved(t *testing.T) {
	w := newWorld(t, 1, wan)
	guest := w.crew(1, netplay.RoomOptions{}, netplay.GuestOptions{})[1]
	guest.NudgeAt = []uint{70}
	w.until(5*time.Second, "the mismatch", func() bool { return guest.view().Syncing })
	guest.autosave(false)
	assert.Empty(t, all[Autosaved](guest))
	w.until(5*time.Second, "the host's state", has[netplay.Resynced](guest))
	guest.autosave(false)
	assert.Len(t, all[Autosaved](guest), 1)
}

func TestTwoCopiesKeepTheirOwnNamedSaves(t *testing.T) {
	dir := t.TempDir()
	host := liveHost(t, dir, HostOptions{StartWith: 2})
	guest := liveJoin(t, dir, host.address(), netplay.GuestOptions{Ready: true})
	for _, l := range []*live{host, guest, host} {
		l.await("the run", func(v *View) bool { return v.Phase == netplay.Flying })
		_, err := l.Save("")
		require.NoError(t, err)
	}
	entries, err := saves.List(dir)
	require.NoError(t, err)
	var seats []uint8
	for _, e := range entries {
		if !e.Automatic {
			seats = append(seats, e.Run.Seat)
		}
	}
	assert.ElementsMatch(t, []uint8{0, 1}, seats)
}

func TestFlushSavesARunThatGoesOn(t *testing.T) {
	dir := t.TempDir()
	host := liveHost(t, dir, HostOptions{StartWith: 1})
	host.await("the run", func(v *View) bool { return v.Phase == netplay.Flying })
	host.Flush()
	saved, found := saves.Latest(dir)
	require.True(t, found)
	assert.True(t, saved.Automatic)
}

func TestAFullQueueLosesNoGold(t *testing.T) {
	dir, stuck := t.TempDir(), make(chan struct{})
	d := newDisk(Options{DataDir: dir})
	d.writes.Add(func() { <-stuck })
	for range 10_000 {
		d.emit(Checkpoint{})
	}
	d.emit(Earned{Run: 1, Gold: 30})
	d.emit(Earned{Run: 1, Gold: 10})
	d.emit(Earned{Run: 2, Gold: 4})
	close(stuck)
	d.close()
	banked, err := profile.Open(dir).Load()
	require.NoError(t, err)
	assert.EqualValues(t, 34, banked.Gold)
}

func TestAFailedWriteIsTriedAgainWithNoNewEvent(t *testing.T) {
	dir, notices := filepath.Join(t.TempDir(), "data"), make(chan string, 8)
	require.NoError(t, os.WriteFile(dir, nil, 0o600))
	d := newDisk(Options{DataDir: dir, OnEvent: func(e Event) {
		if notice, ok := e.(netplay.Notice); ok {
			notices <- notice.Text
		}
	}})
	d.emit(Earned{Run: 1, Gold: 30})
	assert.Contains(t, <-notices, "gold is not saved yet")
	require.NoError(t, os.Remove(dir))
	require.Eventually(t, func() bool { return len(notices) > 0 }, 5*retryEvery, 10*time.Millisecond)
	assert.Contains(t, <-notices, "gold is saved now")
	assert.FileExists(t, filepath.Join(dir, "profile.toml"))
	d.close()
	assert.NoError(t, d.lostGold())
}
