package station

import (
	"regexp"
	"strings"

	"darkcosmos/internal/websock/relay"
	"darkcosmos/internal/websock/secure"
)

var (
	// pastedLink is a link with a fragment among other words, up to the fragment's last letter or digit.
	pastedLink = regexp.MustCompile(`(?i)(?:(?:https?|wss?|darkcosmos)://)?[\w.:%\[\]-]+/(?:\d{4})?#[\w.-]*\w`)
	// pinShaped is a fragment that is too long for a room code or a port.
	pinShaped = regexp.MustCompile(`#(\w{9,})\W*$`)
)

// linkIn takes the link out of a message that holds just one, and leaves any other text alone.
func linkIn(typed string) string {
	_, err := relay.ParseLink(typed)
	if found := pastedLink.FindAllString(typed, 2); err != nil && len(found) == 1 {
		return found[0]
	}
	return typed
}

// cutPin parts a host's own link into its address and its fingerprint. Other text has none.
func cutPin(typed string) (rest string, pin secure.Pin, err error) {
	if at := pinShaped.FindStringSubmatchIndex(typed); at != nil {
		pin, err = secure.ParsePin(typed[at[2]:at[3]])
		return typed[:at[0]], pin, err
	}
	// No relay's link starts so, unless it has a code.
	page, fragment, _ := strings.Cut(typed, "/#")
	_, notRelay := relay.ParseServer(page)
	typedCode, _, _ := strings.Cut(fragment, ".")
	_, notCode := relay.ParseCode(typedCode)
	switch {
	case notRelay == nil || notCode == nil || !strings.HasPrefix(strings.ToLower(page), "http://"):
		return typed, "", nil
	case fragment != "":
		return "", "", secure.ErrBadPin
	}
	return page, "", nil
}
