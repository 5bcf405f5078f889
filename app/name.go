package app

import (
	"cmp"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/command/options"
	"darkcosmos/internal/datadir/settings"
)

// setName takes a name as it was typed. An empty one stands for the machine's.
func (p *prefs) setName(typed string) error {
	name, err := options.CheckName(typed)
	if err != nil {
		return err
	}
	p.options.Name = name
	// A browser has no machine's name to follow, and keeps its stand-in so as not to ask again.
	stored := cmp.Or(plaintext.Clean(typed), when(inBrowser, name))
	p.change(func(s *settings.Settings) { s.Name = stored })
	return nil
}

// onceNamed goes on, in a browser after asking a newcomer's name. A seat that waits is kept under the name it has.
func (s *shell) onceNamed(action string, then func()) {
	if !inBrowser || s.prefs.Name != "" || s.hosts.lostSeat != 0 {
		then()
		return
	}
	s.nav.prompt(prompt{
		id: "name", title: "Your name", action: action, done: s.prefs.setName, then: then,
		preview: func(string) kit.Element { return kit.Note("The others see it. You can change it in the settings.") },
	})
}
