package station

import (
	"fmt"

	"darkcosmos/discovery"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
)

// Event is one of the types in this file, or one of package netplay's that has none of its name
// here. Rows and states are not passed on.
type Event any

// Listening reports where this device hosts, and again when that changes.
type Listening struct {
	Addresses []discovery.OwnAddress // best first; none with no network
	Port      int
	Page      Page
}

// Page is how browsers reach a host on its LAN. It is zero if that is switched off.
type Page struct {
	// URL is at the host's best address, and Link adds its fingerprint. Both are empty with no network or a Problem.
	URL, Link string
	// Problem says why browsers cannot join.
	Problem string
}

// RoomCode is how guests reach a hosted room through the relay. As an event it comes with each new code.
type RoomCode struct {
	// Code and Link, which opens the browser app, are empty until the relay has given one.
	Code, Link string
	// Problem says why the relay cannot be used just now. The station keeps trying, and the LAN is not affected.
	Problem string
}

// SignedIn is netplay's event without the token, which nothing may print.
type SignedIn struct {
	Server lobby.Fingerprint
	Pilot  string
	Gold   int32
}

// Checkpoint reports this device's checksum every 60 ticks.
type Checkpoint struct {
	Tick     uint32
	Checksum uint64
}

// Desync is netplay's event with the file that says all of it, if one was written.
type Desync struct {
	netplay.Desync
	Report string
}

// Earned reports the gold that this device's pilot has so far in a run. Banking it is idempotent.
type Earned struct {
	Run  uint64
	Gold int32
}

// Achieved reports the feats and the result that this device's pilots have so far in a run. Recording it is idempotent.
type Achieved struct{ profile.Records }

// Ended sums up a run on this device.
type Ended struct {
	netplay.Ended
	LevelUps int
	// Frozen counts the frames outside a pause in which the shown world did not advance.
	Frozen int
}

// Summary is the run in one line.
func (e Ended) Summary() string {
	s := e.Stats
	return fmt.Sprintf("reason=%s tick=%d checksum=%016x level_ups=%d frames=%d stalls=%d pause_waits=%d cushion_waits=%d "+
		"rtt_ms=%.1f input_delay_ms=%.1f frozen=%d", e.Reason, e.Tick, e.Checksum, e.LevelUps, s.Frames, s.Stalls, s.PauseWaits,
		s.CushionWaits, e.Ping.Seconds()*1000, s.InputDelay().Seconds()*1000, e.Frozen)
}
