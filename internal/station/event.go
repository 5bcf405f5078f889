package station

import (
	"fmt"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/game/content"
	"darkcosmos/lobby"
	"darkcosmos/session"
)

// Event is one of the types in this file.
type Event interface{ netplayEvent() }

// Listening reports where this device hosts, and again when that changes.
type Listening struct {
	Addresses []discovery.OwnAddress // best first; none with no network
	Port      int
}

// Seated reports this device's place in a room: on hosting it, and on being admitted.
type Seated struct {
	Seat   uint8
	Ticket lobby.Ticket
	RoomID uint64
	Room   string
	// Address and Fingerprint are the host's. Address is empty for this device's own room.
	Address     string
	Fingerprint lobby.Fingerprint
	// Again is true after a reconnect or a change of host.
	Again bool
}

// PilotJoined reports another pilot in the room.
type PilotJoined struct {
	Seat uint8
	Name string
}

// PilotLeft reports that a seat is free again.
type PilotLeft PilotJoined

// Started reports that this device has the state of a run.
type Started struct {
	Seed   uint64
	Pilots int
	Tick   uint32
}

// Checkpoint reports this device's checksum every 60 ticks.
type Checkpoint struct {
	Tick     uint32
	Checksum uint64
}

// Desync reports that a client's state was not the host's.
type Desync struct {
	session.Diverged
	Run                session.Run
	HostApp, ClientApp string
	// Report is the file that says all this. Station fills it in.
	Report string
}

// Resynced reports that a client goes on from the host's state after a Desync.
type Resynced struct{ Tick uint32 }

// Reconnected reports that a client goes on after its link came back.
type Reconnected struct{ Tick uint32 }

// HostChanged reports that the run goes on under a successor, which may be this device.
type HostChanged struct{ Tick uint32 }

// Chat is a line of chat.
type Chat lobby.Line

// Earned reports the gold that this device's pilot has so far in a run. Banking it is idempotent.
type Earned struct {
	Account string
	Gold    int32
}

// Ending is why a run ended on one device. The values are those of the CLI's JSON events.
type Ending string

// The endings.
const (
	Finished Ending = "finished"
	GameOver Ending = "game_over"
	Left     Ending = "left"
	Kicked   Ending = "kicked"
	HostLost Ending = "host_lost"
	Desynced Ending = "desync"
)

// Ended sums up a run on this device.
type Ended struct {
	Reason Ending
	// End is that of the run's last row, or session.Running if this device did not get there.
	End      session.End
	Tick     uint32
	Checksum uint64
	LevelUps int
	Stats    session.Stats
	Ping     time.Duration
}

// Summary is the run in one line.
func (e Ended) Summary() string {
	s := e.Stats
	return fmt.Sprintf("reason=%s tick=%d checksum=%016x level_ups=%d frames=%d stalls=%d pause_waits=%d cushion_waits=%d rtt_ms=%.1f input_delay_ms=%.1f",
		e.Reason, e.Tick, e.Checksum, e.LevelUps, s.Frames, s.Stalls, s.PauseWaits, s.CushionWaits, e.Ping.Seconds()*1000, s.InputDelay().Seconds()*1000)
}

// Notice is something that the player should know, though play goes on.
type Notice struct{ Text string }

// Rejection is the error of a join that was refused.
type Rejection struct {
	Reason  lobby.Reason
	Message string
	// Differences has the host's values as A, if the reason is lobby.WrongContent.
	Differences []content.Difference
	// SignedIn means that a server took the token or invite code before the refusal.
	SignedIn bool
}

func (r *Rejection) Error() string { return r.Message }

// Departure is the error of a device that was in a room and is no longer, against its wish.
type Departure struct {
	Reason  Ending
	Message string
}

func (d *Departure) Error() string { return d.Message }

func (Listening) netplayEvent()   {}
func (Seated) netplayEvent()      {}
func (PilotJoined) netplayEvent() {}
func (PilotLeft) netplayEvent()   {}
func (Started) netplayEvent()     {}
func (Checkpoint) netplayEvent()  {}
func (Desync) netplayEvent()      {}
func (Resynced) netplayEvent()    {}
func (Reconnected) netplayEvent() {}
func (HostChanged) netplayEvent() {}
func (Chat) netplayEvent()        {}
func (Earned) netplayEvent()      {}
func (Ended) netplayEvent()       {}
func (Notice) netplayEvent()      {}
