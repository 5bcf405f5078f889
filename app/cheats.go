package app

import (
	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
)

// cheatsScreen is reached only in a build with the dev tag.
type cheatsScreen tuningScreen

func (c cheatsScreen) page() kit.Page {
	var spawns, grants []kit.Element
	for kind := range game.Boss {
		spawns = append(spawns, kit.Button(kind.String(), func() { c.room.request(game.CheatSpawn(kind, 10)) }))
	}
	for upgrade := range game.UpgradeCount {
		grants = append(grants, kit.Button(upgrade.String(), func() { c.room.request(game.CheatGrant(upgrade)) }))
	}
	return c.nav.sheet("cheats", "Cheats", listWidth,
		kit.Setting("Skip a minute", clockTime(c.room.view.Sim.Clock()), func() { c.room.request(game.CheatSkip(60)) }),
		kit.Note("Spawn ten"), kit.Grid(130, spawns...), kit.Note("Grant a level"), kit.Grid(130, grants...))
}
