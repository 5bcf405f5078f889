package lobby

import "time"

// Constants that all peers must share.
const (
	// Protocol is the version of the messages of this package and of package session.
	Protocol uint16 = 2
	// MaxSpectators is how many may watch one room.
	MaxSpectators = 32
	// HelloTimeout is how long a new connection may take to send its hello.
	HelloTimeout = 5 * time.Second
	// SilenceTimeout ends a link on which nothing was heard.
	SilenceTimeout = 5 * time.Second
	// SeatHold is how long a room keeps the seat of a pilot whose link ended.
	SeatHold = 2 * time.Minute
	// MaxClaims is how many tickets one hello can offer.
	MaxClaims = 16
	// MaxToken bounds a sign-in token, in bytes.
	MaxToken = 4096

	magic = "DKCM"
	// heartbeatEvery lets 20 heartbeats in a row be lost before the link times out.
	heartbeatEvery = 250 * time.Millisecond
	// handshakeTimeout covers a password and fetching the host's content on a bad link.
	handshakeTimeout = 30 * time.Second
	// askTimeout leaves a host that is flying the time to answer a newcomer, within handshakeTimeout.
	askTimeout = 25 * time.Second
	// deadAfter tells a link whose device has crashed from one of a second copy on that device.
	// What a crashed one has sent may still arrive for lastWords after the next hello.
	deadAfter, lastWords = 4 * heartbeatEvery, 2 * heartbeatEvery
	// maxWaiting bounds the connections in the middle of a handshake. Past it the oldest gives way.
	maxWaiting = 64
	// maxHellos allows for the first, one with a password, and both again with adopted content.
	maxHellos = 4

	maxContent     = 1 << 20
	contentChunk   = 16 << 10
	maxWord        = 64   // bytes in a version, channel or address
	maxLink        = 512  // bytes in either part of an Invitation
	maxSentence    = 2048 // bytes in a refusal or goodbye
	maxProgress    = 4096
	maxRelaySecret = 256
	maxOrder       = 256
	maxBanned      = 64 // beyond it the oldest kick is forgotten

	chatHistory   = 50
	chatPerSecond = 5
	// A leader's burst is a row of switches, pressed one after the other.
	directivesPerSecond, directiveBurst = 10, 20
	// A client sends about 65 messages a second. The burst is what 5 s of outage can pile up.
	floodPerSecond, floodBurst = 300, 1000
	// rosterEvery stops a pilot who hammers Ready from filling everyone's link.
	rosterEvery = 50 * time.Millisecond

	maxHosts = 8 // beyond it the earliest host of a room is forgotten

	guessesPerMinute = 5 // wrong passwords from one address
	maxGuessers      = 1024
)

// The message types. 0x10 to 0x17 belong to package netplay, and those from 0x20 to package session.
const (
	typeHello = 1 + iota
	typeReject
	typeChallenge
	typeWelcome
	typeRoster
	typeStart
	typeHeartbeat
	typeWish
	typeChat
	typeBye
	typeFetch
	typeContent
	typeAccount
	typeOrder
	typeShips
	typeLocals    = 0x18
	typeUnseated  = 0x19
	typeDirective = 0x1a
	typeDeclined  = 0x1b
)
