package app

import (
	"io"
	"sync/atomic"
	"time"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/command/report"
	"darkcosmos/internal/datadir/settings"
	"darkcosmos/internal/game/render"
	"darkcosmos/internal/game/sound"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
)

// shell owns the parts of the app, and hands each screen those that it needs. No screen sees the shell.
// Only the platform's goroutine touches any of this; others use tasks.
type shell struct {
	clock
	stage   *kit.Stage
	printer *report.Printer
	stderr  io.Writer
	sound   *sound.Player
	scene   *scene
	tasks   *tasks
	notices *notices
	nav     *navigator
	input   *input
	pads    *gamepads
	prefs   *prefs
	wallet  *wallet
	hosts   *hostList
	joiner  *joiner
	seat    settings.Seat
	port    int
	awake   bool
	haptics haptics
	tab     tab
	// launching is true while a command line's wish is carried out. That waits for no name, as at a TV box's boot.
	launching bool
	// goldLost is set once the disk has refused some for good.
	goldLost atomic.Bool

	home    *homeScreen
	room    *room    // nil outside a room
	results *results // nil unless they wait to be read
}

// clock is the time of the latest frame. Unlike the real time it stands still while a slow frame's input waits.
type clock struct{ now time.Time }

func (c *clock) since(t time.Time) time.Duration { return c.now.Sub(t) }

func newShell(stage *kit.Stage, l launch, printer *report.Printer) *shell {
	s := &shell{
		clock: clock{time.Now()}, stage: stage, printer: printer, sound: sound.Open(), scene: newScene(stage.Platform),
		tasks: &tasks{}, seat: settings.OpenSeat(l.options.DataDir), port: l.port, stderr: l.flags.Stderr,
	}
	s.notices = &notices{clock: &s.clock}
	if l.problem != nil {
		printer.Failure(s.stderr, l.problem)
		s.notices.problems = []string{l.problem.Error() + " The built-in settings are in use."}
	}
	s.prefs = loadPrefs(l, stage.Platform, s.sound, s.notices)
	s.input = &input{clock: &s.clock, stage: stage, prefs: s.prefs}
	s.nav = &navigator{input: s.input, tasks: s.tasks}
	s.pads = openGamepads(s.nav, s.notices, l.options.DataDir, stage.Platform)
	s.input.readPads = s.pads.usable
	s.wallet = openWallet(l.options.DataDir, s.notices)
	s.hosts = &hostList{options: &s.prefs.options, tasks: s.tasks, printer: printer}
	s.joiner = &joiner{nav: s.nav, notices: s.notices, hosts: s.hosts, seat: s.seat, printer: printer, enter: s.join}
	s.home = s.newHome()
	stage.Hooks = kit.Hooks{
		Frame: s.frame, Describe: s.page, Turned: s.turned, Closing: s.askToQuit,
		Pressed: s.pressed, Keyed: s.keyed,
		Blurred: s.steer, // a hidden window may get no further frame
	}

	s.goHome()
	s.launching = !inBrowser
	switch reloaded := s.tab.watch(); {
	case reloaded != 0:
		s.resume(reloaded)
	case l.host, l.screen:
		s.host(station.HostOptions{Screen: l.screen})
	case l.join != "":
		s.joiner.joinTyped(l.join, netplay.GuestOptions{Ready: true})
	case l.link != "":
		s.joiner.joinTyped(l.link, netplay.GuestOptions{})
	}
	s.launching = false
	return s
}

// frame brings the window up to date.
func (s *shell) frame(now time.Time) {
	elapsed := now.Sub(s.now)
	s.now = now
	s.tasks.runPosted()
	if s.room != nil {
		s.follow()
	}
	replay := s.replay()
	if replay != nil {
		replay.advance(elapsed)
	}
	if awake := s.nav.base == flying || replay != nil; awake != s.awake {
		s.awake = awake
		s.stage.Platform.KeepAwake(awake)
	}
	s.hosts.refresh()
	s.pads.poll()
	s.stage.Update() // first, since the last frame's page may be that of a room which has gone
	s.usePads()
	s.steer()
	s.showScene()
}

func (s *shell) turned(id string) {
	s.printer.Print("screen", "", "name", id)
	if s.room != nil {
		s.room.armGuard(s.stage)
	}
	if id == "home" && s.home.returned {
		s.home.returned = false
		s.stage.Visit().SetFocus("")
	}
}

// replay returns the one that plays, or nil.
func (s *shell) replay() *replayScreen {
	r, _ := s.nav.top().(*replayScreen)
	return r
}

func (s *shell) pressed() {
	s.sound.Play(sound.Click)
	s.input.keysUsed = s.input.keysUsed || s.stage.Using != kit.Gamepad
}

func (s *shell) keyed(key kit.Key, down bool) {
	if s.room != nil {
		s.room.sofa.hearKey(key, down)
	} else {
		s.input.keysUsed = true
	}
}

// usePads acts on the gamepads and the phones. A press may begin or end the stay in a room.
func (s *shell) usePads() {
	s.input.pollPads()
	if s.room != nil {
		s.room.sofa.follow()
		s.room.sofa.usePhones()
	}
	for _, p := range s.input.pads {
		if s.room != nil {
			s.room.sofa.usePad(p)
		} else {
			s.input.workMenu(p)
		}
	}
}

func (s *shell) steer() {
	if s.room != nil {
		s.room.sofa.steer(s.scene.toward)
	}
	s.stage.Pointer.RightClick, s.stage.Pointer.MiddleClick = false, false
}

func (s *shell) showScene() {
	l := look{tv: s.prefs.tv, calm: s.prefs.comfort.Calm}
	var overlay []string
	switch replay := s.replay(); {
	case replay != nil:
		l.sim, l.seat, l.hud = replay.sim, replay.seat, true
		l.behind = replay.behind()
	case s.nav.base == flying:
		view := &s.room.view
		l.sim, l.seat, l.hud = &view.Picture.Sim, s.room.followed(), !s.stage.Page().Dim
		l.crew, l.watching = s.room.crew(), !s.room.seated()
		l.behind = view.Picture.Behind(s.since(view.BeatAt))
		s.room.node.PredictLess(int(s.scene.level()))
		l.thumbs = s.input.thumbs()
		s.haptics.feel(s.stage.Platform, view.Sim.Pilot(s.room.sofa.seat(ownPlace)), !s.prefs.NoVibration)
		if s.prefs.Overlay && s.stage.Page().Playing {
			overlay = networkLines(view)
		}
	case s.nav.base == atResults:
		l.sim, l.seat = &s.results.sim, s.results.seat
		if s.results.won() {
			l.celebration = min(render.CelebrationLength, s.since(s.results.shown))
		}
	}
	s.scene.show(l, overlay)
	s.sound.Observe(l.sim, l.listeners())
}

// askToQuit is what closing the window does. Closing it again while it asks means yes.
func (s *shell) askToQuit() {
	asking := s.stage.Page().ID == "leave" || s.stage.Page().ID == "unsaved"
	if s.room == nil || s.room.left || asking {
		s.stage.Platform.Quit()
		return
	}
	s.room.confirmLeaving(leave{quit: true})
}

// shutDown says goodbye, and waits until every file is written.
func (s *shell) shutDown() {
	s.nav.closeAll()
	s.hosts.stop()
	if r := s.room; r != nil {
		r.node.Leave(true)
		s.settleGold(r.node)
		s.seat.Leave()
	}
	s.tasks.Wait()
}
