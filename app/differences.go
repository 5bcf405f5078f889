package app

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/station"
	"darkcosmos/session"
)

// leadingDifferences is how many come before the buttons, which a long list must not push out of sight.
const leadingDifferences = 4

func (j *joiner) askToAdopt(r joinRequest, differences station.Differences, adopt func()) {
	lines := each(differences, func(d content.Difference) kit.Element { return kit.Body(differenceText(d)).In(kit.Gold) })
	leading := min(len(lines), leadingDifferences)
	j.nav.open(fixedScreen(dialog("differences", "Can't join "+cmp.Or(r.name, r.address), "Its settings differ.",
		kit.Column(lines[:leading]...), kit.Space(0),
		kit.Grid(220, kit.Button("Use the host's settings", j.nav.backThen(adopt)), kit.Button("Cancel", j.nav.back)),
		kit.Note("They apply to this room only."+when(len(lines) > leading, " These differ too:")),
		kit.If(len(lines) > leading, kit.Column(lines[leading:]...)),
	)))
}

func differenceText(d content.Difference) string {
	key, err := content.Find(d.Key)
	if err != nil {
		return arenaDifference(d)
	}
	return fmt.Sprintf("%s: %s there, %s here.", settingName(key), settingValue(key, d.A), settingValue(key, d.B))
}

// settingName is a key's description, after what it belongs to unless it says that itself.
func settingName(key content.Key) string {
	path := strings.Split(key.Name, ".")
	owner, name := path[len(path)-2], key.Description
	if axis, ok := strings.CutPrefix(key.Name, "spawn.fallback_"); ok {
		name += " (" + axis + ")"
	}
	stem := strings.TrimSuffix(owner, "y") // for "enemies"
	if strings.Contains(strings.ToLower(name), stem) || owner == "run" || owner == "spawn" {
		return name
	}
	return capital(owner) + ", " + strings.ToLower(name[:1]) + name[1:]
}

// settingValue gives a value, as a content file has it, its unit.
func settingValue(key content.Key, value string) string {
	switch {
	case key.Switch:
		return either(value == "true", "on", "off")
	case strings.HasSuffix(key.Name, "percent"):
		return value + "%"
	case strings.HasSuffix(key.Name, "second"), strings.HasSuffix(key.Name, "seconds"):
		return value + "\u00a0s"
	case strings.HasSuffix(key.Name, "ticks"):
		ticks, _ := strconv.ParseFloat(value, 64) // Key.Format wrote it
		return fmt.Sprintf("%g\u00a0s", math.Round(100*ticks/session.TickRate)/100)
	}
	return value
}

// arenaDifference takes the list of arenas, or a key such as arena.belt.rocks[3].
func arenaDifference(d content.Difference) string {
	path := strings.Split(d.Key, ".")
	if len(path) < 3 {
		return fmt.Sprintf("Arenas: %s there; %s here.", d.A, d.B)
	}
	switch field, _, _ := strings.Cut(path[len(path)-1], "["); field {
	case "rocks":
		return fmt.Sprintf("The arena %s has other rocks there.", path[1])
	case "spawns":
		return fmt.Sprintf("The arena %s has other starting places there.", path[1])
	default:
		return fmt.Sprintf("The %s of the arena %s: %s there, %s here.", field, path[1], d.A, d.B)
	}
}

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
