// Package discovery finds rooms on a LAN, and lets a host be found.
//
// Sources (beacons, Bonjour, remembered addresses) only say where to ask. A status query to the
// game port says what is there, so a room that is listed as reachable has just answered.
package discovery

import (
	"context"
	"log/slog"
	"net/netip"
	"time"

	"darkcosmos/internal/lan/netif"
)

// DefaultPort is the UDP game port that a typed address means when it names none.
const DefaultPort = 7777

// BeaconPort is the UDP port of beacons. A host that moves off DefaultPort must not take it.
const BeaconPort = 7778

// Config says where and how to announce and browse. The zero value has both sources off.
type Config struct {
	// App is the application's name, such as "Tag". Empty means Dark Cosmos. Rooms are seen only under the same
	// name, whatever its case and spaces. It has at most 15 ASCII letters, digits and hyphens, a letter first.
	// Listings from Relay are not checked against it.
	App string
	// Interfaces keeps everything to these. None means all, and "lo" means this machine only.
	Interfaces []string
	// Beacon and Bonjour switch the sources on.
	Beacon, Bonjour bool
	// Relay is a further source for Browse, unless it is nil. It reports all of a relay's listings
	// whenever they change, until ctx ends.
	Relay func(ctx context.Context, report func([]Listing))
	// Advertise, if valid, is the one address that a host gives Bonjour. A beacon has none: it leads to its sender.
	Advertise netip.Addr
	// Log may be nil.
	Log *slog.Logger
}

func (c Config) log() *slog.Logger {
	if c.Log == nil {
		return slog.New(slog.DiscardHandler)
	}
	return c.Log
}

// sources swaps Bonjour for beacons on loopback: a responder answers by whichever interface a
// question came, so it cannot promise to stay on this machine.
func (c Config) sources() (beacon, bonjour bool) {
	if netif.LoopbackOnly(c.Interfaces) {
		return c.Beacon || c.Bonjour, false
	}
	return c.Beacon, c.Bonjour
}

// Phase is what a room is doing.
type Phase uint8

// The phases of a room.
const (
	Lobby Phase = iota
	Running
)

func (p Phase) String() string {
	if p == Lobby {
		return "lobby"
	}
	return "running"
}

// Room is what a status reply says of a room. Nothing in it is proven until a connection shows the certificate.
type Room struct {
	// ID is random, and new for each hosted room.
	ID                uint64
	Name              string
	Pilots, MaxPilots int
	Phase             Phase
	Protocol, Rules   uint16
	Channel           string
	// ContentHash covers tunables and arenas.
	ContentHash uint64
	// Password and Token say what joining needs. A Closed room takes no newcomers.
	Password, Token, Closed bool
	// Fingerprint is the hash of the host's certificate.
	Fingerprint [32]byte
}

// Host is one row of the list: a room and the way to it.
type Host struct {
	// Room holds only ID and Name unless the host is Reachable.
	Room
	// Label is Name, with the address or the id added when another row has the same name.
	Label string
	// Addr is the address that answered, or for an unreachable host the one that was announced.
	Addr netip.AddrPort
	// Others are the further addresses that answered, best first.
	Others    []netip.AddrPort
	Ping      time.Duration
	Reachable bool
	// Problem is a sentence for the player about a host that is not Reachable.
	Problem string
	// Via names the sources that led here: "beacon", "bonjour", "remembered", "relay".
	Via        []string
	Remembered bool
	// Code is set if a relay lists the room. If only the relay leads there, Addr is not valid.
	Code string
}

// Candidates lists Addr and then Others, for Query.
func (h Host) Candidates() []netip.AddrPort {
	if !h.Addr.IsValid() {
		return []netip.AddrPort{}
	}
	return append([]netip.AddrPort{h.Addr}, h.Others...)
}

// Where is Addr, or "room" and the Code if only the relay leads there. It is empty with neither.
func (h Host) Where() string {
	switch {
	case h.Addr.IsValid():
		return h.Addr.String()
	case h.Code != "":
		return "room " + h.Code
	}
	return ""
}

// Socket carries the packets of the game socket that are not QUIC. Their first byte is below 0x40.
// On a machine with several addresses, it should write from the one to which that peer last sent.
type Socket interface {
	ReadPacket(ctx context.Context, b []byte) (int, netip.AddrPort, error)
	WritePacket(b []byte, to netip.AddrPort) error
}
