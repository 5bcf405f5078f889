package app

import (
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/settings"
)

// relayScreen is the settings of internet play.
type relayScreen settingsScreen

func (r relayScreen) page() kit.Page {
	relay := r.prefs.options.Relay.String()
	_, name, _ := strings.Cut(relay, "://")
	return r.nav.sheet("relay", "Internet play", dialogWidth,
		kit.Body("Through a relay, friends anywhere join your game by a room code, from the app or a browser. "+
			"Everyone uses the same relay. With none set, nothing leaves your network."),
		kit.If(!inBrowser, kit.Setting("Relay", either(relay == "", "None", name), r.promptForRelay)),
		kit.If(relay != "", kit.Column(
			kit.Switch("List my games nearby", r.prefs.options.Listed, func(on bool) {
				r.prefs.options.Listed = on
				r.prefs.change(func(s *settings.Settings) { s.RelayList = on })
			}),
			kit.Note("The relay then shows your game and its local addresses to all who share your internet connection. "+
				"This helps where Wi-Fi keeps devices apart."),
			kit.Note("A relay's owner sees who connects and when, and what you list. Names, chat and play are encrypted."),
		)),
		kit.If(r.inRoom, kit.Note("Changes apply from the next room.").In(kit.Gold)),
	)
}

func (r relayScreen) promptForRelay() {
	options := &r.prefs.options
	r.nav.prompt(prompt{
		id: "relay address", title: "Relay", text: "Its address, such as relay.example.org. Leave it empty for none.",
		action: "Save", initial: options.Relay.String(), done: r.prefs.useRelay,
		then: func() {
			r.prefs.change(func(s *settings.Settings) { s.Relay = options.Relay.String() })
			if !r.inRoom {
				r.hosts.stop()
				r.hosts.start()
			}
		},
	})
}
