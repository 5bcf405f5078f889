package station

import (
	"path/filepath"
	"time"

	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/datadir/known"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/internal/game"
	"darkcosmos/internal/station/pacing"
	"darkcosmos/lobby"
	"darkcosmos/session/replay"
)

// maxChores is about an hour of events. Past it a stuck disk or reader loses the newest.
const maxChores = 4096

// keeper does a Station's disk work and delivers its events, in order and off the tick. So an
// event is heard only after what it brought about, such as a ticket or gold, is on disk.
type keeper struct {
	options Options
	chores  chan func()
	done    chan struct{}
	// recorder is the latest run's. Only the tick's goroutine touches it.
	recorder *recordings.Recorder
	// Only chores touch these.
	noticed map[string]bool
	report  string // the latest desync report
}

func newKeeper(o Options) *keeper {
	k := &keeper{options: o, chores: make(chan func(), maxChores), done: make(chan struct{}), noticed: map[string]bool{}}
	go func() {
		defer close(k.done)
		for chore := range k.chores {
			chore()
		}
	}()
	return k
}

// later never blocks.
func (k *keeper) later(chore func()) {
	select {
	case k.chores <- chore:
	default:
	}
}

func (k *keeper) depth() int { return len(k.chores) }

func (k *keeper) close() {
	// Chores add notices, so those that are queued run before the end is.
	drained := make(chan struct{})
	k.chores <- func() { close(drained) }
	<-drained
	close(k.chores)
	<-k.done
}

// notice tells the player of a fault that play survives, and of each only once.
func (k *keeper) notice(err error) {
	if err == nil {
		return
	}
	k.later(func() {
		if text := err.Error(); !k.noticed[text] && len(k.noticed) < maxNotices {
			k.noticed[text] = true
			k.deliver(Notice{Text: text})
		}
	})
}

const maxNotices = 20

func (k *keeper) deliver(event Event) {
	if k.options.OnEvent != nil {
		k.options.OnEvent(event)
	}
}

func (k *keeper) emit(event Event) {
	recorder := k.recorder
	k.later(func() { k.deliver(k.keep(event, recorder)) })
}

// keep stores what an event brings about.
func (k *keeper) keep(event Event, recorder *recordings.Recorder) Event {
	dir := k.options.DataDir
	switch e := event.(type) {
	case Seated:
		if e.Ticket != (lobby.Ticket{}) {
			k.notice(keepTicket(dir, k.options.Name, e.RoomID, e.Ticket))
		}
		if e.Address != "" && !(Target{Address: e.Address}).viaRelay() {
			k.notice(known.Remember(dir, known.Host{Name: e.Room, Address: e.Address, Fingerprint: e.Fingerprint}))
		}
	case SignedIn:
		k.notice(keepToken(dir, e.Server, e.token))
	case Earned:
		_, err := profile.Open(dir).Bank(e.Account, e.Gold)
		k.notice(err)
	case Desync:
		recorder.Sync()
		var err error
		e.Report, err = writeReport(filepath.Join(dir, "reports"), e, recorder.Path)
		k.report = e.Report
		k.notice(err)
		return e
	case Ended:
		recorder.Wait()
		k.notice(recordings.Prune(recordings.Dir(dir), recordings.MaxAutomatic))
		k.log("runs.log", e.Summary())
	}
	return event
}

func (k *keeper) record(header replay.Header) Recording {
	header.Recorded = time.Now()
	path := k.options.Record
	if path == "" || k.recorder != nil {
		path = recordings.AutomaticPath(recordings.Dir(k.options.DataDir), header.Recorded)
	}
	k.recorder = recordings.Record(path, header, k.notice)
	return k.recorder
}

func (k *keeper) setup() game.Setup {
	p, err := profile.Open(k.options.DataDir).Load()
	k.notice(err)
	return p.Setup()
}

func (k *keeper) checkCertificate(target Target) {
	remembered, err := known.List(k.options.DataDir)
	k.notice(err)
	if warning := known.Changed(remembered, known.Host{Name: target.Name, Address: target.Address, Fingerprint: target.Fingerprint}); warning != "" {
		k.emit(Notice{Text: warning})
	}
}

func (k *keeper) logPacing(report pacing.Report) {
	k.later(func() { k.log("pacing.log", report.String()) })
}

func (k *keeper) log(name, line string) {
	k.notice(datafile.AppendLine(filepath.Join(k.options.DataDir, "logs", name), time.Now().Format(time.RFC3339)+" "+line))
}
