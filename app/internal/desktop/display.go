//go:build !ci && !android && !ios && !mobile

package desktop

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/go-gl/glfw/v3.4/glfw"
)

const withoutWindow = " darkcosmos-cli hosts without a window, and a browser can then play."

// checkDisplay opens and closes a hidden window as Fyne will, which panics or waits for ever if that fails.
func checkDisplay() error {
	display := cmp.Or(os.Getenv("WAYLAND_DISPLAY"), os.Getenv("DISPLAY"))
	if runtime.GOOS == "linux" && display == "" {
		return errors.New("There is no display to open a window on." + withoutWindow)
	}
	if os.Getenv("FYNE_PLATFORM") == "x11" {
		glfw.InitHint(glfw.PlatformHint, int(glfw.PlatformX11))
	}
	if err := guarded(initialize); err != nil {
		return fmt.Errorf("The display %q can't be opened. Check that it runs, and that this user may use it.%s", display, withoutWindow)
	}
	defer glfw.Terminate()
	needs := "OpenGL 2.1"
	glfw.WindowHint(glfw.Visible, glfw.False)
	glfw.WindowHint(glfw.ContextVersionMajor, 2)
	glfw.WindowHint(glfw.ContextVersionMinor, 1)
	if (runtime.GOARCH == "arm64" || runtime.GOARCH == "arm") && runtime.GOOS != "darwin" {
		needs = "OpenGL ES 2.0"
		glfw.WindowHint(glfw.ClientAPI, glfw.OpenGLESAPI)
		glfw.WindowHint(glfw.ContextVersionMinor, 0)
	}
	err := guarded(func() error {
		window, err := glfw.CreateWindow(16, 16, appName, nil, nil)
		if err == nil {
			window.Destroy()
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("The window needs %s, which this display lacks (%w). Install its graphics driver.%s", needs, err, withoutWindow)
	}
	return nil
}

// initialize also makes a first call, since the binding only logs some of Init's failures.
func initialize() error {
	if err := glfw.Init(); err != nil {
		return err
	}
	glfw.DefaultWindowHints()
	return nil
}

// guarded returns as an error what the binding reports by panicking.
func guarded(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return call()
}
