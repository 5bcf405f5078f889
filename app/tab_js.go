package app

import (
	"strconv"
	"syscall/js"
)

// noteKey names the note that a page leaves for its own reload: the run that it hosts.
const noteKey = "darkcosmos.hosting"

// watch listens to the page, and returns the run that it hosted for others if it has just been reloaded.
func (t *tab) watch() (reloadedRun uint64) {
	page := js.Global()
	listen(page, "beforeunload", func(event js.Value) {
		if t.hostsOthers() != nil {
			event.Call("preventDefault")
			event.Set("returnValue", true) // for Chromium before 119
		}
	})
	listen(page.Get("document"), "visibilitychange", func(js.Value) {
		if page.Get("document").Get("hidden").Truthy() {
			t.hide()
		}
	})
	listen(page, "pagehide", func(js.Value) { swapNote(strconv.FormatUint(t.unload(), 16)) })

	// Following a room's link reloads the page too. A page that hosts has none in its address.
	run, noLink := swapNote(""), page.Get("location").Get("hash").String() == ""
	visit := page.Get("performance").Call("getEntriesByType", "navigation").Index(0)
	if noLink && visit.Truthy() && visit.Get("type").String() == "reload" {
		reloadedRun, _ = strconv.ParseUint(run, 16, 64)
	}
	return reloadedRun
}

func listen(target js.Value, name string, handle func(event js.Value)) {
	target.Call("addEventListener", name, js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	}))
}

// swapNote uses the tab's own storage. If that is switched off it throws, and there is no save to resume either.
func swapNote(note string) (before string) {
	defer func() { _ = recover() }()
	// Only a call turns what is thrown into a panic, and reading the property is what throws.
	storage := js.Global().Get("Reflect").Call("get", js.Global(), "sessionStorage")
	if stored := storage.Call("getItem", noteKey); stored.Truthy() {
		before = stored.String()
	}
	storage.Call("setItem", noteKey, note)
	return before
}
