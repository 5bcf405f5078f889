package station

import (
	"fmt"
	"time"

	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/game"
	"darkcosmos/internal/version"
	"darkcosmos/lobby"
	"darkcosmos/session"
	"darkcosmos/session/replay"
)

const (
	checkpointEvery = 60 // ticks
	// bankEvery bounds the gold that a crash can lose, and how often the profile is written.
	bankEvery = 5 * session.TickRate
)

// flight is one run on this device, whichever side of it the device is on.
// It outlives reconnects and changes of host.
type flight struct {
	device    *Device
	sim       *game.Sim
	run       session.Run
	seat      uint8
	autopilot *game.Autopilot // nil when a person flies, or nobody
	recording Recording       // may be nil
	// account names this run, also after a restart or in a resumed save. It leaves out the seat:
	// gold is the crew's, and a device that leaves and joins again must not bank it twice.
	account string
	banked  int32
	// onServer leaves the gold of a signed-in pilot to the server.
	onServer bool
	started  bool
	result   *Ended
}

func newFlight(d *Device, run session.Run, roster *lobby.Roster, seat uint8) (*flight, error) {
	sim, err := game.New(d.Content, run.Start)
	if err != nil {
		return nil, err
	}
	f := &flight{device: d, sim: sim, run: run, seat: seat}
	if seat != session.NoSeat {
		f.account = fmt.Sprintf("%016x", run.ID)
		f.onServer = roster.Seats[seat].Account != 0
		if d.Autopilot {
			f.autopilot = game.NewAutopilot(seat)
		}
	}
	if d.Record != nil {
		f.recording = d.Record(replay.Header{
			Rules: game.RulesVersion, Channel: game.Channel, App: version.App,
			Room: roster.Name, Seat: seat, Run: run, Content: d.Content.Encode(),
		})
	}
	return f, nil
}

// active reports whether there is a flight that has not ended.
func (f *flight) active() bool { return f != nil && f.result == nil }

func (f *flight) start(tick uint32, roster *lobby.Roster) {
	f.started = true
	pilots, _ := roster.Count()
	f.device.Emit(Started{Seed: f.run.Start.Seed, Pilots: pilots, Tick: tick})
}

// steer returns this beat's input, and passes on the autopilot's wish if it has one.
func (f *flight) steer(person session.Input, request func(session.Command) error) session.Input {
	if at := f.device.NudgeAt; len(at) > 0 && f.started && uint(f.sim.Status().Tick) >= at[0] {
		f.device.NudgeAt = at[1:]
		f.sim.Nudge()
	}
	if f.autopilot == nil || !f.started {
		return person
	}
	if wish, ok := f.autopilot.Request(f.sim); ok {
		_ = request(wish) // it asks again while it still wants to
	}
	return f.autopilot.Input(f.sim)
}

func (f *flight) applied(e session.Applied) {
	if f.recording != nil {
		f.recording.Row(e.Row)
	}
	if !e.Row.Ticks() {
		return
	}
	if e.Tick%checkpointEvery == 0 {
		f.device.Emit(Checkpoint{Tick: e.Tick, Checksum: e.Checksum})
	}
	if e.Tick%bankEvery == 0 && e.Checksum == e.Row.Checksum {
		f.bank()
	}
}

func (f *flight) restored(e session.Restored, epoch uint32) {
	if f.recording != nil {
		for _, row := range e.Skipped {
			f.recording.Row(row)
		}
		f.recording.State(epoch, e.Tick, e.Snapshot)
	}
}

func (f *flight) diverged(e session.Diverged, hostApp, clientApp string) {
	if f.recording != nil {
		f.recording.Flush()
	}
	f.device.Emit(Desync{Diverged: e, Run: f.run, HostApp: hostApp, ClientApp: clientApp})
}

func (f *flight) bank() {
	if f.seat == session.NoSeat || !f.started || f.onServer {
		return
	}
	if p := f.sim.Pilot(f.seat); p.Present && p.Gold > f.banked {
		f.banked = p.Gold
		f.device.Emit(Earned{Account: f.account, Gold: p.Gold})
	}
}

func endingOf(end session.End) Ending {
	if end == session.GameOver {
		return GameOver
	}
	return Finished
}

func (f *flight) finish(reason Ending, end session.End, stats session.Stats, ping time.Duration) {
	f.bank()
	if f.recording != nil {
		_ = f.recording.Finish() // a recording reports its own trouble
	}
	f.result = &Ended{
		Reason: reason, End: end, Tick: f.sim.Status().Tick, Checksum: session.Checksum(f.sim.AppendState(nil)),
		LevelUps: f.sim.LevelUps(), Stats: stats, Ping: ping,
	}
	f.device.Emit(*f.result)
}

// company reports the other pilots who come and go, by comparing rosters.
type company [session.Seats]lobby.Member

func (c *company) update(d *Device, roster *lobby.Roster, own uint8) {
	for i, now := range roster.Seats {
		seat, before := uint8(i), c[i]
		if c[i] = now; before.Key == now.Key || seat == own {
			continue
		}
		if before.Taken {
			d.Emit(PilotLeft{Seat: seat, Name: before.Name})
		}
		if now.Taken {
			d.Emit(PilotJoined{Seat: seat, Name: now.Name})
		}
	}
}

func (f *flight) save(run session.Run, roster lobby.Roster, snapshot *session.Snapshot) *saves.Run {
	return &saves.Run{
		Rules: game.RulesVersion, Channel: game.Channel, Tick: f.sim.Status().Tick, Seat: f.seat,
		Content: f.device.Content, Run: run, Roster: roster, Snapshot: snapshot,
	}
}
