package relay

import (
	"crypto/ed25519"
	"crypto/sha256"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/transport"
)

// A proof is a public key and its signature, since a link through a relay has no TLS to the host.
const proofSize = ed25519.PublicKeySize + ed25519.SignatureSize

// Room is what a host says of its room along with its proof.
type Room struct {
	ID   uint64
	Name string
}

// proofText has the code in it, so that another room's host cannot pass a guest's nonce on.
func proofText(code Code, nonce, room []byte) []byte {
	return wire.Buffer("darkcosmos relay host ").Text(string(code)).Raw(nonce).Raw(room)
}

func prove(id transport.Identity, code Code, nonce []byte, room Room) []byte {
	key, described := ed25519.NewKeyFromSeed(id[:]), wire.Buffer(nil).U64(room.ID).Text(room.Name)
	signature := ed25519.Sign(key, proofText(code, nonce, described))
	return wire.Buffer(nil).Raw(key[ed25519.SeedSize:]).Raw(signature).Raw(described)
}

// readProof ignores bytes after the name, which a later version may add.
func readProof(msg []byte, code Code, nonce []byte) (Room, transport.Fingerprint, bool) {
	r := wire.NewReader(msg)
	key, signature := r.Raw(ed25519.PublicKeySize), r.Raw(ed25519.SignatureSize)
	room := Room{ID: r.U64(), Name: plaintext.Clip(r.Text(plaintext.MaxNameBytes), plaintext.MaxName)}
	if r.Err() != nil {
		return Room{}, transport.Fingerprint{}, false
	}
	return room, sha256.Sum256(key), ed25519.Verify(key, proofText(code, nonce, msg[proofSize:]), signature)
}
