package station

import (
	"syscall/js"

	"darkcosmos/internal/websock/direct"
)

// OpenedHere is OpenedAt for this page.
func (o *Options) OpenedHere() (link string, err error) {
	mark := js.Global().Get("document").Call("querySelector", `meta[name="`+direct.Mark+`"]`)
	return o.OpenedAt(js.Global().Get("location").Get("href").String(), mark.Truthy())
}
