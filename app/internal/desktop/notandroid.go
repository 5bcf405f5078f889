//go:build !android

package desktop

// Device returns the name that its owner gave the device, if the host name is not that, and whether it is a TV.
func Device() (name string, tv bool) { return "", false }

func (*window) hearSystem() {}

func (w *window) applyPower() {
	if w.awake != w.askedAwake {
		w.askedAwake = w.awake
		w.app.Driver().SetDisableScreenBlanking(w.awake)
	}
}
