package station

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"

	"darkcosmos/discovery"
	"darkcosmos/internal/websock/relay"
)

var (
	errNoRelay = errors.New("A room code needs a relay. Set the host's relay in the settings, or with --relay.")
	codeShaped = regexp.MustCompile(`^\s*(?:[\pL\pN][\s-]*){5}$`)
	pageShaped = regexp.MustCompile(`^[^#]*\d\.\d+\.\d+\.\d[^#]*$`)
)

// Aim points a join at what the player typed or pasted: a link, a room's code, or an address. Five
// letters can be both a code and a machine's name, and then the code is tried first.
func (j *JoinOptions) Aim(o *Options, typed string) error {
	typed, j.RoomNumber = cutRoomNumber(linkIn(typed))
	typed, pin, err := cutPin(typed)
	if err != nil {
		return err
	}
	if pin != "" || o.Home.IsSet() || inBrowser && pageShaped.MatchString(typed) {
		j.pin = pin
		return j.aimAddress(o, typed)
	}
	codeErr := j.AimCode(o, typed)
	if _, err := relay.ParseLink(typed); !errors.Is(err, relay.ErrNoLink) || inBrowser {
		return codeErr
	}
	j.Address, err = discovery.ParseAddress(typed)
	switch {
	case codeErr == nil:
		return nil
	case !codeShaped.MatchString(typed), !o.Relay.IsSet() && !errors.Is(codeErr, errNoRelay):
		return err
	case err != nil:
		return codeErr
	}
	j.ifCode = codeErr
	return nil
}

func (j *JoinOptions) aimAddress(o *Options, typed string) (err error) {
	j.Address, err = discovery.ParseAddress(typed)
	if !inBrowser && !o.Home.IsSet() {
		return err
	}
	if invite, notLink := relay.ParseLink(typed); notLink == nil {
		return fmt.Errorf("This page cannot reach room %s. To join there, open that link in the browser.", invite.Code)
	}
	return cmp.Or(err, o.checkHome(j.Address))
}

// AimCode is Aim for a code or a link alone.
func (j *JoinOptions) AimCode(o *Options, typed string) error {
	invite, err := relay.ParseLink(linkIn(typed))
	if errors.Is(err, relay.ErrNoLink) {
		invite.Code, err = relay.ParseCode(typed)
	}
	server := invite.Server
	switch {
	case err != nil:
		return err
	case !o.Relay.IsSet() && server.IsSet():
		return fmt.Errorf("That link leads to the relay %s, and without a relay set nothing leaves this network. Set it in the settings, or with --relay.", server)
	case !o.Relay.IsSet():
		return errNoRelay
	}
	if err = mayDial(server, o.Discovery.Interfaces); err == nil {
		j.invite = invite
	}
	return err
}

// AimHost points a join at a row of the host list.
func (j *JoinOptions) AimHost(h discovery.Host) {
	j.Candidates, j.Room, j.invite.Code = h.Candidates(), h.ID, relay.Code(h.Code)
}

// Where is the room or the cleaned address that Aim has read.
func (j *JoinOptions) Where() string {
	if j.ViaRelay() {
		return j.invite.Code.Address()
	}
	return j.Address.String()
}

// NotACode says why Aim took text of a code's shape for a machine's name, if it did.
func (j *JoinOptions) NotACode() error { return j.ifCode }

// ViaRelay reports whether the join may go through a relay.
func (j *JoinOptions) ViaRelay() bool { return j.invite.Code != "" }
