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

// autosave emits the run as it is now, if this device can save it. Only the snapshot is taken here.
func (c *Core) autosave(branch bool) {
	if run, err := c.Save(); err == nil {
		c.Emit(Autosaved{Run: run, Branch: branch})
	}
}

func (c *Core) autosaveIfDue(now time.Duration) {
	switch {
	case !c.saving:
	case c.saveAt == 0:
		c.saveAt = now + AutosaveEvery
	case now >= c.saveAt:
		c.saveAt = now + AutosaveEvery
		c.autosave(false)
	}
}

func (c *Core) beginSitting() {
	saved, err := c.Player.Save()
	c.saving, c.saveAt = err == nil, 0
	if c.saving {
		c.Emit(SittingBegan{Run: saved.Run.ID, Seat: saved.Seat})
	}
}

// watchForSaves hears the driver's events before the tracker, so that a run is saved before its end is told.
func (c *Core) watchForSaves(event netplay.Event) {
	switch e := event.(type) {
	case netplay.Started:
		c.beginSitting()
	case netplay.Reseated:
		if !c.saving && c.started {
			c.beginSitting()
		}
	case netplay.Interrupted:
		c.autosave(e.Yielding)
	case netplay.Ended:
		if e.Reason != netplay.Finished && e.Reason != netplay.GameOver {
			c.autosave(false)
		} else if c.saving {
			c.Emit(PlayedOut{Run: c.Opened.Run.ID})
		}
		c.saving = false
	}
}
