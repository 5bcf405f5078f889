package station

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"darkcosmos/internal/game"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

func TestViewNamesOnlyAnArenaThatExists(t *testing.T) {
	w := newWorld(t, 1, lan)
	host := w.host(netplay.RoomOptions{})
	guest := w.join("a", host, netplay.GuestOptions{})
	for sent, shown := range map[uint8]uint8{1: 1, uint8(len(w.content.Arenas)): 0} {
		host.room().Lobby().Choose(game.Survival, sent, 0)
		w.run(time.Second)
		assert.Equal(t, sent, guest.Status().Roster.Arena)
		assert.Equal(t, shown, guest.view().Roster.Arena)
	}
}

func TestViewHasTheGameWhateverTheRunsID(t *testing.T) {
	w := newWorld(t, 1, lan)
	host := w.host(netplay.RoomOptions{})
	guest := w.join("a", host, netplay.GuestOptions{})
	w.until(time.Second, "it is seated", has[netplay.Seated](guest))
	host.room().Lobby().StartRun(w.net.Now, session.Run{ID: 0, Start: host.room().Lobby().NextStart(1)}, false)
	w.until(time.Second, "the run starts", has[netplay.Started](guest))
	var v View
	v.copyFrom(guest.view())
	assert.Equal(t, netplay.Flying, v.Phase)
	assert.True(t, v.Sim.Pilot(1).Present)
}
