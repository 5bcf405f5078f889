package relay

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/codec/wire"
	"darkcosmos/transport"
)

// A proof is a public key and its signature, since a link through a relay has no TLS between its ends.
const proofSize = ed25519.PublicKeySize + ed25519.SignatureSize

// guestTag starts a guest's proof. No hello starts so.
const guestTag = "\x00key"

// Room is what a host says of its room along with its proof.
type Room struct {
	ID   uint64
	Name string
}

func publicKey(key ed25519.PrivateKey) []byte { return key[ed25519.SeedSize:] }

// hostText has the code in it, so that another room's host cannot pass a guest's nonce on.
func hostText(code Code, nonce, rest []byte) []byte {
	return wire.Buffer("darkcosmos relay host ").Text(string(code)).Raw(nonce).Raw(rest)
}

func proveHost(key ed25519.PrivateKey, code Code, guestNonce []byte, room Room, hostNonce []byte) []byte {
	rest := wire.Buffer(nil).U64(room.ID).Text(room.Name).Raw(hostNonce)
	signature := ed25519.Sign(key, hostText(code, guestNonce, rest))
	return wire.Buffer(nil).Raw(publicKey(key)).Raw(signature).Raw(rest)
}

// provenHost is what a host has signed.
type provenHost struct {
	fingerprint transport.Fingerprint
	room        Room
	nonce       []byte // nil if it asks for no proof
}

// readHostProof ignores bytes after the nonce, which a later version may add.
func readHostProof(msg []byte, code Code, nonce []byte) (provenHost, bool) {
	r := wire.NewReader(msg)
	key, signature := r.Raw(ed25519.PublicKeySize), r.Raw(ed25519.SignatureSize)
	room := Room{ID: r.U64(), Name: plaintext.Clip(r.Text(plaintext.MaxNameBytes), plaintext.MaxName)}
	if r.Err() != nil || !ed25519.Verify(key, hostText(code, nonce, msg[proofSize:]), signature) {
		return provenHost{}, false
	}
	return provenHost{fingerprint: sha256.Sum256(key), room: room, nonce: r.Raw(nonceSize)}, true
}

// guestText names the host, so that one who is given a proof cannot pass it on to another.
func guestText(code Code, nonce []byte, host transport.Fingerprint) []byte {
	return wire.Buffer("darkcosmos relay guest ").Text(string(code)).Raw(nonce).Raw(host[:])
}

func proveGuest(key ed25519.PrivateKey, code Code, nonce []byte, host transport.Fingerprint) []byte {
	return wire.Buffer(guestTag).Raw(publicKey(key)).Raw(ed25519.Sign(key, guestText(code, nonce, host)))
}

func isGuestProof(msg []byte) bool { return bytes.HasPrefix(msg, []byte(guestTag)) }

func readGuestProof(msg []byte, code Code, nonce []byte, host transport.Fingerprint) (transport.Fingerprint, bool) {
	r := wire.NewReader(msg[len(guestTag):])
	key, signature := r.Raw(ed25519.PublicKeySize), r.Raw(ed25519.SignatureSize)
	if r.Err() != nil || !ed25519.Verify(key, guestText(code, nonce, host), signature) {
		return transport.Fingerprint{}, false
	}
	return sha256.Sum256(key), true
}
