package app

import (
	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/command/options"
	"darkcosmos/internal/datadir/settings"
)

type settingsScreen struct {
	nav    *navigator
	prefs  *prefs
	hosts  *hostList
	pads   *gamepads
	inRoom bool
}

func (s settingsScreen) page() kit.Page {
	p := s.prefs
	folder := when(!inBrowser, "Settings, replays and logs are in "+p.options.DataDir)
	internet := kit.Setting("Internet play", either(!p.options.Relay.IsSet(), "Off", "On"), s.nav.opener(relayScreen(s)))
	return s.nav.sheet("settings", "Settings", dialogWidth,
		kit.Setting("Name", p.options.Name, s.promptForName),
		kit.Switch("TV mode", p.tv, func(on bool) {
			p.change(func(s *settings.Settings) { s.TV = on })
			p.setTV(on)
		}),
		kit.Switch("Sound", !p.Muted, p.setSound),
		kit.If(canVibrate(p.platform), kit.Switch("Vibration", !p.NoVibration, func(on bool) {
			p.change(func(s *settings.Settings) { s.NoVibration = !on })
		})),
		kit.Switch("Network overlay", p.Overlay, p.setOverlay),
		kit.If(!inBrowser, kit.Switch("Guests in a browser", !p.options.NoBrowser, s.setBrowser)),
		kit.If(!p.options.Home.IsSet(), internet),
		kit.Row(s.nav.link("Keys", keysScreen{s.nav, p}), s.nav.link("Gamepads", gamepadsScreen{s.pads})),
		kit.Lines(kit.Note("Dark Cosmos "+options.Version()), kit.Note(folder)),
	).FocusedOn("Name")
}

func (s settingsScreen) setBrowser(on bool) {
	s.prefs.setBrowser(on)
	if s.inRoom {
		s.prefs.notices.tell("That applies from the next room.")
	}
}

func (s settingsScreen) promptForName() {
	s.nav.askName(nameQuestion{
		title: "Your name", note: when(s.inRoom, "It applies from the next room."),
		current: s.prefs.options.Name, action: "Save", take: s.prefs.setName,
	})
}
