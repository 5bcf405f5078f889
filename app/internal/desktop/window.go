// Package desktop is the kit.Platform that Fyne draws: the window, its keys, mouse, fingers and gamepads.
package desktop

import (
	"image"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/mobile"
	"fyne.io/fyne/v2/widget"

	"darkcosmos/app/internal/android"
	"darkcosmos/app/internal/kit"
	"darkcosmos/assets"
	"darkcosmos/internal/version"
)

const appID, appName = "games.darkcosmos.app", "Dark Cosmos"

// window is the platform, and the one widget that fills Fyne's window and takes all its input.
type window struct {
	widget.BaseWidget
	app      fyne.App
	native   fyne.Window
	backdrop backdrop
	stage    *kit.Stage
	layout   layout
	keyboard
	fingers     fingers
	pads        android.Pads
	tv, blurred bool
	keyHeard    bool
	// awake is what KeepAwake has said, and askedAwake what Fyne has been told.
	awake, askedAwake bool

	// The rest is what Fyne was last given.
	shown       []shape
	shownPage   string
	shownScale  float32
	objects     []fyne.CanvasObject
	shownSpoken []spoken
	readable    *fyne.Container
	pictures    map[pictureKey]*image.RGBA
}

// Open makes the program's window, and returns its stage.
func Open(dataDir string) (*kit.Stage, error) {
	confineToolkit(dataDir)
	if err := checkDisplay(); err != nil {
		return nil, err
	}
	fyneapp.SetMetadata(fyne.AppMetadata{
		ID: appID, Name: appName, Version: version.App, Icon: fyne.NewStaticResource("icon.png", assets.Icon),
		Migrations: map[string]bool{"fyneDo": true},
	})
	a := fyneapp.NewWithID(appID)
	// Fyne saves its preferences, of which there are none, in a race with its own end that can panic or hang on a slow device.
	if hooks, ok := a.Lifecycle().(interface{ SetOnStoppedHookExecuted(func()) }); ok {
		hooks.SetOnStoppedHookExecuted(nil)
	}
	return OpenIn(a), nil
}

// OpenIn is Open for an app that exists, such as one on Fyne's test driver.
func OpenIn(a fyne.App) *kit.Stage {
	w := &window{app: a, native: a.NewWindow(appName), pictures: map[pictureKey]*image.RGBA{}}
	w.ExtendBaseWidget(w)
	w.stage = kit.NewStage(w)
	w.layout = layout{scale: 1, painters: map[string]func(int) *image.RGBA{}, wrapped: map[wrapping][]string{}}
	w.backdrop = newBackdrop()
	if w.ByTouch() {
		w.stage.Using = kit.Touch
		// The widget never has the focus there, since that brings up the soft keyboard.
		w.native.Canvas().SetOnTypedKey(w.tapKey)
		w.native.Canvas().SetOnTypedRune(w.TypedRune)
	}
	a.Settings().SetTheme(newTheme(&w.layout))
	a.Lifecycle().SetOnEnteredForeground(func() { w.setBlurred(false) })
	a.Lifecycle().SetOnExitedForeground(func() { w.setBlurred(true) })
	w.hearSystem()
	w.native.SetPadded(false)
	w.readable = container.NewWithoutLayout()
	w.native.SetContent(container.NewStack(w.readable, w.backdrop.raster, w))
	w.native.Resize(fyne.NewSize(1040, 640))
	w.native.SetCloseIntercept(func() { w.stage.Closing() })
	return w.stage
}

func (w *window) Run() {
	// An animation ticks once before each paint.
	frames := fyne.NewAnimation(time.Second, func(float32) { w.stage.Frame(time.Now()) })
	frames.RepeatCount = fyne.AnimationRepeatForever
	w.app.Lifecycle().SetOnStarted(sync.OnceFunc(frames.Start)) // Android starts again with each new activity
	w.native.ShowAndRun()
}

func (w *window) setBlurred(blurred bool) {
	w.blurred = blurred
	w.applyPower()
	if blurred {
		w.FocusLost()
		w.fingers.down = nil
		w.pads.LetGo()
		w.stage.Blurred()
	}
}

// Quit leaves a phone or TV to its home screen, since Fyne ends no program there.
func (w *window) Quit() {
	if driver, ok := w.app.Driver().(mobile.Driver); ok {
		driver.GoBack()
	}
	w.app.Quit()
}

func (w *window) Copy(text string) { w.app.Clipboard().SetContent(text) }
func (w *window) ByTouch() bool    { return w.app.Driver().Device().IsMobile() }

func (w *window) KeepAwake(on bool) {
	w.awake = on
	w.applyPower()
}

func (w *window) SetTV(on bool) {
	if w.tv != on {
		w.tv = on
		w.native.SetFullScreen(on)
	}
}
