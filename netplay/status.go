package netplay

import (
	"time"

	"darkcosmos/lobby"
	"darkcosmos/session"
)

// Phase is where a device is.
type Phase uint8

// The phases.
const (
	Connecting Phase = iota
	// InLobby is before the first run and after each.
	InLobby
	// Loading is a late join, or a resumed run, until the device has the state.
	Loading
	Flying
	// Gone is the end: the device is out of the room, and Status.Err says why.
	Gone
)

// Loss is what a device has lost its link to.
type Loss uint8

// The losses. NothingLost also stands for a loss whose cause is not known yet.
const (
	NothingLost Loss = iota
	LostHost
	LostRelay
	// LostNetwork is the device's own, as told by Player.SetOffline.
	LostNetwork
)

// Status is where a device stands. Nothing in it is changed afterwards, so any goroutine may have it.
type Status struct {
	Phase Phase
	// Err is nil, a *Rejection, a *Departure, or why the host was not reached.
	Err error

	Hosting bool
	// Leading is true for the device that may Player.Direct the room: its host, or the leader of a server's room.
	Leading bool
	// Seeking is true while the room may be under another host. Tell Player.Sighted of any that is announced.
	Seeking bool
	// Asks wait for the host's lobby.Host.Answer.
	Asks []lobby.Ask
	Lost Loss
	Seat uint8 // the first pilot's, or session.NoSeat for a spectator
	// Locals are the device's pilots, by place.
	Locals [session.Seats]Local
	Roster lobby.Roster
	Health [session.Seats]lobby.Health
	Chat   []lobby.Line
	// Account is set in a dedicated server's room, and has an ID if the pilot is signed in.
	Account *lobby.Account

	// Run, its newest row and its figures stay after it has ended. They are zero before the first.
	Run   session.Run
	Last  session.Row
	Stats session.Stats

	// The rest is a guest's. Quiet is how long the host has not been heard.
	Host        Target
	Ping, Quiet time.Duration
	// Syncing is true while the host's state is awaited, and Progress how much has come, from 0 to 1.
	Syncing  bool
	Progress float64
	// Asking is set while the host is asked for a ship on this device's behalf.
	Asking *lobby.Asking
	// Merging is true from yielding to the other side of a split run until its state has come.
	Merging bool
	// Searching is true while a lost host, or its successor, is looked for. The run stands still.
	// CanTakeOver offers Player.TakeOver meanwhile.
	Searching, CanTakeOver bool
}

// Places returns the seats of the device's pilots.
func (s Status) Places() (places lobby.Places) {
	for place, local := range s.Locals {
		places[place] = session.NoSeat
		if local.Here {
			places[place] = local.Seat
		}
	}
	return places
}

// Status returns where the device stands.
func (p *Player) Status() Status {
	var s Status
	if p.room != nil {
		s = p.room.Status()
	} else {
		s = p.guest.status()
	}
	if p.offline {
		s.Lost = LostNetwork
	}
	if done, err := p.Done(); done {
		s.Phase, s.Err = Gone, err
	}
	return s
}

// Status returns where the room stands.
func (r *Room) Status() Status {
	s := Status{
		Phase: InLobby, Hosting: true, Leading: true, Seeking: len(r.missing()) > 0, Asks: r.lobby.Asks(),
		Locals: localsOf(r.lobby),
		Seat:   r.lobby.Seat(), Roster: r.lobby.Roster(), Health: r.lobby.Health(), Chat: r.lobby.Chat(),
	}
	r.run.describe(&s)
	return s
}

func (g *guest) status() Status {
	if g.lobby == nil {
		return Status{Phase: Connecting, Seat: session.NoSeat, Host: g.host, Asking: g.asking}
	}
	s := Status{
		Phase: InLobby, Seat: g.lobby.Seat(), Roster: g.lobby.Roster(), Health: g.lobby.Health(), Chat: g.lobby.Chat(),
		Account: g.lobby.Account(), Host: g.host, Ping: g.lobby.Ping(), Quiet: g.lobby.Quiet(g.now),
		Searching: g.state == searching, CanTakeOver: g.offersTakeOver(), Merging: g.yielded, Locals: localsOf(g.lobby),
		Leading: g.lobby.Leads(),
	}
	if s.Searching {
		s.Seeking, s.Lost = true, g.search.lost
	}
	g.run.describe(&s)
	if g.state == waiting && s.Roster.Resuming {
		s.Phase = InLobby
		return s
	}
	if g.run.active() {
		s.Progress, s.Syncing = g.session.Loading()
	}
	return s
}

func (r *localRun) describe(s *Status) {
	if r == nil {
		return
	}
	s.Run, s.Last, s.Stats = r.Run(), r.Last(), r.Stats()
	switch {
	case !r.active():
	case r.started:
		s.Phase = Flying
	default:
		s.Phase = Loading
	}
}
