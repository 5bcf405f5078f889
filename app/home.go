package app

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"

	"golang.org/x/image/draw"

	"darkcosmos/app/internal/kit"
	"darkcosmos/assets"
	"darkcosmos/discovery"
	"darkcosmos/internal/known"
	"darkcosmos/internal/netplay"
)

// home is the state of the first screen.
type home struct {
	hostList
	address *kit.Field
}

func (u *ui) enterHome() {
	u.show(atHome)
	h := &u.home
	if h.address == nil {
		h.address = kit.NewField("address", "Type what the host's screen shows", false, u.joinAddress)
	}
	var err error
	h.remembered, err = known.List(u.options.DataDir)
	u.notices.problem(err)
	h.lostSeat = u.seat.Lost(u.options.Name)
	h.startBrowsing(u)
}

func (u *ui) homePage() kit.Page {
	title := kit.Row(kit.Fixed(72, kit.Picture{Name: "icon", Size: 72, Draw: drawIcon}), kit.Lines(
		kit.Title("DARK COSMOS").Sized(30), kit.Note("Flying as "+u.options.Name).Clipped(1),
	))
	hostButton := kit.Primary("Host a game", func() { u.host(netplay.HostOptions{}) })
	menu := kit.Grid(130,
		kit.Button("Shop", u.opener(u.shopPage)), kit.Button("Saved runs", u.openSaves),
		kit.Button("Replays", u.openReplays), kit.Button("Controls", func() { u.openControls("", nil) }),
		kit.Button("Settings", u.opener(u.settingsPage)), kit.Button("Quit", u.askToQuit),
	)
	join := kit.Column(
		kit.Strong("Games nearby").Sized(20), u.hostRows(), kit.Space(0), u.addressEntry(),
		kit.If(!inBrowser, kit.Button("Can't see the game?", func() { u.openDoctor(u.home.address.Text()) })),
	)
	page := kit.Page{ID: "home", Width: fullWidth, Anchor: kit.Top / 2, Focus: hostButton.ID}
	page.Body = kit.Column(u.notices.banner(), kit.Split(680, kit.Fixed(310, kit.Column(title, kit.Space(4), hostButton, menu)), join))
	if h, ok := u.home.withLostSeat(); ok {
		page.Focus = hostID(h)
	}
	page.Back = func() {
		u.ask("quit", "Quit Dark Cosmos?", "", choice{label: "Stay"}, choice{"Quit", u.app.Quit})
	}
	return page
}

func drawIcon(pixels int) *image.RGBA {
	scaled := image.NewRGBA(image.Rect(0, 0, pixels, pixels))
	icon, _ := png.Decode(bytes.NewReader(assets.Icon)) // built in, and drawn by every test
	draw.CatmullRom.Scale(scaled, scaled.Rect, icon, icon.Bounds(), draw.Src, nil)
	return scaled
}

func (u *ui) addressEntry() kit.Element {
	if u.couch() {
		return kit.Button("Join by "+u.joinWords(), u.promptForAddress).As("address")
	}
	return kit.Column(kit.Row(u.home.address, kit.Fixed(84, kit.Button("Join", u.joinAddress))), u.previewTyped(u.home.address.Text()))
}

// previewAddress shows the cleaned address, or what is wrong with it so far.
func previewAddress(typed string) kit.Element {
	if strings.TrimSpace(typed) == "" {
		return kit.Note("For example 192.168.1.20, or a name such as den.local")
	}
	address, err := discovery.ParseAddress(typed)
	if err != nil {
		return kit.Note(err.Error()).In(kit.Gold).Clipped(3)
	}
	return kit.Note(fmt.Sprint("Connects to ", address)).In(kit.Good)
}

func (u *ui) joinAddress() {
	if typed := u.home.address.Text(); strings.TrimSpace(typed) != "" {
		u.joinTyped(typed, netplay.GuestOptions{})
	} else {
		u.promptForAddress()
	}
}

func (u *ui) promptForAddress() {
	u.openPrompt(prompt{
		id: "address", title: "Join by " + u.joinWords(), action: "Join", initial: u.home.address.Text(), numeric: u.options.Relay() == "", keys: true, preview: u.previewTyped,
		done: func(typed string) error {
			u.home.address.SetText(typed)
			err := new(netplay.JoinOptions).Aim(&u.options, typed)
			if err == nil {
				u.post(u.joinAddress)
			}
			return err
		},
	})
}
