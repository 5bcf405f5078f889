//go:build ci

package app

import (
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/internal/testkit/impair"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// link is a way to the player's room that can be cut.
func (p *player) link() *impair.Proxy {
	proxy, err := impair.New(impair.Profile{}, 1, p.port)
	require.NoError(p.t, err)
	p.t.Cleanup(proxy.Close)
	return proxy
}

// suppose changes the view until the next frame, and reads the screen.
func (p *player) suppose(change func(*station.View)) string {
	p.frame(time.Now())
	p.notices.passing = nil
	change(&p.room.view)
	p.stage.Update()
	return p.text()
}

// rest moves the window's clock past what a guarded panel ignores, with no frame.
func (p *player) rest() { p.now = p.now.Add(guardRest) }

func TestASplitRunIsOfferedGuardedAndExplained(t *testing.T) {
	dir := t.TempDir()
	host := fly(t, dir, calm...)
	link := host.link()
	guest := start(t, t.TempDir(),
		slices.Concat(calm, []string{"--name", "Bo", "--set", "pilot.invulnerable=true", "--join", link.Addr().String()})...)
	guest.await("run")
	link.Cut.Store(true)
	guest.down(fyne.KeyReturn)
	guest.see("No word from the host")
	guest.see("The host can't be reached")
	guest.see("Go on without the host")
	guest.up(fyne.KeyReturn)
	guest.pass(guardRest)
	guest.key(fyne.KeyReturn)
	guest.pass(guardRest)
	require.Equal(t, waitID, guest.focus())
	require.True(t, guest.room.view.CanTakeOver, "a dash takes nothing over")

	guest.choose("Go on without the host")
	guest.see("This device is the host now.")
	host.frame(time.Now())
	link.Cut.Store(false)
	host.see("The run went on in two places. You have joined the other, under Bo. Your part is in Saved runs.")
	assert.False(t, host.room.view.Hosting)
	assert.EqualValues(t, 0, host.room.view.Seat)
	entries, err := saves.List(dir)
	require.NoError(t, err)
	assert.NotEmpty(t, entries)
}

func TestADeviceThatYieldsFromALobbyIsPromisedNoSave(t *testing.T) {
	p := fly(t, t.TempDir(), calm...).visit("Bo")
	p.await("run")
	p.room.hear(netplay.HostChanged{Merged: true}, true)
	p.see("This run is already under way, so you have joined it under Ada.")
}

func TestALostLinkIsNamed(t *testing.T) {
	p := fly(t, t.TempDir(), calm...)
	for want, status := range map[string]netplay.Status{
		"This device has lost its network":            {Searching: true, Merging: true, Lost: netplay.LostNetwork},
		"The link to the relay relay.example is down": {Searching: true, Lost: netplay.LostRelay},
		"The host can't be reached":                   {Searching: true, Lost: netplay.LostHost},
		"The connection is lost":                      {Searching: true},
		"Joining the others":                          {Merging: true},
	} {
		text := p.suppose(func(v *station.View) {
			v.Hosting, v.RelayName = false, "relay.example"
			v.Searching, v.Merging, v.Lost = status.Searching, status.Merging, status.Lost
		})
		assert.Contains(t, text, want)
		assert.NotContains(t, text, "Go on without")
	}
}

func TestAHostIsToldOfItsOwnFaultOnlyWhileSomebodyIsMissed(t *testing.T) {
	relay, _ := stubRelay(t)
	relay.Close()
	p := fly(t, t.TempDir(), append(calm, "--relay", relay.URL)...)
	p.until("the relay to fail", func() bool { return p.room.view.Relay.Problem != "" })
	name := relay.Listener.Addr().String()
	assert.Equal(t, name, p.room.view.RelayName)
	with := func(lost netplay.Loss, m lobby.Member) string {
		return p.suppose(func(v *station.View) { v.Lost, v.Roster.Seats[1] = lost, m })
	}
	away := lobby.Member{Taken: true, Away: true}
	assert.Contains(t, with(netplay.LostNetwork, away), networkLost)
	assert.NotContains(t, with(netplay.LostNetwork, lobby.Member{}), networkLost)
	assert.NotContains(t, with(netplay.NothingLost, away), name)
	away.Relayed = true
	assert.Contains(t, with(netplay.NothingLost, away), name)
}

func TestAGuardedPanelTakesNoPressMeantForTheShip(t *testing.T) {
	p := fly(t, t.TempDir(), calm...)
	lose := func(v *station.View) { v.Hosting, v.Searching, v.CanTakeOver = false, true, true }
	p.suppose(lose)
	p.key(fyne.KeyDown, fyne.KeyReturn)
	require.Equal(t, waitID, p.focus(), "steering moves no focus at first")

	p.key(fyne.KeyReturn)
	for _, key := range []fyne.KeyName{fyne.KeyDown, fyne.KeyRight, fyne.KeyRight, fyne.KeyRight} {
		p.now = p.now.Add(guardRest * 2 / 3)
		p.key(fyne.KeyReturn)
		p.now = p.now.Add(guardRest / 2)
		p.key(fyne.KeyReturn, key)
		require.Equal(t, "reconnecting", p.stage.Page().ID, "a repeated Enter presses nothing")
	}
	require.Equal(t, "Leave", p.focus())
	p.rest()
	p.key(fyne.KeyReturn)
	require.Equal(t, "leave", p.stage.Page().ID)
	p.key(fyne.KeyEscape)
	assert.Equal(t, waitID, p.focus(), "the focus is never where it was left")
}

func TestADroppedSeatInTheLobbyStaysReady(t *testing.T) {
	p := start(t, t.TempDir(), "--host")
	link := p.link()
	joinPeer(t, "Bo", link.Addr().String(), netplay.GuestOptions{OnHostLoss: netplay.RetryOnLoss})
	p.see("2 of 2 ready")
	link.Cut.Store(true)
	p.see("Ready · reconnecting")
	p.see("2 of 2 ready · 1 reconnecting")
	p.inspect("lobby-reconnecting")
	link.Cut.Store(false)
	p.until("the pilot to be back", func() bool { return !p.room.view.Roster.Seats[1].Away })
	assert.NotContains(t, p.text(), "reconnecting")
	assert.Contains(t, p.text(), "2 of 2 ready")
}

func TestADownedPilotIsToldWhoIsAwaited(t *testing.T) {
	p := savedWith(t, "Bo")
	p.choose("go")
	p.await("run")
	for key, value := range map[string]int32{
		"pilot.invulnerable": 0, "pilot.mercy_ticks": 1, "wave.first_per_minute": 3000, "spawn.enemy_distance": 100,
		"enemy.chaser.health": 1000, "enemy.chaser.damage": 100,
	} {
		require.True(t, p.room.request(game.Patch(key, value)), key)
	}
	p.await("down")
	p.see("Bo has not joined this saved run yet")
	p.key(fyne.KeyReturn)
	require.Equal(t, "down", p.stage.Page().ID)

	text := p.suppose(func(v *station.View) { v.Roster.Seats[1].Saved, v.Health[1].Kept = false, 102500*time.Millisecond })
	assert.Contains(t, text, "Bo is away, and has 1:43 left to return.")
	p.inspect("down")
	text = p.suppose(func(v *station.View) { v.Seat = session.NoSeat })
	assert.Contains(t, text, "Bo has not joined", "a spectator is told too")

	p.await("down")
	p.pass(2 * guardRest)
	p.choose("Give up")
	p.choose("End the run")
	p.await("results")
}
