package lobby

import (
	"crypto/ed25519"
)

// Fingerprint is the SHA-256 of the key in a device's certificate. It also names the device in a kick.
type Fingerprint = [32]byte

// Ticket is the secret that reclaims a seat. A client never sends it. It signs the fingerprint
// of the host that it is talking to, so what one host learns is of no use at another.
type Ticket [32]byte

// TicketKey is the one-way image of a Ticket that hosts and successors hold.
type TicketKey [32]byte

// Key returns the ticket's image.
func (t Ticket) Key() TicketKey { return TicketKey(ed25519.NewKeyFromSeed(t[:])[ed25519.SeedSize:]) }

// claim proves to one host that the sender holds a ticket.
type claim struct {
	key       TicketKey
	signature [ed25519.SignatureSize]byte
}

func claimText(host Fingerprint) []byte { return append([]byte("darkcosmos seat claim "), host[:]...) }

func (t Ticket) claim(host Fingerprint) claim {
	private := ed25519.NewKeyFromSeed(t[:])
	return claim{TicketKey(private[ed25519.SeedSize:]), [ed25519.SignatureSize]byte(ed25519.Sign(private, claimText(host)))}
}

func (c claim) valid(host Fingerprint) bool {
	return ed25519.Verify(c.key[:], claimText(host), c.signature[:])
}
