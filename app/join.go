package app

import (
	"errors"
	"fmt"

	"darkcosmos/app/internal/kit"
	"darkcosmos/discovery"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
)

// errand is one way to ask a host to be let in. A refusal is answered by trying it again, changed.
type errand struct {
	station.JoinOptions
	// name is the room's if it is known, and address the cleaned one.
	name, address string
}

func (u *ui) joinTyped(typed string, guest station.GuestOptions) {
	j := station.JoinOptions{GuestOptions: guest}
	if err := j.Aim(&u.options, typed); err != nil {
		u.printer.Print("error", "", "message", err.Error())
		u.ask("failure", "Can't join", err.Error(), understood)
		return
	}
	j.Rejoin = u.home.lostSeat != 0 && !j.Spectate
	u.join(errand{JoinOptions: j, address: j.Where()})
}

func (u *ui) joinListed(h discovery.Host, spectate bool) {
	guest := station.GuestOptions{Room: h.ID, Spectate: spectate, Rejoin: h.ID == u.home.lostSeat && !spectate}
	e := errand{JoinOptions: station.JoinOptions{GuestOptions: guest}, name: h.Name, address: h.Where()}
	e.AimHost(h)
	if warning := u.home.changed(h); warning != "" {
		u.ask("certificate", "Is this the same host?", warning, cancel, choice{"Join anyway", func() { u.join(e) }})
		return
	}
	u.join(e)
}

func (u *ui) join(e errand) {
	e.OnHostLoss = station.RetryOnLoss
	if err := u.enter(&e, func(o station.Options) (*station.Station, error) { return station.Join(o, e.JoinOptions) }); err != nil {
		u.ask("failure", "Can't join", err.Error(), understood)
	}
}

func (u *ui) connectingPage() kit.Page {
	e, stop := u.room.errand, func() { u.leave(false, false) }
	page := dialog("connecting", "Connecting…", dotted(e.name, e.address), u.busyBar(), kit.Button("Cancel", stop))
	page.Back = stop
	return page
}

// busyBar fills again and again, for a wait of unknown length.
func (u *ui) busyBar() kit.Element {
	const steps = 12
	return kit.Bar{Share: float32(u.now.UnixMilli()/125%(steps+1)) / steps, Color: kit.Accent}
}

// refused says why a join failed, and offers the way past that.
func (u *ui) refused(e errand, err error, warning string) {
	again := func() { u.join(e) }
	rejection, ok := errors.AsType[*station.Rejection](err)
	if !ok && e.ViaRelay() {
		u.ask("failure", "Can't join", err.Error(), choice{"Try again", again}, cancel)
		return
	}
	if !ok {
		u.ask("failure", "Can't join", err.Error(), choice{"Try again", again}, choice{"Find out why", func() { u.openDoctor(e.address) }}, cancel)
		return
	}
	if rejection.SignedIn {
		e.Token = "" // it is remembered now, and an invite code works only once
	}
	switch {
	case len(rejection.Differences) > 0:
		e.Adopt = true
		u.openDifferences(rejection, again)
	case rejection.Reason == lobby.WrongPassword:
		u.askSecret("Password", rejection.Message, warning, func(password string) {
			e.Password = password
			again()
		})
	case rejection.Reason == lobby.BadToken:
		u.askToSignIn(rejection.Message, warning, func(token string) {
			e.Token = token
			again()
		})
	case rejection.Reason == lobby.SeatGone && e.Rejoin:
		u.seat.Leave()
		if e.Room != 0 {
			u.tell("Your seat is no longer kept, so you join as a new pilot.")
		}
		e.Rejoin = false
		again()
	case rejection.Reason == lobby.Full && !e.Spectate:
		e.Spectate = true
		u.ask("refused", "The room is full", rejection.Message, choice{"Watch instead", again}, cancel)
	default:
		u.ask("refused", "Can't join", rejection.Message, understood)
	}
}

// askSecret asks for something that a host wants before it lets this device in.
func (u *ui) askSecret(title, why, warning string, use func(secret string)) {
	u.notices.passing = nil // the warning is shown in place
	u.openPrompt(prompt{id: "password", title: title, text: why, warning: warning, action: "Join", secret: true, done: func(secret string) error {
		if secret == "" {
			return errors.New("Type it first, or cancel.")
		}
		u.post(func() { use(secret) })
		return nil
	}})
}

func (u *ui) openDifferences(rejection *station.Rejection, adopt func()) {
	// The message itself names the first few.
	var all []kit.Element
	if len(rejection.Differences) > 1 {
		for _, d := range rejection.Differences {
			all = append(all, kit.Note(fmt.Sprintf("%s: %s there, %s here", d.Key, d.A, d.B)))
		}
	}
	use := kit.Button("Use the host's settings", func() {
		u.back()
		adopt()
	})
	u.open(func() kit.Page {
		return dialog("differences", "The settings differ", rejection.Message,
			kit.Grid(220, use, kit.Button("Cancel", u.back)), kit.Note("They apply to this room only."), kit.Lines(all...))
	})
}
