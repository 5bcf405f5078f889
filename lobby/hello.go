package lobby

import (
	"crypto/sha256"
	"strings"

	"golang.org/x/text/unicode/norm"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

// Hello is what a client says about itself.
type Hello struct {
	Build Build
	// Room picks one of a host's rooms. 0 leaves that to the host.
	Room      uint64
	Spectator bool
	Pilot     session.Pilot
	Device    Fingerprint
	// CanHost offers this device as a successor, at the address that it connects from.
	CanHost bool
	// Rejoin asks for the seat that a ticket holds, even from a link that is alive, and in a run
	// for no other. Without it a ticket claims its seat unless somebody is still heard there.
	Rejoin bool
	// Token is a sign-in token or an invite code, for a dedicated server.
	Token string
	// Open asks a dedicated server for a new room with that name and with Room as its id.
	// OpenKey is then the PasswordKey for it, or nil.
	Open    string
	OpenKey []byte
	// HasRelay says that this device could host the room at its relay.
	HasRelay bool
	// Claim asks the host for the waiting ship of the pilot with that name, if there is one.
	// With Offers, and no Claim, the client is first told of such ships.
	Claim  string
	Offers bool
	// Crew is from Roster.Prove, and Bid from Client.Bid. Client.Again sets both.
	Crew []byte
	Bid  uint8
	// Locals are the device's pilots, who are admitted together or not at all. If there are none,
	// and the device is no Spectator, Pilot flies alone.
	Locals Locals
	// Unattended says that nobody is at this device to run a room that it comes to lead.
	Unattended bool

	inUse  []TicketKey
	proof  []byte
	claims []claim
}

// The type, the magic and the protocol version keep their place in every version.
func (h *Hello) message() []byte {
	v := h.Build
	b := wire.Buffer{typeHello}.Raw([]byte(v.magic())).U16(v.Protocol).
		U64(h.Room).Bool(h.Spectator).Bool(h.CanHost).Bool(h.Rejoin).Raw(h.Device[:]).
		Bytes(h.proof).Text(h.Token).Text(h.Open).Bytes(h.OpenKey).Var(uint32(len(h.claims)))
	for _, c := range h.claims {
		b = b.Raw(c.key[:]).Raw(c.signature[:])
	}
	b = b.U16(v.Rules).Text(v.App).Text(v.Platform).Text(v.Channel).U64(v.Content).U64(v.Arenas).U64(v.Probe)
	b = appendPilot(b, h.Pilot).Bool(h.HasRelay).Text(h.Claim).Bool(h.Offers).Bytes(h.Crew).U8(h.Bid).Var(uint32(len(h.inUse)))
	for _, key := range h.inUse {
		b = b.Raw(key[:])
	}
	return h.Locals.append(b).Bool(h.Unattended)
}

// Pilots returns the number of seats that the device asks for.
func (h *Hello) Pilots() int { return h.locals().Count() }

func (h *Hello) locals() Locals {
	switch {
	case h.Spectator:
		return Locals{}
	case h.Locals.Count() == 0:
		return Locals{{Pilot: h.Pilot, Here: true}}
	}
	return h.Locals
}

// ParseHello reads the first message of a connection, which a router needs to find its room.
func ParseHello(msg []byte) (*Hello, *Refusal) { return Build{}.ParseHello(msg) }

// ParseHello is the function of that name for the build's Game.
func (b Build) ParseHello(msg []byte) (*Hello, *Refusal) {
	r := wire.NewReader(msg)
	kind, word, protocol := r.U8(), string(r.Raw(len(magic))), r.U16()
	if kind != typeHello || word != b.magic() || r.Err() != nil {
		return nil, refusef(BadHello, "the first message was not a %s hello.", b.name())
	}
	if protocol != Protocol {
		return nil, Build{Protocol: Protocol, Game: b.Game}.Admits(Build{Protocol: protocol})
	}
	h := &Hello{Room: r.U64(), Spectator: r.Bool(), CanHost: r.Bool(), Rejoin: r.Bool()}
	r.Fill(h.Device[:])
	h.proof, h.Token = r.Bytes(sha256.Size), r.Text(MaxToken)
	h.Open, h.OpenKey = readName(r), r.Bytes(sha256.Size)
	for range r.Count(MaxClaims) {
		var c claim
		r.Fill(c.key[:])
		r.Fill(c.signature[:])
		h.claims = append(h.claims, c)
	}
	h.Build = Build{
		Game: b.Game, Protocol: protocol, Rules: r.U16(), App: readWord(r), Platform: readWord(r), Channel: readWord(r),
		Content: r.U64(), Arenas: r.U64(), Probe: r.U64(),
	}
	h.Pilot, h.HasRelay, h.Claim, h.Offers = readPilot(r), r.Bool(), readName(r), r.Bool()
	h.Crew, h.Bid = r.Bytes(sha256.Size), r.U8()
	for range r.Count(MaxClaims) {
		var key TicketKey
		r.Fill(key[:])
		h.inUse = append(h.inUse, key)
	}
	h.Locals, h.Unattended = readLocals(r), r.Bool()
	if err := r.Done(); err != nil {
		return nil, refusef(BadHello, "the hello could not be read: %v.", err)
	}
	return h, nil
}

func readWord(r *wire.Reader) string { return plaintext.Clean(r.Text(maxWord)) }

func readName(r *wire.Reader) string {
	return plaintext.Clip(r.Text(plaintext.MaxNameBytes), plaintext.MaxName)
}

// sameName forgives letter case and the way an accent was composed.
func sameName(a, b string) bool { return strings.EqualFold(norm.NFKC.String(a), norm.NFKC.String(b)) }

func appendPilot(b wire.Buffer, p session.Pilot) wire.Buffer { return b.Text(p.Name).Bytes(p.Setup) }

func readPilot(r *wire.Reader) session.Pilot {
	return session.Pilot{Name: readName(r), Setup: r.Bytes(session.MaxSetup)}
}
