//go:build android

package desktop

import (
	"errors"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver"
	"fyne.io/fyne/v2/driver/mobile"

	"darkcosmos/app/internal/android"
	"darkcosmos/app/internal/android/system"
)

var multicast, screen = system.MulticastLock(), system.ScreenLock()

func inJava(call func(system.Context) error) {
	err := driver.RunNative(func(native any) error {
		c, ok := native.(*driver.AndroidContext)
		if !ok {
			return errors.New("there is no activity")
		}
		return call(system.Context{Env: c.Env, Activity: c.Ctx})
	})
	if err != nil {
		fyne.LogError("calling Android", err)
	}
}

// Device returns the name that its owner gave the device, if the host name is not that, and whether it is a TV.
func Device() (name string, tv bool) {
	inJava(func(c system.Context) (err error) {
		name, tv, err = c.Device()
		return err
	})
	return name, tv
}

// hearSystem needs packaging/android/fyne.patch, without which no remote works. So it does not compile without it.
func (w *window) hearSystem() {
	mobile.OnAndroidKey = func(device, code int, typed rune, down bool) bool {
		event := android.KeyEvent{Device: device, Code: code, Rune: typed, Down: down}
		if event.IsOurs() {
			fyne.Do(func() { w.AndroidKey(event) })
		}
		return event.IsOurs()
	}
}

// applyPower holds the locks only while the app is in sight.
func (w *window) applyPower() {
	inJava(func(c system.Context) error {
		return errors.Join(multicast.Hold(c, !w.blurred), screen.Hold(c, w.awake && !w.blurred))
	})
}
