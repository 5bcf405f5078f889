package lobby

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/codec/wire"
)

func TestAKeyInStepsIsPBKDF2(t *testing.T) {
	want, err := pbkdf2.Key(sha256.New, "größe", []byte("darkcosmos room \x07\x00\x00\x00\x00\x00\x00\x00"), 100_000, 32)
	require.NoError(t, err)
	steps := 0
	assert.Equal(t, want, PasswordKeyInSteps(" gro\u0308ße ", 7, func() bool {
		steps++
		return true
	}))
	assert.Equal(t, 1000, steps)
	assert.Nil(t, PasswordKeyInSteps("größe", 7, func() bool { return false }))
}

func TestAClientAnswersWithTheKeyThatItWasGiven(t *testing.T) {
	key, host, nonce := make([]byte, sha256.Size), Fingerprint{1}, [16]byte{2}
	c := NewClient(0, Hello{Build: Build{Protocol: Protocol}}, Credentials{Key: key}, host)
	c.Receive(0, wire.Buffer{typeChallenge}.U64(7).Raw(nonce[:]))
	sent, _ := c.Output()
	require.Len(t, sent, 2)
	hello, refusal := ParseHello(sent[1].Data)
	require.Nil(t, refusal)
	assert.Equal(t, passwordProof(key, nonce, host), hello.proof)
}
