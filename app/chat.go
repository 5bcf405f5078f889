package app

import (
	"time"

	"darkcosmos/app/internal/kit"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
)

// chatScreen is all the lines that the room keeps.
type chatScreen struct {
	nav   *navigator
	room  *room
	input *input
}

func (c chatScreen) page() kit.Page {
	page := c.nav.sheet("chat", "Chat", listWidth, kit.Panel{Child: chatHistory(c.room.view.Chat, 0)}, c.entry())
	page.Focus, page.Anchor = "chat", kit.Bottom
	page.Back = c.back
	return page
}

func (c chatScreen) back() {
	if c.drafted() {
		c.room.cancelChat()
	} else {
		c.nav.back()
	}
}

// drafted reports whether the entry shows a draft, which Escape cancels before it does anything else.
func (c chatScreen) drafted() bool { return !c.input.couch() && c.room.chatField.Text != "" }

// latest is the lobby's part of the chat, which leads to the rest.
func (c chatScreen) latest() kit.Element {
	lines := chatHistory(last(c.room.view.Chat, recentLines), 1)
	return kit.Column(kit.Control{ID: "history", Child: lines, Press: c.nav.opener(c)}, c.entry())
}

func (c chatScreen) entry() kit.Element {
	if c.input.couch() {
		return kit.Button("Say something", c.room.promptForChat).As("chat")
	}
	return c.room.chatField
}

func chatHistory(lines []lobby.Line, clipped int) kit.Element {
	return chatLines(when(len(lines) == 0, "Nobody has said anything yet."), lines, clipped)
}

// chatLines is a note, which may be empty, above lines that each take at most that many rows.
func chatLines(note string, lines []lobby.Line, clipped int) kit.Element {
	rows := []kit.Element{kit.Note(note)}
	for _, line := range lines {
		rows = append(rows, kit.Body(shortName(line.From)+": "+line.Text).Sized(15).In(tint(line.Seat)).Clipped(clipped))
	}
	return kit.Live(kit.Lines(rows...))
}

const (
	// recentLines is how many the lobby and a run show.
	recentLines = 4
	freshFor    = 10 * time.Second
)

type freshLine struct {
	lobby.Line
	heard time.Time
}

func (r *room) hearChat(line netplay.Chat) {
	if !line.Earlier {
		r.freshChat = last(append(r.freshChat, freshLine{lobby.Line(line), r.now}), recentLines)
	}
}

// freshLines is at most that many of the lines that have just come, or nothing.
func (r *room) freshLines(most int) kit.Element {
	var lines []lobby.Line
	for _, line := range last(r.freshChat, most) {
		if r.since(line.heard) <= freshFor {
			lines = append(lines, line.Line)
		}
	}
	return kit.If(len(lines) > 0, kit.Panel{Child: chatLines("", lines, 3)})
}

// newestLine floats over a screen that has no place for the chat.
func (r *room) newestLine() kit.Element {
	if len(r.freshChat) == 0 {
		return nil
	}
	line := r.freshChat[len(r.freshChat)-1]
	return kit.If(r.since(line.heard) <= freshFor, kit.Panel{Child: chatLines("", []lobby.Line{line.Line}, 2)})
}

// showsChat reports whether a screen has the latest lines on it.
func (r *room) showsChat(s screen) bool {
	switch s.(type) {
	case lobbyScreen, chatScreen, playScreen, pauseScreen, levelUpScreen, sharedLevelUpScreen:
		return true
	}
	return r.composing()
}
