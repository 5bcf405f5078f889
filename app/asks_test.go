//go:build ci

package app

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/netplay"
)

// savedWith returns a host in the lobby of a saved run, whose other pilots have not come back.
func savedWith(t *testing.T, names ...string) *player {
	p := fly(t, t.TempDir(), calm...)
	for seat, name := range names {
		joinPeer(t, name, p.address(), netplay.GuestOptions{})
		p.until("a ship", func() bool { return p.room.view.Sim.Pilot(uint8(seat + 1)).Present })
	}
	p.room.leave()
	p.choose("Continue")
	p.await("lobby")
	return p
}

// visit joins the player's room from another device.
func (p *player) visit(name string) *player {
	return start(p.t, p.t.TempDir(),
		slices.Concat(calm, []string{"--name", name, "--set", "pilot.invulnerable=true", "--join", p.address()})...)
}

func TestASavedShipIsAskedForInTheLobby(t *testing.T) {
	host := savedWith(t, "Bo", longestNames[0])
	host.see("Saved ship")
	guest := host.visit("bo")
	guest.await("ships")
	require.Equal(t, "Ask for the ship of Bo", guest.focus(), "the pilot's own name comes first")
	guest.inspect("ships")
	guest.key(fyne.KeyReturn)
	guest.see("being asked to give you the ship of Bo")
	guest.inspect("asking")
	host.see("bo asks for the waiting ship of Bo.")
	assert.Equal(t, "go", host.focus())
	host.inspect("lobby-ask")
	host.choose("agree")
	guest.await("lobby")
	assert.EqualValues(t, 1, guest.room.view.Seat)

	stranger := host.visit("Cy")
	stranger.await("ships")
	require.Equal(t, "Join as a new pilot", stranger.focus())
	stranger.choose("Ask for the ship of WWW")
	host.choose("decline")
	stranger.see("The host keeps that ship")
	stranger.choose("Join as a new pilot")
	stranger.await("lobby")
	assert.EqualValues(t, 3, stranger.room.view.Seat)
}

func TestAnAskDuringFlightIsNotAnsweredByADash(t *testing.T) {
	host := savedWith(t, "Bo", "Cy")
	host.choose("go")
	host.await("run")
	guest := host.visit("Bo")
	guest.choose("Ask for the ship of Bo")
	host.see("Y agrees")
	host.inspect("run-ask")
	host.key(fyne.KeyDown, fyne.KeyReturn, fyne.KeyReturn)
	host.until("a dash", func() bool { return host.ship().DashPercent < 100 })
	require.Len(t, host.room.view.Asks, 1)
	host.key(fyne.KeyY)
	guest.await("run")
	assert.EqualValues(t, 1, guest.room.view.Seat)

	// With that key taken, as with a gamepad, the pause menu has the question.
	host.prefs.Keys.Bind("Up", agreeKey)
	guest = host.visit("Cy")
	guest.choose("Ask for the ship of Cy")
	host.see("Cy asks")
	assert.NotContains(t, host.text(), "agrees")
	host.key(fyne.KeyY, fyne.KeyEscape)
	host.await("pause")
	require.Equal(t, "Resume", host.focus())
	host.inspect("pause-ask")
	host.choose("agree")
	guest.until("the ship", func() bool { return guest.room.view.Seat == 2 })
}

func TestAFullRoomOffersToGiveASavedSeatAway(t *testing.T) {
	host := savedWith(t, "Bo", "Cy", "Di")
	host.choose("Shop")
	guest := host.visit("Eve")
	guest.choose("Join as a new pilot")
	guest.see("The room is full. The host is being asked")
	host.see("Eve wants to join, and the room is full.")
	host.key(fyne.KeyEscape)
	host.inspect("lobby-seat")
	host.choose("agree")
	guest.await("lobby")
	assert.Equal(t, "Eve", guest.room.view.Roster.Seats[1].Name)
}
