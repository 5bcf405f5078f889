package secrets

import (
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/lobby"
)

// maxTokens is how many servers a device stays signed in to.
const maxTokens = 64

// tokens is the content of tokens.toml, newest first.
type tokens struct {
	Held []heldToken `toml:"server"`
}

type heldToken struct {
	Fingerprint string `toml:"fingerprint"`
	Token       string `toml:"token"`
}

func tokensFile(dataDir string) datafile.File[tokens] {
	return datafile.File[tokens]{Path: filepath.Join(dataDir, "tokens.toml"), Format: 1, Default: func() tokens { return tokens{} }}
}

// KeepToken stores what to sign in with at a server.
func KeepToken(dataDir string, server lobby.Fingerprint, token string) error {
	latest := heldToken{hex.EncodeToString(server[:]), token}
	_, err := tokensFile(dataDir).Update(func(t *tokens) error {
		others := slices.DeleteFunc(t.Held, func(h heldToken) bool { return h.Fingerprint == latest.Fingerprint })
		t.Held = append([]heldToken{latest}, others[:min(len(others), maxTokens-1)]...)
		return nil
	})
	return err
}

// CleanToken takes a token or an invite code out of what was pasted or typed around it.
func CleanToken(text string) (string, error) {
	text = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Quotation_Mark) {
			return -1
		}
		return r
	}, text)
	if text = strings.TrimPrefix(text, "Bearer"); len(text) > lobby.MaxToken {
		return "", fmt.Errorf("That token has %d bytes, and the limit is %d.", len(text), lobby.MaxToken)
	}
	return text, nil
}

// Token returns what to sign in with at a server with that certificate, or "".
func Token(dataDir string, server lobby.Fingerprint) (string, error) {
	stored, err := tokensFile(dataDir).Load()
	for _, held := range stored.Held {
		if held.Fingerprint == hex.EncodeToString(server[:]) {
			return held.Token, err
		}
	}
	return "", err
}
