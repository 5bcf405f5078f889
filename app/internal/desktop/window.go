// Package desktop is the kit.Platform that Fyne draws: the window, its keys, mouse, fingers and gamepads.
package desktop

import (
	"errors"
	"image"
	"os"
	"runtime"
	"time"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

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
	tv, blurred bool

	// The rest is what Fyne was last given.
	shown      []shape
	shownPage  string
	shownScale float32
	objects    []fyne.CanvasObject
	pictures   map[pictureKey]*image.RGBA
}

// Open makes the program's window, and returns its stage.
func Open() (*kit.Stage, error) {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return nil, errors.New("There is no display to open a window on. Use darkcosmos-cli to play without one.")
	}
	fyneapp.SetMetadata(fyne.AppMetadata{
		ID: appID, Name: appName, Version: version.App, Icon: fyne.NewStaticResource("icon.png", assets.Icon),
		Migrations: map[string]bool{"fyneDo": true},
	})
	return OpenIn(fyneapp.NewWithID(appID)), nil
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
	}
	a.Settings().SetTheme(newTheme(&w.layout))
	a.Lifecycle().SetOnEnteredForeground(func() { w.blurred = false })
	a.Lifecycle().SetOnExitedForeground(func() {
		w.blurred = true
		w.stage.Blurred()
	})
	w.native.SetPadded(false)
	w.native.SetContent(container.NewStack(w.backdrop.raster, w))
	w.native.Resize(fyne.NewSize(1040, 640))
	w.native.SetCloseIntercept(func() { w.stage.Closing() })
	return w.stage
}

func (w *window) Run() {
	// An animation ticks once before each paint.
	frames := fyne.NewAnimation(time.Second, func(float32) { w.stage.Frame(time.Now()) })
	frames.RepeatCount = fyne.AnimationRepeatForever
	w.app.Lifecycle().SetOnStarted(frames.Start)
	w.native.ShowAndRun()
}

func (w *window) Quit()            { w.app.Quit() }
func (w *window) Copy(text string) { w.app.Clipboard().SetContent(text) }
func (w *window) ByTouch() bool    { return fyne.CurrentDevice().IsMobile() }

func (w *window) KeepAwake(on bool) { w.app.Driver().SetDisableScreenBlanking(on) }

func (w *window) SetTV(on bool) {
	if w.tv != on {
		w.tv = on
		w.native.SetFullScreen(on)
	}
}
