package plaintext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// lookalikes are what word processors, chats and keyboards put in the place of plain characters.
var lookalikes = []struct{ chars, name, plain string }{
	{"“”„‟″«»「」〝〞", "a curly quote", `the straight quote "`},
	{"‘’‚‛′‹›´", "a curly quote", "the straight quote '"},
	{"−‐‑‒–—―ー", "a dash", "the hyphen -"},
	{"。·・٫", "a kind of dot", "the plain dot"},
	{"、،", "a kind of comma", "the plain comma"},
	{"【〔", "a kind of bracket", "["},
	{"】〕", "a kind of bracket", "]"},
}

// Odd names the first character of s that is not ASCII, and says what to type in its place where
// that can be told. It is empty if there is none.
func Odd(s string) string {
	at := strings.IndexFunc(s, func(r rune) bool { return r > unicode.MaxASCII })
	if at < 0 {
		return ""
	}
	r, size := utf8.DecodeRuneInString(s[at:])
	if size == 1 {
		return fmt.Sprintf("the byte 0x%X is not UTF-8; save the text as UTF-8", s[at])
	}
	for _, l := range lookalikes {
		if strings.ContainsRune(l.chars, r) {
			return fmt.Sprintf("%c (%[1]U) is %s; type %s", r, l.name, l.plain)
		}
	}
	switch plain := norm.NFKC.String(string(r)); {
	case unicode.In(r, unicode.Zl, unicode.Zp) || r == '\u0085':
		return fmt.Sprintf("%U is a special line break; type a plain one", r)
	case unicode.IsSpace(r):
		return fmt.Sprintf("%U is a special space; type a plain one", r)
	case !unicode.IsGraphic(r) || unicode.Is(unicode.Variation_Selector, r):
		return fmt.Sprintf("%U is an invisible character; delete it, or type the line again", r)
	case len(plain) == 1:
		return fmt.Sprintf("%c (%[1]U) only looks like %s; type the plain one", r, plain)
	case unicode.IsDigit(r):
		return fmt.Sprintf("%c (%[1]U) is a digit of another script; type 0 to 9", r)
	case unicode.IsLetter(r):
		return fmt.Sprintf("%c (%[1]U) is not one of the letters a to z", r)
	}
	return fmt.Sprintf("%c (%[1]U) has no meaning here", r)
}
