package station

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"log/slog"
	"net/netip"

	"darkcosmos/discovery"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/datadir/secrets"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/station/beat"
	"darkcosmos/internal/websock/direct"
	"darkcosmos/internal/websock/relay"
	"darkcosmos/internal/websock/secure"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// Options are what every Station needs.
type Options struct {
	// Name is the pilot's, and a hosted room's.
	Name      string
	DataDir   string
	Content   *content.Content
	Discovery discovery.Config
	Log       *slog.Logger
	// MorePilots come with the device's own, up to three.
	MorePilots int
	// Autopilot, GiveShips and NudgeAt are as in Core.
	Autopilot, GiveShips bool
	NudgeAt              []uint
	// Record is the file for the run's replay. Without it each run goes among the automatic recordings.
	Record string
	// OnEvent hears every event in order, on a goroutine that is not the tick's. It may be nil.
	OnEvent func(Event)
	// Relay gives rooms a code and joins by one, if it is set.
	Relay relay.Server
	// Listed has the relay show a hosted room, with its private addresses, to devices behind the same public address.
	Listed bool
	// NoBrowser keeps a host from serving the page.
	NoBrowser bool
	// Home is set in a page that a host has served. It joins there, by a WebSocket.
	Home direct.Home
}

// HostOptions say how Host opens its room.
type HostOptions struct {
	// Port must be free, unless it is 0: then the default is used, or another if that is taken.
	Port     int
	Password string
	// Screen opens the room without a pilot.
	Screen bool
	// Flags are those of the first run, unless that is resumed.
	Flags game.Flags
	// The rest are as in netplay.RoomOptions.
	Seed       *uint64
	Ticks      uint32
	StartWith  int
	Resume     *saves.Run
	OnHostLoss netplay.HostLoss
}

// JoinOptions say how Join finds and enters a room.
type JoinOptions struct {
	// Candidates are a listed host's addresses. Without any, Address is resolved.
	Candidates []netip.AddrPort
	Address    discovery.Address
	// RoomName picks one of the host's rooms by its name, unless it is empty.
	RoomName string
	// RoomNumber does so by the number in its address, unless it is 0.
	RoomNumber int
	// AdoptContent takes the host's content for this room, if it differs.
	AdoptContent bool
	// The station fills in Adopt, the tickets, a remembered token and the key of a room to open.
	netplay.GuestOptions

	// Aim sets these. invite has at least a code if a relay leads there, and pin is from a host's own link.
	// ifCode is why Address was not taken for a code.
	invite relay.Invite
	pin    secure.Pin
	ifCode error
}

// Host opens a room.
func Host(o Options, h HostOptions) (*Station, error) {
	id := NewRoomID()
	if h.Resume != nil {
		id, o.Content = h.Resume.Roster.ID, h.Resume.Content
	}
	s, _, err := newStation(o, func(s *sockets) error { return s.openAsHost(h.Port) })
	if err != nil {
		return nil, err
	}
	options := netplay.RoomOptions{
		ID: id, Name: o.Name, Seated: !h.Screen, PasswordKey: lobby.PasswordKey(h.Password, id),
		Seed: h.Seed, Ticks: h.Ticks, StartWith: h.StartWith, Resume: Resumable(h.Resume), OnHostLoss: h.OnHostLoss,
	}
	tickets, _, err := secrets.Tickets(o.DataDir, o.Name, func(room uint64) bool { return room == id })
	s.disk.notice(err)
	for _, held := range tickets {
		options.Tickets = append(options.Tickets, held.Ticket)
	}
	s.core.Host(s.lan(), options)
	if _, err := s.core.Done(); err != nil {
		s.loop.Stop()
		s.shutDown(err)
		return nil, err
	}
	if room, err := s.core.Hosted(); err == nil && h.Resume == nil {
		room.Lobby().Choose(game.Survival, 0, uint32(h.Flags))
	}
	s.announce(s.loop.Now())
	s.publish()
	go s.run()
	return s, nil
}

// NewRoomID returns a random one.
func NewRoomID() uint64 {
	var id [8]byte
	_, _ = rand.Read(id[:]) // it never fails
	return binary.LittleEndian.Uint64(id[:]) | 1
}

// Join starts to join a room, and returns at once. If that fails the view's Phase becomes Gone.
func Join(o Options, j JoinOptions) (*Station, error) {
	o.Relay = cmp.Or(j.invite.Server, o.Relay)
	s, ctx, err := newStation(o, (*sockets).openAsGuest)
	if err != nil {
		return nil, err
	}
	go func() {
		host, err := s.locate(ctx, &j)
		switch {
		case ctx.Err() != nil:
			err = nil
		case err == nil:
			s.located = host.Address
			s.core.Join(s.loop.Now(), s.lan(), host, j.GuestOptions, j.AdoptContent)
			s.run()
			return
		}
		s.loop.Stop()
		s.shutDown(err)
	}()
	return s, nil
}

func newStation(o Options, open func(*sockets) error) (*Station, context.Context, error) {
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	s := &Station{options: o, disk: newDisk(o), loop: beat.NewLoop(), done: make(chan struct{})}
	s.view.Seat, s.view.Content = session.NoSeat, o.Content
	identity, err := secrets.LoadIdentity(o.DataDir)
	s.disk.notice(err)
	s.phones = newControllers(s)
	s.sockets = &sockets{options: &s.options, identity: identity, wake: s.loop.Wake, phones: s.phones}
	if err := open(s.sockets); err != nil {
		s.disk.close()
		return nil, nil, err
	}
	owned, err := profile.Open(o.DataDir).Load()
	s.disk.notice(err)
	s.core = Core{
		Pilot: session.Pilot{Name: o.Name, Setup: owned.Setup().Encode()}, Content: o.Content,
		Fingerprint: identity.Fingerprint(), Random: rand.Reader, Autopilot: o.Autopilot, GiveShips: o.GiveShips, NudgeAt: o.NudgeAt,
		Tracker: Tracker{Emit: s.emit, Record: s.disk.record},
	}
	s.core.Others = numberedPilots(s.core.Pilot, o.MorePilots)
	if o.Relay.IsSet() {
		s.core.Relay = relay.NewClient(o.Relay, identity, s.loop.Wake)
	}
	s.home = direct.NewDialer(o.Home, identity, s.loop.Wake)
	var ctx context.Context
	ctx, s.cancel = context.WithCancel(context.Background())
	return s, ctx, nil
}
