package lobby

import (
	"cmp"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

// Build is what two devices compare before they play together. All but App and Platform must match.
type Build struct {
	Protocol, Rules uint16
	Channel         string
	App, Platform   string
	// Content and Arenas are hashes of parsed values, so the way a file was saved does not matter.
	Content, Arenas uint64
	// Probe is the checksum of a short built-in run. It catches a CPU or compiler that computes differently.
	Probe uint64
	// Game names another application than Dark Cosmos, as its players know it. Refusals use the
	// name, and a host takes no hello from a build with another.
	Game string
}

func (b Build) name() string { return cmp.Or(b.Game, "Dark Cosmos") }

// magic starts the application's hellos.
func (b Build) magic() string {
	if b.Game == "" {
		return magic
	}
	return string(wire.Buffer(nil).U32(uint32(session.Checksum([]byte(b.Game)))))
}

// Describe names the app's version and its platform.
func (b Build) Describe() string { return b.App + " on " + b.Platform }

// Admits returns why a host with this build must refuse a client with that one, or nil.
// The sentence is worded for the client.
func (b Build) Admits(client Build) *Refusal {
	switch {
	case b.Protocol != client.Protocol:
		return b.versionRefusal(WrongProtocol, "network protocol", b.Protocol, client.Protocol)
	case b.Rules != client.Rules:
		return b.versionRefusal(WrongRules, "game rules", b.Rules, client.Rules)
	case b.Channel != client.Channel:
		return refusef(WrongChannel, "it is a %s build and this is a %s build. Use the same kind of build on both.", b.Channel, client.Channel)
	case b.Probe != client.Probe:
		return refusef(WrongProbe, "the two devices compute the game differently. The self-test gives %016x there (%s) and %016x here (%s). Install the same release on both.",
			b.Probe, b.Describe(), client.Probe, client.Describe())
	case b.Content != client.Content || b.Arenas != client.Arenas:
		return refusef(WrongContent, "its settings differ.")
	}
	return nil
}

func (b Build) versionRefusal(reason Reason, what string, there, here uint16) *Refusal {
	older := "this device"
	if there < here {
		older = "the host"
	}
	return refusef(reason, "the version of the %s is %d there and %d here. Update %s on %s.", what, there, here, b.name(), older)
}
