package app

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"darkcosmos/app/internal/kit"
	"darkcosmos/app/internal/pads"
	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/datadir/datafile"
)

// gamepads gives the platform's pads the player's own mappings, and sees that an unknown one gets noticed.
type gamepads struct {
	nav      *navigator
	notices  *notices
	dataDir  string
	readPads func() []kit.Pad

	// book holds all mappings, and given those of the environment, which come first again at the next start.
	book, given pads.Book
	connected   []connectedPad
	// announced holds the models that the player has been told of since the start.
	announced map[string]bool
}

type connectedPad struct {
	kit.Pad
	// ignored is true if the player has said that it is no gamepad, and offered once its setup has come up.
	ignored, offered bool
}

func openGamepads(nav *navigator, notices *notices, dataDir string, platform kit.Platform) *gamepads {
	g := &gamepads{nav: nav, notices: notices, dataDir: dataDir, readPads: platform.ReadPads, announced: map[string]bool{}}
	notices.problem(g.book.ReadFile(dataDir))
	for _, book := range []*pads.Book{&g.book, &g.given} {
		notices.problem(book.Read(pads.Variable, os.Getenv(pads.Variable)))
	}
	return g
}

// poll reads the pads. Call it once a frame, before usable.
func (g *gamepads) poll() {
	before := g.connected
	g.connected = nil
	for _, pad := range g.readPads() {
		was, stayed := findPad(before, pad)
		now := connectedPad{Pad: pad, offered: was.offered}
		if mapping, found := g.book.Find(pad); found {
			now.Pad, now.ignored = mapping.Apply(pad), mapping.Ignores()
		}
		if !now.Mapped && !now.ignored {
			g.noticeUnknown(&now, stayed && newlyPressed(was.Raw, pad.Raw))
		}
		g.connected = append(g.connected, now)
	}
	if setup, open := g.nav.top().(*padSetupScreen); open {
		setup.follow(before)
	}
}

// usable lists the pads whose layout is known. While one is being set up its presses do nothing else.
func (g *gamepads) usable() (usable []kit.Pad) {
	setup, open := g.nav.top().(*padSetupScreen)
	for _, c := range g.connected {
		if open && c.Slot == setup.pad.Slot {
			c.Buttons, c.Move, c.Aim = 0, kit.Stick{}, kit.Stick{}
		}
		if c.Mapped {
			usable = append(usable, c.Pad)
		}
	}
	return usable
}

func findPad(among []connectedPad, pad kit.Pad) (connectedPad, bool) {
	i := slices.IndexFunc(among, func(c connectedPad) bool { return c.Slot == pad.Slot && c.GUID == pad.GUID })
	if i < 0 {
		return connectedPad{}, false
	}
	return among[i], true
}

func newlyPressed(before, now kit.Raw) bool {
	for i := range min(len(before.Buttons), len(now.Buttons)) {
		if now.Buttons[i] && !before.Buttons[i] {
			return true
		}
	}
	return false
}

// noticeUnknown opens the setup only for a press, since mice, keyboards and sensors also pass for joysticks.
func (g *gamepads) noticeUnknown(pad *connectedPad, pressed bool) {
	_, listing := g.nav.top().(gamepadsScreen)
	idle := g.nav.top() == nil && (g.nav.base == atHome || g.nav.base == inLobby)
	opens := listing || idle && !pad.offered
	setup, busy := g.nav.top().(*padSetupScreen)
	switch news := !g.announced[pad.GUID] && len(pad.Raw.Buttons) > 0; {
	case busy && setup.pad.GUID == pad.GUID:
	case opens && pressed:
		pad.offered = true
		g.setUp(pad.Pad)
	case opens && news:
		g.notices.tell(padName(pad.Pad) + " is not set up. Press a button on it, or see Settings > Gamepads.")
	case pressed, news:
		g.notices.tell(padName(pad.Pad) + " is not set up, so it does nothing yet. See Settings > Gamepads.")
	default:
		return
	}
	g.announced[pad.GUID] = true
}

func (g *gamepads) setUp(pad kit.Pad) {
	g.notices.passing = nil // they would lie over the first question
	g.nav.open(&padSetupScreen{gamepads: g, pad: pad, setup: pads.NewSetup(pad), plugged: true})
}

// keep puts a mapping to use, and holds it for this start even if it cannot be stored.
func (g *gamepads) keep(pad kit.Pad, mapping pads.Mapping, done string) {
	g.book.Add(mapping)
	err := pads.Keep(g.dataDir, mapping)
	_, overridden := g.given.Find(kit.Pad{GUID: pad.GUID, Mapped: true})
	switch {
	case err != nil:
		done += " That lasts only until you quit: " + datafile.Advise(err)
	case overridden:
		done += fmt.Sprintf(" Unset %s, or its line holds again at the next start.", pads.Variable)
	}
	g.notices.tell(done)
}

func padName(pad kit.Pad) string { return cmp.Or(plaintext.Clip(pad.Name, 40), "A gamepad") }
