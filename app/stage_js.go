package app

import (
	"strings"
	"syscall/js"

	"darkcosmos/app/internal/kit"
	"darkcosmos/app/internal/web"
)

// openStage also takes the way to others, and the room to join, from the page's address.
func openStage(l *launch) (stage *kit.Stage, err error) {
	if l.link, err = l.options.OpenedHere(); err != nil {
		return nil, err
	}
	return web.Open()
}

// showLink keeps a room's link in the address bar, so that a reload leads back there. An empty one leads home.
func showLink(link string) {
	address := js.Global().Get("location").Get("pathname").String()
	if _, fragment, ok := strings.Cut(link, "#"); ok {
		address += "#" + fragment
	}
	js.Global().Get("history").Call("replaceState", nil, "", address)
}
