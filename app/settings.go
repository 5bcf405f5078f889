package app

import (
	"errors"

	"fyne.io/fyne/v2"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/command/options"
	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/datadir/settings"
)

// loadSettings reads the file. The flags --name and --tv win over it, for this start only.
func (u *ui) loadSettings() {
	var err error
	if u.settings, err = settings.File(u.options.DataDir).Load(); err != nil {
		u.options.Log.Warn(err.Error())
		u.notices.problem(err)
	}
	if u.launch.flags.Name == "" && u.settings.Name != "" {
		u.options.Name = u.settings.Name
	}
	u.loadRelay()
	u.sound.SetMuted(u.settings.Muted)
	u.setTV(u.launch.tv || u.settings.TV)
}

// change edits the stored settings, which another copy of the app may share, and those in use.
// The edit holds for this start even if it cannot be stored.
func (u *ui) change(edit func(*settings.Settings)) {
	_, err := settings.File(u.options.DataDir).Update(func(s *settings.Settings) error {
		edit(s)
		return nil
	})
	if _, ok := errors.AsType[*datafile.SetAsideError](err); ok {
		u.notices.problem(err)
	} else if err != nil {
		u.tell("The settings were not saved: " + err.Error())
	}
	edit(&u.settings)
	u.sound.SetMuted(u.settings.Muted)
}

func (u *ui) setTV(on bool) {
	if u.stage.TV != on {
		u.stage.TV = on
		u.window.SetFullScreen(on)
	}
}

func (u *ui) settingsPage() kit.Page {
	s := &u.settings
	page := u.sheet("settings", "Settings", dialogWidth,
		kit.Setting("Name", u.options.Name, u.promptForName),
		kit.Switch("TV mode", u.stage.TV, func(on bool) {
			u.change(func(s *settings.Settings) { s.TV = on })
			u.setTV(on)
		}),
		kit.Switch("Sound", !s.Muted, func(on bool) { u.change(func(s *settings.Settings) { s.Muted = !on }) }),
		kit.Switch("Network overlay", s.Overlay, func(on bool) { u.change(func(s *settings.Settings) { s.Overlay = on }) }),
		u.relaySetting(),
		kit.Button("Keys", u.opener(u.keysPage)),
		kit.Lines(kit.Note("Dark Cosmos "+options.Version()), kit.Note(when(!inBrowser, "Settings, replays and logs are in "+u.options.DataDir))),
	)
	page.Focus = "Name"
	return page
}

func (u *ui) promptForName() {
	u.openPrompt(prompt{
		id: "name", title: "Your name", text: when(u.room != nil, "It applies from the next room."), action: "Save", initial: u.options.Name,
		done: func(typed string) error {
			name, err := options.CheckName(typed)
			if err == nil {
				u.options.Name = name
				u.change(func(s *settings.Settings) { s.Name = plaintext.Clean(typed) })
			}
			return err
		},
	})
}

func (u *ui) keysPage() kit.Page {
	var rows []kit.Element
	for _, b := range u.settings.Keys.Bindings() {
		rows = append(rows, kit.Setting(b.Action, keyLabel(*b.Key), u.opener(func() kit.Page { return u.bindPage(b.Action) })))
	}
	reset := kit.Button("Reset all", func() { u.change(func(s *settings.Settings) { s.Keys = settings.Default().Keys }) })
	page := u.sheet("keys", "Keys", listWidth, kit.Grid(320, append(rows, reset)...), kit.Note("Arrows, Enter and Escape always move, dash and pause."))
	page.Focus = "Up"
	return page
}

func (u *ui) bindPage(action string) kit.Page {
	page := dialog("bind", action, "Press its new key. If another action has that one, they swap.", kit.Button("Cancel", u.back))
	page.Key = func(key fyne.KeyName) bool {
		switch {
		case key == fyne.KeyEscape, key == fyne.KeyReturn:
			return false
		case settings.Bindable(string(key)):
			u.change(func(s *settings.Settings) { s.Keys.Bind(action, string(key)) })
			u.back()
		default:
			u.tell("That key can't be used. Press another.")
		}
		return true
	}
	return page
}
