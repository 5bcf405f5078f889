package app

import "syscall/js"

// keepAwake leaves it to the page, since Fyne has no wake lock in a browser.
func (u *ui) keepAwake(awake bool) {
	js.Global().Get("document").Call("dispatchEvent", js.Global().Get("CustomEvent").New("keepawake", map[string]any{"detail": awake}))
}
