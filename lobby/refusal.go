package lobby

import (
	"fmt"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/wire"
)

// Reason is the code of a refusal or a goodbye. The numbers never change.
type Reason uint8

// Why a host refuses a hello.
const (
	BadHello Reason = 1 + iota
	WrongProtocol
	WrongRules
	WrongChannel
	WrongProbe
	WrongContent
	WrongSetup
	Full
	Closed
	WrongPassword
	TooManyTries
	BadToken
	Banned
	NoRoom
	// SeatGone answers a rejoin whose ticket holds no seat.
	SeatGone
	// HostAlive and HostSoon come from a successor that is asked too early: it still hears the
	// host, or it is about to take over.
	HostAlive
	HostSoon
	// Unavailable comes from a server that cannot check a sign-in just now.
	Unavailable
	// HostMissing comes from a pilot who has lost the host too, and lets the asker go first.
	HostMissing
	// ShipsWait answers a hello that wants to be offered the ships that wait. Client.Ships has them.
	ShipsWait
	// Declined answers a wish for a saved ship.
	Declined
)

// Why one side ends a link that was admitted.
const (
	// Left is a client's own wish.
	Left Reason = 32 + iota
	Kicked
	// RoomClosed ends the room for everyone, and HandedOver passes it to the successor.
	RoomClosed
	HandedOver
	// Dropped is for a peer that broke a limit or the protocol.
	Dropped
	// Replaced goes to the old link of a pilot who came back over a new one.
	Replaced
	// Silent is never sent: the link timed out.
	Silent
	// Restarting comes from a server that has saved the run, and keeps its seats for when it is back.
	Restarting
	// Merged comes from a host that goes over to another host of its run, with all who are in the room.
	Merged
)

var reasonNames = map[Reason]string{
	BadHello: "hello", WrongProtocol: "protocol", WrongRules: "rules", WrongChannel: "channel", WrongProbe: "probe",
	WrongContent: "content", WrongSetup: "setup", Full: "full", Closed: "closed", WrongPassword: "password",
	TooManyTries: "rate_limited", BadToken: "token", Banned: "banned", NoRoom: "no_room", SeatGone: "seat_gone",
	HostAlive: "host_alive", HostSoon: "host_soon", Left: "left", Kicked: "kicked", RoomClosed: "room_closed",
	HandedOver: "handed_over", Dropped: "dropped", Replaced: "replaced", Silent: "silent",
	Unavailable: "unavailable", Restarting: "restarting", HostMissing: "host_missing", ShipsWait: "ships_wait",
	Declined: "declined", Merged: "merged",
}

// String is the reason's name in JSON events.
func (r Reason) String() string {
	if name, ok := reasonNames[r]; ok {
		return name
	}
	return fmt.Sprintf("reason_%d", uint8(r))
}

// Refusal is a reason and its plain words. For a hello, Text follows "Can't join NAME: ".
type Refusal struct {
	Reason Reason
	Text   string
}

func refusef(reason Reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Text: fmt.Sprintf(format, args...)}
}

func (r *Refusal) Error() string { return r.Text }

// Reject returns the refusal as the answer to a hello. The shape is the same in every protocol
// version: type 2, the reason, the text's length as a varint, the text.
func (r *Refusal) Reject() []byte { return r.message(typeReject) }

func (r *Refusal) message(kind uint8) []byte { return r.append(wire.Buffer{kind}) }

func (r *Refusal) append(b wire.Buffer) wire.Buffer {
	return b.U8(uint8(r.Reason)).Text(plaintext.Clip(r.Text, maxSentence/4))
}

func readRefusal(r *wire.Reader) *Refusal {
	return &Refusal{Reason: Reason(r.U8()), Text: plaintext.Clean(r.Text(maxSentence))}
}
