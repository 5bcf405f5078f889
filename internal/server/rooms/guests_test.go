package rooms

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

func (w *world) joinWithGuests(options netplay.GuestOptions, guests ...session.Pilot) *player {
	return w.joinFrom(byte(len(w.players)), "Ann", options, guests...)
}

func TestASignedInPilotsGuestsShareItsPurchasesAndItsGold(t *testing.T) {
	w := newWorld(t, "wave.first_per_minute=1200", "spawn.enemy_distance=200", "pilot.magnet_range=2000")
	unpaid := game.Setup{Hull: game.Bulwark}.Encode()
	p := w.joinWithGuests(signedIn(7), session.Pilot{Name: "Ben", Setup: unpaid})
	seats := p.view().Roster.Seats
	require.Equal(t, "Ben", seats[1].Name)
	assert.EqualValues(t, 7, seats[1].Account)
	assert.NotEqual(t, unpaid, seats[1].Setup)

	w.run(Countdown + 20*time.Second)
	sim := &p.view().Sim
	require.Positive(t, sim.Pilot(1).Gold)
	earned := sim.Pilot(0).Gold // every ship has all that the crew finds
	p.Leave(false)
	w.run(time.Second)
	require.Len(t, w.gold, 1)
	for key, total := range w.gold {
		assert.EqualValues(t, 7, key[0])
		assert.InDelta(t, earned, total, 4, "the server's game is a few ticks ahead")
	}
}

func TestASofaGoesToARoomWithSeatsForAllOfIt(t *testing.T) {
	w := newWorld(t)
	w.join(netplay.GuestOptions{})
	w.join(netplay.GuestOptions{})
	p := w.joinWithGuests(netplay.GuestOptions{}, session.Pilot{Name: "Ben"}, session.Pilot{Name: "Cy"})
	assert.Equal(t, 3, p.view().Places().Set().Len())
	assert.ElementsMatch(t, []string{"main: 2 lobby", "main 2: 3 lobby"}, w.listed())
}
