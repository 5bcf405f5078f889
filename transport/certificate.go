//go:build !js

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
