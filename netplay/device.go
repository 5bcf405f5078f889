// Package netplay drives packages lobby and session over a transport, so that up to four devices
// play one deterministic game in lockstep. It knows no game, disk or screen: it is handed Rules,
// and hands back events.
//
// A Player is one device in one room, as its host or as a guest that may become the host. A server
// with many rooms puts a Router in front of them instead. All three are handed the time, never
// block, start no goroutine and belong to one, so tests can run whole networks in virtual time.
package netplay

import (
	"encoding/binary"
	"io"
	"slices"

	"darkcosmos/lobby"
	"darkcosmos/session"
)

// Rules are a game with one set of content. Their answers never change.
type Rules interface {
	// Build is what another device must match.
	Build() lobby.Build
	// Content is offered to a guest whose content differs. It may be empty.
	Content() []byte
	// CheckSetup says what is wrong with a pilot's setup, if anything.
	CheckSetup(setup []byte) error
	// NewGame returns a run's game at tick 0. The run may come from anyone.
	NewGame(run session.Run) (session.Game, error)
}

// Device is what the driver needs from the machine that it runs on. Steer and Emit are called
// within Poll and Beat, and must not block.
type Device struct {
	Rules Rules
	Pilot session.Pilot
	// Others are up to three more pilots who come with Pilot. All get a seat, or none does.
	Others []session.Pilot
	// Fingerprint is that of the device's endpoint.
	Fingerprint lobby.Fingerprint
	// ClaimRelay is nil unless the endpoint can dial a room's lobby.Relay, and the device would host
	// there. A guest that came that way calls it on every beat while it means to take over, and does so
	// once it returns true: the relay has then given the room to this device and to no other.
	ClaimRelay func() bool
	// Vouch and Inherit may be nil. What a host's Vouch returns for a pilot who could take over at the relay goes
	// to that pilot's Inherit, so that it can show newcomers whom it succeeds.
	Vouch   func(room uint64, pilot lobby.Fingerprint) []byte
	Inherit func(voucher []byte)
	// UsualPort, unless it is 0, is where a successor of this game listens too if it can. Firewalls let that in.
	UsualPort uint16
	// Random must not fail.
	Random io.Reader
	// Steer gives the input of each of the device's seats, once for each beat of a run, and is called
	// with session.NoSeat if it has none. It may call Player.Request. With nil the device steers nothing.
	Steer func(seat uint8) session.Input
	// Emit hears every event, while the game is in the state that the event speaks of.
	Emit func(Event)
}

func (d *Device) steer(seats session.SeatSet) (inputs [session.Seats]session.Input) {
	if d.Steer == nil {
		return inputs
	}
	if seats == 0 {
		d.Steer(session.NoSeat)
	}
	for seat := range seats.All() {
		inputs[seat] = d.Steer(seat)
	}
	return inputs
}

// locals are the pilots that the device comes with.
func (d *Device) locals() (locals lobby.Locals) {
	for place, pilot := range slices.Concat([]session.Pilot{d.Pilot}, d.Others) {
		locals[place] = lobby.Local{Pilot: pilot, Here: true}
	}
	return locals
}

func (d *Device) inherit(voucher []byte) {
	if d.Inherit != nil {
		d.Inherit(voucher)
	}
}

func (d *Device) random64() uint64 {
	var b [8]byte
	_, _ = io.ReadFull(d.Random, b[:])
	return binary.LittleEndian.Uint64(b[:])
}

func (d *Device) hasRelay() bool { return d.ClaimRelay != nil }

func (d *Device) hello() lobby.Hello {
	return lobby.Hello{
		Build: d.Rules.Build(), Pilot: d.Pilot, Locals: d.locals(), Device: d.Fingerprint, CanHost: true, HasRelay: d.hasRelay(),
	}
}

func (d *Device) hostConfig() lobby.HostConfig {
	return lobby.HostConfig{
		Build: d.Rules.Build(), Content: d.Rules.Content(), CheckSetup: d.Rules.CheckSetup,
		Device: d.Fingerprint, Random: d.Random,
	}
}

// ContentHash is the one hash for content and arenas that a room of that build is listed with.
func ContentHash(b lobby.Build) uint64 {
	return session.Checksum(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, b.Content), b.Arenas))
}
