package app

import (
	"strings"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
	"darkcosmos/internal/station"
	"darkcosmos/session"
)

// pauseScreen is the menu of a run.
type pauseScreen struct {
	nav                *navigator
	room               *room
	input              *input
	settings, controls screen
}

func (p pauseScreen) page() kit.Page {
	nav, r, host := p.nav, p.room, p.room.view.Hosting
	buttons := kit.Grid(155,
		kit.If(r.alone(), nav.link("Drone Bay", droneBayScreen{nav, r, ownPlace})),
		nav.link("Chat", chatScreen{nav, r, p.input}),
		nav.link("Settings", p.settings),
		nav.link("Controls", p.controls),
		either(r.seated(), kit.Element(nav.link("Pilots", pilotsScreen{r})), r.sofa.seatButton()),
		kit.If(host, nav.link("Change the run", tuningScreen{nav, r})),
		kit.If(r.view.Leading, nav.link("Room options", roomOptionsScreen{nav, r})),
		kit.If(host && game.Cheats, nav.link("Cheats", cheatsScreen{nav, r})),
		kit.If(r.canSave(), kit.Button("Save the run", r.save)),
		kit.If(r.view.Leading, kit.Button("End the run", r.askToEnd)),
		kit.Button("Leave", r.askToLeave),
		kit.If(r.canSave(), kit.Button("Save and quit", r.saveAndQuit)),
	)
	title := either(r.mayPause(), "Paused", "Watching")
	page := dialog("pause", title, pausedBy(&r.view),
		r.builds(), unsavedGold(&r.view), r.askPanel(""), kit.Primary("Resume", r.resume), buttons,
	).FocusedOn("Resume")
	page.Back, page.Key, page.Notices = r.resume, r.panelKey, linkWarning(&r.view)
	chat := kit.If(len(r.view.Chat) > 0, kit.Panel{Child: chatLines("", last(r.view.Chat, pausedLines), 2)})
	if latecomers := r.latecomers(); chat != nil || latecomers != nil {
		page.Width += 2*kit.Gap + pauseSideWidth
		page.Body = kit.Split(700, kit.Lines(page.Body), kit.Fixed(pauseSideWidth, kit.Lines(kit.Column(chat, latecomers))))
	}
	return page
}

// The chat and the way in stand beside the menu, and must fit a TV's height together.
const pauseSideWidth, pausedLines = 300, 3

func pausedBy(view *station.View) string {
	var names []string
	if view.Last.Pause&session.PausedByHost != 0 && !view.Leading {
		names = append(names, "the host")
	}
	for seat := range uint8(session.Seats) {
		if view.Last.Pause&session.PausedBy(seat) != 0 && !view.Places().Set().Has(seat) {
			names = append(names, shortName(view.Roster.Seats[seat].Name))
		}
	}
	return when(len(names) > 0, "Paused by "+strings.Join(names, ", "))
}
