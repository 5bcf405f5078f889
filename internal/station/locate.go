package station

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/websock/relay"
	"darkcosmos/lobby"
	"darkcosmos/transport"
)

// lanFirst is how long the LAN gets to answer when the relay would do as well.
const lanFirst = 600 * time.Millisecond

// inBrowser has no UDP, and so no LAN.
const inBrowser = runtime.GOOS == "js"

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
	case !codeShaped.MatchString(typed), !o.relay.IsSet() && !errors.Is(codeErr, errNoRelay):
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
	case !o.relay.IsSet() && server.IsSet():
		return fmt.Errorf("That link leads to the relay %s, and without a relay set nothing leaves this network. Set it in the settings, or with --relay.", server)
	case !o.relay.IsSet():
		return errNoRelay
	}
	if err = o.mayDial(server); err == nil {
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

// locate finds a way to the host, and completes the options.
func (n *Station) locate(ctx context.Context, j *JoinOptions) (Target, error) {
	if err := n.prepareSignIn(&j.GuestOptions); err != nil {
		return Target{}, err
	}
	rooms, err := n.findRooms(ctx, j)
	if err == nil && j.RoomName != "" {
		j.Room, err = roomNamed(rooms, j.RoomName)
	}
	if err != nil {
		return Target{}, err
	}
	stored, err := secretsFile(n.options.DataDir).Load()
	n.keeper.notice(err)
	for _, t := range ticketsFor(stored.Tickets, n.options.Name, func(room uint64) bool {
		return slices.ContainsFunc(rooms, func(h discovery.Host) bool { return h.ID == room })
	}) {
		if j.Tickets = append(j.Tickets, lobby.Ticket(t.Ticket)); j.Rejoin {
			j.Room = cmp.Or(j.Room, t.room())
		}
	}
	host := rooms[max(0, slices.IndexFunc(rooms, func(h discovery.Host) bool { return h.ID == j.Room }))]
	target := Target{Address: host.Where(), Fingerprint: host.Fingerprint, Name: host.Name}
	n.keeper.checkCertificate(target)
	return target, nil
}

// findRooms returns the rooms of the host that the options mean. There is at least one.
func (n *Station) findRooms(ctx context.Context, j *JoinOptions) ([]discovery.Host, error) {
	if j.code == "" || n.socket.dialer == nil {
		return n.queryAddress(ctx, j)
	}
	if rooms := n.tryLAN(ctx, j.Candidates); rooms != nil {
		n.joinedCode = j.code
		return rooms, nil
	}
	conn := n.socket.dialer.Dial(j.code, transport.Fingerprint{})
	if err := conn.Await(ctx, n.wake); err != nil {
		if rooms, _ := n.queryName(ctx, j); rooms != nil {
			return rooms, nil
		}
		return nil, asRejection(err)
	}
	n.joinedCode = j.code
	remote, _ := conn.Remote()
	room := discovery.Room{ID: conn.Room.ID, Name: conn.Room.Name, Fingerprint: remote.Fingerprint}
	if listing := new(discovery.Listing); len(j.Candidates) == 0 && listing.UnmarshalBinary(conn.Listing) == nil {
		for _, h := range n.tryLAN(ctx, listing.Addrs) {
			if h.ID == room.ID && h.Fingerprint == room.Fingerprint {
				conn.Close()
				return []discovery.Host{h}, nil
			}
		}
	}
	n.socket.found = conn
	return []discovery.Host{{Room: room, Code: string(j.code)}}, nil
}

func (n *Station) queryAddress(ctx context.Context, j *JoinOptions) (rooms []discovery.Host, err error) {
	if len(j.Candidates) == 0 {
		j.Candidates, err = discovery.Resolve(ctx, n.options.Discovery, j.Address)
	}
	switch {
	case err == nil:
		return discovery.Query(ctx, n.options.Discovery, j.Candidates)
	case j.ifCode != nil:
		return nil, fmt.Errorf("%w If that is a room code: %s", err, lowerFirst(j.ifCode.Error()))
	}
	return nil, err
}

func lowerFirst(sentence string) string { return strings.ToLower(sentence[:1]) + sentence[1:] }

// queryName tries a code that led nowhere as a machine's name, if it was typed where both are taken.
func (n *Station) queryName(ctx context.Context, j *JoinOptions) ([]discovery.Host, error) {
	if j.Address == (discovery.Address{}) {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, lanFirst)
	defer cancel()
	return n.queryAddress(ctx, j)
}

func (n *Station) tryLAN(ctx context.Context, addresses []netip.AddrPort) []discovery.Host {
	if inBrowser {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, lanFirst)
	defer cancel()
	rooms, _ := discovery.Query(ctx, n.options.Discovery, addresses) // the relay is next
	return rooms
}

// relayRefusals are the relay's answers that mean the same as a host's.
var relayRefusals = map[relay.Reason]lobby.Reason{
	relay.UnknownCode: lobby.NoRoom, relay.RoomFull: lobby.Full, relay.WrongVersion: lobby.WrongProtocol,
	relay.TooManyGuesses: lobby.TooManyTries, relay.TooManyConnections: lobby.TooManyTries,
}

func asRejection(err error) error {
	if e, ok := errors.AsType[*relay.Error](err); ok && relayRefusals[e.Reason] != 0 {
		return &Rejection{Reason: relayRefusals[e.Reason], Message: e.Error()}
	}
	return err
}
