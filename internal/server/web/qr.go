package web

import (
	"cmp"
	"fmt"
	"image/color"
	"net/http"

	"github.com/boombuler/barcode/qr"
)

// quietZone is the white that a scanner needs around a code, in modules.
const quietZone = 3

// qr draws the way to the browser app, or without that to the installed one.
func (b *Board) qr(w http.ResponseWriter, r *http.Request) {
	f := b.latest.Load()
	code, err := qr.Encode(cmp.Or(f.Link, "darkcosmos://"+f.Address), qr.L, qr.Auto)
	if err != nil || f.Address == "" {
		http.NotFound(w, r)
		return
	}
	modules := code.Bounds().Dx()
	var path []byte
	for y := range modules {
		for x := range modules {
			if color.GrayModel.Convert(code.At(x, y)) == (color.Gray{}) {
				path = fmt.Appendf(path, "M%d %dh1v1h-1z", x+quietZone, y+quietZone)
			}
		}
	}
	w.Header().Set("Content-Type", "image/svg+xml")
	const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[1]d" shape-rendering="crispEdges">` +
		`<rect width="%[1]d" height="%[1]d" fill="#fff"/><path d="%s"/></svg>`
	_, _ = fmt.Fprintf(w, svg, modules+2*quietZone, path) // the browser has gone
}
