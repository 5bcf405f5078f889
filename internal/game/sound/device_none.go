//go:build !(cgo || darwin || windows || js)

package sound

// playOnDevice has nothing to play on: ALSA needs cgo.
func playOnDevice(*Player) {}
