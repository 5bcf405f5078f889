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
	return page
}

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

// sayScreen takes one line, and goes back to flying.
type sayScreen struct{ room *room }

func (s sayScreen) page() kit.Page {
	lines := chatLines("Enter sends, and Escape cancels. The run goes on.", last(s.room.view.Chat, 2*recentLines), 2)
	return kit.Page{ID: "say", Width: 440, Anchor: kit.Bottom, Body: kit.Column(kit.Panel{Child: lines}, s.room.chatField)}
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

func (r *room) freshLines() kit.Element {
	var lines []lobby.Line
	for _, line := range r.freshChat {
		if r.since(line.heard) <= freshFor {
			lines = append(lines, line.Line)
		}
	}
	return kit.If(len(lines) > 0, kit.Panel{Child: chatLines("", lines, 3)})
}

// sayTyped is what Enter does in the chat's field.
func (r *room) sayTyped() {
	_, inRun := r.nav.top().(sayScreen)
	switch text := r.chatField.Text; {
	case blank(text) && inRun:
		r.nav.back()
	case blank(text):
		r.promptForChat()
	case r.try(r.node.Say(text)):
		r.chatField.Text = ""
		if inRun {
			r.nav.back()
		}
	}
}

func (r *room) promptForChat() {
	r.nav.prompt(prompt{id: "message", title: "Say something", action: "Send", keys: true, done: r.node.Say})
}
