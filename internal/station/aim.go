package station

import (
	"errors"
	"fmt"
	"regexp"

	"darkcosmos/discovery"
	"darkcosmos/internal/websock/relay"
)

var (
	errNoRelay = errors.New("A room code needs a relay. Set the host's relay in the settings, or with --relay.")
	codeShaped = regexp.MustCompile(`^\s*(?:[\pL\pN][\s-]*){5}$`)
)

// Aim points a join at what the player typed: a room's link, its code, or an address. Five
// letters can be both a code and a machine's name, and then the code is tried first.
func (j *JoinOptions) Aim(o *Options, typed string) error {
	codeErr := j.AimCode(o, typed)
	if _, _, err := relay.ParseLink(typed); !errors.Is(err, relay.ErrNoLink) || inBrowser {
		return codeErr
	}
	var err error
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

// AimCode is Aim for a code or a link alone.
func (j *JoinOptions) AimCode(o *Options, typed string) error {
	server, code, err := relay.ParseLink(typed)
	if errors.Is(err, relay.ErrNoLink) {
		code, err = relay.ParseCode(typed)
	}
	switch {
	case err != nil:
		return err
	case !o.Relay.IsSet() && server.IsSet():
		return fmt.Errorf("That link leads to the relay %s, and without a relay set nothing leaves this network. Set it in the settings, or with --relay.", server)
	case !o.Relay.IsSet():
		return errNoRelay
	}
	if err = mayDial(server, o.Discovery.Interfaces); err == nil {
		j.code, j.relay = code, server
	}
	return err
}

// AimHost points a join at a row of the host list.
func (j *JoinOptions) AimHost(h discovery.Host) {
	j.Candidates, j.Room, j.code = h.Candidates(), h.ID, relay.Code(h.Code)
}

// Where is the room or the cleaned address that Aim has read.
func (j *JoinOptions) Where() string {
	if j.code != "" {
		return j.code.Address()
	}
	return j.Address.String()
}

// NotACode says why Aim took text of a code's shape for a machine's name, if it did.
func (j *JoinOptions) NotACode() error { return j.ifCode }

// ViaRelay reports whether the join may go through a relay.
func (j *JoinOptions) ViaRelay() bool { return j.code != "" }
