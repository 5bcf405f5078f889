package station

import (
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/datadir/known"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/datadir/recordings"
	"darkcosmos/internal/datadir/secrets"
	"darkcosmos/internal/queue"
	"darkcosmos/internal/station/pacing"
	"darkcosmos/internal/websock/relay"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session/replay"
)

const maxNotices = 20

// disk stores what a station's events bring about, and then delivers them, in order and off the
// tick. So an event is heard only after its ticket or gold is on disk, and no reader holds up a write.
type disk struct {
	options        Options
	writes, events *queue.Queue
	// recorder is the latest run's. Only the tick's goroutine touches it.
	recorder *recordings.Recorder
	// report is the latest desync report. Only writes touch it.
	report string

	mu      sync.Mutex
	noticed map[string]bool
}

func newDisk(o Options) *disk {
	return &disk{options: o, writes: queue.New(), events: queue.New(), noticed: map[string]bool{}}
}

func (d *disk) close() {
	d.writes.Close()
	<-d.writes.Done()
	d.events.Close()
	<-d.events.Done()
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
	if d.options.OnEvent != nil {
		d.events.Add(func() { d.options.OnEvent(event) })
	}
}

func (d *disk) emit(event Event) {
	recorder := d.recorder
	d.writes.Add(func() { d.deliver(d.store(event, recorder)) })
}

// store returns the event as it is to be heard.
func (d *disk) store(event Event, recorder *recordings.Recorder) Event {
	dir := d.options.DataDir
	switch e := event.(type) {
	case netplay.Seated:
		if e.Ticket != (lobby.Ticket{}) {
			d.notice(secrets.KeepTicket(dir, d.options.Name, e.RoomID, e.Ticket))
		}
		if e.Address != "" && relay.CodeIn(e.Address) == "" {
			d.notice(known.Remember(dir, known.Host{Name: e.Room, Address: e.Address, Fingerprint: e.Fingerprint}))
		}
	case netplay.SignedIn:
		d.notice(secrets.KeepToken(dir, e.Server, e.Account.Token))
		progress, _ := profile.Decode(e.Account.Progress) // the gold is only shown
		return SignedIn{Server: e.Server, Pilot: e.Account.Pilot.Name, Gold: progress.Gold}
	case Earned:
		_, err := profile.Open(dir).Bank(fmt.Sprintf("%016x", e.Run), e.Gold)
		d.notice(err)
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
