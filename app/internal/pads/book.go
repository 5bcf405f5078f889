package pads

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"darkcosmos/app/internal/kit"
)

// Platform is SDL's name for this system. A browser numbers controls its own way on any.
var Platform = map[string]string{"linux": "Linux", "windows": "Windows", "darwin": "Mac OS X", "js": "Browser"}[runtime.GOOS]

// Book is the mappings for this system. Of two for one model the later holds. The zero value is empty.
type Book struct {
	// exact goes by a whole GUID, and anyVersion by one without the device's version.
	exact, anyVersion map[string]Mapping
}

// Add takes a mapping, unless it is for another system.
func (b *Book) Add(m Mapping) {
	if !forHere(m.Platform) {
		return
	}
	if b.exact == nil {
		b.exact, b.anyVersion = map[string]Mapping{}, map[string]Mapping{}
	}
	b.exact[plain(m.GUID)] = m
	if !m.Ignores() {
		b.anyVersion[versionless(m.GUID)] = m
	}
}

func forHere(platform string) bool { return platform == "" || strings.EqualFold(platform, Platform) }

// Read adds every sound line of a text. The error names the first bad one, as a line of origin.
func (b *Book) Read(origin, text string) error {
	var first error
	bad := 0
	for i, line := range strings.Split(lineEnds.Replace(text), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' || !forHere(platformOf(line)) {
			continue
		}
		m, err := Parse(line)
		switch {
		case err == nil:
			b.Add(m)
		case errors.Is(err, errNotOurs):
		case bad == 0:
			first, bad = fmt.Errorf("%s, line %d: %w", origin, i+1, err), 1
		default:
			bad++
		}
	}
	switch bad {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("%w. That line is not in use.", first)
	}
	return fmt.Errorf("%w. It is the first of %d bad lines, which are not in use.", first, bad)
}

// lineEnds also drops the byte order marks that files joined end to end have in their middle.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "")

// platformOf needs no sound line, so that a fault in another system's troubles nobody here.
func platformOf(line string) string {
	_, rest, _ := strings.Cut(line, "platform:")
	name, _, _ := strings.Cut(rest, ",")
	return strings.TrimSpace(name)
}

// Find returns a pad's mapping. One for another version of the model serves only a pad that has no layout of its own.
func (b *Book) Find(pad kit.Pad) (Mapping, bool) {
	if !guidForm.MatchString(pad.GUID) {
		return Mapping{}, false
	}
	m, found := b.exact[plain(pad.GUID)]
	if !found && !pad.Mapped {
		m, found = b.anyVersion[versionless(pad.GUID)]
	}
	return m, found
}

// A GUID is eight fields of four digits: bus, checksum of the name, vendor, 0, product, 0, version and driver.
// Without vendor and product the name follows the checksum.

// plain leaves out the checksum, which newer SDL writes and GLFW does not.
func plain(guid string) string { return guid[:4] + guid[8:] }

func versionless(guid string) string {
	if guid[12:16] != "0000" || guid[20:24] != "0000" {
		return plain(guid)
	}
	return guid[:4] + guid[8:24] + guid[28:]
}
