package session

// Constants that all peers must share.
const (
	// Seats is the number of pilots that a room holds.
	Seats = 4
	// TickRate is the number of rows a second.
	TickRate = 60
	// MaxSetup bounds a Pilot's Setup, in bytes.
	MaxSetup = 256
	// MaxArgs bounds a Command's Args, in bytes. A join with the longest name and setup fits.
	MaxArgs = 1024
	// MaxState bounds a game's state before compression, in bytes.
	MaxState = 8 << 20
)
