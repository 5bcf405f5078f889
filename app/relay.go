package app

import (
	"fmt"
	"runtime"
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/settings"
	"darkcosmos/internal/station"
)

// inBrowser has no LAN: the page's own relay is the only way to others.
const inBrowser = runtime.GOOS == "js"

// loadRelay applies the stored choices. The flags --relay and --relay-list win, for this start only.
func (u *ui) loadRelay() {
	u.options.Listed = u.options.Listed || u.settings.RelayList
	if u.options.Relay() == "" {
		if err := u.options.SetRelay(u.settings.Relay); err != nil {
			u.notices.problem(fmt.Errorf("The relay in the settings is not in use. %w", err))
		}
	}
}

func (u *ui) relaySetting() kit.Element {
	return kit.Setting("Internet play", when(u.options.Relay() == "", "Off")+when(u.options.Relay() != "", "On"), u.opener(u.relayPage))
}

func (u *ui) relayPage() kit.Page {
	relay := u.options.Relay()
	_, name, _ := strings.Cut(relay, "://")
	return u.sheet("relay", "Internet play", dialogWidth,
		kit.Body("Through a relay, friends anywhere join your game by a room code, from the app or a browser. Everyone uses the same relay. With none set, nothing leaves your network."),
		kit.If(!inBrowser, kit.Setting("Relay", name+when(relay == "", "None"), u.promptForRelay)),
		kit.If(relay != "", kit.Column(
			kit.Switch("List my games nearby", u.options.Listed, func(on bool) {
				u.options.Listed = on
				u.change(func(s *settings.Settings) { s.RelayList = on })
			}),
			kit.Note("The relay then shows your game and its local addresses to all who share your internet connection. This helps where Wi-Fi keeps devices apart."),
			kit.Note("A relay's owner can read all that passes through it, chat included."),
		)),
		kit.If(u.room != nil, kit.Note("Changes apply from the next room.").In(kit.Gold)),
	)
}

func (u *ui) promptForRelay() {
	u.openPrompt(prompt{
		id: "relay address", title: "Relay", text: "Its address, such as relay.example.org. Leave it empty for none.", action: "Save", initial: u.options.Relay(),
		done: func(typed string) error {
			if err := u.options.SetRelay(typed); err != nil {
				return err
			}
			u.change(func(s *settings.Settings) { s.Relay = u.options.Relay() })
			if u.room == nil {
				u.home.stopBrowsing(u)
				u.home.startBrowsing(u)
			}
			return nil
		},
	})
}

// joinWords names what the home screen's field takes.
func (u *ui) joinWords() string {
	switch {
	case inBrowser:
		return "code"
	case u.options.Relay() != "":
		return "code or address"
	}
	return "address"
}

// previewTyped shows where the text so far leads, or what is wrong with it.
func (u *ui) previewTyped(typed string) kit.Element {
	var j station.JoinOptions
	switch {
	case strings.TrimSpace(typed) != "":
	case inBrowser:
		return kit.Note("A room code has five letters and digits, such as K7QXM")
	default:
		return kit.Note("For example " + when(u.options.Relay() != "", "K7QXM, ") + "192.168.1.20, or a name such as den.local")
	}
	if err := j.Aim(&u.options, typed); err != nil {
		return kit.Note(err.Error()).In(kit.Gold).Clipped(3)
	}
	if doubt := j.NotACode(); doubt != nil && u.options.Relay() != "" {
		return kit.Note(doubt.Error() + " Or join the device named " + j.Where() + ".").In(kit.Gold).Clipped(3)
	}
	return kit.Note("Connects to " + j.Where()).In(kit.Good)
}
