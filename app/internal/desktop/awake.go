//go:build !js

package desktop

func (w *window) KeepAwake(on bool) { w.app.Driver().SetDisableScreenBlanking(on) }
