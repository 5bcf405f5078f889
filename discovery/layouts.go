package discovery

import (
	"regexp"
	"strings"
	"unicode"
)

// keyboard is the keys 1 to 0 of a layout on which digits need Shift, and what its dot and colon keys give by mistake.
type keyboard struct{ digits, dots, colons string }

var keyboards = []keyboard{
	{`&é"'(-è_çà`, ";", ""},    // French
	{`&é"'(§è!çà`, ";", ""},    // Belgian
	{"+ěščřžýáíé", "", ""},     // Czech
	{"+ľščťžýáíé", "", ""},     // Slovak
	{"ąčęėįšųū90", "", ""},     // Lithuanian
	{"ๅ/-ภถุึคตจ", "ใม", "ซว"}, // Thai
}

var (
	word = regexp.MustCompile(`\S+`)
	// oddlyParted is numbers with one other character between them. The key for a dot gives ю in Russian, ץ in
	// Hebrew and ز in Arabic, and a slip gives its neighbour. No host has such a name.
	oddlyParted = regexp.MustCompile(`^\d{1,3}(?:[^\x00-\x7f]\d{1,3}){2}[^\x00-\x7f]?$|` +
		`^\d{1,3}(?:(?:[.,/;:>_*]|[^\x00-\x7f])\d{1,3}){3}(?:(?:[:;]|[^\x00-\x7f])\d{4,5})?$`)
	dotted = regexp.MustCompile(`^\d{1,3}(?:[.,]\d{1,3}){3}(?::\d+)?$`)
)

// retype rewrites each word that is an IPv4 address typed on another keyboard layout than was meant.
func retype(text string) string {
	return word.ReplaceAllStringFunc(text, func(w string) string {
		plain := strings.ToLower(strings.Map(plainRune, w))
		if oddlyParted.MatchString(plain) {
			parts := numbers(plain)
			address := strings.Join(parts[:min(len(parts), 4)], ".")
			return strings.Join(append([]string{address}, parts[min(len(parts), 4):]...), ":")
		}
		for _, k := range keyboards {
			if keyed := strings.Map(k.meant, plain); keyed != plain && dotted.MatchString(keyed) {
				return keyed
			}
		}
		return w
	})
}

func (k keyboard) meant(r rune) rune {
	for i, key := range []rune(k.digits) {
		if key == r {
			return '0' + rune(i+1)%10
		}
	}
	switch {
	case strings.ContainsRune(k.dots, r):
		return '.'
	case strings.ContainsRune(k.colons, r):
		return ':'
	case unicode.IsDigit(r):
		return unicode.ReplacementChar // with Shift held for some digits, the other keys are punctuation
	}
	return r
}
