package transport

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
)

// Identity is the secret behind a device's certificate.
type Identity [ed25519.SeedSize]byte

// NewIdentity makes a random one.
func NewIdentity() (id Identity) {
	_, _ = rand.Read(id[:]) // it never fails
	return id
}

// Fingerprint is what others know the device by.
func (id Identity) Fingerprint() Fingerprint {
	return sha256.Sum256(ed25519.NewKeyFromSeed(id[:])[ed25519.SeedSize:])
}
