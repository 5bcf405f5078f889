package app

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
)

// patchScreen changes the numbers of one section of the content.
type patchScreen struct {
	nav     *navigator
	room    *room
	section string
}

func (p patchScreen) page() kit.Page {
	tunables, first := p.room.view.Sim.Tunables(), ""
	how := "Left and Right change a number by a tenth. Enter sets it exactly."
	rows := []kit.Element{kit.Note(either(p.nav.input.stage.Using == kit.Touch, "Tap a number to set it.", how))}
	for _, key := range content.Keys() {
		if strings.HasPrefix(key.Name, p.section+".") {
			rows, first = append(rows, p.row(key, key.Get(&tunables))), cmp.Or(first, key.Name)
		}
	}
	return p.nav.sheet("patch", "Change "+p.section, listWidth, rows...).FocusedOn(first)
}

func (p patchScreen) row(key content.Key, value int32) kit.Element {
	name := kit.Lines(kit.Body(key.Description), kit.Note(key.Name).Sized(13))
	flip := func() { p.room.request(game.Patch(key.Name, 1-value)) }
	return kit.Control{
		ID: key.Name, Press: either(key.Switch, flip, func() { p.promptFor(key, value) }),
		Child: kit.Row(name, kit.Fixed(90, kit.Strong(key.Format(value)).In(kit.Accent).Right())),
		Adjust: func(step int) {
			if next := max(key.Min, min(key.Max, value+int32(step)*max(1, value/10))); next != value {
				p.room.request(game.Patch(key.Name, next))
			}
		},
	}
}

func (p patchScreen) promptFor(key content.Key, value int32) {
	p.nav.prompt(prompt{
		id: "number", title: key.Name, text: fmt.Sprintf("%s. From %d to %d.", key.Description, key.Min, key.Max),
		action: "Set", initial: key.Format(value), numeric: true,
		done: func(typed string) error {
			n, err := strconv.ParseInt(strings.TrimSpace(typed), 10, 64)
			if err != nil {
				return fmt.Errorf("Type a whole number from %d to %d.", key.Min, key.Max)
			}
			if err := key.Check(n); err != nil {
				return fmt.Errorf("The value must be from %d to %d.", key.Min, key.Max)
			}
			return p.room.node.Request(game.Patch(key.Name, int32(n)))
		},
	})
}
