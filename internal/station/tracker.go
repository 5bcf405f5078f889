package station

import (
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/game"
	"darkcosmos/internal/version"
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/session/replay"
)

const checkpointEvery = 60 // ticks

// Recording takes a run's rows, as a replay.Writer does.
type Recording interface {
	Row(session.Row)
	State(epoch, tick uint32, s *session.Snapshot)
	Flush()
	Finish() error
}

// Tracker follows one room's runs, for a station or a server. It hears the driver's events,
// records each run, banks its gold and feats, and passes the events on. None of its functions may block.
type Tracker struct {
	Emit func(Event)
	// Record may be nil.
	Record func(replay.Header) Recording
	// Payee names the account that a seat's gold goes to, if that gold is banked here.
	Payee func(seat uint8) (account uint64, banked bool)
	// Pay is given an account's total for a run, whenever that has grown. A run's ID stays the same
	// after a restart and in a resumed save, and gold is the crew's, so no seat can bank it twice.
	Pay func(account, run uint64, total int32)
	// Honour is given an account's feats and result in a run, whenever they have grown.
	Honour func(account, run uint64, achieved profile.Records)
	// BankEvery bounds the gold that a crash can lose, in ticks.
	BankEvery uint32

	// Opened and Sim are the latest run's, and Result is set once that has ended.
	Opened netplay.Opened
	Sim    *game.Sim
	Result *Ended
	// Frozen is the run's count so far, as in Ended. Whoever shows the run keeps it.
	Frozen int

	started   bool
	recording Recording
	paid      map[uint64]int32 // by account
	honoured  map[uint64]profile.Records
}

// Hear is a netplay.Device's Emit.
func (t *Tracker) Hear(event netplay.Event) {
	switch e := event.(type) {
	case netplay.Opened:
		t.open(e)
	case netplay.Started:
		t.started = true
		t.Emit(e)
	case netplay.Applied:
		t.applied(e)
	case netplay.Restored:
		for _, row := range e.Skipped {
			t.recording.Row(row)
		}
		t.recording.State(e.Epoch, e.Tick, e.Snapshot)
	case netplay.Interrupted:
		t.Bank()
	case netplay.Desync:
		t.recording.Flush()
		t.Emit(Desync{Desync: e})
	case netplay.Ended:
		t.Close()
		t.Result = &Ended{Ended: e, LevelUps: t.Sim.LevelUps(), Frozen: t.Frozen}
		t.Emit(*t.Result)
	default:
		t.Emit(e)
	}
}

func (t *Tracker) open(e netplay.Opened) {
	t.Close()
	t.Opened, t.Sim, t.Result, t.paid = e, e.Game.(*game.Sim), nil, map[uint64]int32{}
	t.Frozen = 0
	t.honoured = map[uint64]profile.Records{}
	if t.Record != nil {
		t.recording = t.Record(replay.Header{
			Rules: game.RulesVersion, Channel: game.Channel, App: version.App,
			Room: e.Roster.Name, Seat: e.Seat, Run: e.Run, Content: t.Sim.Content().Encode(),
		})
	}
}

func (t *Tracker) applied(e netplay.Applied) {
	t.recording.Row(e.Row)
	if e.Row.Ticks() && e.Tick%checkpointEvery == 0 {
		t.Emit(Checkpoint{Tick: e.Tick, Checksum: e.Checksum})
	}
	// A pause may last, so it does not wait for the next round tick.
	if e.Checksum == e.Row.Checksum && (e.Tick%t.BankEvery == 0 || !e.Row.Ticks()) {
		t.Bank()
	}
}

// Bank pays out what the ships have earned since it last did.
func (t *Tracker) Bank() {
	for seat := range uint8(session.Seats) {
		account, banked := t.Payee(seat)
		if !banked || !t.started {
			continue
		}
		if ship := t.Sim.Pilot(seat); ship.Present && ship.Gold > t.paid[account] {
			t.paid[account] = ship.Gold
			t.Pay(account, t.Opened.Run.ID, ship.Gold)
		}
		t.honour(account, seat)
	}
}

func (t *Tracker) honour(account uint64, seat uint8) {
	before := t.honoured[account]
	if now := before.Merge(profile.RecordsOf(t.Sim, seat)); now != before {
		t.honoured[account] = now
		t.Honour(account, t.Opened.Run.ID, now)
	}
}

// Close banks, and ends the recording, of a run that goes no further here.
func (t *Tracker) Close() {
	t.Bank()
	recording := t.recording
	t.started, t.recording = false, noRecording{}
	if recording != nil {
		_ = recording.Finish() // a recording reports its own trouble
	}
}

// SavedRun adds to the driver's part of a saved run what a file needs.
func (t *Tracker) SavedRun(s *netplay.Saved) *saves.Run {
	return &saves.Run{
		Rules: game.RulesVersion, Channel: game.Channel, Tick: t.Sim.Status().Tick, Clock: t.Sim.Clock(),
		Content: t.Sim.Content(), Seat: s.Seat, Run: s.Run, Roster: s.Roster, Snapshot: s.Snapshot,
	}
}

// Resumable returns the driver's part of a saved run, or nil for none.
func Resumable(s *saves.Run) *netplay.Saved {
	if s == nil {
		return nil
	}
	return &netplay.Saved{Seat: s.Seat, Run: s.Run, Roster: s.Roster, Snapshot: s.Snapshot}
}

type noRecording struct{}

func (noRecording) Row(session.Row)                         {}
func (noRecording) State(uint32, uint32, *session.Snapshot) {}
func (noRecording) Flush()                                  {}
func (noRecording) Finish() error                           { return nil }
