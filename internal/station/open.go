package station

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net"
	"net/netip"

	"darkcosmos/discovery"
	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/lan/netif"
	"darkcosmos/internal/websock/relay"
	"darkcosmos/lobby"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// Options are what every Station needs.
type Options struct {
	// Name is the pilot's, and a hosted room's.
	Name      string
	DataDir   string
	Content   *content.Content
	Discovery discovery.Config
	Log       *slog.Logger
	// Autopilot and NudgeAt are as in Device.
	Autopilot bool
	NudgeAt   []uint
	// Record is the file for the run's replay. Without it each run goes among the automatic recordings.
	Record string
	// OnEvent hears every event in order, on a goroutine that is not the tick's. It may be nil.
	OnEvent func(Event)
	// Listed has the relay show a hosted room, with its private addresses, to devices behind the same public address.
	Listed bool

	relay relay.Server // see SetRelay
}

// HostOptions say how Host opens its room.
type HostOptions struct {
	// Port must be free, unless it is 0: then the default is used, or another if that is taken.
	Port     int
	Password string
	// The rest are as in RoomOptions.
	Seed      *uint64
	Ticks     uint32
	StartWith int
	Resume    *saves.Run
}

// JoinOptions say how Join finds and enters a room.
type JoinOptions struct {
	// Candidates are a listed host's addresses. Without any, Address is resolved.
	Candidates []netip.AddrPort
	Address    discovery.Address
	// RoomName picks one of the host's rooms by its name, unless it is empty.
	RoomName string
	// Tickets are taken from the data folder.
	GuestOptions

	// Aim sets these. relay is a link's, and ifCode is why Address was not taken for a code.
	code   relay.Code
	relay  relay.Server
	ifCode error
}

// Host opens a room with the device's own pilot in it.
func Host(o Options, h HostOptions) (*Station, error) {
	socket, err := ListenGame(o.Discovery.Interfaces, h.Port)
	if err != nil {
		return nil, err
	}
	if h.Resume != nil {
		o.Content = h.Resume.Content
	}
	n, device, _, err := newNode(o, socket)
	if err != nil {
		return nil, err
	}
	id := device.random64() | 1
	if h.Resume != nil {
		id = h.Resume.Roster.ID
	}
	n.player = NewHost(device, n.socket, RoomOptions{
		ID: id, Name: o.Name, Seated: true, PasswordKey: lobby.PasswordKey(h.Password, id),
		Seed: h.Seed, Ticks: h.Ticks, StartWith: h.StartWith, Resume: h.Resume,
	})
	n.announce()
	n.publish()
	go func() {
		n.loop()
		n.shutDown(nil)
	}()
	return n, nil
}

// sparePorts are tried after the default, since a near one is easier to type than a random one.
const sparePorts = 16

// ListenGame opens a host's socket. Port 0 is the default, or another if that is taken.
func ListenGame(interfaces []string, port int) (net.PacketConn, error) {
	if port != 0 {
		socket, err := netif.Listen(interfaces, port)
		if netif.IsPortTaken(err) {
			return nil, fmt.Errorf("UDP port %d is taken by another program. Close that program, or choose another port.", port)
		}
		return socket, err
	}
	for port := discovery.DefaultPort; port < discovery.DefaultPort+sparePorts; port++ {
		if port == discovery.BeaconPort {
			continue
		}
		if socket, err := netif.Listen(interfaces, port); !netif.IsPortTaken(err) {
			return socket, err
		}
	}
	return netif.Listen(interfaces, 0)
}

// Join starts to join a room, and returns at once. If that fails the view's Phase becomes Gone.
func Join(o Options, j JoinOptions) (*Station, error) {
	o.relay = cmp.Or(j.relay, o.relay)
	socket, err := netif.Listen(o.Discovery.Interfaces, 0)
	if err != nil {
		return nil, err
	}
	n, device, ctx, err := newNode(o, socket)
	if err != nil {
		return nil, err
	}
	go func() {
		target, err := n.locate(ctx, &j)
		switch {
		case ctx.Err() != nil:
			n.shutDown(nil)
		case err != nil:
			n.shutDown(err)
		default:
			n.player = NewJoiner(n.clock.Now(), device, n.socket, target, j.GuestOptions)
			n.player.Poll(n.clock.Now())
			n.loop()
			n.shutDown(nil)
		}
	}()
	return n, nil
}

func newNode(o Options, socket net.PacketConn) (*Station, *Device, context.Context, error) {
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	n := &Station{
		options: o, keeper: newKeeper(o), clock: NewClock(), wake: NewWaker(), calls: make(chan func()),
		stopped: make(chan struct{}), done: make(chan struct{}), view: View{Seat: session.NoSeat, Content: o.Content},
	}
	identity, err := LoadIdentity(o.DataDir)
	n.keeper.notice(err)
	n.socket = &endpoint{identity: identity}
	if o.relay.IsSet() {
		n.socket.dialer = relay.NewClient(o.relay, identity, n.wake.Wake)
	}
	if n.socket.QUIC, err = transport.NewQUIC(socket, identity, n.wake.Wake); err != nil {
		n.keeper.close()
		return nil, nil, nil, err
	}
	var ctx context.Context
	ctx, n.cancel = context.WithCancel(context.Background())
	return n, &Device{
		Pilot: session.Pilot{Name: o.Name, Setup: n.keeper.setup().Encode()}, Content: o.Content, Fingerprint: identity.Fingerprint(),
		Autopilot: o.Autopilot, NudgeAt: o.NudgeAt, Random: rand.Reader, Emit: n.keeper.emit, Record: n.keeper.record,
	}, ctx, nil
}
