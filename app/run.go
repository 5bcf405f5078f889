package app

import (
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/session"
)

// run is the window's own state during one run.
type run struct {
	id    uint64
	began time.Time
	// watched is the seat that a spectator follows.
	watched uint8
	// menu is true while this player has the pause menu open, and paused while the rows say so.
	menu, paused bool
	searching    bool
	// hints shows the controls to a pilot who got here without the card.
	hints bool
	// choice is the level-up or portal that waits for this pilot, and since is when it came up.
	choice string
	since  time.Time
	presses
}

const hintsFor = 12 * time.Second

// followRun keeps the screens in step with the run.
func (u *ui) followRun() {
	view, r := &u.room.view, &u.room.run
	if r.id != view.RunID {
		*r = run{id: view.RunID, began: u.now, hints: !u.settings.ControlsSeen && view.Seat != session.NoSeat}
	}
	if r.hints && u.now.Sub(r.began) > hintsFor {
		r.hints = false
		u.markControlsSeen()
	}
	// Anyone may resume, and then nobody should be left in a menu with a ship in play.
	paused := view.Pause&^session.PausedByGame != 0
	if r.paused && !paused && view.Seat != session.NoSeat {
		r.menu = false
		u.closeAll()
	}
	if view.Searching && !r.searching {
		u.closeAll()
	}
	r.paused, r.searching = paused, view.Searching

	choice := ""
	if offer, ok := view.Sim.Offer(view.Seat); ok {
		choice = fmt.Sprint("roll ", offer.Roll)
	} else if view.Hosting && view.Sim.Portal().Stage == game.PortalChoosing {
		choice = "portal"
	}
	if choice != r.choice {
		if r.choice, r.since = choice, u.now; choice != "" && !paused {
			u.closeAll()
		}
	}
}

// followed is the seat that the camera follows.
func (r *room) followed() uint8 {
	if r.view.Seat != session.NoSeat {
		return r.view.Seat
	}
	return presentFrom(&r.view.Sim, r.run.watched, 1)
}

// presentFrom returns the first seat with a pilot, going round from a seat in steps of 1 or -1.
func presentFrom(sim *game.Sim, seat uint8, step int) uint8 {
	for range session.Seats {
		if seat %= session.Seats; sim.Pilot(seat).Present {
			break
		}
		seat += uint8(step)
	}
	return seat % session.Seats
}

func (u *ui) request(c session.Command) bool { return u.try(u.room.node.Request(c)) }

func (u *ui) runPage() kit.Page {
	view, r := &u.room.view, &u.room.run
	offer, choosing := view.Sim.Offer(view.Seat)
	switch {
	case view.Searching:
		return u.reconnectingPage()
	case r.menu, r.paused && view.Seat != session.NoSeat:
		return u.pausePage()
	case r.paused:
		return u.playPage(pausedBy(view))
	case choosing:
		return u.levelUpPage(offer)
	case view.Sim.Portal().Stage == game.PortalChoosing:
		return u.portalPage()
	}
	var names []string
	for _, seat := range view.Sim.Choosing() {
		if seat != view.Seat {
			names = append(names, shortName(view.Sim.Pilot(seat).Name))
		}
	}
	return u.playPage(when(len(names) > 0, "Choosing an upgrade: "+strings.Join(names, ", ")))
}

// playPage lies over the game while it has the controls. waiting says why it stands still, if it does.
func (u *ui) playPage(waiting string) kit.Page {
	view := &u.room.view
	var watching kit.Element
	if view.Seat == session.NoSeat {
		seat := u.room.followed()
		watching = kit.Control{ID: "follow", Press: func() { u.watchNext(1) }, Child: kit.Lines(
			kit.Strong("Watching "+view.Sim.Pilot(seat).Name).In(tint(seat)).Centred().Clipped(1), kit.Note("Left and Right follow another pilot").Centred(),
		)}
	}
	// The HUD has the corners, so all this stays in the middle and clear of its lowest row.
	const hudRow = 56
	return kit.Page{
		ID: "run", Playing: true, Width: 440, Anchor: kit.Bottom, Back: u.pause, Key: u.playKey,
		Body:    kit.Column(u.room.chat.freshLines(u.now), kit.If(u.room.run.hints, u.controlHints()), watching, u.menuButton(), kit.Space(hudRow)),
		Notices: kit.Column(linkWarning(view), kit.If(waiting != "", kit.Panel{Child: kit.Strong(waiting).Centred().Clipped(3)})),
	}
}

// menuButton is there only while the mouse is in use.
func (u *ui) menuButton() kit.Element {
	return kit.If(u.mouseInUse(), kit.Row(kit.Space(0), kit.Fixed(90, kit.Button("Menu", u.pause)), kit.Space(0)))
}

func (u *ui) watchNext(step int) {
	u.room.run.watched = presentFrom(&u.room.view.Sim, u.room.followed()+uint8(step), step)
}

// linkWarning says that the host, or a pilot, has fallen silent.
func linkWarning(view *station.View) kit.Element {
	warn := func(text string, more kit.Element) kit.Element {
		return kit.Panel{Edge: kit.Alarm, Child: kit.Lines(kit.Strong(text).In(kit.Alarm).Centred().Clipped(3), more)}
	}
	switch {
	case view.Quiet >= station.SilenceWarning:
		return warn("No word from the host for "+seconds(view.Quiet), nil)
	case view.Syncing:
		return warn("Fetching the host's state…", kit.Bar{Share: float32(view.Progress), Color: kit.Accent})
	}
	for seat, m := range view.Roster.Seats {
		if quiet := view.Health[seat].Quiet; m.Taken && !m.Away && uint8(seat) != view.Seat && quiet >= station.SilenceWarning {
			return warn("No word from "+shortName(m.Name)+" for "+seconds(quiet), nil)
		}
	}
	return nil
}

// seconds goes in halves, since every different text costs Fyne a texture.
func seconds(d time.Duration) string {
	return fmt.Sprintf("%.1f s", d.Truncate(time.Second/2).Seconds())
}

func (u *ui) loadingPage() kit.Page {
	view := &u.room.view
	if view.Searching {
		return u.reconnectingPage()
	}
	text, share := "Placing your ship…", float32(1)
	if view.Syncing {
		text, share = fmt.Sprintf("Fetching the run · %.0f%%", 100*view.Progress), float32(view.Progress)
	}
	stop := func() { u.leave(false, false) }
	page := dialog("loading", "Joining "+view.Roster.Name, text, kit.Bar{Share: share, Color: kit.Accent}, kit.Button("Cancel", stop))
	page.Back = stop
	return page
}

func (u *ui) reconnectingPage() kit.Page {
	view, node := &u.room.view, u.room.node
	text := "Looking for it" + when(view.Roster.Running, ", or for a pilot who takes over,") + " for up to two minutes."
	if view.CanTakeOver {
		text += " If you go on without it, this device becomes the host and the others follow."
	}
	leave := func() { u.askToLeave(false) }
	page := dialog("reconnecting", "Host disconnected", text, u.busyBar(),
		kit.If(view.CanTakeOver, kit.Primary("Go on without the host", func() { u.try(node.TakeOver()) })),
		kit.Grid(200, kit.If(view.Roster.Running && view.Seat != session.NoSeat, kit.Button("Save the run", u.saveRun)), kit.Button("Leave", leave)),
	)
	// Enter is also the dash, which the pilot may still be pressing.
	if u.stage.Page().ID == "run" {
		u.room.run.since = u.now
	}
	page.Back, page.Key = leave, u.choiceKeys(nil)
	return page
}

// choiceGrace is how long a panel that interrupts flying ignores Enter.
const choiceGrace = 400 * time.Millisecond

// choiceKeys guards such a panel against a press that was meant for the ship. Keys 1 to 9 pick.
func (u *ui) choiceKeys(picks []func()) func(fyne.KeyName) bool {
	return func(key fyne.KeyName) bool {
		if len(key) == 1 && key[0] >= '1' && int(key[0]-'1') < len(picks) {
			picks[key[0]-'1']()
			return true
		}
		return key == fyne.KeyReturn && u.now.Sub(u.room.run.since) < choiceGrace
	}
}
