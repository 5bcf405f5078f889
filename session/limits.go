package session

import "time"

// Constants that all peers must share.
const (
	// Seats is the number of pilots that a room holds.
	Seats = 4
	// TickRate is the number of rows a second.
	TickRate = 60
	// Interval is the time between two rows, and between two frames.
	Interval = time.Second / TickRate
	// MaxSetup bounds a Pilot's Setup, in bytes.
	MaxSetup = 256
	// MaxArgs bounds a Command's Args, in bytes. A join with the longest name and setup fits.
	MaxArgs = 1024
	// MaxState bounds a game's state before compression, in bytes.
	MaxState = 8 << 20

	checkEvery = 30 // ticks between checksums
	// maxCommands keeps the largest row within one 64 KiB message.
	maxCommands = 48
	// inputCopies is how many inputs a message carries, so three losses in a row lose none.
	inputCopies = 4
	// stateChunk keeps a transfer's progress visible on a slow link.
	stateChunk = 8 << 10
	// maxPackedState allows for a state that does not compress.
	maxPackedState = MaxState + MaxState/64
)

// The host's own limits.
const (
	// maxBacklog is how many inputs may wait for a seat, so that a burst leaves no lasting delay.
	maxBacklog = 2
	// spareTicks is how long the second of those may keep waiting: it costs a tick of delay.
	spareTicks = 4
	// pairedGaps, each a row after the last, tell a link that brings inputs in pairs from one that loses some.
	pairedGaps = 2
	// coastTicks is 250 ms: how long a ship keeps its direction when no input comes.
	coastTicks = TickRate / 4
	// repeatRows and repeatBytes bound the datagram that repeats the newest rows.
	// Congestion control delays larger ones under loss.
	repeatRows  = 6
	repeatBytes = 160
	// maxBehind is 60 s of rows: a peer further behind than that is dropped.
	maxBehind = 60 * TickRate
	// maxWaiting bounds the requests that one seat may have waiting for a row.
	maxWaiting = 8
	// hostHistory is how many ticks' states the host keeps for diagnosis: the 30 that a
	// checksum covers, and 1.5 s for a client's report to come back.
	hostHistory = checkEvery + 90
)

// The client's own limits.
const (
	// maxCatchUp is the most ticks that one frame runs.
	maxCatchUp = 8
	// maxQueuedBytes bounds the rows that wait at a client.
	maxQueuedBytes = 4 << 20
	// maxDesyncs within desyncWindow end a client's session.
	maxDesyncs   = 3
	desyncWindow = time.Minute
	// maxUnconfirmed is 5 s of inputs, after which the link has timed out anyway.
	maxUnconfirmed = 5 * TickRate
)
