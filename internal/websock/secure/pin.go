package secure

import (
	"encoding/hex"
	"errors"
	"strings"

	"darkcosmos/transport"
)

// pinDigits are 128 bits, which nobody can match with a key of their own, and which keep a QR code coarse.
const pinDigits = 32

// Pin is the start of a host's fingerprint in hex, as links carry it. The empty one takes any host.
type Pin string

// ErrBadPin is for a link whose end cannot be read.
var ErrBadPin = errors.New("That link is cut short or damaged. Ask the host to send all of it again.")

// PinOf returns the pin of that host.
func PinOf(host transport.Fingerprint) Pin { return Pin(hex.EncodeToString(host[:pinDigits/2])) }

// ParsePin takes what PinOf returned, or more of the fingerprint, in any letter case.
func ParsePin(text string) (Pin, error) {
	text = strings.ToLower(text)
	if len(text) < pinDigits || len(text) > 2*len(transport.Fingerprint{}) || strings.Trim(text, "0123456789abcdef") != "" {
		return "", ErrBadPin
	}
	return Pin(text), nil
}

// Takes reports whether that is the host.
func (p Pin) Takes(host transport.Fingerprint) bool {
	return strings.HasPrefix(hex.EncodeToString(host[:]), string(p))
}
