package datafile

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"darkcosmos/internal/codec/plaintext"
)

// oddCharacterError names a character that is not ASCII. The decoder names only its first byte, as if that were one.
type oddCharacterError struct {
	cause *toml.DecodeError
	text  string
}

func (e *oddCharacterError) Error() string { return e.text }
func (e *oddCharacterError) Unwrap() error { return e.cause }

var (
	// quoted is a string that is closed on its line, and a comment. Both may hold any character.
	quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|#.*`)
	// unclosed is a string that starts with a straight quote and ends with a curly one.
	unclosed = regexp.MustCompile(`["'].*([“”‘’＂＇])`)
)

// oddCharacter describes the character to blame for a fault of syntax, if it is not ASCII.
func oddCharacter(text []byte, syntax *toml.DecodeError) string {
	row, column := syntax.Position()
	lines := bytes.SplitN(text, []byte("\n"), row+1)
	if row > len(lines) {
		return ""
	}
	line := string(lines[row-1])
	if rest := line[min(column-1, len(line)):]; rest != "" && rest[0] >= utf8.RuneSelf {
		return plaintext.Odd(rest)
	}
	// The decoder may stop before the character, as at the start of a number, or after it.
	bare := quoted.ReplaceAllString(line, "")
	if closing := unclosed.FindStringSubmatch(bare); closing != nil {
		return plaintext.Odd(closing[1])
	}
	if open := strings.IndexAny(bare, `"'`); open >= 0 {
		bare = bare[:open]
	}
	return plaintext.Odd(bare)
}
