package app

import (
	"cmp"
	"errors"
	"fmt"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/datadir/secrets"
	"darkcosmos/netplay"
)

// signInPrompt takes an invite code from the number keys, or a pasted token.
func signInPrompt(why string, use func(token string)) prompt {
	var token string
	help := kit.Note("Type the invite code, or paste a token. This device remembers it.")
	return prompt{
		id: "sign-in", title: "Sign in", text: why, action: "Sign in", numeric: true,
		preview: func(string) kit.Element { return help },
		done: func(text string) (err error) {
			token, err = secrets.CleanToken(text)
			return either(token == "", cmp.Or(err, errors.New("Type or paste it first, or cancel.")), nil)
		},
		next: func(string) { use(token) },
	}
}

// serverButtons are for the lobby of a dedicated server, and nothing elsewhere.
func (l lobbyScreen) serverButtons() kit.Element {
	view := &l.room.view
	own, other := kit.Button("Open my own room", l.askForOwnRoom), kit.Button("Switch pilot", l.switchPilot)
	return kit.If(view.Account != nil, kit.Column(own, kit.If(signedIn(view), other)))
}

func (l lobbyScreen) switchPilot() {
	l.room.notices.passing = nil
	l.nav.prompt(signInPrompt("You are signed in as "+l.room.view.Account.Pilot.Name+".", func(token string) {
		l.room.moveOn(netplay.GuestOptions{Token: token})
	}))
}

func (l lobbyScreen) askForOwnRoom() {
	view := &l.room.view
	suggestion := plaintext.Clip(view.Roster.Seats[view.Seat].Name+"'s room", plaintext.MaxName)
	var name string
	password := prompt{
		id: "own-password", title: "Room password", text: "Friends must give it. Leave it empty for none.", action: "Open",
		next: func(password string) { l.room.moveOn(netplay.GuestOptions{Open: name, Password: password}) },
	}
	l.nav.prompt(prompt{
		id: "own-room", title: "Your own room", text: "You run it, and friends find it in their list under this name.",
		action: "Next", initial: suggestion, next: func(string) { l.nav.prompt(password) },
		done: func(text string) error {
			name = cmp.Or(plaintext.Clean(text), suggestion)
			if name != plaintext.Clip(name, plaintext.MaxName) {
				return fmt.Errorf("A name can have %d characters at most.", plaintext.MaxName)
			}
			return nil
		},
	})
}

// moveOn leaves the room, and joins the same server again in another way.
func (r *room) moveOn(guest netplay.GuestOptions) {
	if r.view.Phase == netplay.Gone {
		return // the room ended while the question was open
	}
	next := *r.joined
	next.GuestOptions, next.name, next.RoomNumber = guest, guest.Open, 0
	r.next = &next
	r.leave()
}
