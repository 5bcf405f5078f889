package station

import (
	"fmt"
	"time"

	"darkcosmos/internal/datadir/saves"
	"darkcosmos/netplay"
)

// AutosaveEvery bounds the play that a crash can lose.
const AutosaveEvery = 15 * time.Second

// These events are for the disk, and a Station does not pass them on. A device that cannot save
// its run, as a spectator or a signed-in pilot, has none of them.
type (
	// SittingBegan comes before a run's first Autosaved.
	SittingBegan struct {
		Run  uint64
		Seat uint8
	}
	// Autosaved carries a run to be stored. A Branch is kept beside the later ones.
	Autosaved struct {
		Run    *saves.Run
		Branch bool
	}
	// PlayedOut follows the last Autosaved of a run that has come to its end.
	PlayedOut struct{ Run uint64 }
)

func (e Autosaved) String() string { return fmt.Sprintf("{tick %d, branch %v}", e.Run.Tick, e.Branch) }

// autosaver is what a Core knows about saving the run under way.
type autosaver struct {
	// seated is the run as of the last row that could change its seats, or nil if it cannot be saved here.
	seated *netplay.Saved
	// unsound is true from a wrong checksum until the host's state has come.
	unsound bool
	due     time.Duration // 0 until the run's first beat
}

// Autosave saves the run now, if this device has a sound one. Only the snapshot is taken here.
func (c *Core) Autosave() { c.emitSave(false) }

// SaveBranch is Autosave into a file that later saves of the run leave alone.
func (c *Core) SaveBranch() { c.emitSave(true) }

func (c *Core) emitSave(branch bool) {
	if c.autosaver.seated == nil || c.autosaver.unsound {
		return
	}
	saved, err := c.Player.Save()
	if err != nil {
		// The driver saves no run that has just ended here. Of a snapshot, only the seats are its secret.
		status, snapshot := c.Status(), *c.autosaver.seated.Snapshot
		snapshot.Row, snapshot.State = status.Last, c.Sim.AppendState(nil)
		saved = &netplay.Saved{Seat: c.autosaver.seated.Seat, Run: status.Run, Roster: status.Roster, Snapshot: &snapshot}
	}
	c.Emit(Autosaved{Run: c.SavedRun(saved), Branch: branch})
}

func (c *Core) autosaveIfDue(now time.Duration) {
	a := &c.autosaver
	if a.seated == nil || now < a.due {
		return
	}
	if a.due != 0 {
		c.Autosave()
	}
	a.due = now + AutosaveEvery
}

// watchForSaves hears the driver's events before the tracker, so that a run is saved before its end is told.
func (c *Core) watchForSaves(event netplay.Event) {
	a := &c.autosaver
	switch e := event.(type) {
	case netplay.Opened:
		*a = autosaver{}
	case netplay.Started:
		if saved, err := c.Player.Save(); err == nil {
			a.seated = saved
			c.Emit(SittingBegan{Run: saved.Run.ID, Seat: saved.Seat})
		}
	case netplay.Applied:
		a.unsound = a.unsound || e.Row.Checked && e.Checksum != e.Row.Checksum
		if len(e.Row.Commands) > 0 {
			c.noteSeats()
		}
	case netplay.Restored:
		a.unsound = false
		c.noteSeats()
	case netplay.Ended:
		if e.Reason != netplay.Finished && e.Reason != netplay.GameOver {
			c.Autosave()
		} else if a.seated != nil {
			c.Emit(PlayedOut{Run: a.seated.Run.ID})
		}
		*a = autosaver{}
	}
}

func (c *Core) noteSeats() {
	if c.autosaver.seated == nil {
		return
	}
	if saved, err := c.Player.Save(); err == nil {
		c.autosaver.seated = saved
	}
}
