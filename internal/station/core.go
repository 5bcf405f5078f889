package station

import (
	"fmt"
	"io"
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/websock/relay"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// bankEvery bounds the gold that a crash can lose, and how often the profile is written.
const bankEvery = 5 * session.TickRate

// Core is one device's game on the driver. Like the driver it is handed the time and never blocks,
// so tests run it in virtual time. Set its fields and the Tracker's Emit, and then Host or Join.
type Core struct {
	*netplay.Player
	Tracker
	Pilot session.Pilot
	// Others come into the room with Pilot.
	Others []session.Pilot
	// Content becomes the host's if that is adopted.
	Content     *content.Content
	Fingerprint lobby.Fingerprint
	Random      io.Reader
	// Relay may be nil.
	Relay *relay.Client
	// Autopilot flies the device's ships and picks their level-ups. As a host it answers those who ask
	// for a waiting ship too, and agrees only with GiveShips.
	Autopilot, GiveShips bool
	// Manual marks the places that the autopilot leaves to their inputs.
	Manual [session.Seats]bool
	// NudgeAt corrupts one local value at each of those ticks, in order, to prove that detection works.
	NudgeAt []uint

	ways     endpoint
	keepCode bool          // set on leaving
	now      time.Duration // of the latest beat

	cockpits
	pictures
	// saving is true while there is a run that this device can save. saveAt is 0 until its first beat.
	saving bool
	saveAt time.Duration
	// resuming is true until the saved run that the room was opened with goes on.
	resuming bool
}

// Host opens a room.
func (c *Core) Host(lan transport.Endpoint, options netplay.RoomOptions) {
	c.ways.lan, c.ways.relay = lan, c.Relay
	c.Player = netplay.Host(c.device(), &c.ways, options)
	c.resuming = options.Resume != nil
}

// Join starts to join a room. With adopt it takes the host's content, if that differs.
func (c *Core) Join(now time.Duration, lan transport.Endpoint, host netplay.Target, options netplay.GuestOptions, adopt bool) {
	options.Adopt = func(encoded []byte, dedicated bool) (netplay.Rules, error) {
		theirs, err := adoptContent(c.Content, encoded, adopt, dedicated)
		if err != nil {
			return nil, err
		}
		c.Content = theirs
		return Rules(theirs), nil
	}
	c.ways.lan, c.ways.relay = lan, c.Relay
	c.Player = netplay.Join(now, c.device(), &c.ways, host, options)
}

func (c *Core) device() netplay.Device {
	c.BankEvery, c.Payee = bankEvery, c.payee
	c.Pay = func(_, run uint64, total int32) { c.Emit(Earned{Run: run, Gold: total}) }
	c.Honour = func(_, _ uint64, achieved profile.Records) { c.Emit(Achieved{achieved}) }
	device := netplay.Device{
		Rules: Rules(c.Content), Pilot: c.Pilot, Others: c.Others, Fingerprint: c.Fingerprint, Random: c.Random, Steer: c.steer,
		UsualPort: discovery.DefaultPort,
		Emit: func(event netplay.Event) {
			c.followSeats(event)
			c.watchForSaves(event)
			c.Hear(event)
			c.countDown(event)
		},
	}
	if c.Relay != nil {
		device.ClaimRelay, device.Vouch, device.Inherit = c.claimRelay, c.Relay.Vouch, c.Relay.Inherit
	}
	return device
}

// countDown gives the pilots of a resumed run time to find their ships.
func (c *Core) countDown(event netplay.Event) {
	if _, started := event.(netplay.Started); !started || !c.resuming {
		return
	}
	c.resuming = false
	if room, err := c.Hosted(); err == nil {
		_ = room.Request(game.StartCountdown()) // a run under rules 1 has none
	}
}

// Beat is one beat of the device's clock, with what the pilot at each place holds and has pressed since the last.
func (c *Core) Beat(now time.Duration, missed int, inputs [session.Seats]session.Input) {
	c.now, c.inputs = now, inputs
	c.Player.Beat(now, missed)
	c.autosaveIfDue(now)
	c.serveRelay(1 + missed)
	c.answerAsks(now)
	c.keepAssists()
}

func (c *Core) answerAsks(now time.Duration) {
	room, err := c.Hosted()
	if err != nil || !c.Autopilot {
		return
	}
	for _, ask := range room.Lobby().Asks() {
		agreed := c.GiveShips && !ask.SeatOnly
		if !agreed && !ask.SeatOnly {
			c.Emit(netplay.Notice{Text: fmt.Sprintf("%s asked for the waiting ship of %s. To agree to that, run with --give-ships.",
				ask.From, ask.Ship.Name)})
		}
		_ = room.Lobby().Answer(now, ask.Peer, agreed) // it is asking
	}
}

// Leave is the driver's.
func (c *Core) Leave(handOver bool) {
	status := c.Status()
	c.keepCode = c.keepCode || handOver && status.Roster.Running || status.Seeking
	c.Player.Leave(handOver)
	if done, _ := c.Done(); done {
		c.leaveRelay()
	}
}

// Save returns the run as it is now.
func (c *Core) Save() (*saves.Run, error) {
	saved, err := c.Player.Save()
	if err != nil {
		return nil, err
	}
	return c.SavedRun(saved), nil
}
