package transport

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"math/big"
	"time"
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

// certificate is self-signed. Peers compare its key and ignore the rest, so a TV box with a
// wrong clock still connects.
func (id Identity) certificate() (tls.Certificate, error) {
	key := ed25519.NewKeyFromSeed(id[:])
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}

func fingerprintOf(state tls.ConnectionState) Fingerprint {
	if len(state.PeerCertificates) == 0 {
		return Fingerprint{}
	}
	key, ours := state.PeerCertificates[0].PublicKey.(ed25519.PublicKey)
	if !ours {
		return Fingerprint{}
	}
	return sha256.Sum256(key)
}
