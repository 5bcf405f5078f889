package app

import (
	"image"
	"image/draw"
	"net/url"

	"github.com/yeqown/go-qrcode/v2"

	"darkcosmos/app/internal/kit"
	"darkcosmos/discovery"
)

// addressBanner is a host's best address, as wide as the page.
func addressBanner(addresses []discovery.OwnAddress) kit.Element {
	if len(addresses) == 0 {
		return kit.Panel{Roomy: true, Edge: kit.Gold, Child: kit.Lines(
			kit.Title("No network").In(kit.Gold), kit.Body("Connect to Wi-Fi or a cable, and the address to join shows here. You can fly alone meanwhile."),
		)}
	}
	return kit.Banner{Words: addresses[0].Addr.String(), Color: kit.Accent, Largest: 150}
}

// invitation is the other ways to pass a host's address on.
func (u *ui) invitation(addresses []discovery.OwnAddress) kit.Element {
	if len(addresses) == 0 {
		return kit.Space(0)
	}
	best := addresses[0].Addr.String()
	copyAddress := kit.Button("Copy", func() {
		u.app.Clipboard().SetContent(best)
		u.tell("Copied " + best)
	})
	others := []kit.Element{kit.Note(when(len(addresses) > 1, "Also at"))}
	for _, own := range addresses[1:] {
		others = append(others, kit.Note(own.Addr.String()+" ("+own.Interface+")").Sized(13))
	}
	link := (&url.URL{Scheme: "darkcosmos", Host: best}).String()
	code := kit.Picture{Name: link, Size: 160, Draw: func(pixels int) *image.RGBA { return drawQR(link, pixels) }}
	return kit.Column(code, copyAddress, kit.Lines(others...))
}

// qrModules takes a code from the encoder.
type qrModules [][]bool

func (m *qrModules) Write(matrix qrcode.Matrix) error {
	*m = matrix.Bitmap()
	return nil
}

func (*qrModules) Close() error { return nil }

func drawQR(text string, pixels int) *image.RGBA {
	var modules qrModules
	if code, err := qrcode.NewWith(text, qrcode.WithErrorCorrectionLevel(qrcode.ErrorCorrectionLow)); err == nil { // any address fits
		_ = code.Save(&modules)
	}
	const quietZone = 3
	module := pixels / (len(modules) + 2*quietZone)
	margin := (pixels - module*len(modules)) / 2
	picture := image.NewRGBA(image.Rect(0, 0, pixels, pixels))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	for y, row := range modules {
		for x, dark := range row {
			if dark {
				at := image.Pt(margin+x*module, margin+y*module)
				draw.Draw(picture, image.Rect(0, 0, module, module).Add(at), image.Black, image.Point{}, draw.Src)
			}
		}
	}
	return picture
}
