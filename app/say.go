package app

import (
	"fmt"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
)

// The room's chatField holds the one draft. Every screen that takes a line edits that, so the draft outlives them
// all, and goes only when it is sent or cancelled.

// quickPhrases spare a remote or a gamepad the on-screen keyboard.
var quickPhrases = map[base][]string{
	inLobby: {"Hello!", "Ready when you are", "One moment", "Let's go!", "Yes", "No", "Thanks!", "Good game", "Again?"},
	flying:  {"Help!", "Follow me", "On my way", "Stay together", "Yes", "No", "Thanks!", "One moment", "Nice one!"},
}

// sayScreen takes one line during a run, and goes back to what it covers.
type sayScreen struct{ room *room }

func (s sayScreen) page() kit.Page {
	r := s.room
	note := "Enter sends, and Escape cancels." + when(r.view.Last.Pause == 0, " The run goes on.")
	lines := kit.Lines(chatLines(note, last(r.view.Chat, 2*recentLines), 2), r.choiceReminder())
	body := kit.Column(kit.Panel{Child: lines}, r.chatField)
	return kit.Page{ID: "say", Width: 440, Anchor: kit.Bottom, Back: r.cancelChat, Body: body}
}

// choiceReminder tells of the level-up or portal that waits behind a draft, or is nothing.
func (r *room) choiceReminder() kit.Element {
	if r.nav.base != flying {
		return nil
	}
	var text string
	if offer, ok := r.offer(); ok {
		text = fmt.Sprintf("Level up! Send or cancel, and pick within %d s.", offer.SecondsLeft)
	} else if portal := r.view.Sim.Portal(); r.view.Leading && portal.Stage == game.PortalChoosing {
		text = fmt.Sprintf("Send or cancel, and choose the next arena within %d s.", portal.SecondsLeft)
	}
	return kit.If(text != "", kit.Strong(text).Sized(15).In(kit.Gold))
}

// openChat is what the chat's key does during a run.
func (r *room) openChat() {
	if r.nav.input.couch() {
		r.promptForChat()
	} else {
		r.nav.open(sayScreen{r})
	}
}

// chatKey opens the chat on its key, and reports whether it did.
func (r *room) chatKey(key kit.Key) bool {
	if string(key) != r.nav.input.prefs.Keys.Chat {
		return false
	}
	r.openChat()
	return true
}

func (r *room) promptForChat() {
	r.nav.prompt(prompt{
		id: "message", title: "Say something", action: "Send", draft: r.chatField, picks: quickPhrases[r.nav.base],
		preview: func(string) kit.Element {
			return kit.Lines(chatLines("", last(r.view.Chat, 1), 1), r.choiceReminder())
		},
	})
}

// composing reports whether the screen on top is there only to take a line.
func (r *room) composing() bool {
	switch top := r.nav.top().(type) {
	case sayScreen:
		return true
	case *promptScreen:
		return top.draft == r.chatField
	}
	return false
}

// sayTyped is what Enter does in the chat's field.
func (r *room) sayTyped() {
	_, saying := r.nav.top().(sayScreen)
	switch text := r.chatField.Text; {
	case blank(text) && saying:
		r.cancelChat()
	case blank(text) && r.composing():
		r.notices.tell("Pick a phrase, or type a line first.")
	case blank(text):
		r.promptForChat()
	case r.try(r.node.Say(text)):
		r.cancelChat()
	}
}

// cancelChat empties the draft, and closes a screen that was only there for it.
func (r *room) cancelChat() {
	r.chatField.Text = ""
	if r.composing() {
		r.nav.back()
	}
}

// typingIn reports whether the focus is in the chat's field on the page that is shown.
func (r *room) typingIn() bool {
	placed := r.nav.input.stage.Placed()
	focused := placed.Find(placed.Focus)
	return focused != nil && focused.Field == r.chatField
}

// closeMenus clears the screen for the run. A line that is being written stays in front, since its next keys
// would otherwise steer the ship or pick an upgrade.
func (r *room) closeMenus() {
	top, composing := r.nav.top(), r.composing()
	_, reading := top.(chatScreen)
	typing := reading && r.typingIn()
	r.nav.closeAll()
	switch {
	case composing:
		r.nav.open(top)
	case typing:
		r.nav.open(sayScreen{r})
	}
}

// noteDraft keeps track of a line that is being written in the lobby, since the run may start at any time.
func (r *room) noteDraft() {
	if r.nav.base == inLobby {
		r.drafting = (r.typingIn() || r.composing()) && !blank(r.chatField.Text)
	}
}

// resumeDraft lets that line be finished in the run.
func (r *room) resumeDraft() {
	if r.drafting {
		r.drafting = false
		r.openChat()
	}
}
