package app

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
)

// tuningPage is the host's changes to a run: its flags, and patches to the content by section.
func (u *ui) tuningPage() kit.Page {
	var names []string
	var sections []kit.Element
	for _, key := range content.Keys() {
		if name, _, _ := strings.Cut(key.Name, "."); !slices.Contains(names, name) {
			names = append(names, name)
			sections = append(sections, kit.Button(strings.ToUpper(name[:1])+name[1:], u.opener(func() kit.Page { return u.patchPage(name) })))
		}
	}
	page := u.sheet("tuning", "Change the run", listWidth,
		flagSwitches(u.room.view.Sim.Flags(), func(flags game.Flags) { u.request(game.SetFlags(flags)) }),
		kit.Note("Numbers, for everyone and for the rest of this run"), kit.Grid(130, sections...))
	page.Focus = game.Switches()[0].Name
	return page
}

func (u *ui) patchPage(section string) kit.Page {
	tunables := u.room.view.Sim.Tunables()
	rows := []kit.Element{kit.Note("Left and Right change a number by a tenth. Enter sets it exactly.")}
	first := ""
	for _, key := range content.Keys() {
		if !strings.HasPrefix(key.Name, section+".") {
			continue
		}
		if first == "" {
			first = key.Name
		}
		value := key.Get(&tunables)
		row := kit.Control{
			ID: key.Name, Press: func() { u.promptForPatch(key, value) },
			Child: kit.Row(kit.Lines(kit.Strong(key.Name).Sized(16), kit.Note(key.Description)), kit.Fixed(90, kit.Strong(key.Format(value)).In(kit.Accent).Right())),
			Adjust: func(step int) {
				if next := max(key.Min, min(key.Max, value+int32(step)*max(1, value/10))); next != value {
					u.request(game.Patch(key.Name, next))
				}
			},
		}
		if key.Switch {
			row.Press = func() { u.request(game.Patch(key.Name, 1-value)) }
		}
		rows = append(rows, row)
	}
	page := u.sheet("patch", "Change "+section, listWidth, rows...)
	page.Focus = first
	return page
}

func (u *ui) promptForPatch(key content.Key, value int32) {
	u.openPrompt(prompt{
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
			return u.room.node.Request(game.Patch(key.Name, int32(n)))
		},
	})
}

// cheatsPage is reached only in a build with the dev tag.
func (u *ui) cheatsPage() kit.Page {
	var spawns, grants []kit.Element
	for kind := range game.Boss {
		spawns = append(spawns, kit.Button(kind.String(), func() { u.request(game.CheatSpawn(kind, 10)) }))
	}
	for upgrade := range game.UpgradeCount {
		grants = append(grants, kit.Button(upgrade.String(), func() { u.request(game.CheatGrant(upgrade)) }))
	}
	return u.sheet("cheats", "Cheats", listWidth,
		kit.Setting("Skip a minute", clockTime(u.room.view.Sim.Clock()), func() { u.request(game.CheatSkip(60)) }),
		kit.Note("Spawn ten"), kit.Grid(130, spawns...), kit.Note("Grant a level"), kit.Grid(130, grants...))
}
