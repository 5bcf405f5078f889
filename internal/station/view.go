package station

import (
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/lobby"
	"darkcosmos/session"
)

// SilenceWarning is how long a link may be quiet during a run before the player is told.
const SilenceWarning = 500 * time.Millisecond

// Phase is where a device is.
type Phase uint8

// The phases.
const (
	Connecting Phase = iota
	// InLobby is before the first run and after each; View.Result tells which.
	InLobby
	// Loading is a late join, or a resumed run, until the device's ship is in it.
	Loading
	Flying
	// Gone is the end: the device is out of the room, and View.Err says why.
	Gone
)

// View is a copy of all that a screen shows. Reading it cannot affect the run.
type View struct {
	Phase Phase
	// Err is nil, a *Rejection, a *Departure, or why the host was not reached.
	Err error

	Hosting bool
	// Resuming means that the hosted room's next run goes on from a saved one.
	Resuming bool
	Seat     uint8 // session.NoSeat for a spectator
	Roster   lobby.Roster
	Health   [session.Seats]lobby.Health
	Chat     []lobby.Line
	// Content is the room's, which may be adopted.
	Content *content.Content
	// Addresses are a host's own, best first. HostAddress is the one that a client uses.
	Addresses   []discovery.OwnAddress
	HostAddress string
	// Relay is set for a host that has one.
	Relay RoomCode
	// Account is set in a dedicated server's room, and has an ID if the pilot is signed in.
	Account *lobby.Account

	// RunID changes with each run, and is 0 before the first. Sim stays after a run has ended.
	RunID uint64
	Sim   game.Sim
	Pause session.Pause
	// Predicted is where to draw the device's own ship, if Predicting.
	Predicted  game.Pose
	Predicting bool
	// Result sums up the latest run once it has ended here.
	Result *Ended

	Stats session.Stats
	Ping  time.Duration
	// Quiet is how long the host has not been heard.
	Quiet time.Duration
	// Syncing is true while the host's state is awaited, and Progress how much has come, from 0 to 1.
	Syncing  bool
	Progress float64
	// Searching is true while a lost host, or its successor, is looked for. The run stands still.
	// CanTakeOver offers Station.TakeOver meanwhile.
	Searching, CanTakeOver bool
}

// copyFrom reuses the memory of v's Sim. The slices are never changed, so they are shared.
func (v *View) copyFrom(from *View) {
	sim := v.Sim
	*v = *from
	if v.Sim = sim; from.Sim.Content() != nil {
		v.Sim.CopyFrom(&from.Sim)
	}
}

// Fill brings a view up to date.
func (p *Player) Fill(v *View) {
	*v = View{Sim: v.Sim, Seat: session.NoSeat, Content: p.device.Content}
	if p.room != nil {
		p.room.Fill(v)
	} else {
		p.guest.fill(v)
	}
	// Screens index with it, and it may come from another device or a file.
	if int(v.Roster.Arena) >= len(v.Content.Arenas) {
		v.Roster.Arena = 0
	}
	if done, err := p.Done(); done {
		v.Phase, v.Err = Gone, err
	}
}

// Fill sets the host's part of a view.
func (r *Room) Fill(v *View) {
	v.Phase, v.Hosting, v.Resuming = InLobby, true, r.options.Resume != nil
	v.Seat, v.Roster, v.Health, v.Chat = r.lobby.Seat(), r.lobby.Roster(), r.lobby.Health(), r.lobby.Chat()
	if r.flight != nil {
		r.flight.fill(v)
		v.Pause, v.Stats = r.session.Last().Pause, r.session.Stats()
	}
}

func (g *Guest) fill(v *View) {
	if v.HostAddress = g.host.Address; g.lobby == nil {
		return
	}
	v.Phase, v.Ping, v.Quiet = InLobby, g.lobby.Ping(), g.lobby.Quiet(g.now)
	v.Seat, v.Roster, v.Health, v.Chat = g.lobby.Seat(), g.lobby.Roster(), g.lobby.Health(), g.lobby.Chat()
	v.Account = g.lobby.Account()
	v.Searching, v.CanTakeOver = g.search != nil, g.canTakeOver() && g.search.takeOverAt == 0
	if g.flight == nil {
		return
	}
	g.flight.fill(v)
	v.Pause, v.Stats = g.session.Last().Pause, g.session.Stats()
	if !g.flight.active() {
		return
	}
	v.Progress, v.Syncing = g.session.Loading()
	v.Predicted, v.Predicting = g.predicted, g.predicting
	if !g.session.Loaded() || v.Seat != session.NoSeat && !v.Sim.Pilot(v.Seat).Present {
		v.Phase = Loading
	}
}

func (f *flight) fill(v *View) {
	v.RunID, v.Result = f.run.ID, f.result
	if v.Sim.CopyFrom(f.sim); f.active() {
		v.Phase = Flying
	}
}
