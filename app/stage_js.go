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
	// What follows the last slash is a server room's number, if there is one, and the fragment.
	here := js.Global().Get("location").Get("pathname").String()
	address := here[:strings.LastIndex(here, "/")+1] + link[strings.LastIndex(link, "/")+1:]
	js.Global().Get("history").Call("replaceState", nil, "", address)
}
