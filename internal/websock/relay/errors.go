package relay

import (
	"fmt"

	"darkcosmos/internal/codec/plaintext"
)

// Reason is why a link through a relay ended. Most are the relay's own close reasons.
type Reason string

// The reasons that callers tell apart.
const (
	WrongVersion       Reason = "version"
	UnknownCode        Reason = "unknown_code"
	RoomFull           Reason = "room_full"
	HostAway           Reason = "host_away"
	HostLeft           Reason = "host_left"
	RoomExpired        Reason = "room_expired"
	TooManyConnections Reason = "too_many_connections"
	TooManyGuesses     Reason = "too_many_guesses"
	// Held means that another device with the room's claim is hosting it, and is alive.
	Held          Reason = "held"
	wrongSecret   Reason = "wrong_secret"
	droppedByHost Reason = "dropped_by_host"
	replaced      Reason = "replaced"

	// Unreachable, Interrupted and the rest are found on this side.
	Unreachable Reason = "unreachable"
	Interrupted Reason = "interrupted"
	Impostor    Reason = "impostor"
	// OldHost is a host of release 1.0.0.
	OldHost    Reason = "old_host"
	notInvited Reason = "not_invited"
	garbled    Reason = "garbled"
	hostSilent Reason = "host_silent"
	badFrame   Reason = "bad_frame"
)

// Error ends a link through a relay. Its text is whole sentences for the player.
type Error struct {
	Reason Reason

	server   Server
	code     Code
	version  int   // the relay's
	cause    error // of Unreachable
	snatched bool  // of Held: the relay is one that lets any claim displace a live host
}

// Final reports whether asking for the same room again is of no use.
func (e *Error) Final() bool {
	switch e.Reason {
	case WrongVersion, UnknownCode, HostLeft, RoomExpired, wrongSecret, Impostor, OldHost, notInvited:
		return true
	}
	return false
}

// HostGone reports whether the relay itself has said or shown that the host is not there for this device.
// It is false if the relay could not be reached or the link to it broke, when the host may be well.
func (e *Error) HostGone() bool {
	switch e.Reason {
	case HostAway, HostLeft, UnknownCode, hostSilent, droppedByHost:
		return true
	}
	return false
}

func (e *Error) Error() string {
	relay := e.server.host
	switch e.Reason {
	case WrongVersion:
		who := "Update the app."
		if e.version < version {
			who = "Ask the relay's owner to update it."
		}
		return fmt.Sprintf("The relay %s speaks version %d, and this app version %d. %s", relay, e.version, version, who)
	case UnknownCode:
		return fmt.Sprintf("No room has the code %s at the relay %s. The room may have closed. "+
			"If it is open, check the code, and that the host uses the same relay.", e.code, relay)
	case RoomFull:
		return fmt.Sprintf("Room %s is full: the relay takes no more devices for it. Wait until somebody leaves.", e.code)
	case HostAway:
		return fmt.Sprintf("The host of room %s is gone from the relay. Try again in a moment, or ask them for a new code.", e.code)
	case hostSilent:
		return fmt.Sprintf("The host of room %s does not answer, and may be gone. Try again in a moment, or ask them for a new code.", e.code)
	case HostLeft:
		return fmt.Sprintf("The host of room %s is gone, and the room is closed.", e.code)
	case Held:
		if e.snatched {
			return fmt.Sprintf("Another device has taken room %s: the relay %s is too old to keep a room for its host. "+
				"Ask the relay's owner to update it.", e.code, relay)
		}
		return fmt.Sprintf("Another device is hosting room %s. This one gets the code when that one stops.", e.code)
	case RoomExpired:
		return fmt.Sprintf("Room %s was open for as long as the relay allows. Ask the host for its new code.", e.code)
	case TooManyConnections:
		return fmt.Sprintf("The relay %s has too many connections from this network. Close a copy of the app, or try again later.", relay)
	case TooManyGuesses:
		return "Too many wrong room codes were tried from this network. Wait a minute, and try again."
	case Unreachable:
		return fmt.Sprintf("Can't reach the relay %s (%s). Check its address and this device's internet connection.", relay, plaintext.Clip(e.cause.Error(), 200))
	case Interrupted:
		return fmt.Sprintf("The connection to the relay %s was lost.", relay)
	case Impostor:
		return fmt.Sprintf("Room %s is not held by the expected host: it did not prove that certificate.", e.code)
	case notInvited:
		return fmt.Sprintf("Room %s is not held by the host that made this link: its fingerprint differs. "+
			"Ask the host for a new link.", e.code)
	case OldHost:
		return fmt.Sprintf("Can't join room %s: %s", e.code, oldHostsRefusal())
	case garbled:
		return fmt.Sprintf("A message was changed on its way through the relay %s, so the connection was closed.", relay)
	case droppedByHost:
		return "Host disconnected: it closed this device's connection."
	case "too_large":
		return fmt.Sprintf("The relay %s closed the connection: a message was too large.", relay)
	case "too_fast":
		return fmt.Sprintf("The relay %s closed the connection: this device sent too much.", relay)
	case "too_slow":
		return fmt.Sprintf("The relay %s closed the connection: this device fell too far behind.", relay)
	case badFrame:
		return fmt.Sprintf("A message by way of the relay %s could not be read. Update the app.", relay)
	}
	return fmt.Sprintf("The relay %s closed the connection (%s).", relay, plaintext.Clip(string(e.Reason), 40))
}
