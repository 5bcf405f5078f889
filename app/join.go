package app

import (
	"errors"

	"darkcosmos/discovery"
	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/command/report"
	"darkcosmos/internal/datadir/settings"
	"darkcosmos/internal/station"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
)

// maxButtonName is how many characters of a host's name fit on a button.
const maxButtonName = 20

// joinRequest is one way to ask a host to be let in. A refusal is answered by trying it again, changed.
type joinRequest struct {
	station.JoinOptions
	// name is the room's if it is known, and address the cleaned one.
	name, address string
	// typed is what the player typed or opened, if anything.
	typed string
}

// joiner makes the requests, and asks the player what a refusal calls for.
type joiner struct {
	nav     *navigator
	notices *notices
	hosts   *hostList
	seat    settings.Seat
	printer *report.Printer
	enter   func(joinRequest)
	// retype puts what failed to join in the home screen's field, where Enter tries it again.
	retype func(typed string)
}

func (j *joiner) joinTyped(typed string, guest netplay.GuestOptions) {
	aimed := station.JoinOptions{GuestOptions: guest}
	if err := aimed.Aim(j.hosts.options, typed); err != nil {
		j.printer.Print("error", "", "message", err.Error())
		j.retype(typed)
		j.nav.fail("Can't join", err.Error())
		return
	}
	aimed.Rejoin = j.hosts.lostSeat != 0 && !aimed.Spectate
	aimed.Offers = true
	j.enter(joinRequest{JoinOptions: aimed, address: aimed.Where(), typed: typed})
}

func (j *joiner) joinListed(h discovery.Host, spectate bool) {
	r := joinRequest{name: h.Name, address: h.Where()}
	r.GuestOptions = netplay.GuestOptions{Room: h.ID, Spectate: spectate, Rejoin: h.ID == j.hosts.lostSeat && !spectate}
	r.Offers = true
	r.AimHost(h)
	if warning := j.hosts.changed(h); warning != "" {
		j.nav.ask("certificate", "Is this the same host?", warning, cancel, choice{"Join anyway", func() { j.enter(r) }})
		return
	}
	j.enter(r)
}

// refused says why a join failed, and offers the way past that.
func (j *joiner) refused(r joinRequest, err error, warning string) {
	j.retype(r.typed)
	again := func() { j.enter(r) }
	rejection, ok := errors.AsType[*netplay.Rejection](err)
	if !ok {
		choices := []choice{{"Try again", again}}
		if miss, ok := errors.AsType[*station.NearMiss](err); ok {
			label := either(r.Spectate, "Watch ", "Join ") + plaintext.Clip(miss.Meant.Name, maxButtonName)
			choices = append([]choice{{label, func() { j.joinListed(miss.Meant, r.Spectate) }}}, choices...)
		}
		if !r.ViaRelay() {
			choices = append(choices, choice{"Find out why", func() { openDoctor(j.nav, j.hosts.options, r.address) }})
		}
		j.nav.ask("failure", "Can't join", err.Error(), append(choices, cancel)...)
		return
	}
	if rejection.SignedIn {
		r.Token = "" // it is remembered now, and an invite code works only once
	}
	askFor := func(secret *string, ask func(why string, use func(string)) prompt) {
		p := ask(rejection.Message, func(typed string) {
			*secret = typed
			again()
		})
		p.warning, j.notices.passing = warning, nil // it is shown in place of its toast
		j.nav.prompt(p)
	}
	switch differences, _ := errors.AsType[station.Differences](err); {
	case len(differences) > 0:
		r.AdoptContent = true
		j.askToAdopt(r, differences, again)
	case rejection.Reason == lobby.WrongPassword:
		askFor(&r.Password, passwordPrompt)
	case rejection.Reason == lobby.BadToken:
		askFor(&r.Token, signInPrompt)
	case rejection.Reason == lobby.SeatGone && r.Rejoin:
		j.seat.Leave()
		if r.Room != 0 {
			j.notices.tell("Your seat is no longer kept, so you join as a new pilot.")
		}
		r.Rejoin = false
		again()
	case rejection.Reason == lobby.ShipsWait:
		j.offerShips(r, rejection.Ships)
	case rejection.Reason == lobby.Declined:
		j.nav.ask("refused", "The host keeps that ship", "You can still fly a new one, if a seat is free.",
			j.asNewPilot(r), cancel)
	case rejection.Reason == lobby.Full && !r.Spectate:
		r.Spectate, r.Claim = true, ""
		j.nav.ask("refused", "The room is full", rejection.Message, choice{"Watch instead", again}, cancel)
	default:
		j.nav.ask("refused", "Can't join", rejection.Message, choice{"Try again", again}, cancel)
	}
}

func passwordPrompt(why string, use func(password string)) prompt {
	return prompt{
		id: "password", title: "Password", text: why, action: "Join", secret: true, next: use,
		done: func(typed string) error { return either(typed == "", errors.New("Type it first, or cancel."), nil) },
	}
}
