package app

import (
	"errors"
	"fmt"

	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
)

// wallet is the pilot's gold and purchases: the device's own, or a server's while signed in there.
type wallet struct {
	profile.Profile
	store    profile.Store
	notices  *notices
	onServer bool
	// account is the latest that a server has sent.
	account *lobby.Account
	// behind is true while the disk refuses gold that has been earned.
	behind bool
}

func openWallet(dataDir string, notices *notices) *wallet {
	w := &wallet{store: profile.Open(dataDir), notices: notices}
	w.load()
	return w
}

func (w *wallet) load() {
	own, err := w.store.Load()
	w.notices.problem(err)
	if !w.onServer {
		w.Profile = own
	}
}

// signedIn reports whether a server keeps the pilot's gold, purchases and run.
func signedIn(view *station.View) bool { return view.Account != nil && view.Account.ID != 0 }

// follow takes in gold that was saved late, and puts a server's profile in the place of the device's.
func (w *wallet) follow(view *station.View) {
	w.onServer = signedIn(view)
	if w.behind && view.UnsavedGold == "" {
		w.load()
	}
	w.behind = view.UnsavedGold != ""
	if !w.onServer || view.Account == w.account {
		return
	}
	w.account = view.Account
	var err error
	if w.Profile, err = profile.Decode(w.account.Progress); err != nil {
		w.notices.tell(fmt.Sprintf("Your gold and purchases on this server can't be shown: %v.", err))
	}
	if w.account.Note != "" {
		w.notices.tell(sentence(w.account.Note))
	}
}

// update takes the result of a change to the device's profile, and reports whether it was made.
func (w *wallet) update(changed profile.Profile, err error) bool {
	if aside, ok := errors.AsType[*datafile.SetAsideError](err); ok {
		w.notices.problem(aside)
	}
	if !w.notices.try(err) {
		w.load()
		return false
	}
	w.Profile = changed
	return true
}

func (w *wallet) goldText() string {
	return fmt.Sprint(w.Gold, " gold", when(w.onServer, " on this server"))
}
