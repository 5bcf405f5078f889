package app

import (
	"cmp"
	"errors"
	"fmt"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
)

// onServer is what a stay in a dedicated server's room adds.
type onServer struct {
	// account is the latest that was shown, and progress its content.
	account  *lobby.Account
	progress profile.Profile
	// next is where to go once this room is left.
	next *errand
}

// signedIn reports whether a server keeps the pilot's gold, purchases and run.
func signedIn(view *station.View) bool { return view.Account != nil && view.Account.ID != 0 }

// followAccount puts the server's profile in the place of the device's, which leaving brings back.
func (u *ui) followAccount() {
	r := u.room
	if !signedIn(&r.view) {
		return
	}
	if account := r.view.Account; account != r.server.account {
		var err error
		r.server.account = account
		if r.server.progress, err = profile.Decode(account.Progress); err != nil {
			u.tell(fmt.Sprintf("Your gold and purchases on this server can't be shown: %v.", err))
		}
		if account.Note != "" {
			u.tell(sentence(account.Note))
		}
	}
	u.profile = r.server.progress
}

// goldPlace follows a sum of gold.
func (u *ui) goldPlace() string {
	return when(u.room != nil && signedIn(&u.room.view), " on this server")
}

// orderFromServer buys or chooses an item there, if that is where the pilot's gold is.
func (u *ui) orderFromServer(item profile.Item, chosen func()) bool {
	if u.room == nil || !signedIn(&u.room.view) {
		return false
	}
	order := profile.Order{Item: item.ID, Level: item.Level + 1}
	if item.Kind == profile.HullItem {
		order.Level = 1
	}
	if u.try(u.room.node.Order(order)) && item.Kind == profile.HullItem && item.Price <= u.profile.Gold {
		chosen()
	}
	return true
}

// askToSignIn takes an invite code from the number keys, or a pasted token.
func (u *ui) askToSignIn(why, warning string, use func(token string)) {
	u.notices.passing = nil // the warning is shown in place
	u.openPrompt(prompt{
		id: "sign-in", title: "Sign in", text: why, warning: warning, action: "Sign in", numeric: true,
		preview: func(string) kit.Element {
			return kit.Note("Type the invite code, or paste a token. This device remembers it.")
		},
		done: func(text string) error {
			token, err := station.CleanToken(text)
			if token == "" {
				return cmp.Or(err, errors.New("Type or paste it first, or cancel."))
			}
			u.post(func() { use(token) })
			return nil
		},
	})
}

// serverButtons are for the lobby of a dedicated server, and nothing elsewhere.
func (u *ui) serverButtons() kit.Element {
	view := &u.room.view
	if view.Account == nil {
		return nil
	}
	switchPilot := func() {
		u.askToSignIn("You are signed in as "+view.Account.Pilot.Name+".", "", func(token string) { u.moveOn(station.GuestOptions{Token: token}) })
	}
	return kit.Column(kit.Button("Open my own room", u.askForOwnRoom), kit.If(signedIn(view), kit.Button("Switch pilot", switchPilot)))
}

func (u *ui) askForOwnRoom() {
	view := &u.room.view
	suggestion := plaintext.Clip(view.Roster.Seats[view.Seat].Name+"'s room", plaintext.MaxName)
	askPassword := func(name string) {
		u.openPrompt(prompt{id: "own-password", title: "Room password", text: "Friends must give it. Leave it empty for none.", action: "Open", done: func(password string) error {
			u.post(func() { u.moveOn(station.GuestOptions{Open: name, Password: password}) })
			return nil
		}})
	}
	u.openPrompt(prompt{id: "own-room", title: "Your own room", text: "Friends find it in their list under this name.", action: "Next", initial: suggestion,
		done: func(text string) error {
			name := cmp.Or(plaintext.Clean(text), suggestion)
			if name != plaintext.Clip(name, plaintext.MaxName) {
				return fmt.Errorf("A name can have %d characters at most.", plaintext.MaxName)
			}
			u.post(func() { askPassword(name) })
			return nil
		}})
}

// moveOn leaves the room, and joins the same server again in another way.
func (u *ui) moveOn(guest station.GuestOptions) {
	r := u.room
	if r == nil {
		return // the room ended while the question was open
	}
	next := *r.errand
	guest.Adopt = next.Adopt
	next.GuestOptions, next.name = guest, guest.Open
	r.server.next = &next
	u.leave(false, false)
}
