package app

import (
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/session"
)

// pause opens the menu at once, and asks the host to stop the run. A spectator can only do the first.
func (u *ui) pause() {
	if u.room.run.menu = true; u.room.view.Seat != session.NoSeat {
		u.request(session.Command{Kind: session.KindPause})
	}
}

func (u *ui) resume() {
	if u.room.run.menu = false; u.room.view.Seat != session.NoSeat {
		u.request(session.Command{Kind: session.KindResume})
	}
}

func pausedBy(view *station.View) string {
	var names []string
	for seat := range uint8(session.Seats) {
		if view.Pause&session.PausedBy(seat) != 0 && seat != view.Seat {
			names = append(names, shortName(view.Roster.Seats[seat].Name))
		}
	}
	return when(len(names) > 0, "Paused by "+strings.Join(names, ", "))
}

func (u *ui) pausePage() kit.Page {
	view := &u.room.view
	pilot, title := view.Seat != session.NoSeat, "Paused"
	if !pilot {
		title = "Watching"
	}
	endRun := func() {
		u.ask("end-run", "End the run?", "Everyone keeps their gold, and goes back to the lobby.", cancel, choice{"End the run", func() { u.try(u.room.node.Stop()) }})
	}
	page := dialog("pause", title, pausedBy(view), kit.Primary("Resume", u.resume), kit.Grid(200,
		kit.If(pilot, kit.Button("Drone Bay", u.opener(u.droneBayPage))), kit.Button("Chat", u.opener(u.chatPage)),
		kit.Button("Settings", u.opener(u.settingsPage)), kit.Button("Controls", func() { u.openControls("", nil) }),
		kit.If(view.Hosting, kit.Button("Change the run", u.opener(u.tuningPage))), kit.If(view.Hosting, kit.Button("Room options", u.opener(u.roomOptionsPage))),
		kit.If(view.Hosting && game.Cheats, kit.Button("Cheats", u.opener(u.cheatsPage))),
		kit.If(pilot && !signedIn(view), kit.Button("Save the run", u.saveRun)), kit.If(view.Hosting, kit.Button("End the run", endRun)),
		kit.Button("Leave", func() { u.askToLeave(false) }),
	))
	// Another pilot's pause comes without warning, and a dash must not undo it.
	if u.stage.Page().ID == "run" && !u.room.run.menu {
		u.room.run.since = u.now
	}
	page.Back, page.Key, page.Notices = u.resume, u.choiceKeys(nil), linkWarning(view)
	return page
}

func (u *ui) saveRun() {
	node := u.room.node
	u.closing.Go(func() {
		_, err := node.Save("")
		u.post(func() {
			if u.try(err) {
				u.tell("Saved. Find it under Saved runs.")
			}
		})
	})
}
