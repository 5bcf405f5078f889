package app

import (
	"fmt"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
)

// owned lists a ship's upgrades, with an evolution in the place of its weapon.
func owned(pilot game.Pilot) (upgrades []game.Upgrade) {
	for _, recipe := range game.Recipes() {
		if pilot.Upgrades[recipe.Weapon] > 0 {
			upgrades = append(upgrades, either(pilot.Upgrades[recipe.Evolution] > 0, recipe.Evolution, recipe.Weapon))
		}
	}
	for u := game.WeaponCount; u < game.UpgradeCount; u++ {
		if pilot.Upgrades[u] > 0 && u.TopLevel() > 1 {
			upgrades = append(upgrades, u)
		}
	}
	return upgrades
}

func withLevel(pilot game.Pilot, u game.Upgrade) string {
	return u.String() + when(u.TopLevel() > 1, fmt.Sprint("\u00a0", pilot.Upgrades[u]))
}

// buildText is a ship's upgrades in a line.
func buildText(pilot game.Pilot) string {
	var parts []string
	for _, u := range owned(pilot) {
		parts = append(parts, withLevel(pilot, u))
	}
	return dotted(parts...)
}

// buildTiles is the same with pictures, for where there is room.
func buildTiles(pilot game.Pilot) kit.Element {
	return kit.Grid(140, each(owned(pilot), func(u game.Upgrade) kit.Element {
		return card(upgradePicture(u, 20), kit.Note(withLevel(pilot, u)).In(kit.Paper).Clipped(1))
	})...)
}

func rerollLabel(offer game.Offer) string { return fmt.Sprintf("Reroll (%d left)", offer.Rerolls) }

// builds is what each of the device's ships has, for the pause screen.
func (r *room) builds() kit.Element {
	var lines []kit.Element
	for seat := range r.view.Places().Set().All() {
		if pilot := r.view.Sim.Pilot(seat); pilot.Present {
			who := fmt.Sprintf("%s, level %d: ", shortName(pilot.Name), pilot.Level)
			lines = append(lines, kit.Note(who+buildText(pilot)).In(tint(seat)))
		}
	}
	return kit.If(len(lines) > 0, kit.Lines(lines...))
}
