//go:build ci

package app

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/driver/mobile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// calm keeps enemies, and so level-ups, out of a test.
var calm = []string{"--set", "wave.first_per_minute=0", "--set", "wave.more_per_minute=0", "--set", "wave.rush=0"}

func (p *player) ship() game.Pilot { return p.room.view.Sim.Pilot(p.room.view.Seat) }

func (p *player) awaitRest() {
	p.t.Helper()
	p.until("the ship to stop", func() bool { return p.ship().Velocity.Len() < fixed.Unit/16 })
}

func TestKeysSteerAndNeverStick(t *testing.T) {
	p := fly(t, t.TempDir(), calm...)
	p.down(fyne.KeyD)
	p.until("flight to the right", func() bool { return p.ship().Velocity.X > fixed.Unit })
	p.widget.FocusLost()
	p.awaitRest()

	p.down(fyne.KeyA)
	p.key(fyne.KeyTab)
	p.until("flight to the left", func() bool { return p.ship().Velocity.X < -fixed.Unit })
	p.key(fyne.KeyT)
	p.up(fyne.KeyA)
	p.key(fyne.KeyG, fyne.KeyO, fyne.KeyReturn)
	p.see("Ada: go")
	p.awaitRest()

	p.down(fyne.KeyReturn)
	p.until("a dash", func() bool { return p.ship().DashPercent < 100 })
	p.until("a decoy from holding Enter", func() bool { return p.ship().DecoyTicks > 0 })
	p.up(fyne.KeyReturn)

	p.key(fyne.KeyM, fyne.KeyN)
	p.frame(time.Now())
	assert.True(t, p.prefs.Muted)
	assert.Contains(t, p.scene.overlay, "This device is the host")
}

func TestTheMouseAloneFlies(t *testing.T) {
	p := fly(t, t.TempDir(), calm...)
	p.window.Canvas().Capture() // aiming refers to the latest picture
	above := &desktop.MouseEvent{Button: desktop.MouseButtonPrimary}
	above.Position = fyne.NewPos(p.widget.Size().Width/2, 40)
	p.widget.MouseMoved(above)
	p.widget.MouseDown(above)
	p.until("flight upwards", func() bool { return p.ship().Velocity.Y < -fixed.Unit })
	p.widget.MouseUp(above)
	p.awaitRest()
	p.widget.MouseDown(&desktop.MouseEvent{Button: desktop.MouseButtonSecondary})
	p.until("a dash", func() bool { return p.ship().DashPercent < 100 })

	p.widget.MouseMoved(above)
	p.see("Menu")
	label := p.objects()[len(p.objects())-1]
	p.click(label.Position().AddXY(5, 5))
	p.await("pause")
}

func TestFingersAloneFly(t *testing.T) {
	p := fly(t, t.TempDir(), calm...)
	p.window.Canvas().Capture() // aiming refers to the latest picture
	finger := func(id int, at fyne.Position) *mobile.TouchEvent {
		return &mobile.TouchEvent{ID: id, PointEvent: fyne.PointEvent{Position: at}}
	}
	lift := func(e *mobile.TouchEvent) { // Fyne follows every short touch with a tap
		p.widget.TouchUp(e)
		p.widget.Tapped(&e.PointEvent)
	}
	size := p.widget.Size()
	p.widget.TouchDown(finger(0, fyne.NewPos(size.Width/2, 40)))
	p.until("flight upwards", func() bool { return p.ship().Velocity.Y < -fixed.Unit })
	p.widget.TouchMoved(finger(0, fyne.NewPos(10, size.Height/2)))
	p.until("flight to the left", func() bool { return p.ship().Velocity.X < -fixed.Unit })

	p.see("Menu")
	menu := p.objects()[len(p.objects())-1].Position().AddXY(5, 5)
	p.widget.TouchDown(finger(1, menu))
	p.until("a dash", func() bool { return p.ship().DashPercent < 100 })
	p.widget.TouchDown(finger(2, menu))
	p.until("a decoy", func() bool { return p.ship().DecoyTicks > 0 })
	lift(finger(2, menu))
	lift(finger(1, menu))
	lift(finger(0, menu))
	p.awaitRest()
	require.Equal(t, "run", p.stage.Page().ID, "neither a further finger nor a drag presses a button")

	p.widget.TouchDown(finger(0, menu))
	lift(finger(0, menu))
	p.await("pause")
}

type wakeful struct {
	fyne.App
	driver *wakefulDriver
}

type wakefulDriver struct {
	fyne.Driver
	asked []bool
}

func (a wakeful) Driver() fyne.Driver                        { return a.driver }
func (d *wakefulDriver) SetDisableScreenBlanking(awake bool) { d.asked = append(d.asked, awake) }

func TestTheScreenStaysAwakeDuringARun(t *testing.T) {
	p := start(t, t.TempDir(), "--host")
	p.prefs.markControlsSeen()
	p.await("lobby")
	p.choose("go")
	p.await("run")
	require.NoError(t, p.room.node.Stop())
	p.await("results")
	require.Equal(t, []bool{true, false}, p.app.driver.asked)
}

func TestAGamepadAloneHostsAndFlies(t *testing.T) {
	p := start(t, t.TempDir(), calm...)
	var state kit.Pad
	p.input.readPads = func() []kit.Pad { return []kit.Pad{{Slot: 1}, state, {Slot: 2}} }
	tap := func(pad kit.Pad) {
		for _, state = range []kit.Pad{pad, {}} {
			p.frame(time.Now())
		}
	}
	tap(kit.Pad{Move: kit.Stick{X: 0.3, Y: 0.9}})
	assert.Equal(t, "Be only the screen", p.focus())
	tap(kit.Pad{Buttons: kit.Up})
	for _, page := range []string{"lobby", "controls", "run"} {
		tap(kit.Pad{Buttons: kit.A})
		p.await(page)
	}
	state = kit.Pad{Move: kit.Stick{X: -1}, Aim: kit.Stick{Y: 1}}
	p.until("flight to the left, facing down", func() bool { return p.ship().Velocity.X < -fixed.Unit && p.ship().Heading == fixed.Quarter })
	tap(kit.Pad{Buttons: kit.X | kit.Y})
	p.until("a decoy and drones", func() bool { return p.ship().DecoyTicks > 0 && p.room.view.Sim.DroneBay(0).Deployed })
	tap(kit.Pad{Buttons: kit.Start})
	p.until("a pause", func() bool { return p.room.view.Last.Pause != 0 })
	tap(kit.Pad{Buttons: kit.B})
	p.await("run")
}

func TestAGamepadPressAsTheRoomEndsGoesToTheNextScreen(t *testing.T) {
	p := fly(t, t.TempDir())
	p.room.node.Leave(false)
	<-p.room.node.Done()
	p.input.readPads = func() []kit.Pad { return []kit.Pad{{Buttons: kit.Start}} }
	require.NotPanics(t, func() { p.frame(time.Now()) })
	assert.Equal(t, "quit", p.stage.Page().ID)
}

func TestLevelUpAndPortal(t *testing.T) {
	p := fly(t, t.TempDir(), "--set", "level.first_experience=1", "--set", "level.more_experience=10000", "--set", "pilot.magnet_range=2000",
		"--set", "spawn.enemy_distance=150", "--set", "wave.first_per_minute=600", "--set", "enemy.chaser.health=1")
	p.await("level-up")
	offer, _ := p.room.view.Sim.Offer(0)
	p.key(fyne.KeyReturn) // a late dash
	p.pass(choiceGrace)
	require.Equal(t, "level-up", p.stage.Page().ID)
	want := offer.Choices[1]
	p.key(fyne.KeyRight, fyne.KeyReturn)
	p.await("run")
	assert.EqualValues(t, want.Level, p.ship().Upgrades[want.Upgrade])

	p.room.request(game.Patch("run.portal_open_seconds", 0))
	p.room.request(game.Patch("run.portal_second", 1))
	p.await("portal")
	p.pass(choiceGrace)
	p.choose("arena 2")
	p.await("run")
	_, arena := p.room.view.Sim.Arena()
	assert.EqualValues(t, 2, arena)
}

func TestPauseMenuResultsAndAnotherRun(t *testing.T) {
	p := fly(t, t.TempDir(), calm...)
	guest := joinPeer(t, "Bo", p.address(), netplay.GuestOptions{})
	p.until("a late pilot", func() bool { return guest.view().Phase == netplay.Flying })
	p.key(fyne.KeyEscape)
	p.choose("Drone Bay")
	before := p.room.view.Sim.DroneBay(0).Loadout
	p.choose("slot 2")
	p.key(fyne.KeyEscape)
	p.choose("Change the run")
	p.choose("Hard")
	p.choose("Advanced")
	p.choose("Enemy")
	p.choose("enemy.speed_percent")
	p.write("10000")
	p.key(fyne.KeyReturn)
	p.see("must be from 0 to 1000")
	p.key(fyne.KeyEscape, fyne.KeyRight)
	p.until("the guest to have the changes", func() bool {
		sim := &guest.view().Sim
		return sim.Flags() == game.Hard && sim.Tunables().Enemy.SpeedPercent == 110 && sim.DroneBay(0).Loadout[2] != before[2]
	})
	require.NoError(t, guest.Request(session.Command{Kind: session.KindResume}))
	p.await("run")

	first := p.room.view.Run.ID
	p.key(fyne.KeyEscape)
	p.choose("End the run")
	p.choose("End the run")
	p.see("Ended by the host")
	p.see("Bo")
	p.pass(resultsGrace)
	p.choose("go")
	p.await("lobby")
	p.key(fyne.KeyReturn)
	p.await("run")
	assert.NotEqual(t, first, p.room.view.Run.ID)

	p.key(fyne.KeyEscape)
	p.choose("Leave")
	p.choose("Leave, and let them fly on")
	p.await("home")
	p.until("the guest to host", func() bool { return guest.view().Hosting })
}

func TestResultsOutliveAHostThatLeaves(t *testing.T) {
	host := hostPeer(t, "Den", station.HostOptions{StartWith: 2, Ticks: 30})
	p := start(t, t.TempDir(), "--join", host.address)
	p.see("Time is up")
	host.Leave(false)
	p.see("Home")
	p.see("Time is up")
}

func TestSavingResumingAndReplaying(t *testing.T) {
	dir := t.TempDir()
	p := fly(t, dir, calm...)
	joinPeer(t, "Bo", p.address(), netplay.GuestOptions{})
	p.down(fyne.KeyUp)
	p.until("some flight", func() bool { return p.room.view.Sim.Status().Tick > 90 && p.room.view.Sim.Pilot(1).Present })
	p.up(fyne.KeyUp)
	p.key(fyne.KeyEscape)
	p.until("a pause", func() bool { return p.room.view.Last.Pause != 0 })
	saved, tick := p.ship().At, p.room.view.Sim.Status().Tick
	p.choose("Save the run")
	p.see("Saved.")
	p.choose("Leave")
	p.choose("Close the room")
	p.await("home")

	files, err := recordings.List(recordings.Dir(dir))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(recordings.Dir(dir), "junk"+filepath.Ext(files[0].Path)), []byte("junk"), 0o600))
	p.choose("Replays")
	p.see("not a Dark Cosmos replay")
	p.choose(files[0].Path)
	p.await("replay")
	r := p.replay()
	p.until("playing", func() bool { return r.tick() > 5 })
	p.key(fyne.KeyUp, fyne.KeyRight)
	assert.Equal(t, tick, r.tick())
	assert.Equal(t, saved, r.sim.Pilot(0).At)
	p.until("a pause at the end", func() bool { return r.paused })
	p.choose("follow")
	p.see("Following Bo")
	p.choose("speed")
	p.choose("play")
	p.frame(p.now.Add(time.Second / 4))
	assert.InDelta(t, 30, r.tick(), 1, "a quarter of a second at double speed, from the start")
	p.key(fyne.KeyEscape, fyne.KeyEscape)

	p.choose("Saved runs")
	p.key(fyne.KeyReturn)
	p.see("Resume")
	p.choose("go")
	p.await("run")
	assert.GreaterOrEqual(t, p.room.view.Sim.Status().Tick, tick)
	assert.True(t, p.ship().At.Near(saved, 40*fixed.Unit), "the ship is where it was saved")
}

func TestTheOverlayAndTheWarningNameTheBadLink(t *testing.T) {
	p := fly(t, t.TempDir(), calm...)
	view := &p.room.view
	view.Hosting, view.Ping, view.Stats = false, 148*time.Millisecond, session.Stats{Frames: 1000, Stalls: 5, Loss: 0.02, Reserve: 3}
	view.Roster.Seats[1] = lobby.Member{Taken: true, Pilot: session.Pilot{Name: "Bo"}}
	view.Health[1] = lobby.Health{Ping: 90 * time.Millisecond, Behind: 400 * time.Millisecond}
	view.Roster.Seats[2] = lobby.Member{Taken: true, Away: true, Pilot: session.Pilot{Name: "Żofia 花子"}}
	lines := strings.Join(networkLines(view), "\n")
	assert.Contains(t, lines, "3 · Żofia 花子: away")
	for _, want := range []string{"Round trip 148 ms", "Loss 2.0%", "Reserve 3 rows", "Stalls 5 (0.50%)", "Bo: 90 ms, LAGGING by 400 ms"} {
		assert.Contains(t, lines, want)
	}
	for quiet, warned := range map[time.Duration]bool{499 * time.Millisecond: false, 500 * time.Millisecond: true} {
		view.Quiet = quiet
		p.stage.Update()
		assert.Equal(t, warned, strings.Contains(p.text(), "No word from the host"), quiet)
	}
}

func TestAPauseByAnotherPilotIgnoresALateDash(t *testing.T) {
	p := fly(t, t.TempDir(), calm...)
	guest := joinPeer(t, "Bo", p.address(), netplay.GuestOptions{})
	p.until("a late pilot", func() bool { return guest.view().Phase == netplay.Flying })
	p.pass(choiceGrace)
	require.NoError(t, guest.Request(session.Command{Kind: session.KindPause}))
	p.await("pause")
	p.key(fyne.KeyReturn)
	p.pass(choiceGrace)
	require.Equal(t, "pause", p.stage.Page().ID)
	p.key(fyne.KeyReturn)
	p.await("run")
}

func TestOnesOwnPauseTakesEnterAtOnceAfterASlowFrame(t *testing.T) {
	p := fly(t, t.TempDir(), calm...)
	guest := joinPeer(t, "Bo", p.address(), netplay.GuestOptions{})
	p.until("a late pilot", func() bool { return guest.view().Phase == netplay.Flying })
	p.pass(choiceGrace)
	p.room.pause()
	require.Eventually(t, func() bool { return guest.view().Last.Pause != 0 }, 10*time.Second, time.Millisecond)
	p.await("pause")
	p.key(fyne.KeyReturn)
	require.False(t, p.room.run.menu)
}

func TestOnlyShowingAPagePrintsItsEvent(t *testing.T) {
	p := start(t, t.TempDir())
	var out strings.Builder
	p.printer.Out, p.printer.JSON = &out, true
	p.nav.open(p.shopScreen())
	require.Equal(t, "shop", p.page().ID)
	assert.Empty(t, out.String())
	p.stage.Update()
	p.stage.Update()
	assert.Equal(t, 1, strings.Count(out.String(), `"name":"shop"`))
}
