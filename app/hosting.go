package app

import (
	"cmp"
	"image"
	"net/url"

	"github.com/boombuler/barcode/qr"
	"golang.org/x/image/draw"

	"darkcosmos/app/internal/kit"
	"darkcosmos/discovery"
	"darkcosmos/internal/station"
)

// addressBanner is a host's best address, as wide as the page.
func addressBanner(addresses []discovery.OwnAddress) kit.Element {
	if len(addresses) == 0 {
		return kit.Panel{Roomy: true, Edge: kit.Gold, Child: kit.Lines(
			kit.Title("No network").In(kit.Gold),
			kit.Body("Connect to Wi-Fi or a cable, and the address to join shows here. You can fly alone meanwhile."),
		)}
	}
	return kit.Banner{Words: addresses[0].Addr.String(), Color: kit.Accent, Largest: 150}
}

// hostHeading is how to reach a hosted room: its address, and its code if there is a relay.
func hostHeading(view *station.View, facts string) kit.Element {
	captioned := func(caption string, large kit.Element) kit.Element {
		return kit.Lines(kit.Note(caption).Centred(), large)
	}
	orBrowse := when(view.Page.URL != "", " in the app or a browser")
	if view.Relay == (station.RoomCode{}) && !inBrowser {
		how := when(len(view.Addresses) > 0, "Others pick this game from their list, or type this address"+orBrowse)
		return captioned(dotted(how, facts), addressBanner(view.Addresses))
	}
	code := kit.Banner{Words: view.Relay.Code, Color: kit.Gold, Largest: 96}
	if code.Words == "" || view.Relay.Problem != "" {
		code.Words, code.Color = code.Words+when(code.Words == "", "- - - - -"), kit.Muted
	}
	ways := captioned("From anywhere, type this room code", code)
	if !inBrowser {
		nearby := captioned("On this network, pick this game or type this address"+orBrowse, addressBanner(view.Addresses))
		ways = kit.Split(780, nearby, kit.Fixed(340, ways))
	}
	return kit.Lines(ways, kit.Note(view.Relay.Problem).In(kit.Gold).Centred(), kit.Note(facts).Centred())
}

// hostInvitation is the other ways to pass a room on.
func hostInvitation(r *room, clipboard func(string)) kit.Element {
	view := &r.view
	copier := func(label, text string) kit.Element {
		return kit.If(text != "", kit.Button(label, func() {
			clipboard(text)
			r.notices.tell("Copied " + text)
		}))
	}
	var best string
	var others []kit.Element
	for i, own := range view.Addresses {
		if i == 0 {
			best = own.Addr.String()
		} else {
			others = append(others, kit.Note(when(i == 1, "Also at ")+own.Addr.String()+" ("+own.Interface+")").Sized(13))
		}
	}
	link, caption := view.Page.Link, "Scan to play in a browser"
	both := link != "" && view.Relay.Link != ""
	switch {
	case view.Relay.Link != "" && (link == "" || r.inviteAfar):
		link, caption = view.Relay.Link, "Scan to play from anywhere"
	case link == "" && best == "":
		return kit.Space(0)
	case link == "":
		link, caption = (&url.URL{Scheme: "darkcosmos", Host: best}).String(), "Scan to join in the app"
	}
	swap := kit.Button(either(r.inviteAfar, "QR for this network", "QR for anywhere"), func() { r.inviteAfar = !r.inviteAfar })
	return kit.Column(
		kit.Picture{Name: link, Label: "QR code", Size: 160, Draw: func(pixels int) *image.RGBA { return drawQR(link, pixels) }},
		kit.Note(caption).Sized(13).Centred(),
		kit.If(both, swap.As("other QR")),
		copier("Copy link", cmp.Or(view.Relay.Link, view.Page.Link)), copier("Copy address", best),
		kit.If(view.Page.Problem != "", kit.Note(view.Page.Problem).Sized(13).In(kit.Gold)), kit.Lines(others...),
	)
}

func drawQR(text string, pixels int) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, pixels, pixels))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	if code, err := qr.Encode(text, qr.L, qr.Auto); err == nil { // any address fits
		const quietZone = 3
		modules := code.Bounds().Dx()
		side := pixels / (modules + 2*quietZone) * modules // whole pixels for each module
		margin := (pixels - side) / 2
		place := image.Rect(margin, margin, margin+side, margin+side)
		draw.NearestNeighbor.Scale(picture, place, code, code.Bounds(), draw.Src, nil)
	}
	return picture
}
