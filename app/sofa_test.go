//go:build ci

package app

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// simPad is a simulated gamepad with a known layout.
type simPad struct {
	kit.Pad
	p         *player
	unplugged bool
}

// plugIn connects a pad for each model.
func (p *player) plugIn(models ...string) (pads []*simPad) {
	for slot, model := range models {
		pads = append(pads, &simPad{p: p, Pad: kit.Pad{Slot: slot, GUID: model, Name: "Pad " + model, Mapped: true}})
	}
	p.input.readPads = func() (connected []kit.Pad) {
		for _, pad := range pads {
			if !pad.unplugged {
				connected = append(connected, pad.Pad)
			}
		}
		return connected
	}
	p.frame(time.Now())
	return pads
}

func (s *simPad) tap(buttons ...kit.Buttons) {
	for _, button := range buttons {
		for _, s.Buttons = range []kit.Buttons{button, 0} {
			s.p.frame(time.Now())
		}
	}
}

func (p *player) shipAt(seat uint8) game.Pilot { return p.room.view.Sim.Pilot(seat) }

func (p *player) crewNames() (names []string) {
	for _, m := range p.room.view.Roster.Seats {
		if m.Taken {
			names = append(names, m.Name)
		}
	}
	return names
}

func (p *player) awaitCrew(names ...string) {
	p.t.Helper()
	p.until("the crew", func() bool { return slices.Equal(p.crewNames(), names) })
}

// hostByKeys opens a lobby whose own pilot has used the keyboard.
func hostByKeys(t *testing.T, dir string, args ...string) *player {
	p := start(t, dir, append([]string{"--name", "Ada", "--set", "pilot.invulnerable=true"}, args...)...)
	p.prefs.markControlsSeen()
	p.choose("Host a game")
	p.await("lobby")
	return p
}

// richFolder has gold for every hull, and owns them.
func richFolder(t *testing.T) string {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "profile.toml"), []byte("format = 1\ngold = 9000\nhull = 'scout'"), 0o600))
	for _, item := range profile.New().Shop() {
		if item.Kind == profile.HullItem && item.Level == 0 {
			_, err := profile.Open(dir).Buy(item.ID)
			require.NoError(t, err)
		}
	}
	return dir
}

var quickLevel = []string{
	"--set", "level.first_experience=1", "--set", "level.more_experience=10000", "--set", "pilot.magnet_range=2000",
	"--set", "spawn.enemy_distance=150", "--set", "wave.first_per_minute=600", "--set", "enemy.chaser.health=1",
}

func TestFourOnOneSofaEachFlyTheirOwnShip(t *testing.T) {
	p := hostByKeys(t, t.TempDir(), calm...)
	p.see("Press A on a free gamepad")
	pads := p.plugIn("a", "a", "b")
	p.key(desktop.KeyShiftRight)
	pads[0].tap(kit.A)
	pads[1].tap(kit.X)
	p.awaitCrew("Ada", "Apollo", "Draco", "Kestrel")
	pads[2].tap(kit.A)
	p.see("5 pilots, and the room has 4 seats")
	require.Equal(t, "lobby", p.stage.Page().ID)

	p.key(desktop.KeyShiftRight)
	pads[0].tap(kit.A)
	p.see("3 of 4 ready")
	pads[1].tap(kit.Start, kit.Start)
	p.await("run")
	p.until("every ship", func() bool { return p.shipAt(3).Present })

	p.down(fyne.KeyA)
	p.down(fyne.KeyRight)
	pads[0].Move, pads[1].Buttons = kit.Stick{Y: -1}, kit.Down
	pads[2].Move = kit.Stick{X: 1, Y: 1}
	p.until("four ways", func() bool {
		return p.shipAt(0).Velocity.X < -fixed.Unit && p.shipAt(1).Velocity.X > fixed.Unit &&
			p.shipAt(2).Velocity.Y < -fixed.Unit && p.shipAt(3).Velocity.Y > fixed.Unit
	})
	assert.Zero(t, p.shipAt(0).Velocity.Y)
	p.key(fyne.KeyReturn)
	pads[0].tap(kit.X)
	pads[1].tap(kit.Y)
	p.until("one ability each", func() bool {
		return p.shipAt(1).DashPercent < 100 && p.shipAt(2).DecoyTicks > 0 && p.room.view.Sim.DroneBay(3).Deployed
	})
	assert.EqualValues(t, 100, p.shipAt(0).DashPercent)
	assert.Zero(t, p.shipAt(0).DecoyTicks)
	assert.False(t, p.room.view.Sim.DroneBay(0).Deployed)

	// One pilot's drone bay leaves the others flying.
	pads[0].Move = kit.Stick{}
	pads[0].tap(kit.Back)
	p.see("Drone Bay of Draco")
	pads[1].tap(kit.A)
	p.key(fyne.KeySpace)
	p.until("two dashes", func() bool { return p.shipAt(3).DashPercent < 100 && p.shipAt(0).DashPercent < 100 })
	require.Equal(t, "drone-bay", p.stage.Page().ID)
	pads[0].tap(kit.B)
	p.await("run")
}

func TestVisitorsAreRememberedAndShareTheShop(t *testing.T) {
	dir := richFolder(t)
	p := hostByKeys(t, dir)
	pads := p.plugIn("a", "b")
	pads[0].tap(kit.A, kit.Right, kit.Y)
	p.await("name")
	p.write("ada")
	p.choose("submit")
	p.see("is flying here already")
	p.key(fyne.KeyEscape)
	pads[0].tap(kit.Y)
	p.write("Ben")
	p.choose("submit")
	pads[1].tap(kit.A)
	p.awaitCrew("Ada", "Ben", "Apollo")
	hull := hullOf(&p.room.view, 1)
	assert.NotEqual(t, game.Scout, hull)

	p.choose("Shop")
	boost := p.wallet.Shop()[slices.IndexFunc(p.wallet.Shop(), func(i profile.Item) bool { return i.Kind == profile.BoostItem })]
	p.choose("item " + boost.ID)
	p.pass(50 * time.Millisecond)
	assert.Equal(t, p.wallet.SetupWith(hull).Encode(), p.room.view.Roster.Seats[1].Setup)
	assert.Equal(t, p.wallet.SetupWith(game.Scout).Encode(), p.room.view.Roster.Seats[2].Setup)
	assert.NotEqual(t, profile.New().Setup().Encode(), p.room.view.Roster.Seats[2].Setup)
	p.key(fyne.KeyEscape)

	pads[1].tap(kit.A, kit.B)
	p.awaitCrew("Ada", "Ben", "Apollo")
	pads[1].tap(kit.B)
	p.awaitCrew("Ada", "Ben")
	p.shutDown()

	p = hostByKeys(t, dir)
	p.plugIn("b", "a")[1].tap(kit.A)
	p.awaitCrew("Ada", "Ben")
	assert.Equal(t, hull, hullOf(&p.room.view, 1))
}

func TestTheOwnPilotIsRenamedOnItsCard(t *testing.T) {
	dir := t.TempDir()
	p := hostByKeys(t, dir)
	guest := joinPeer(t, "Bo", p.address(), netplay.GuestOptions{})
	p.choose("seat 0")
	p.choose("Name")
	p.write("Zoë")
	p.key(fyne.KeyReturn)
	p.until("the guest to hear of it", func() bool {
		roster := guest.view().Roster
		return roster.Seats[0].Name == "Zoë" && roster.Name == "Zoë"
	})
	p.shutDown()
	startUnnamed(t, dir).see("Flying as Zoë")
}

func TestTypingACapitalSeatsNobody(t *testing.T) {
	p := hostByKeys(t, t.TempDir())
	p.down(desktop.KeyShiftRight)
	p.key(fyne.KeyH)
	p.up(desktop.KeyShiftRight)
	p.key(desktop.KeyShiftRight) // and a change of mind
	p.frame(time.Now())
	assert.Equal(t, []string{"Ada"}, p.crewNames())
}

func TestEveryoneOnTheSofaPicksAtOnce(t *testing.T) {
	p := hostByKeys(t, t.TempDir(), quickLevel...)
	pad := p.plugIn("a")[0]
	p.key(desktop.KeyShiftRight)
	pad.tap(kit.A)
	p.choose("go")
	p.await(sharedLevelUpID)
	var offers [3]game.Offer
	for seat := range offers {
		offers[seat], _ = p.room.view.Sim.Offer(uint8(seat))
	}
	p.key(fyne.KeySpace, fyne.KeyReturn) // late dashes
	pad.tap(kit.A)
	p.pass(choiceGrace)
	require.Len(t, p.room.view.Sim.Choosing(), 3)

	p.key(fyne.KeyDown, fyne.KeyS)
	pad.tap(kit.Down)
	p.key(fyne.KeyDown, fyne.KeyReturn)
	p.see("Done")
	pad.tap(kit.Up, kit.A)
	p.key(fyne.KeySpace)
	p.await("run")
	for seat, card := range []int{1, 2, 0} {
		want := offers[seat].Choices[card]
		assert.EqualValues(t, want.Level, p.shipAt(uint8(seat)).Upgrades[want.Upgrade], "seat %d", seat)
	}
}

func TestAPadThatDropsOutParksItsShipAndGetsItBack(t *testing.T) {
	p := hostByKeys(t, t.TempDir(), calm...)
	p.choose("go")
	p.await("run")
	pads := p.plugIn("a", "b")
	pads[0].tap(kit.A)
	p.until("a second ship in the run", func() bool { return p.shipAt(1).Present })

	for _, comeBack := range []func() *simPad{
		func() *simPad { pads[0].unplugged, pads[0].Slot = false, 5; return pads[0] },
		func() *simPad { pads[1].tap(kit.A); return pads[1] },
	} {
		pads[0].unplugged = true
		p.see("The gamepad of Apollo is disconnected, so the ship is parked")
		p.until("a parked ship", func() bool { return p.shipAt(1).Parked })
		pad := comeBack()
		pad.Move = kit.Stick{X: 1}
		p.until("its flight", func() bool { return !p.shipAt(1).Parked && p.shipAt(1).Velocity.X > fixed.Unit })
		assert.NotContains(t, p.text(), "disconnected")
		pad.Move = kit.Stick{}
	}
	assert.Equal(t, []string{"Ada", "Apollo"}, p.crewNames())

	pads[1].tap(kit.Start)
	p.choose("Pilots")
	p.choose("seat 1")
	p.choose("Give up the seat")
	p.choose("Give up the seat")
	p.awaitCrew("Ada")
	p.key(fyne.KeyEscape, fyne.KeyEscape)
	p.until("the ship to go", func() bool { return !p.shipAt(1).Present && p.stage.Page().ID == "run" })
}

func TestTheOwnPilotsPadDropsOutAndTheKeysTakeOver(t *testing.T) {
	p := start(t, t.TempDir(), append([]string{"--host"}, calm...)...)
	p.prefs.markControlsSeen()
	p.await("lobby")
	pad := p.plugIn("a")[0]
	pad.tap(kit.A)
	p.await("run")
	assert.Equal(t, []string{"Tester"}, p.crewNames(), "with no keyboard in use the first pad is the own pilot's")
	pad.unplugged = true
	p.until("a parked ship", func() bool { return p.ship().Parked })
	p.down(fyne.KeyD)
	p.until("flight by key", func() bool { return p.ship().Velocity.X > fixed.Unit })
}

func TestAStickFliesTheOwnShipUntilKeysHave(t *testing.T) {
	for _, byKeys := range []bool{false, true} {
		p := hostByKeys(t, t.TempDir(), calm...)
		p.choose("go")
		p.await("run")
		if byKeys {
			p.key(fyne.KeySpace)
		}
		pad := p.plugIn("a")[0]
		pad.tap(kit.Right, kit.A)
		assert.Len(t, p.crewNames(), either(byKeys, 2, 1))
	}
}

func TestAPadTakenByMistakeGoesToTheOwnPilot(t *testing.T) {
	p := hostByKeys(t, t.TempDir(), calm...)
	pad := p.plugIn("a")[0]
	pad.tap(kit.A, kit.B)
	p.choose("seat 0")
	p.choose("Controls")
	pad.tap(kit.A)
	p.see("Keys · Pad a")
	pad.tap(kit.B)
	p.choose("go")
	p.await("run")
	pad.Move = kit.Stick{X: 1}
	p.until("flight by pad", func() bool { return p.ship().Velocity.X > fixed.Unit })
	assert.Equal(t, []string{"Ada"}, p.crewNames())
}

func TestAGuestBringsItsSofaAndResumesWithIt(t *testing.T) {
	host := hostPeer(t, "Den", station.HostOptions{StartWith: 3}, "pilot.invulnerable=true", "wave.first_per_minute=0", "wave.rush=0")
	dir := t.TempDir()
	p := start(t, dir, "--set", "pilot.invulnerable=true", "--set", "wave.first_per_minute=0", "--set", "wave.rush=0", "--join", host.address)
	p.await("lobby")
	p.key(fyne.KeyLeft)
	pad := p.plugIn("a")[0]
	pad.tap(kit.A)
	p.awaitCrew("Den", "Tester", "Apollo")
	pad.tap(kit.A)
	p.await("run")
	pad.Move = kit.Stick{Y: 1}
	p.until("the host to see it fly", func() bool { return host.view().Sim.Pilot(2).Velocity.Y > fixed.Unit })
	pad.Move = kit.Stick{}

	p.key(fyne.KeyEscape)
	p.choose("Save and quit")
	p.await("home")
	host.Leave(false)
	<-host.Done()
	p.choose("Continue")
	p.await("lobby")
	pad.tap(kit.A)
	p.until("its own seat", func() bool { return p.room.sofa.seat(1) == 2 && !p.room.view.Roster.Seats[2].Saved })
}

func TestAHostThatIsOnlyAScreen(t *testing.T) {
	dir := t.TempDir()
	p := startUnnamed(t, dir, calm...)
	p.choose("Be only the screen")
	p.await("lobby")
	p.choose("go")
	p.see("Nobody has a seat yet")
	guest := joinPeer(t, "Bo", p.address(), netplay.GuestOptions{})
	p.awaitCrew("Bo")
	p.choose("go")
	p.await("run")
	p.see("Join at " + p.address())
	assert.Equal(t, session.SeatsOf(0, 1, 2, 3), p.scene.look.crew)

	p.key(fyne.KeyEscape)
	p.until("the guest to be paused", func() bool { return guest.view().Last.Pause == session.PausedByHost })
	p.choose("Save the run")
	p.see("Saved.")
	p.choose("Take a seat")
	p.await("name")
	p.write("Ada")
	p.key(fyne.KeyReturn)
	p.awaitCrew("Bo", "Ada")
	p.choose("Resume")
	p.down(fyne.KeyD)
	p.until("flight", func() bool { return p.shipAt(1).Velocity.X > fixed.Unit })
	assert.NotContains(t, p.text(), "Join at")
}

func TestFourVisitorsFillAScreenAndItsSaveResumesAsOne(t *testing.T) {
	p := start(t, t.TempDir(), append([]string{"--screen"}, calm...)...)
	p.await("lobby")
	pads := p.plugIn("a", "b", "c", "d")
	for _, pad := range pads {
		pad.tap(kit.A, kit.A)
	}
	p.awaitCrew("Apollo", "Draco", "Kestrel", "Orion")
	pads[3].tap(kit.Start)
	p.await("run")
	pads[3].Move = kit.Stick{X: 1}
	p.until("the last one's flight", func() bool { return p.shipAt(3).Velocity.X > fixed.Unit })
	pads[3].Move = kit.Stick{}
	p.key(fyne.KeyEscape)
	p.choose("Save and quit")
	p.choose("Continue")
	p.await("lobby")
	assert.False(t, p.room.seated())
	for _, pad := range slices.Backward(pads) {
		pad.tap(kit.A)
	}
	for seat, pad := range pads {
		assert.EqualValues(t, seat, p.room.sofa.seat(p.room.sofa.placeOf(p.input.pads[pad.Slot])))
	}
}

func TestAWatcherIsNamedTakesASeatAndCanBeKicked(t *testing.T) {
	host := hostByKeys(t, t.TempDir(), calm...)
	watcher := joinPeer(t, "Cy", host.address(), netplay.GuestOptions{Spectate: true})
	host.see("Watching: Cy")
	host.choose("Room options")
	host.choose("kick watcher")
	host.choose("Kick")
	host.until("the watcher to go", func() bool { return watcher.view().Phase == netplay.Gone })

	other := hostPeer(t, "Den", station.HostOptions{})
	p := start(t, t.TempDir())
	p.joiner.joinTyped(other.address, netplay.GuestOptions{Spectate: true})
	p.await("lobby")
	require.NoError(t, other.Start())
	p.await("run")
	assert.True(t, p.scene.look.watching)
	p.key(fyne.KeyEscape)
	p.choose("Take a seat")
	p.until("a ship in a run that goes on", func() bool { return p.shipAt(1).Present && p.stage.Page().ID == "run" })
	assert.False(t, p.scene.look.watching)
}

func TestTheSofasScreensFit(t *testing.T) {
	p := hostByKeys(t, richFolder(t), quickLevel...)
	p.inspect("sofa-lobby-1")
	pads := p.plugIn("a", "b")
	p.key(desktop.KeyShiftRight)
	pads[0].tap(kit.A, kit.Right, kit.A)
	p.inspect("sofa-lobby-3")
	pads[1].tap(kit.A, kit.Left)
	p.choose("seat 2")
	p.inspect("sofa-pilot")
	p.key(fyne.KeyEscape)
	p.choose("go")
	p.await(sharedLevelUpID)
	p.pass(choiceGrace)
	pads[0].tap(kit.Down)
	p.key(fyne.KeyReturn)
	p.see("Done")
	p.inspect("sofa-level-up-4")
	pads[0].tap(kit.Start)
	p.choose("Pilots")
	p.inspect("sofa-pilots")
}
