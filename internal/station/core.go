package station

import (
	"io"
	"time"

	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/predict"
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
	// Content becomes the host's if that is adopted.
	Content     *content.Content
	Fingerprint lobby.Fingerprint
	Random      io.Reader
	// Autopilot flies the device's ship and picks its level-ups.
	Autopilot bool
	// NudgeAt corrupts one local value at each of those ticks, in order, to prove that detection works.
	NudgeAt []uint

	input       session.Input
	autopilot   *game.Autopilot // the latest run's
	ship        predict.Ship
	unconfirmed []session.Input
	predicted   game.Pose
	predicting  bool
	autosaver   autosaver
}

// Host opens a room.
func (c *Core) Host(endpoint transport.Endpoint, options netplay.RoomOptions) {
	c.Player = netplay.Host(c.device(), endpoint, options)
}

// Join starts to join a room. With adopt it takes the host's content, if that differs.
func (c *Core) Join(now time.Duration, endpoint transport.Endpoint, host netplay.Target, options netplay.GuestOptions, adopt bool) {
	options.Adopt = func(encoded []byte, dedicated bool) (netplay.Rules, error) {
		theirs, err := adoptContent(c.Content, encoded, adopt, dedicated)
		if err != nil {
			return nil, err
		}
		c.Content = theirs
		return Rules(theirs), nil
	}
	c.Player = netplay.Join(now, c.device(), endpoint, host, options)
}

func (c *Core) device() netplay.Device {
	c.BankEvery = bankEvery
	// A signed-in pilot's gold is the server's to keep.
	c.Payee = func(seat uint8) (uint64, bool) {
		return 0, seat == c.Opened.Seat && c.Opened.Roster.Seats[seat].Account == 0
	}
	c.Pay = func(_, run uint64, total int32) { c.Emit(Earned{Run: run, Gold: total}) }
	return netplay.Device{
		Rules: Rules(c.Content), Pilot: c.Pilot, Fingerprint: c.Fingerprint, Random: c.Random, Steer: c.steer,
		Emit: func(event netplay.Event) {
			if e, opened := event.(netplay.Opened); opened {
				c.autopilot = game.NewAutopilot(e.Seat)
			}
			c.watchForSaves(event)
			c.Hear(event)
		},
	}
}

// Beat is one beat of the device's clock, with what its pilot holds and has pressed since the last.
func (c *Core) Beat(now time.Duration, missed int, in session.Input) {
	c.input = in
	c.Player.Beat(now, missed)
	c.autosaveIfDue(now)
	c.unconfirmed, c.predicting = c.Unconfirmed(c.unconfirmed[:0])
	if c.predicting {
		c.predicted = c.ship.Frame(c.Sim, c.Opened.Seat, c.unconfirmed)
	} else {
		c.ship = predict.Ship{}
	}
}

func (c *Core) steer(seat uint8) session.Input {
	if c.started && len(c.NudgeAt) > 0 && uint(c.Sim.Status().Tick) >= c.NudgeAt[0] {
		c.NudgeAt = c.NudgeAt[1:]
		c.Sim.Nudge()
	}
	if !c.Autopilot || !c.started || seat == session.NoSeat {
		in := c.input
		c.input.Dash, c.input.Decoy = false, false
		return in
	}
	_, err := c.Hosted()
	c.autopilot.Host = err == nil
	if wish, ok := c.autopilot.Request(c.Sim); ok {
		_ = c.Request(wish) // it asks again while it still wants to
	}
	return c.autopilot.Input(c.Sim)
}

// Save returns the run as it is now.
func (c *Core) Save() (*saves.Run, error) {
	saved, err := c.Player.Save()
	if err != nil {
		return nil, err
	}
	return c.SavedRun(saved), nil
}
