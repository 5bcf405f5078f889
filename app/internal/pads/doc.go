// Package pads gives a gamepad's numbered controls their meaning: by SDL's mapping lines, by a browser's standard
// layout, or by asking the player. It knows no window, and is handed the time.
package pads
