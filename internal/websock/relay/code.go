package relay

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The rules of relay/src/code.ts. Both are tested against relay/test/codes.tsv.
const (
	codeLength = 5
	alphabet   = "3479ABCDEFGHJKMNPQRSTVWXYZ"
	// maxTyped bounds a code, link or relay address that is looked at, in bytes.
	maxTyped = 1024
)

// twins are look-alikes of one character of the alphabet, and are read as it.
var twins = strings.NewReplacer("2", "Z", "5", "S", "6", "G", "8", "B", "U", "V")

// Code names a room at a relay. It is empty, or five characters of the alphabet.
type Code string

// ParseCode reads a code in any letter case, with spaces or dashes.
func ParseCode(typed string) (Code, error) {
	if len(typed) > maxTyped {
		return "", errors.New("That is too long for a room code, which has five letters and digits.")
	}
	text := twins.Replace(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.In(r, unicode.Pd, unicode.Cf) {
			return -1
		}
		return unicode.ToUpper(r)
	}, norm.NFKC.String(unwrap(typed))))
	if length := utf8.RuneCountInString(text); length != codeLength {
		return "", fmt.Errorf("A room code has five letters and digits, and that has %d. Check it against the host's screen.", length)
	}
	for _, r := range text {
		if !strings.ContainsRune(alphabet, r) {
			return "", fmt.Errorf("No room code has %q in it. Check it against the host's screen.", r)
		}
	}
	return Code(text), nil
}

// unwrap drops the quotes, brackets and full stop that come along from a message.
func unwrap(typed string) string {
	return strings.TrimFunc(typed, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Quotation_Mark, unicode.Cf) || strings.ContainsRune("<>()`*.,!", r)
	})
}

const addressPrefix = "room "

// Address is the code where a transport's address is expected.
func (c Code) Address() string { return addressPrefix + string(c) }

// CodeIn returns the code in what Address returned, and is empty for any other address.
func CodeIn(address string) Code {
	if typed, ok := strings.CutPrefix(address, addressPrefix); ok {
		code, _ := ParseCode(typed)
		return code
	}
	return ""
}
