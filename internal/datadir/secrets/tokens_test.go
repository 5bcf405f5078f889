package secrets

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/lobby"
)

func TestTokensAreRememberedByCertificate(t *testing.T) {
	dir, den, hall := t.TempDir(), lobby.Fingerprint{1}, lobby.Fingerprint{2}
	require.NoError(t, KeepToken(dir, den, "old"))
	require.NoError(t, KeepToken(dir, hall, "hall"))
	require.NoError(t, KeepToken(dir, den, "den"))
	assert.Equal(t, []string{"den", "hall", ""}, []string{token(t, dir, den), token(t, dir, hall), token(t, dir, lobby.Fingerprint{3})})
}

func token(t *testing.T, dir string, server lobby.Fingerprint) string {
	token, err := Token(dir, server)
	require.NoError(t, err)
	return token
}

func TestTokensOfFormat1StillOpen(t *testing.T) {
	dir := t.TempDir() // reading leaves a lock file
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	assert.Equal(t, "a.b.c", token(t, dir, lobby.Fingerprint{1}))
}

func TestCleanToken(t *testing.T) {
	for _, pasted := range []string{"a.b-_.c", " a.b-_.c\r\n", "Bearer a.b-_.c", `"a.b-_.c"`, "“a.b\n-_.c”", "\ufeffa.b-_.c\u200b"} {
		token, err := CleanToken(pasted)
		assert.NoError(t, err)
		assert.Equal(t, "a.b-_.c", token)
	}
	_, err := CleanToken(strings.Repeat("a", lobby.MaxToken+1))
	assert.ErrorContains(t, err, "limit is 4096")
}
