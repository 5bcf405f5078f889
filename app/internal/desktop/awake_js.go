package desktop

import "syscall/js"

// KeepAwake leaves it to the page, since Fyne has no wake lock in a browser.
func (*window) KeepAwake(on bool) {
	event := js.Global().Get("CustomEvent").New("keepawake", map[string]any{"detail": on})
	js.Global().Get("document").Call("dispatchEvent", event)
}
