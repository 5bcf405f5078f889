package app

import (
	"math/rand/v2"
	"slices"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/command/options"
	"darkcosmos/internal/datadir/settings"
)

// callSigns are names to pick without a keyboard. There are many, so that the pilots of a room seldom share one.
var callSigns = []string{
	"Apollo", "Astro", "Aurora", "Blaze", "Bolt", "Comet", "Cosmo", "Draco", "Echo", "Ember", "Falcon", "Flare",
	"Halo", "Juno", "Kestrel", "Luna", "Lynx", "Lyra", "Meteor", "Nebula", "Orbit", "Orion", "Phoenix", "Pixel",
	"Pluto", "Pulsar", "Quasar", "Rigel", "Rocket", "Sirius", "Spark", "Stardust", "Titan", "Vega", "Zenith", "Zephyr",
}

const offeredNames = 6

// nameQuestion asks what a pilot is called.
type nameQuestion struct {
	// title heads it, and note, which may be empty, goes under the field.
	title, note string
	// current is what typing replaces. If it is empty, a call sign is offered.
	current string
	// action labels the button that submits.
	action string
	// take gets a name that is clean, not empty and within the limit. With an error the question stays open.
	take func(name string) error
	// then, if set, runs once it has been answered and has closed.
	then func()
}

// askName opens the question. Arrows and Enter are enough to answer it.
func (n *navigator) askName(q nameQuestion) {
	names := slices.DeleteFunc(slices.Clone(callSigns), func(name string) bool { return name == q.current })
	rand.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	if q.current != "" {
		names[0] = q.current
	}
	n.prompt(prompt{
		id: "name", title: q.title, action: q.action, initial: names[0], picks: names[:offeredNames], then: q.then,
		preview: func(string) kit.Element { return kit.If(q.note != "", kit.Note(q.note)) },
		done: func(typed string) error {
			name, err := options.CheckName(typed)
			if err != nil {
				return err
			}
			return q.take(name)
		},
	})
}

// setName uses and stores a name that askName has checked.
func (p *prefs) setName(name string) error {
	p.options.Name, p.named = name, true
	p.change(func(s *settings.Settings) { s.Name = name })
	return nil
}

// onceNamed goes on, after asking the name of someone who has never chosen one. A seat that waits is kept under
// the name it has.
func (s *shell) onceNamed(action string, then func()) {
	if s.prefs.named || s.launching || s.hosts.lostSeat != 0 {
		then()
		return
	}
	// Tickets to saved ships go by name, so a device that has played is offered the one that it played under.
	played := len(s.hosts.remembered) > 0 || s.home.latest != nil
	s.nav.askName(nameQuestion{
		title: "Your name", note: "Type one or pick one. The others see it, and you can change it in the settings.",
		current: when(played, s.prefs.options.Name), action: action, take: s.prefs.setName, then: then,
	})
}
