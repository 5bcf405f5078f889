package app

import (
	"fmt"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/command/options"
	"darkcosmos/internal/datadir/settings"
	"darkcosmos/internal/game/sound"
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
		s.volume("Effects", func(c *settings.Comfort) *int { return &c.Effects }),
		s.volume("Music", func(c *settings.Comfort) *int { return &c.Music }),
		kit.Switch("Reduce motion", p.comfort.Calm, func(on bool) { p.changeComfort(func(c *settings.Comfort) { c.Calm = on }) }),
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

// volume is a gauge that Left and Right move, and a click sets. A press goes round.
func (s settingsScreen) volume(label string, of func(*settings.Comfort) *int) kit.Element {
	const step = 10
	level := *of(&s.prefs.comfort)
	set := func(to int) {
		s.prefs.changeComfort(func(c *settings.Comfort) { *of(c) = max(0, min(settings.FullVolume, to)) })
		s.prefs.sound.Play(sound.Click)
	}
	shown := kit.Body(fmt.Sprint(level, "%")).In(either(s.prefs.Muted, kit.Muted, kit.Accent)).Right()
	return kit.Control{
		ID: label, Child: kit.Lines(kit.Row(kit.Strong(label).Sized(16), shown), progress(float32(level)/settings.FullVolume)),
		Press:  func() { set(either(level == settings.FullVolume, 0, level+step)) },
		Adjust: func(way int) { set(level + way*step) },
		Point:  func(share float32) { set(int(share*settings.FullVolume/step+0.5) * step) },
	}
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
