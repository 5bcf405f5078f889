package relay

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"darkcosmos/internal/websock/secure"
	"darkcosmos/transport"
)

// Invite is a room's link: the relay's page, and then "#CODE.FINGERPRINT.ROOM". A browser never sends that part.
type Invite struct {
	Server Server
	Code   Code
	// Both are empty for a bare code. room is the start of the room's id, which keeps a voucher from an earlier
	// room of the same host out of this one.
	pin  secure.Pin
	room string
}

const roomDigits = 8

func roomTag(id uint64) string { return fmt.Sprintf("%016x", id)[:roomDigits] }

// Link is the page that joins a room from a browser, under that host or its successors.
func (s Server) Link(code Code, host transport.Fingerprint, room uint64) string {
	return fmt.Sprintf("%s/#%s.%s.%s", s.url("http"), code, secure.PinOf(host), roomTag(room))
}

// ErrNoLink is ParseLink's answer to text that does not have a link's shape.
var ErrNoLink = errors.New("That is not a room's link.")

// ParseLink reads what Link returned, or a link with only a code.
func ParseLink(typed string) (Invite, error) {
	page, fragment, found := strings.Cut(unwrap(typed), "/#")
	if !found || page == "" {
		return Invite{}, ErrNoLink
	}
	server, err := ParseServer(page)
	typedCode, proof, pinned := strings.Cut(fragment, ".")
	code, codeErr := ParseCode(typedCode)
	if !server.IsSet() && (err == nil || codeErr != nil) {
		return Invite{}, ErrNoLink
	}
	invite := Invite{Server: server, Code: code}
	if err = cmp.Or(err, codeErr); err != nil || !pinned {
		return invite, err
	}
	pin, room, _ := strings.Cut(strings.ToLower(proof), ".")
	invite.room = room
	invite.pin, err = secure.ParsePin(pin)
	if len(room) != roomDigits {
		err = secure.ErrBadPin
	}
	return invite, err
}

// admits reports whether the host that has answered is the link's, or one that it has vouched for.
func (i Invite) admits(host transport.Fingerprint, g greeting) bool {
	return i.pin == "" || i.room == roomTag(g.ID) && g.voucher.Leads(i.pin, g.ID, host)
}
