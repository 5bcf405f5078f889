package netplay

import (
	"time"

	"darkcosmos/lobby"
	"darkcosmos/session"
)

// Saved is all that a room needs to go on with a run another day, besides the same Rules.
type Saved struct {
	// Seat is the first of the device that saved, or session.NoSeat.
	Seat uint8
	Run  session.Run
	// Roster holds the images of the pilots' tickets, so each device reclaims its own ship.
	Roster   lobby.Roster
	Snapshot *session.Snapshot
}

// timeline is what a session.Host and a session.Client have in common.
type timeline interface {
	Run() session.Run
	Last() session.Row
	SetSeats(session.SeatSet)
	Stats() session.Stats
	Foresee(*session.Outlook)
	Snapshot() *session.Snapshot
}

// localRun is one run on this device. It outlives reconnects and changes of host.
type localRun struct {
	// timeline is the session that drives the game now.
	timeline
	device  *Device
	game    session.Game
	places  lobby.Places
	started bool
	ended   bool // set after the event, so that the run can still be saved on hearing it
}

// active reports whether there is a run that has not ended.
func (r *localRun) active() bool { return r != nil && !r.ended }

func (r *localRun) tick() uint32 { return r.game.Status().Tick }

func openRun(d *Device, t timeline, game session.Game, places lobby.Places, roster lobby.Roster) *localRun {
	t.SetSeats(places.Set())
	d.Emit(Opened{Run: t.Run(), Game: game, Seat: places.First(), Places: places, Roster: roster})
	return &localRun{timeline: t, device: d, game: game, places: places}
}

// setPlaces follows the device's pilots as they come and go.
func (r *localRun) setPlaces(own ownPilots) {
	if places := own.Places(); places != r.places {
		r.places = places
		r.SetSeats(places.Set())
		r.device.Emit(Reseated{Places: places, Roster: own.Roster()})
	}
}

func (r *localRun) start(tick uint32, roster lobby.Roster) {
	r.started = true
	pilots, _ := roster.Count()
	r.device.Emit(Started{Seed: r.Run().Start.Seed, Pilots: pilots, Tick: tick})
}

// finishAtLastRow ends a run that was played out.
func (r *localRun) finishAtLastRow(ping time.Duration) {
	if r.Last().End == session.GameOver {
		r.finish(GameOver, ping)
	} else {
		r.finish(Finished, ping)
	}
}

func (r *localRun) finish(reason Ending, ping time.Duration) {
	r.device.Emit(Ended{
		Reason: reason, End: r.Last().End, Tick: r.tick(), Checksum: session.Checksum(r.game.AppendState(nil)),
		Stats: r.Stats(), Ping: ping,
	})
	r.ended = true
}

func (r *localRun) save(roster lobby.Roster) *Saved {
	return &Saved{Seat: r.places.First(), Run: r.Run(), Roster: roster, Snapshot: r.Snapshot()}
}
