package station

import (
	"errors"
	"time"

	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/game"
	"darkcosmos/lobby"
	"darkcosmos/session"
)

var errNoRun = errors.New("No run is under way.")

// startDue reports whether the room should start a run by itself now, and keeps the countdown.
func (r *Room) startDue() bool {
	roster := r.lobby.Roster()
	taken, ready := roster.Count()
	enough := r.options.StartWith > 0 && ready >= r.options.StartWith
	if !r.dedicated() {
		return enough
	}
	if !enough || ready < taken || roster.Running {
		r.startAt = 0
	} else if r.startAt == 0 {
		r.startAt = r.now + r.options.Countdown
	}
	left := max(0, r.startAt-r.now)
	r.lobby.SetCountdown(uint8(r.options.StartWith), uint8((left+time.Second-1)/time.Second))
	return r.startAt != 0 && left == 0
}

// Start begins a run with everyone in the room.
func (r *Room) Start() error {
	if r.flight.active() {
		return errors.New("A run is already under way.")
	}
	if r.startAt = 0; !r.dedicated() {
		r.options.StartWith = 0
	}
	r.pump()
	saved, roster, own := r.options.Resume, r.lobby.Roster(), r.lobby.Seat()
	run := session.Run{ID: r.device.random64(), Number: r.runs + 1, Limit: r.options.Ticks, Start: r.lobby.NextStart(r.device.random64() >> 32)} // a seed that people can type, and JSON readers keep exact
	switch {
	case saved != nil:
		if run.ID, run.Start = saved.Run.ID, saved.Run.Start; r.dedicated() {
			run.Limit = saved.Run.Limit
		}
	case r.options.Seed != nil:
		run.Start.Seed = *r.options.Seed
	}
	f, err := newFlight(r.device, run, &roster, own)
	if err != nil {
		return err
	}
	host := session.NewHost(run, f.sim, own)
	if saved != nil {
		if err := host.Restore(saved.Snapshot); err != nil {
			return err
		}
		_ = host.Request(session.Command{Kind: session.KindResume}) // always allowed
		for seat, m := range saved.Roster.Seats {
			if m.Key != roster.Seats[seat].Key {
				host.Leave(uint8(seat))
			}
		}
		awaitPilots(host, &roster)
	}
	r.session, r.flight, r.runs, r.options.Resume = host, f, run.Number, nil
	r.lobby.StartRun(r.now, run, saved != nil)
	r.lobby.Guests(func(id session.Peer, seat uint8) { host.Attach(id, seat, saved != nil) })
	f.start(f.sim.Status().Tick, &roster)
	r.pump()
	return nil
}

// awaitPilots makes the ships of a restored run fit the roster. All but the host's own are parked
// until their pilots have the state.
func awaitPilots(host *session.Host, roster *lobby.Roster) {
	for i, m := range roster.Seats {
		switch seat := uint8(i); {
		case m.Host:
			host.Enter(seat, m.Pilot)
		case m.Taken:
			host.Park(seat)
		default:
			host.Leave(seat)
		}
	}
}

// Request takes one of the host's own wishes for the run.
func (r *Room) Request(c session.Command) error {
	if !r.flight.active() {
		return errNoRun
	}
	return r.session.Request(c)
}

// Stop ends the run for everyone, and takes the room back to its lobby.
func (r *Room) Stop() {
	if r.flight.active() {
		r.session.Stop()
	}
}

func (r *Room) finish(reason Ending) {
	var slowest time.Duration
	for _, h := range r.lobby.Health() {
		slowest = max(slowest, h.Ping)
	}
	r.flight.finish(reason, r.session.Last().End, r.session.Stats(), slowest)
}

// Save returns the run as it is now.
func (r *Room) Save() (*saves.Run, error) {
	if !r.flight.active() {
		return nil, errNoRun
	}
	return r.flight.save(r.session.Run(), r.lobby.Roster(), r.session.Snapshot()), nil
}

// Flight is a run as its host may look at it between beats.
type Flight struct {
	Run session.Run
	// Sim must not be changed.
	Sim *game.Sim
	// Last is the latest row.
	Last session.Row
}

// Flight returns the latest run, with a nil Sim before the first, and whether it is under way.
func (r *Room) Flight() (f Flight, active bool) {
	if r.flight == nil {
		return f, false
	}
	return Flight{Run: r.flight.run, Sim: r.flight.sim, Last: r.session.Last()}, r.flight.active()
}
