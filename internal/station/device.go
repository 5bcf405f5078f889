// Package station drives lobby and session over transports. The window, the CLI and the server
// all use it, and hold no protocol logic of their own.
//
// Router, Room, Guest and Player are the core. They are handed the time, never block and start
// no goroutine, so tests run them in virtual time. Station puts a Player on a goroutine with a real
// clock, a socket, discovery and a disk.
package station

import (
	"encoding/binary"
	"fmt"
	"io"

	"darkcosmos/discovery"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/version"
	"darkcosmos/lobby"
	"darkcosmos/session"
	"darkcosmos/session/replay"
)

// Device is what the core needs from the machine that it runs on.
type Device struct {
	Pilot       session.Pilot
	Content     *content.Content
	Fingerprint lobby.Fingerprint
	// Autopilot flies the device's ship and picks its level-ups.
	Autopilot bool
	// NudgeAt corrupts one local value at each of those ticks, in order, to prove that detection works.
	NudgeAt []uint
	// Random must not fail.
	Random io.Reader
	// Emit and Record are called on the tick, and must not block. Record may be nil.
	Emit   func(Event)
	Record func(replay.Header) Recording
}

// Recording takes a run's rows, as a replay.Writer does.
type Recording interface {
	Row(session.Row)
	State(epoch, tick uint32, s *session.Snapshot)
	Flush()
	Finish() error
}

func (d *Device) random64() uint64 {
	var b [8]byte
	_, _ = io.ReadFull(d.Random, b[:])
	return binary.LittleEndian.Uint64(b[:])
}

func (d *Device) hostConfig() lobby.HostConfig {
	return lobby.HostConfig{
		Build: Build(d.Content), Content: d.Content.Encode(), Device: d.Fingerprint, Random: d.Random,
		CheckSetup: func(setup []byte) error {
			_, err := game.DecodeSetup(setup)
			return err
		},
	}
}

// Build describes this program with that content.
func Build(c *content.Content) lobby.Build {
	return lobby.Build{
		Protocol: lobby.Protocol, Rules: game.RulesVersion, Channel: game.Channel, Probe: game.ProbeChecksum(),
		App: version.App, Platform: version.Platform, Content: c.Hash(), Arenas: c.ArenaHash(),
	}
}

// statusHash is the one hash that a status reply has for tunables and arenas.
func statusHash(b lobby.Build) uint64 {
	return session.Checksum(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, b.Content), b.Arenas))
}

// StatusHash is what a room with that content is listed with.
func StatusHash(c *content.Content) uint64 {
	return statusHash(lobby.Build{Content: c.Hash(), Arenas: c.ArenaHash()})
}

// Mismatch says why a listed room would refuse this device, or is nil. With lobby.WrongContent
// the player can still join by adopting the host's settings.
func Mismatch(room discovery.Room, c *content.Content) *lobby.Refusal {
	here := lobby.Build{Protocol: lobby.Protocol, Rules: game.RulesVersion, Channel: game.Channel, Content: StatusHash(c)}
	return lobby.Build{Protocol: room.Protocol, Rules: room.Rules, Channel: room.Channel, Content: room.ContentHash}.Admits(here)
}

// describeDifferences words a refusal for content, with the host's value as A.
func describeDifferences(differences []content.Difference) string {
	text := "its settings differ."
	for _, d := range differences {
		text += fmt.Sprintf(" %s is %s there and %s here.", d.Key, d.A, d.B)
	}
	return text + " Use the host's settings to join."
}
