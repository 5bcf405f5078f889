package station

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/datadir/known"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/internal/datadir/saves"
	"darkcosmos/internal/datadir/secrets"
	"darkcosmos/internal/queue"
	"darkcosmos/internal/station/pacing"
	"darkcosmos/internal/websock/relay"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session/replay"
)

const (
	maxNotices = 20
	// retryEvery is how often the writes that have failed are tried again.
	retryEvery = 2 * time.Second
)

// disk stores what a station's events bring about, and then delivers them, in order and off the
// tick. So an event is heard only after its ticket or gold is on disk, and no reader holds up a write.
type disk struct {
	options        Options
	writes, events *queue.Queue
	// copyNumber keeps this station's named saves apart from those of others in the data folder.
	copyNumber uint32
	// recorder is the latest run's. Only the tick's goroutine touches it.
	recorder *recordings.Recorder
	// earned is the highest total of each run. Only the tick's goroutine touches it.
	earned map[uint64]int32

	// Only writes touch these. report is the latest desync report.
	report   string
	sitting  *saves.Sitting
	achieved profile.Records
	failed   map[string]failedWrite // by key
	retry    *time.Timer
	// releaseTicket lets other copies of the app claim this one's seat.
	releaseTicket func()

	mu      sync.Mutex
	noticed map[string]bool
	// goldFault says why a write of gold is among the failed, or is empty.
	goldFault string
}

// failedWrite is something that is not on disk yet.
type failedWrite struct {
	what  string
	write func() error
	err   error
}

// The subjects of messages about a failedWrite.
const (
	theGold    = "This run's gold"
	theRecords = "This run's feats and records"
	theRun     = "This run"
	theEnd     = "The end of this run"
	theTicket  = "The ticket for this seat"
	theToken   = "The sign-in"
)

func newDisk(o Options) *disk {
	return &disk{
		options: o, writes: queue.New(), events: queue.New(), copyNumber: rand.Uint32(), releaseTicket: func() {},
		earned: map[uint64]int32{}, failed: map[string]failedWrite{}, noticed: map[string]bool{},
	}
}

func (d *disk) close() {
	d.writes.Keep("", d.retryFailed)
	d.writes.Close()
	<-d.writes.Done()
	if d.retry != nil {
		d.retry.Stop()
	}
	d.releaseTicket()
	d.events.Close()
	<-d.events.Done()
}

// persist makes a write that must not be lost. If it fails the player is told, and it is tried
// again until it works or a newer one has the same key.
func (d *disk) persist(key, what string, write func() error) {
	defer d.noteGoldFault()
	_, failedBefore := d.failed[key]
	err := write()
	if _, stored := errors.AsType[*datafile.SetAsideError](err); err == nil || stored {
		d.notice(err)
		delete(d.failed, key)
		if failedBefore {
			d.deliver(netplay.Notice{Text: what + " is saved now."})
		}
		return
	}
	d.failed[key] = failedWrite{what, write, err}
	if !failedBefore {
		d.deliver(netplay.Notice{Text: fmt.Sprintf("%s is not saved yet: %s Saving is tried again until you leave the room.",
			what, datafile.Advise(err))})
	}
	if d.retry == nil {
		d.retry = time.AfterFunc(retryEvery, func() { d.writes.Keep("retry", d.retryFailed) })
	}
}

func (d *disk) retryFailed() {
	if d.retry != nil {
		d.retry.Stop()
		d.retry = nil
	}
	// Gold sorts first, and so gets whatever space there is.
	for _, key := range slices.Sorted(maps.Keys(d.failed)) {
		d.persist(key, d.failed[key].what, d.failed[key].write)
	}
}

func (d *disk) noteGoldFault() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.goldFault = ""
	for _, failed := range d.failed {
		if failed.what == theGold {
			d.goldFault = datafile.Advise(failed.err)
		}
	}
}

func (d *disk) unsavedGold() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.goldFault
}

// lostGold says, after close, why gold never reached the profile.
func (d *disk) lostGold() error {
	if why := d.unsavedGold(); why != "" {
		return fmt.Errorf("Gold from this run could not be saved, and is lost: %s", why)
	}
	return nil
}

// notice tells the player of a fault that play survives, and of each only once.
func (d *disk) notice(err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err != nil && !d.noticed[err.Error()] && len(d.noticed) < maxNotices {
		d.noticed[err.Error()] = true
		d.deliver(netplay.Notice{Text: err.Error()})
	}
}

func (d *disk) deliver(event Event) {
	if d.options.OnEvent != nil && event != nil {
		enqueue(d.events, event, func() { d.options.OnEvent(event) })
	}
}

func (d *disk) emit(event Event) {
	if e, ok := event.(Earned); ok {
		// A run that goes on from an older state has less, which must not displace a total that still waits.
		if e.Gold < d.earned[e.Run] {
			return
		}
		d.earned[e.Run] = e.Gold
	}
	recorder := d.recorder
	enqueue(d.writes, event, func() { d.deliver(d.store(event, recorder)) })
}

// enqueue lets a full queue lose only the events that nothing depends on.
func enqueue(q *queue.Queue, event Event, job func()) {
	switch event.(type) {
	case Earned, Achieved, Autosaved, SittingBegan, PlayedOut, Ended, netplay.Seated, netplay.SignedIn:
		q.Keep(keyOf(event), job)
	default:
		q.Add(job)
	}
}

// keyOf is the same for two events if the later one makes the earlier one's write needless, and else may be empty.
func keyOf(event Event) string {
	switch e := event.(type) {
	case Earned:
		return fmt.Sprint("gold ", e.Run)
	case Autosaved:
		if e.Branch {
			return fmt.Sprint("run ", e.Run.Run.ID, " branch ", e.Run.Tick)
		}
		return fmt.Sprint("run ", e.Run.Run.ID)
	case PlayedOut:
		return fmt.Sprint("run ", e.Run)
	}
	return ""
}

// store returns the event as it is to be heard, or nil.
func (d *disk) store(event Event, recorder *recordings.Recorder) Event {
	dir := d.options.DataDir
	switch e := event.(type) {
	case netplay.Seated:
		if e.Ticket != (lobby.Ticket{}) {
			release := secrets.Use(dir, e.Ticket)
			d.releaseTicket()
			d.releaseTicket = release
			d.persist("ticket", theTicket, func() error { return secrets.KeepTicket(dir, d.options.Name, e.RoomID, e.Ticket) })
		}
		if e.Address != "" && relay.CodeIn(e.Address) == "" {
			d.notice(known.Remember(dir, known.Host{Name: e.Room, Address: e.Address, Fingerprint: e.Fingerprint}))
		}
	case netplay.SignedIn:
		d.persist("token", theToken, func() error { return secrets.KeepToken(dir, e.Server, e.Account.Token) })
		progress, _ := profile.Decode(e.Account.Progress) // the gold is only shown
		return SignedIn{Server: e.Server, Pilot: e.Account.Pilot.Name, Gold: progress.Gold}
	case Earned:
		d.persist(keyOf(e), theGold, func() error {
			_, err := profile.Open(dir).Bank(profile.RunID(e.Run), e.Gold)
			return err
		})
	case Achieved:
		d.achieved = d.achieved.Merge(e.Records) // a write that failed is replaced by this one
		achieved := d.achieved
		d.persist("records", theRecords, func() error { return profile.Open(dir).Record(achieved) })
	case SittingBegan:
		var err error
		d.sitting, err = saves.Begin(dir, e.Run, e.Seat)
		d.notice(err)
		return nil
	case Autosaved:
		save := d.sitting.Save
		if e.Branch {
			save = d.sitting.SaveBranch
		}
		e.Run.Saved = time.Now()
		d.persist(keyOf(e), theRun, func() error { return save(e.Run) })
		return nil
	case PlayedOut:
		d.persist(keyOf(e), theEnd, d.sitting.PlayedOut)
		return nil
	case Desync:
		recorder.Sync()
		var err error
		e.Report, err = writeReport(filepath.Join(dir, "reports"), e, recorder.Path)
		d.report = e.Report
		d.notice(err)
		return e
	case Ended:
		recorder.Wait()
		d.notice(recordings.Prune(recordings.Dir(dir), recordings.MaxAutomatic))
		d.notice(Log(dir, "runs.log", e.Summary()))
	}
	return event
}

func (d *disk) record(header replay.Header) Recording {
	header.Recorded = time.Now()
	path := d.options.Record
	if path == "" || d.recorder != nil {
		path = recordings.AutomaticPath(recordings.Dir(d.options.DataDir), header.Recorded)
	}
	d.recorder = recordings.Record(path, header, d.notice)
	return d.recorder
}

func (d *disk) logPacing(report pacing.Report) {
	d.writes.Add(func() { d.notice(Log(d.options.DataDir, "pacing.log", report.String())) })
}

// Log adds a line to one of a data folder's logs.
func Log(dataDir, name, line string) error {
	return datafile.AppendLine(filepath.Join(dataDir, "logs", name), time.Now().Format(time.RFC3339)+" "+line)
}
