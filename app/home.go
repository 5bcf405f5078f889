package app

import (
	"fmt"
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/discovery"
	"darkcosmos/internal/datadir/known"
	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/session"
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
	pilot := kit.Body("Flying as " + u.options.Name).In(kit.Muted).Clipped(1)
	hostButton := kit.Primary("Host a game", func() { u.host(station.HostOptions{}) })
	menu := kit.Grid(130,
		kit.Button("Shop", u.opener(u.shopPage)), kit.Button("Saved runs", u.openSaves),
		kit.Button("Replays", u.openReplays), kit.Button("Controls", func() { u.openControls("", nil) }),
		kit.Button("Settings", u.opener(u.settingsPage)), kit.If(!inBrowser, kit.Button("Quit", u.askToQuit)),
	)
	join := kit.Column(
		kit.Body("Games nearby").In(kit.Muted), u.hostRows(), kit.Space(0), u.addressEntry(),
		kit.If(!inBrowser, kit.Button("Can't see the game?", func() { u.openDoctor(u.home.address.Text()) })),
	)
	page := kit.Page{ID: "home", Width: 880, Anchor: kit.Top / 2, Focus: hostButton.ID}
	page.Body = kit.Column(u.notices.banner(), logo(), kit.Split(680, kit.Fixed(280, kit.Column(pilot, hostButton, menu)), join))
	if h, ok := u.home.withLostSeat(); ok {
		page.Focus = hostID(h)
	}
	if !inBrowser {
		page.Back = func() { u.ask("quit", "Quit Dark Cosmos?", "", choice{label: "Stay"}, choice{"Quit", u.app.Quit}) }
	}
	return page
}

// logo is the game's name above a ship for each seat.
func logo() kit.Element {
	ships := []kit.Element{kit.Space(0)}
	for seat, hull := range [session.Seats]game.Hull{game.Scout, game.Striker, game.Bulwark, game.Scout} {
		ships = append(ships, kit.Fixed(60, hullPicture(hull, uint8(seat), 60)))
	}
	return kit.Lines(kit.Banner{Words: "D A R K   C O S M O S", Color: kit.Paper, Largest: 58}, kit.Row(append(ships, kit.Space(0))...), kit.Space(4))
}

func (u *ui) addressEntry() kit.Element {
	if u.couch() {
		return kit.Button("Join by "+u.joinWords(), u.promptForAddress).As("address")
	}
	typed := u.home.address.Text()
	watch := kit.If(strings.TrimSpace(typed) != "", kit.Fixed(84, kit.Button("Watch", u.watchAddress)))
	return kit.Column(kit.Row(u.home.address, kit.Fixed(72, kit.Button("Join", u.joinAddress)), watch), u.previewTyped(typed))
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
		u.joinTyped(typed, station.GuestOptions{})
	} else {
		u.promptForAddress()
	}
}

func (u *ui) watchAddress() { u.joinTyped(u.home.address.Text(), station.GuestOptions{Spectate: true}) }

func (u *ui) promptForAddress() {
	u.openPrompt(prompt{
		id: "address", title: "Join by " + u.joinWords(), action: "Join", initial: u.home.address.Text(), numeric: u.options.Relay() == "", keys: true, preview: u.previewTyped,
		done: func(typed string) error {
			u.home.address.SetText(typed)
			return new(station.JoinOptions).Aim(&u.options, typed)
		},
		then: u.joinAddress, other: choice{"Watch", u.watchAddress},
	})
}
