package rooms

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

var golden = []string{"wave.first_per_minute=1200", "spawn.enemy_distance=200", "pilot.magnet_range=2000", "level.first_experience=100000"}

func (w *world) kick(name string) int {
	return w.Expel("Removed.", func(p Person) bool { return slices.Contains(p.Names, name) })
}

// crash boots the server again from what it has saved.
func (w *world) crash() {
	for _, p := range w.players {
		p.dead = true
	}
	w.boot(w.Config)
	w.run(session.Interval)
}

func TestADeviceThatStartsAgainHasOnePlace(t *testing.T) {
	for name, again := range map[string]func(start uint64) netplay.GuestOptions{
		"by the address":  func(uint64) netplay.GuestOptions { return ready },
		"in its own room": func(start uint64) netplay.GuestOptions { return netplay.GuestOptions{Room: 10 + start, Open: "Ann's"} },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.MaxClients = 2
			for start, down := range []time.Duration{0, 0, 2 * time.Second, 10 * time.Second, 0} {
				ann := w.joinFrom(1, []string{"Ann", "Annie"}[start%2], again(uint64(start)))
				w.run(Countdown + time.Second)
				require.NoError(t, ann.view().Err)
				require.Equal(t, Count{Players: 1, Rooms: 2}, w.Count(), "start %d", start)
				ann.dead = true
				w.run(down)
			}
		})
	}
}

func TestADevicesOwnKeptSeatDoesNotKeepItOut(t *testing.T) {
	w := newWorld(t)
	w.MaxClients = 1
	w.joinFrom(1, "Ann", ready).dead = true
	w.run(10 * time.Second)
	assert.ErrorContains(t, w.joinFrom(2, "Bob", ready).view().Err, "full")
	assert.NoError(t, w.joinFrom(1, "Ann", netplay.GuestOptions{Room: 9, Open: "Ann's"}).view().Err)
	assert.Equal(t, 1, w.Count().Taken())

	second := w.joinFrom(1, "Cy", ready)
	w.run(2 * time.Second)
	assert.ErrorContains(t, second.view().Err, "full", "the first copy is still heard")
	w.players[2].dead = true
	restarted := w.joinFrom(1, "Ann", netplay.GuestOptions{Room: 10, Open: "Attic"})
	w.run(2 * time.Second)
	assert.Equal(t, "Attic", restarted.view().Roster.Name, "it starts again before it is missed")
	assert.Equal(t, 1, w.Count().Taken())
}

func TestCopiesOnOneDeviceKeepTheirPlaces(t *testing.T) {
	w := newWorld(t)
	live, lost := w.joinFrom(1, "Ann", ready), w.joinFrom(1, "Bob", ready)
	w.run(2 * time.Second)
	lost.dead = true
	w.run(10 * time.Second)
	w.joinFrom(1, "Cy", netplay.GuestOptions{InUse: []lobby.TicketKey{lost.ticket.Key()}})
	w.run(3 * time.Second)
	assert.NoError(t, live.view().Err)
	assert.Equal(t, Count{Players: 2, Kept: 1, Rooms: 2}, w.Count())
}

func TestEveryPilotOfASofaTakesUpAPlace(t *testing.T) {
	w := newWorld(t)
	w.MaxClients = 3
	w.join(netplay.GuestOptions{})
	ben, cy := session.Pilot{Name: "Ben"}, session.Pilot{Name: "Cy"}
	assert.ErrorContains(t, w.joinWithGuests(netplay.GuestOptions{}, ben, cy).view().Err, "has places for 2 more")
	sofa := w.joinWithGuests(netplay.GuestOptions{}, ben)
	assert.Equal(t, 3, w.Count().Players)
	_, err := sofa.AddPilot(cy)
	require.NoError(t, err)
	w.run(time.Second)
	assert.Equal(t, 3, w.Count().Players)
	assert.Equal(t, 2, sofa.view().Places().Set().Len())
}

func TestAResultHasEveryoneWhoFlew(t *testing.T) {
	w := newWorld(t, golden...)
	ann, bob := w.joinFrom(1, "Ann", signedIn(1)), w.joinFrom(2, "Bob", signedIn(2))
	w.run(Countdown + 10*time.Second)
	room, run := ann.view().Roster.ID, ann.view().Run.ID
	require.Equal(t, 1, w.kick("Ann"))
	assert.EqualValues(t, 0, w.joinFrom(3, "Cy", netplay.GuestOptions{Room: room, Token: "3"}).view().Seat)
	bob.Leave(false)
	w.run(time.Second)
	w.joinFrom(2, "Bob", netplay.GuestOptions{Room: room, Token: "2"})
	w.run(10 * time.Second)
	w.Close()
	w.crash()
	w.joinFrom(2, "Bob", signedIn(2))
	w.run(5 * time.Second)
	require.Equal(t, 2, w.kick("Bob")+w.kick("Cy"))
	w.run(time.Second)

	require.Len(t, w.results, 1)
	var names []string
	for _, p := range w.results[0].Pilots {
		names = append(names, p.Name)
		assert.Equal(t, w.gold[[2]uint64{p.Pilot, run}], *p.Gold, "what %s has banked", p.Name)
	}
	assert.Equal(t, []string{"Ann", "Bob", "Cy"}, names)
	assert.Less(t, *w.results[0].Pilots[0].Gold, w.results[0].Gold)
}

func TestOneWhoIsKickedStaysGoneAfterACrash(t *testing.T) {
	w := newWorld(t, "run.portal_second=1", "run.portal_open_seconds=0")
	for device, name := range []string{"Ann", "Bob", "Cy"} {
		w.joinFrom(byte(device), name, signedIn(1+device))
	}
	w.run(Countdown + 3*time.Second)
	require.Equal(t, 1, w.kick("Ann"), "from a run")
	w.crash()
	require.Equal(t, 1, w.kick("Bob"), "from a run that waits")
	w.crash()
	require.Len(t, w.People(), 1)
	waiting := w.Snapshots()[0]
	assert.Equal(t, []string{"saved", w.Content.Arenas[1].ID}, []string{waiting.Phase, waiting.ArenaID})

	cy := w.joinFrom(2, "Cy", signedIn(3))
	w.run(time.Second)
	sim := &cy.view().Sim
	assert.Equal(t, []bool{false, false, true}, []bool{sim.Pilot(0).Present, sim.Pilot(1).Present, sim.Pilot(2).Present})

	w.crash()
	w.players = nil
	w.now += savedLife
	w.net.Now += savedLife
	w.run(time.Second)
	require.Len(t, w.results, 1, "a run that nobody comes back to has a result too")
	assert.Len(t, w.results[0].Pilots, 3)
}
