package app

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"darkcosmos/app/internal/device"
	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/settings"
)

func keyLabel(key string) string { return device.Label(fyne.KeyName(key)) }

func (u *ui) moveKeys() string {
	k := &u.settings.Keys
	return strings.Join([]string{keyLabel(k.Up), keyLabel(k.Left), keyLabel(k.Down), keyLabel(k.Right)}, " ")
}

// openControls shows the controls card. Before a first run its button has a label, and goes on to then.
func (u *ui) openControls(label string, then func()) {
	k := &u.settings.Keys
	table := [][4]string{
		{"", "Keyboard", "Mouse", "Gamepad"},
		{"Move", u.moveKeys() + " or arrows", "Hold left button", "Left stick"},
		{"Aim", "Automatic", "Point", "Right stick"},
		{"Dash", keyLabel(k.Dash) + " or Enter", "Right click", "A or RB"},
		{"Decoy", keyLabel(k.Decoy) + " or hold Enter", "Middle click", "X or LB"},
		{"Drones", keyLabel(k.Drones) + ", bay on " + keyLabel(k.Bay), "In the menu", "Y, bay on Back"},
		{"Pause", "Escape", "Menu button", "Start"},
	}
	var rows []kit.Element
	for i, cells := range table {
		style := func(s string) kit.Text { return kit.Body(s).Sized(15) }
		if i == 0 {
			style = kit.Note
		}
		gamepad := kit.If(!inBrowser, style(cells[3]))
		rows = append(rows, kit.Row(kit.Fixed(64, kit.Strong(cells[0]).Sized(16).In(kit.Accent)), style(cells[1]), style(cells[2]), gamepad))
	}
	keys := fmt.Sprintf("Chat: %s    Mute: %s    Network overlay: %s", keyLabel(k.Chat), keyLabel(k.Mute), keyLabel(k.Overlay))
	if byTouch() {
		rows, keys = nil, ""
		for hint := range strings.SplitSeq(touchHints, " · ") {
			rows = append(rows, kit.Strong(hint).In(kit.Accent))
		}
	}
	if then == nil {
		label, then = "Got it", func() {}
	}
	done := kit.Primary(label, func() {
		u.markControlsSeen()
		u.back()
		then()
	})
	u.open(func() kit.Page {
		page := dialog("controls", "How to fly", "Your guns fire by themselves. Collect gems, stay by a downed friend to revive them, and beat the boss.",
			kit.Column(rows...), kit.Note(keys), done)
		page.Width = listWidth
		return page
	})
}

// controlHints stand in for the card when the run began without this pilot's say.
func (u *ui) controlHints() kit.Element {
	k := &u.settings.Keys
	text := fmt.Sprintf("%s or arrows move · %s dashes · %s drops a decoy · %s sends drones · Escape pauses",
		u.moveKeys(), keyLabel(k.Dash), keyLabel(k.Decoy), keyLabel(k.Drones))
	if u.pad.used {
		text = "Left stick moves · A dashes · X drops a decoy · Y sends drones · Start pauses"
	} else if byTouch() {
		text = touchHints
	}
	return kit.Panel{Child: kit.Lines(kit.Strong("Your guns fire by themselves").Centred(), kit.Note(text).Centred())}
}

func (u *ui) markControlsSeen() {
	if !u.settings.ControlsSeen {
		u.change(func(s *settings.Settings) { s.ControlsSeen = true })
	}
}

// byTouch reports whether this is a phone or tablet. In a browser relay/web/touch.js does the work of kit's fingers.
func byTouch() bool { return fyne.CurrentDevice().IsMobile() }

const touchHints = "Hold a finger where you want to fly · Tap with a second to dash, and a third for a decoy · Menu has the drones"
