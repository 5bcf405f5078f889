package app

import (
	"cmp"
	"image"
	"net/url"
	"strings"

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

// hostHeading is how to reach a room that this device leads: its address, and its code if there is a relay.
func hostHeading(view *station.View, facts string) kit.Element {
	captioned := func(caption string, large kit.Element) kit.Element {
		return kit.Lines(kit.Note(caption).Centred(), large)
	}
	if !view.Hosting {
		how := "Others pick " + view.Roster.Name + " from their list, or type this address" +
			when(view.Roster.Invitation.Link != "", " in the app or a browser")
		return captioned(dotted(how, facts), kit.Banner{Words: bestAddress(view), Color: kit.Accent, Largest: 150})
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
func hostInvitation(r *room) kit.Element {
	view, in := &r.view, r.nav.input
	copier := func(label, text string) kit.Element {
		// A TV has nowhere to paste.
		return kit.If(text != "" && !in.prefs.tv, kit.Button(label, func() {
			in.stage.Platform.Copy(text)
			r.notices.tell("Copied " + text)
		}))
	}
	var others []kit.Element
	for i, own := range view.Addresses {
		if i > 0 {
			others = append(others, kit.Note(when(i == 1, "Also at ")+own.Addr.String()+" ("+own.Interface+")").Sized(13))
		}
	}
	link, caption := r.invitation()
	if link == "" {
		return kit.Space(0)
	}
	both := view.Page.Link != "" && view.Relay.Link != ""
	swap := kit.Button(either(r.inviteAfar, "QR for this network", "QR for anywhere"), func() { r.inviteAfar = !r.inviteAfar })
	return kit.Column(
		qrPicture(link, 160),
		kit.Note(caption).Sized(13).Centred(),
		kit.If(both, swap.As("other QR")),
		copier("Copy link", cmp.Or(view.Relay.Link, view.Page.Link, view.Roster.Invitation.Link)),
		copier("Copy address", bestAddress(view)),
		kit.If(view.Page.Problem != "", kit.Note(view.Page.Problem).Sized(13).In(kit.Gold)), kit.Lines(others...),
	)
}

// The captions of a QR code.
const scanNearby, scanAfar, scanInApp = "Scan to play in a browser", "Scan to play from anywhere", "Scan to join in the app"

// invitation is what a host's QR code holds, which is empty without a network, and its caption.
func (r *room) invitation() (link, caption string) {
	switch view := &r.view; {
	case view.Relay.Link != "" && (view.Page.Link == "" || r.inviteAfar):
		return view.Relay.Link, scanAfar
	case view.Page.Link != "":
		return view.Page.Link, scanNearby
	case view.Roster.Invitation.Link != "":
		return view.Roster.Invitation.Link, scanNearby
	}
	return appLink(bestAddress(&r.view)), scanInApp
}

func bestAddress(view *station.View) string {
	if view.Account != nil {
		return cmp.Or(view.Roster.Invitation.Address, station.RoomAddress(view.Host.Address, view.Roster.ID))
	}
	if len(view.Addresses) == 0 {
		return ""
	}
	return view.Addresses[0].Addr.String()
}

func appLink(address string) string {
	host, room, _ := strings.Cut(address, "/")
	return when(address != "", (&url.URL{Scheme: "darkcosmos", Host: host, Path: room}).String())
}

func qrPicture(link string, size float32) kit.Picture {
	return kit.Picture{Name: link, Label: "QR code", Size: size, Draw: func(pixels int) *image.RGBA { return drawQR(link, pixels) }}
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
