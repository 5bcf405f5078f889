package app

import (
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

type homeScreen struct {
	nav                             *navigator
	notices                         *notices
	input                           *input
	options                         *station.Options
	hosts                           *hostList
	joiner                          *joiner
	shop, feats, settings, controls screen
	host                            func(station.HostOptions)
	quit                            func()
	address                         *kit.Field
	// latest is the run to continue, or nil.
	latest *saves.Run
	// returned is true from a stay in a room until this screen shows again, when its focus starts afresh.
	returned bool
}

func (h *homeScreen) findLatest() {
	entry, _ := saves.Latest(h.options.DataDir)
	h.latest = entry.Run
}

func (h *homeScreen) page() kit.Page {
	doctor := func() { openDoctor(h.nav, h.options, h.address.Text) }
	join := kit.Column(
		kit.Body("Games nearby").In(kit.Muted), h.hostRows(), kit.Space(0), h.addressEntry(),
		kit.If(!inBrowser, kit.Button("Can't see the game?", doctor)),
	)
	page := kit.Page{ID: "home", Width: 880, Anchor: kit.Top / 2, Focus: h.focus()}
	page.Body = kit.Column(h.notices.banner(), logo(), kit.Split(680, kit.Fixed(280, h.menu()), join))
	if canQuit || h.drafted() {
		page.Back = h.back
	}
	return page
}

// drafted reports whether an address is in sight, which Escape clears before it does anything else.
func (h *homeScreen) drafted() bool { return h.address.Text != "" && !h.input.couch() }

func (h *homeScreen) back() {
	if h.drafted() {
		h.address.Set("")
	} else {
		h.nav.ask("quit", "Quit Dark Cosmos?", "", stay, choice{"Quit", h.quit})
	}
}

// focus is what the player most likely came for.
func (h *homeScreen) focus() string {
	for _, row := range h.hosts.rows {
		if row.Reachable && h.hosts.keepsSeat(row.Host) {
			return hostID(row.Host)
		}
	}
	switch {
	case !blank(h.address.Text):
		return "address"
	case h.hosts.suggested != "":
		return h.hosts.suggested
	}
	return either(h.latest != nil, "Continue", "Host a game")
}

func (h *homeScreen) menu() kit.Element {
	saved := savesScreen{nav: h.nav, notices: h.notices, dataDir: h.options.DataDir, host: h.host, deleted: h.findLatest}
	return kit.Column(
		kit.Body(either(h.input.prefs.named, "Flying as "+h.options.Name, "Welcome, pilot")).In(kit.Muted).Clipped(1),
		h.hostButtons(),
		kit.If(!h.options.Home.IsSet(), kit.Button("Be only the screen", func() { h.host(station.HostOptions{Screen: true}) })),
		kit.Grid(130,
			h.nav.link("Shop", h.shop), h.nav.link("Feats", h.feats), kit.Button("Saved runs", saved.open),
			kit.Button("Replays", func() { openReplays(h.nav, h.options.DataDir) }), h.nav.link("Controls", h.controls),
			h.nav.link("Settings", h.settings), kit.If(canQuit, kit.Button("Quit", h.quit)),
		),
	)
}

func (h *homeScreen) hostButtons() kit.Element {
	hostNew := func() { h.host(station.HostOptions{}) }
	// Nobody can reach a page that a host has served.
	run, label := h.latest, either(h.options.Home.IsSet(), "Fly alone", "Host a game")
	if run == nil {
		return kit.Primary(label, hostNew).As("Host a game")
	}
	resume := kit.Primary("Continue", func() { h.host(station.HostOptions{Resume: run}) })
	facts := kit.Note(dotted(savedAt(run), crewOf(run))).Sized(13).In(kit.Ink).Centred().Clipped(1)
	resume.Child = kit.Lines(resume.Child, facts)
	return kit.Column(resume, kit.Button(label, hostNew).As("Host a game"))
}

// logo is the game's name above a ship for each seat.
func logo() kit.Element {
	ships := []kit.Element{kit.Space(0)}
	for seat, hull := range [session.Seats]game.Hull{game.Scout, game.Striker, game.Bulwark, game.Scout} {
		ships = append(ships, kit.Fixed(60, hullPicture(hull, uint8(seat), 60)))
	}
	name := kit.Banner{Words: "D A R K   C O S M O S", Color: kit.Paper, Largest: 58}
	return kit.Lines(name, kit.Row(append(ships, kit.Space(0))...), kit.Space(4))
}

func (h *homeScreen) addressEntry() kit.Element {
	if h.input.couch() {
		return kit.Button("Join by "+h.joinWords(), h.promptForAddress).As("address")
	}
	watch := kit.If(!blank(h.address.Text), kit.Fixed(84, kit.Button("Watch", h.watch)))
	return kit.Column(kit.Row(h.address, kit.Fixed(72, kit.Button("Join", h.join)), watch), h.preview(h.address.Text))
}

func blank(typed string) bool { return strings.TrimSpace(typed) == "" }

// joinWords names what the field takes.
func (h *homeScreen) joinWords() string {
	return either(inBrowser && h.options.Relay.IsSet(), "code", when(h.options.Relay.IsSet(), "code or ")+"address")
}

const exampleAddresses = "192.168.1.20, or a name such as den.local"

// preview shows where the text so far leads, or what is wrong with it.
func (h *homeScreen) preview(typed string) kit.Element {
	relayed := h.options.Relay.IsSet()
	switch {
	case blank(typed) && h.options.Home.IsSet():
		return kit.Note("This page joins games at " + h.options.Home.Address)
	case blank(typed) && inBrowser:
		return kit.Note("A room code has five letters and digits, such as K7QXM")
	case blank(typed):
		return kit.Note("For example " + when(relayed, "K7QXM, ") + exampleAddresses)
	}
	var j station.JoinOptions
	if err := j.Aim(h.options, typed); err != nil {
		return kit.Note(err.Error()).In(kit.Gold).Clipped(3)
	}
	if doubt := j.NotACode(); doubt != nil && relayed {
		return kit.Note(doubt.Error() + " Or join the device named " + j.Where() + ".").In(kit.Gold).Clipped(3)
	}
	return kit.Note("Connects to " + j.Where()).In(kit.Good)
}

func (h *homeScreen) join() {
	if blank(h.address.Text) {
		h.promptForAddress()
		return
	}
	h.joiner.joinTyped(h.address.Text, netplay.GuestOptions{})
}

func (h *homeScreen) watch() {
	h.joiner.joinTyped(h.address.Text, netplay.GuestOptions{Spectate: true})
}

func (h *homeScreen) promptForAddress() {
	h.nav.prompt(prompt{
		id: "address", title: "Join by " + h.joinWords(), action: "Join", initial: h.address.Text,
		numeric: !h.options.Relay.IsSet(), keys: true, preview: h.preview, then: h.join, other: choice{"Watch", h.watch},
		done: func(typed string) error {
			h.address.Set(typed)
			return new(station.JoinOptions).Aim(h.options, typed)
		},
	})
}
