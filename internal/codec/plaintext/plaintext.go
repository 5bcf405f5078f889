// Package plaintext makes text from other people safe to show in a window, a log or a terminal.
package plaintext

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits in characters.
const (
	MaxName = 64
	MaxChat = 500
)

// MaxNameBytes and MaxChatBytes are the most that those limits can take as UTF-8.
const (
	MaxNameBytes = MaxName * utf8.UTFMax
	MaxChatBytes = MaxChat * utf8.UTFMax
)

// Clean returns s as one trimmed line of valid UTF-8 without control or bidi-override characters.
func Clean(s string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t' || unicode.In(r, unicode.Zl, unicode.Zp):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			return -1
		}
		return r
	}, s))
}

// Clip is Clean, cut to at most limit characters.
func Clip(s string, limit int) string {
	s = Clean(s)
	if runes := []rune(s); len(runes) > limit {
		return strings.TrimSpace(string(runes[:limit]))
	}
	return s
}
