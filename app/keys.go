package app

import (
	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/datadir/settings"
)

type keysScreen struct {
	nav   *navigator
	prefs *prefs
}

func (k keysScreen) page() kit.Page {
	var rows []kit.Element
	for _, b := range k.prefs.Keys.Bindings() {
		rows = append(rows, kit.Setting(b.Action, k.prefs.keyLabel(*b.Key), func() { k.askForKey(b.Action) }))
	}
	reset := func() { k.prefs.change(func(s *settings.Settings) { s.Keys = settings.Default().Keys }) }
	return k.nav.sheet("keys", "Keys", listWidth, kit.Grid(320, append(rows, kit.Button("Reset all", reset))...),
		kit.Note("Arrows, Enter and Escape always move, dash and pause.")).FocusedOn("Up")
}

func (k keysScreen) askForKey(action string) {
	page := dialog("bind", action, "Press its new key. If another action has that one, they swap.",
		kit.Button("Cancel", k.nav.back))
	page.Key = func(key kit.Key) bool {
		switch {
		case key == kit.KeyEscape, key == kit.KeyEnter:
			return false
		case settings.Bindable(string(key)):
			k.prefs.change(func(s *settings.Settings) { s.Keys.Bind(action, string(key)) })
			k.nav.back()
		default:
			k.prefs.notices.tell("That key can't be used. Press another.")
		}
		return true
	}
	k.nav.open(fixedScreen(page))
}
