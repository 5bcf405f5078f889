package station

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"runtime"
	"slices"
	"strings"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/datadir/known"
	"darkcosmos/internal/datadir/secrets"
	"darkcosmos/internal/websock/relay"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
)

// lanFirst is how long the LAN gets to answer when the relay would do as well.
const lanFirst = 600 * time.Millisecond

// inBrowser has no UDP, and so no LAN.
const inBrowser = runtime.GOOS == "js"

// locate finds a way to the host, and completes the options.
func (s *Station) locate(ctx context.Context, j *JoinOptions) (netplay.Target, error) {
	var err error
	if j.Token, err = secrets.CleanToken(j.Token); err != nil {
		return netplay.Target{}, err
	}
	rooms, err := s.findRooms(ctx, j)
	if err == nil {
		j.Room, err = j.pickRoom(rooms)
	}
	if err != nil {
		return netplay.Target{}, err
	}
	withID := func(id uint64) int { return slices.IndexFunc(rooms, func(h discovery.Host) bool { return h.ID == id }) }
	tickets, inUse, err := secrets.Tickets(s.options.DataDir, s.options.Name, func(room uint64) bool { return withID(room) >= 0 })
	s.disk.notice(err)
	j.InUse = inUse
	for _, held := range tickets {
		j.Tickets = append(j.Tickets, held.Ticket)
		if j.Rejoin {
			j.Room = cmp.Or(j.Room, held.Room)
		}
	}
	host := rooms[max(0, withID(j.Room))]
	address := host.Where()
	if s.options.Home.IsSet() {
		address, s.home.Room = s.options.Home.Address, cmp.Or(j.Room, host.ID)
	}
	if !j.pin.Takes(host.Fingerprint) {
		return netplay.Target{}, fmt.Errorf("The device at %s is not the host that made this link: its fingerprint differs. "+
			"Ask the host for a new link.", address)
	}
	s.stretchPassword(ctx, j, cmp.Or(j.Room, host.ID))
	if j.Open != "" {
		j.Open, j.OpenKey = cmp.Or(plaintext.Clip(j.Open, plaintext.MaxName), s.options.Name), j.PasswordKey
	}
	// Only a host that proves this fingerprint gets a hello, and so the token.
	remembered, err := secrets.Token(s.options.DataDir, host.Fingerprint)
	s.disk.notice(err)
	j.Token = cmp.Or(j.Token, remembered)
	s.checkCertificate(known.Host{Name: host.Name, Address: address, Fingerprint: host.Fingerprint})
	return netplay.Target{Address: address, Fingerprint: host.Fingerprint, Name: host.Name}, nil
}

// stretchPassword leaves the driver only the key, so that no beat waits for it.
func (s *Station) stretchPassword(ctx context.Context, j *JoinOptions, room uint64) {
	password := j.Password
	j.Password, j.PasswordKey = "", nil
	if password == "" {
		return
	}
	// On a slow device the host would give up waiting for this link's hello.
	if found := s.core.ways.found; found != nil {
		found.Abort()
		s.core.ways.found = nil
	}
	j.PasswordKey = passwordKey(ctx, password, room)
}

func (s *Station) checkCertificate(host known.Host) {
	remembered, err := known.List(s.options.DataDir)
	s.disk.notice(err)
	if warning := known.Changed(remembered, host); warning != "" {
		s.disk.emit(netplay.Notice{Text: warning})
	}
}

func roomNamed(rooms []discovery.Host, name string) (uint64, error) {
	var names []string
	for _, room := range rooms {
		if strings.EqualFold(room.Name, plaintext.Clean(name)) {
			return room.ID, nil
		}
		names = append(names, fmt.Sprintf("%q", room.Name))
	}
	message := fmt.Sprintf("There is no room named %q there. It has %s.", name, strings.Join(names[:min(len(names), 10)], ", "))
	return 0, &netplay.Rejection{Reason: lobby.NoRoom, Message: message}
}

// findRooms returns the rooms of the host that the options mean. There is at least one.
func (s *Station) findRooms(ctx context.Context, j *JoinOptions) ([]discovery.Host, error) {
	switch {
	case s.options.Home.IsSet():
		return s.askHome(ctx)
	case j.invite.Code == "" || s.core.Relay == nil:
		return s.queryOrSuggest(ctx, j)
	}
	if rooms := s.tryLAN(ctx, j.Candidates); rooms != nil {
		return rooms, nil
	}
	conn := s.core.Relay.Follow(j.invite)
	if err := conn.Await(ctx, s.loop.Waker); err != nil {
		if rooms, _ := s.queryName(ctx, j); rooms != nil {
			return rooms, nil
		}
		return nil, asRejection(err)
	}
	remote, _ := conn.Remote()
	room := discovery.Room{ID: conn.Room.ID, Name: conn.Room.Name, Fingerprint: remote.Fingerprint}
	if listing := new(discovery.Listing); len(j.Candidates) == 0 && listing.UnmarshalBinary(conn.Listing) == nil {
		for _, h := range s.tryLAN(ctx, listing.Addrs) {
			if h.ID == room.ID && h.Fingerprint == room.Fingerprint {
				conn.Close()
				return []discovery.Host{h}, nil
			}
		}
	}
	s.core.ways.found = conn
	return []discovery.Host{{Room: room, Code: string(j.invite.Code)}}, nil
}

func (s *Station) queryAddress(ctx context.Context, j *JoinOptions) (rooms []discovery.Host, err error) {
	if inBrowser {
		return nil, errors.New("This page reaches rooms only by their codes.")
	}
	if len(j.Candidates) == 0 {
		j.Candidates, err = discovery.Resolve(ctx, s.options.Discovery, j.Address)
	}
	switch {
	case err == nil:
		return discovery.Query(ctx, s.options.Discovery, j.Candidates)
	case j.ifCode != nil:
		return nil, fmt.Errorf("%w If that is a room code: %s", err, lowerFirst(j.ifCode.Error()))
	}
	return nil, err
}

func lowerFirst(sentence string) string { return strings.ToLower(sentence[:1]) + sentence[1:] }

// queryName tries a code that led nowhere as a machine's name, if it was typed where both are taken.
func (s *Station) queryName(ctx context.Context, j *JoinOptions) ([]discovery.Host, error) {
	if j.Address == (discovery.Address{}) {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, lanFirst)
	defer cancel()
	return s.queryAddress(ctx, j)
}

func (s *Station) tryLAN(ctx context.Context, addresses []netip.AddrPort) []discovery.Host {
	if inBrowser {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, lanFirst)
	defer cancel()
	rooms, _ := discovery.Query(ctx, s.options.Discovery, addresses) // the relay is next
	return rooms
}

// relayRefusals are the relay's answers that mean the same as a host's.
var relayRefusals = map[relay.Reason]lobby.Reason{
	relay.UnknownCode: lobby.NoRoom, relay.RoomFull: lobby.Full, relay.WrongVersion: lobby.WrongProtocol,
	relay.OldHost:        lobby.WrongProtocol,
	relay.TooManyGuesses: lobby.TooManyTries, relay.TooManyConnections: lobby.TooManyTries,
}

func asRejection(err error) error {
	if e, ok := errors.AsType[*relay.Error](err); ok && relayRefusals[e.Reason] != 0 {
		return &netplay.Rejection{Reason: relayRefusals[e.Reason], Message: e.Error()}
	}
	return err
}
