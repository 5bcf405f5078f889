package station

import (
	"time"

	"darkcosmos/discovery"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/predict"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// SilenceWarning is how long a link may be quiet during a run before the player is told.
const SilenceWarning = 500 * time.Millisecond

// View is a copy of all that a screen shows. Reading it cannot affect the run.
type View struct {
	// Status stays Loading until the device's first ship is in the run.
	netplay.Status
	// Content is the room's, which may be adopted.
	Content *content.Content
	// Addresses are a host's own, best first.
	Addresses []discovery.OwnAddress
	// Page is set for a host that serves it, or should.
	Page Page
	// Relay is set for a host that has one.
	Relay RoomCode
	// RelayName is that of the relay in use, which may be a link's and not the device's own.
	RelayName string
	// UnsavedGold says why gold has not reached the profile, for as long as that is tried again.
	UnsavedGold string
	// Controllers marks the places whose pilots are phones, which the station steers, rests and removes by itself.
	Controllers [session.Seats]bool
	// ControllerMenus is what LetControllersWorkMenus has set.
	ControllerMenus bool

	// Sim is the game as the rows have it, which is what screens go by. It stays after a run has ended.
	Sim game.Sim
	// Picture is what to draw and to hear, from the beat that was due at BeatAt. Frozen is as in Ended.
	Picture predict.Picture
	BeatAt  time.Time
	Frozen  int
	// Result sums up the latest run once it has ended here.
	Result *Ended
}

// copyFrom reuses the memory of v's games. The slices are never changed, so they are shared.
func (v *View) copyFrom(from *View) {
	sim, picture := v.Sim, v.Picture
	*v = *from
	v.Sim, v.Picture = sim, picture
	if from.Sim.Content() != nil {
		v.Sim.CopyFrom(&from.Sim)
		v.Picture.CopyFrom(&from.Picture)
	}
}

// Fill brings a view up to date.
func (c *Core) Fill(v *View) {
	c.noteEntry()
	*v = View{Status: c.Status(), Content: c.Content, Sim: v.Sim, Picture: v.Picture, Frozen: c.Frozen, Result: c.Result}
	if c.Sim != nil {
		v.Sim.CopyFrom(c.Sim)
	}
	c.fillPicture(&v.Picture)
	if v.Phase == netplay.Flying && !v.Hosting && !c.entered {
		v.Phase = netplay.Loading
	}
	// Screens index with it, and it may come from another device or a file.
	if int(v.Roster.Arena) >= len(v.Content.Arenas) {
		v.Roster.Arena = 0
	}
}
