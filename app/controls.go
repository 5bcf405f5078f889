package app

import (
	"fmt"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/settings"
)

// controlsScreen is the card that teaches the controls.
type controlsScreen struct {
	nav   *navigator
	prefs *prefs
	// label is its button's. Before a first run that goes on to then.
	label string
	then  func()
}

// touchHints is for a browser's stick and buttons, or else for the fingers that stand for a mouse.
func touchHints() []string {
	if inBrowser {
		return []string{"Drag anywhere to fly", "Tap Dash, Decoy or Drones", "Menu pauses, and has the drone bay and the chat"}
	}
	return []string{
		"Hold a finger where you want to fly", "Tap with a second to dash, and a third for a decoy", "Menu has the drones",
	}
}

func (c controlsScreen) page() kit.Page {
	k := c.prefs.keyLabels()
	table := [][4]string{
		{"", "Keyboard", "Mouse", "Gamepad"},
		{"Move", moveKeys(k) + " or arrows", "Hold left button", "Left stick"},
		{"Aim", "Automatic", "Point", "Right stick"},
		{"Dash", k.Dash + " or Enter", "Right click", "A or RB"},
		{"Decoy", k.Decoy + " or hold Enter", "Middle click", "X or LB"},
		{"Drones", k.Drones + " or Enter twice", "In the menu", "Y"},
		{"Bay", k.Bay, "In the menu", "Back"},
		{"Pause", "Escape", "Menu button", "Start"},
	}
	if c.prefs.tv {
		// The remote comes first, and the mouse makes room for it.
		for i, remote := range []string{"Remote", "Arrows", "Automatic", "OK", "Hold OK", "OK twice", "In the menu", "Back"} {
			table[i] = [4]string{table[i][0], remote, table[i][3], table[i][1]}
		}
	}
	rows := each(table, func(cells [4]string) kit.Element {
		style := either(cells[0] == "", kit.Note, func(s string) kit.Text { return kit.Body(s).Sized(15) })
		action := kit.Fixed(64, kit.Strong(cells[0]).Sized(16).In(kit.Accent))
		return kit.Row(action, style(cells[1]), style(cells[2]), style(cells[3]))
	})
	byTouch := c.nav.input.stage.Using == kit.Touch
	if byTouch {
		rows = each(touchHints(), func(s string) kit.Element { return kit.Strong(s).In(kit.Accent) })
	}
	keys := when(!byTouch, fmt.Sprintf("Chat: %s · Mute: %s · Network overlay: %s", k.Chat, k.Mute, k.Overlay))
	if c.prefs.tv && !byTouch {
		keys = "The pause menu has the chat and the settings. On a keyboard, " + keys
	}
	done := kit.Primary(c.label, func() {
		c.prefs.markControlsSeen()
		c.nav.backThen(c.then)()
	})
	page := dialog("controls", "How to fly",
		"Your guns fire by themselves. Collect gems, stay by a downed friend to revive them, and beat the boss.",
		kit.Column(rows...), kit.Note(keys), done)
	page.Width = listWidth
	return page
}

func moveKeys(k settings.Keys) string { return k.Up + " " + k.Left + " " + k.Down + " " + k.Right }

const (
	padHint        = "Left stick moves · A dashes · X drops a decoy · Y sends drones · Start pauses"
	secondKeysHint = "Arrows move · Enter dashes · Right Shift drops a decoy · Enter twice sends drones"
)

// controlHints stand in for the card when the run began without this pilot's say.
func controlHints(s *sofa) kit.Element {
	in := s.input
	k, ownArrows := in.prefs.keyLabels(), s.arrowsPlace() == ownPlace
	text := fmt.Sprintf("%s move · %s dashes · %s drops a decoy · %s sends drones · Escape pauses",
		moveKeys(k)+when(ownArrows, " or arrows"), k.Dash, k.Decoy, k.Drones)
	switch {
	case in.stage.Using == kit.Gamepad:
		text = padHint
	case in.stage.Using == kit.Touch:
		text = dotted(touchHints()...)
	case in.prefs.tv && ownArrows:
		text = "Arrows move · OK dashes · Holding OK drops a decoy · OK twice sends drones · Back pauses"
	}
	return kit.Panel{Child: kit.Lines(kit.Strong("Your guns fire by themselves").Centred(), kit.Note(text).Centred())}
}
