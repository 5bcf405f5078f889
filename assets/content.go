// Package assets holds the files that are built into the programs.
package assets

import "embed"

// Content holds content.toml, the game's tunables, and arenas/*.toml.
//
//go:embed content.toml arenas/*.toml
var Content embed.FS

// Shop is shop.toml, the shop's prices.
//
//go:embed shop.toml
var Shop []byte
