package transport

import (
	"crypto/ed25519"
	"crypto/sha256"
)

// Proof is a public key and its signature of some text, for links that have no TLS to the host.
type Proof [ed25519.PublicKeySize + ed25519.SignatureSize]byte

// Prove signs a text, which must start with words that no other use of the key has.
func (id Identity) Prove(text []byte) Proof {
	key := ed25519.NewKeyFromSeed(id[:])
	return Proof(append(key.Public().(ed25519.PublicKey), ed25519.Sign(key, text)...))
}

// Signer returns who signed the text, or false if the proof is not of it.
func (p Proof) Signer(text []byte) (Fingerprint, bool) {
	key, signature := p[:ed25519.PublicKeySize], p[ed25519.PublicKeySize:]
	return sha256.Sum256(key), ed25519.Verify(key, text, signature)
}
