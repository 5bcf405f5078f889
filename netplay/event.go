package netplay

import (
	"time"

	"darkcosmos/lobby"
	"darkcosmos/session"
)

// Event is one of the types in this file. Later versions add more.
type Event interface{ netplayEvent() }

// Seated reports this device's place in a room: on hosting it, and on being admitted.
type Seated struct {
	// Seat is the first pilot's, and Places has them all.
	Seat   uint8
	Places lobby.Places
	// Ticket reclaims the seats, through GuestOptions.Tickets. It is a secret.
	Ticket lobby.Ticket
	RoomID uint64
	Room   string
	// Address and Fingerprint are the host's. Address is empty for this device's own room.
	Address     string
	Fingerprint lobby.Fingerprint
	// Again is true after a reconnect or a change of host, and when a device that has watched takes a seat.
	Again bool
}

// Reseated reports that the device's seats have changed during a run.
type Reseated struct {
	Places lobby.Places
	Roster lobby.Roster
}

// Unseated reports that one of the device's pilots has got no seat, or was removed by the host.
type Unseated lobby.Unseated

// SignedIn reports that a dedicated server has accepted the device's token or invite code. It
// comes before any refusal by a room, so that an invite code is not spent for nothing.
type SignedIn struct {
	Server  lobby.Fingerprint
	Account lobby.Account
}

// PilotJoined reports another device's pilot in the room.
type PilotJoined struct {
	Seat uint8
	Name string
}

// PilotLeft reports that a seat is free again.
type PilotLeft PilotJoined

// Chat is a line of chat.
type Chat lobby.Line

// Opened reports that this device has a new game for a run, and may still wait for its state.
type Opened struct {
	Run session.Run
	// Game is the one from Rules.NewGame. Only the driver may change it.
	Game   session.Game
	Seat   uint8
	Places lobby.Places
	Roster lobby.Roster
}

// Started reports that this device has the state of the run.
type Started struct {
	Seed   uint64
	Pilots int
	Tick   uint32
}

// Applied reports each row, in order.
type Applied session.Applied

// Restored reports that the run goes on from a snapshot. With Applied it is all that a replay needs.
type Restored struct {
	session.Restored
	Epoch uint32
}

// Desync reports that a client's state was not the host's.
type Desync struct {
	session.Diverged
	Run                session.Run
	HostApp, ClientApp string
}

// Resynced reports that a client goes on from the host's state after a Desync.
type Resynced struct{ Tick uint32 }

// Reconnected reports that a client goes on after its link came back.
type Reconnected struct{ Tick uint32 }

// HostChanged reports that the run goes on under a successor, which may be this device.
type HostChanged struct {
	Tick uint32
	// Merged is true on a device whose side of a split run has yielded to the other.
	Merged bool
}

// Interrupted reports that the game is about to stand still, and may go on from another state than
// its own. That is the moment to keep what it holds.
type Interrupted struct {
	// Yielding is true when this side of a split run is given up. Otherwise a link was lost.
	Yielding bool
}

// Ending is why a run ended on one device.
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
	Stats    session.Stats
	// Ping is the round trip to the host, or a host's to its slowest pilot.
	Ping time.Duration
}

// Notice is something that the player should know, though play goes on.
type Notice struct{ Text string }

func (Seated) netplayEvent()      {}
func (Reseated) netplayEvent()    {}
func (Unseated) netplayEvent()    {}
func (SignedIn) netplayEvent()    {}
func (PilotJoined) netplayEvent() {}
func (PilotLeft) netplayEvent()   {}
func (Chat) netplayEvent()        {}
func (Opened) netplayEvent()      {}
func (Started) netplayEvent()     {}
func (Applied) netplayEvent()     {}
func (Restored) netplayEvent()    {}
func (Desync) netplayEvent()      {}
func (Resynced) netplayEvent()    {}
func (Reconnected) netplayEvent() {}
func (HostChanged) netplayEvent() {}
func (Interrupted) netplayEvent() {}
func (Ended) netplayEvent()       {}
func (Notice) netplayEvent()      {}

// seatWatch reports the other pilots who come and go, by comparing rosters.
type seatWatch [session.Seats]lobby.Member

func (w *seatWatch) update(d *Device, own ownPilots) {
	for i, now := range own.Roster().Seats {
		seat, before := uint8(i), w[i]
		w[i] = now
		// A pilot who is back with a new ticket has never left.
		back := before.Away && now.Taken && before.Name == now.Name
		if before.Key == now.Key || back {
			continue
		}
		claimed := before.Away && own.Owns(now)
		if before.Taken && !own.Owns(before) && !claimed {
			d.Emit(PilotLeft{Seat: seat, Name: before.Name})
		}
		if now.Taken && !own.Owns(now) {
			d.Emit(PilotJoined{Seat: seat, Name: now.Name})
		}
	}
}
