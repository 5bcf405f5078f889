package app

import (
	"slices"
	"strings"
	"time"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
)

// chat is the window's side of a room's chat. The lines themselves are in the view.
type chat struct {
	field *kit.Field
	// fresh are the lines that a run still shows.
	fresh []freshLine
}

type freshLine struct {
	lobby.Line
	until time.Time
}

const (
	// recentLines is how many the lobby and a run show.
	recentLines = 4
	freshFor    = 10 * time.Second
)

func (c *chat) hear(line station.Chat, now time.Time) {
	if !line.Earlier {
		c.fresh = last(append(c.fresh, freshLine{lobby.Line(line), now.Add(freshFor)}), recentLines)
	}
}

func last[T any](all []T, n int) []T { return all[max(0, len(all)-n):] }

func chatLine(line lobby.Line) kit.Text {
	return kit.Body(shortName(line.From) + ": " + line.Text).Sized(15).In(tint(line.Seat))
}

func (c *chat) freshLines(now time.Time) kit.Element {
	c.fresh = slices.DeleteFunc(c.fresh, func(l freshLine) bool { return now.After(l.until) })
	var lines []kit.Element
	for _, l := range c.fresh {
		lines = append(lines, chatLine(l.Line).Clipped(3))
	}
	return kit.If(len(lines) > 0, kit.Panel{Child: kit.Lines(lines...)})
}

func (u *ui) lobbyChat() kit.Element {
	lines := []kit.Element{kit.Note(when(len(u.room.view.Chat) == 0, "Nobody has said anything yet."))}
	for _, line := range last(u.room.view.Chat, recentLines) {
		lines = append(lines, chatLine(line).Clipped(1))
	}
	return kit.Column(kit.Control{ID: "history", Child: kit.Lines(lines...), Press: u.opener(u.chatPage)}, u.chatEntry())
}

func (u *ui) chatEntry() kit.Element {
	if u.couch() {
		return kit.Button("Say something", u.promptForChat).As("chat")
	}
	return u.room.chat.field
}

// chatPage is all the lines that the room keeps.
func (u *ui) chatPage() kit.Page {
	lines := []kit.Element{kit.Note(when(len(u.room.view.Chat) == 0, "Nobody has said anything yet."))}
	for _, line := range u.room.view.Chat {
		lines = append(lines, chatLine(line))
	}
	page := u.sheet("chat", "Chat", listWidth, kit.Panel{Child: kit.Lines(lines...)}, u.chatEntry())
	page.Focus, page.Anchor = "chat", kit.Bottom
	return page
}

// openRunChat takes one line, and goes back to flying.
func (u *ui) openRunChat() {
	if u.couch() {
		u.promptForChat()
		return
	}
	u.open(func() kit.Page {
		lines := []kit.Element{kit.Note("Enter sends, and Escape cancels. The run goes on.")}
		for _, line := range last(u.room.view.Chat, 2*recentLines) {
			lines = append(lines, chatLine(line).Clipped(2))
		}
		return kit.Page{ID: "say", Width: 440, Anchor: kit.Bottom, Body: kit.Column(kit.Panel{Child: kit.Lines(lines...)}, u.room.chat.field)}
	})
}

func (u *ui) sayTyped() {
	field, inRun := u.room.chat.field, u.stage.Page().ID == "say"
	switch blank := strings.TrimSpace(field.Text()) == ""; {
	case blank && inRun:
		u.back()
	case blank:
		u.promptForChat()
	case u.try(u.room.node.Say(field.Text())):
		if field.SetText(""); inRun {
			u.back()
		}
	}
}

func (u *ui) promptForChat() {
	u.openPrompt(prompt{id: "message", title: "Say something", action: "Send", keys: true, done: u.room.node.Say})
}
