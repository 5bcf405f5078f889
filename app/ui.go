package app

import (
	"context"
	"os"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"darkcosmos/app/internal/device"
	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/command/report"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/datadir/settings"
	"darkcosmos/internal/game/sound"
	"darkcosmos/internal/station"
)

// ui is the window and all that it shows. Only Fyne's goroutine touches it; others use post.
type ui struct {
	app     fyne.App
	window  fyne.Window
	stage   *kit.Stage
	scene   *scene
	sound   *sound.Player
	printer *report.Printer
	now     time.Time

	launch   launch
	options  station.Options
	settings settings.Settings
	profile  profile.Profile
	seat     settings.Seat
	pad      pad

	// The state decides the base screen, and those that the player opened lie on top of it.
	base    base
	opened  []opened
	home    home
	room    *room     // nil outside a room
	results *results  // nil unless they wait to be read
	replay  *replayer // nil unless one plays
	notices notices
	awake   bool

	mu     sync.Mutex
	posted []func()
	// closing counts what must end before the program does.
	closing sync.WaitGroup
}

type base uint8

const (
	atHome base = iota
	connecting
	inLobby
	loading
	flying
	atResults
	leaving
)

type opened struct {
	page   func() kit.Page
	cancel context.CancelFunc
}

func newUI(a fyne.App, l launch, printer *report.Printer) *ui {
	u := &ui{
		app: a, window: a.NewWindow(appName), scene: newScene(), sound: sound.Open(), printer: printer, now: time.Now(),
		launch: l, options: l.options, seat: settings.OpenSeat(l.options.DataDir), pad: pad{read: device.ReadPad},
	}
	u.stage = kit.NewStage(u.window.Canvas(), u.page)
	u.stage.Rename, u.stage.Pressed = device.Position, func() { u.sound.Play(sound.Click) }
	a.Settings().SetTheme(u.stage.Theme())
	a.Lifecycle().SetOnEnteredForeground(func() { u.pad.ignored = false })
	a.Lifecycle().SetOnExitedForeground(func() {
		u.pad.ignored = true
		u.steer() // a hidden window may get no further frame
	})
	u.window.SetPadded(false)
	u.window.SetContent(container.NewStack(u.scene.raster, u.stage))
	u.window.Resize(fyne.NewSize(1040, 640))
	u.window.SetCloseIntercept(u.askToQuit)

	if l.problem != nil {
		printer.Failure(os.Stderr, l.problem)
		u.notices.problems = append(u.notices.problems, l.problem.Error()+" The built-in settings are in use.")
	}
	u.loadSettings()
	u.loadProfile()
	u.enterHome()
	switch {
	case l.host:
		u.host(station.HostOptions{})
	case l.join != "":
		u.joinTyped(l.join, station.GuestOptions{Ready: true})
	case l.link != "":
		u.joinTyped(l.link, station.GuestOptions{})
	}
	return u
}

// frame brings the window up to date.
func (u *ui) frame(now time.Time) {
	elapsed := now.Sub(u.now)
	u.now = now
	u.mu.Lock()
	posted := u.posted
	u.posted = nil
	u.mu.Unlock()
	for _, call := range posted {
		call()
	}
	if u.room != nil {
		u.follow()
	}
	if u.replay != nil {
		u.replay.advance(elapsed)
	}
	if awake := u.base == flying || u.replay != nil; awake != u.awake {
		u.awake = awake
		u.keepAwake(awake)
	}
	u.home.refresh(u)
	u.stage.Update() // first, since the last frame's page may be that of a room which has gone
	u.readPad()
	u.steer()
	u.drawScene()
}

// post runs a call at the next frame. Unlike fyne.Do it is still safe once the window has closed.
func (u *ui) post(call func()) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.posted = append(u.posted, call)
}

// show changes the base screen, which closes all that lay on the last one.
func (u *ui) show(b base) {
	if u.base != b {
		u.base = b
		u.closeAll()
	}
}

// open puts a screen on top. The context ends when it closes.
func (u *ui) open(page func() kit.Page) context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	u.opened = append(u.opened, opened{page, cancel})
	return ctx
}

// opener returns what a button that opens a screen does.
func (u *ui) opener(page func() kit.Page) func() { return func() { u.open(page) } }

// back closes the screen on top.
func (u *ui) back() {
	if last := len(u.opened) - 1; last >= 0 {
		u.opened[last].cancel()
		u.opened = u.opened[:last]
	}
}

func (u *ui) closeAll() {
	for len(u.opened) > 0 {
		u.back()
	}
}

func (u *ui) page() kit.Page {
	page := u.topPage()
	if page.Back == nil && len(u.opened) > 0 {
		page.Back = u.back
	}
	if u.base == flying && !page.Playing {
		// While the run goes on behind a panel, the pilot must still see it.
		page.Dim = u.room.run.menu || u.room.view.Pause != 0 || u.room.view.Searching
	}
	page.Notices = kit.Column(page.Notices, u.notices.toasts(u.now))
	if page.ID != u.stage.Page().ID {
		u.printer.Print("screen", "", "name", page.ID)
	}
	return page
}

func (u *ui) topPage() kit.Page {
	if len(u.opened) > 0 {
		return u.opened[len(u.opened)-1].page()
	}
	switch u.base {
	case connecting:
		return u.connectingPage()
	case inLobby:
		return u.lobbyPage()
	case loading:
		return u.loadingPage()
	case flying:
		return u.runPage()
	case atResults:
		return u.resultsPage()
	case leaving:
		return dialog("leaving", "Leaving…", "")
	}
	return u.homePage()
}

func (u *ui) loadProfile() {
	var err error
	u.profile, err = profile.Open(u.options.DataDir).Load()
	u.notices.problem(err)
}

// shutDown says goodbye, and waits until every file is written.
func (u *ui) shutDown() {
	u.closeAll()
	u.home.stopBrowsing(u)
	if r := u.room; r != nil {
		r.node.Leave(true)
		<-r.node.Done()
		u.seat.Leave()
	}
	u.closing.Wait()
}
