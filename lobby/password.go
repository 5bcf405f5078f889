package lobby

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"strings"

	"golang.org/x/text/unicode/norm"

	"darkcosmos/internal/codec/wire"
)

const (
	// passwordRounds makes each guess at an overheard proof cost tens of milliseconds.
	passwordRounds = 100_000
	// roundsPerStep take about a millisecond in a phone's browser.
	roundsPerStep = 100
)

// PasswordKey stretches a room's password, which takes too long for a tick. It is nil for none.
// Spaces around the password, and the way an accent was composed, do not count.
func PasswordKey(password string, room uint64) []byte {
	return PasswordKeyInSteps(password, room, func() bool { return true })
}

// PasswordKeyInSteps is PasswordKey for a program with one thread. It calls pause between short steps,
// and returns nil if that returns false.
func PasswordKeyInSteps(password string, room uint64, pause func() (goOn bool)) []byte {
	password = norm.NFKC.String(strings.TrimSpace(password))
	if password == "" {
		return nil
	}
	// This is the first block of PBKDF2, which crypto/pbkdf2 computes only in one go.
	mac, key := hmac.New(sha256.New, []byte(password)), make([]byte, sha256.Size)
	last := append(wire.Buffer("darkcosmos room ").U64(room), 0, 0, 0, 1)
	for round := 1; round <= passwordRounds; round++ {
		mac.Reset()
		mac.Write(last)
		last = mac.Sum(last[:0])
		subtle.XORBytes(key, key, last)
		if round%roundsPerStep == 0 && !pause() {
			return nil
		}
	}
	return key
}

// passwordProof answers one challenge from one host, so it can be neither replayed nor passed on.
func passwordProof(key []byte, nonce [16]byte, host Fingerprint) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write(nonce[:])
	mac.Write(host[:])
	return mac.Sum(nil)
}

// ProvesPassword checks an answer to a challenge, for a device that admits pilots of its own by the room's
// password. The proof is HMAC-SHA256, under the PasswordKey, of the nonce and the fingerprint.
func (r *Roster) ProvesPassword(proof []byte, nonce [16]byte, asker Fingerprint) bool {
	return r.HasPassword() && hmac.Equal(proof, passwordProof(r.passwordKey, nonce, asker))
}
