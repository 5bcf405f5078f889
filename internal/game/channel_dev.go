//go:build dev

package game

// Channel must match between peers. Only a build with the dev tag is not "release".
const Channel = "dev"

// Cheats reports whether this build carries out cheat commands.
const Cheats = true
