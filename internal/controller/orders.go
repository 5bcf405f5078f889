package controller

import (
	"errors"
	"slices"
	"time"

	"darkcosmos/internal/game"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

var (
	errUnknown = errors.New("there is no such order")
	errHasty   = errors.New("That was too many presses at once. Try again.")
	errHull    = errors.New("That hull is locked. Buy it in the host's shop.")
	errMenus   = errors.New("The host has not let controllers work its menus.")
)

// obey carries out a message from a pilot's own phone.
func (h *Hub) obey(now time.Duration, p *pilot, o order) {
	switch o.Do {
	case "stick":
		stick := session.Quantize(o.X, o.Y, 0, 0)
		p.input.Moving, p.input.Move = stick.Moving, stick.Move
	case "dash":
		p.input.Dash = true
	case "decoy":
		p.input.Decoy = true
	case "leave":
		h.remove(p, endLeft)
	default:
		err := errHasty
		if p.orders.AllowN(clock(now), 1) {
			err = h.passOn(p, o)
		}
		if errors.Is(err, errUnknown) {
			h.hangUp(p.phone, endGarbled)
		} else if err != nil {
			p.note, p.noteUntil = sentence(err.Error()), now+noteLasts
		}
	}
}

// passOn hands the device an order that is no input.
func (h *Hub) passOn(p *pilot, o order) error {
	state := h.device.State()
	seat, ready := state.Places[p.place].Seat, state.member(p.place).Ready
	switch o.Do {
	case "drones":
		return h.device.RequestFor(p.place, game.DeployDrones(seat))
	case "pick":
		return h.device.RequestFor(p.place, game.Pick(seat, o.Roll, o.Choice))
	case "reroll":
		return h.device.RequestFor(p.place, game.Reroll(seat, o.Roll))
	case "assist":
		p.assist = o.Assist // attend passes it on for the next run
		if state.Phase != netplay.Flying {
			return nil
		}
		return h.device.RequestFor(p.place, game.SetAssist(seat, o.Assist))
	case "pause":
		return h.device.RequestFor(p.place, session.Command{Pilot: seat, Kind: session.KindPause})
	case "resume":
		return h.device.RequestFor(p.place, session.Command{Pilot: seat, Kind: session.KindResume})
	case "ready":
		return h.wish(p, o.Ready, p.name, p.setup.Hull)
	case "name":
		return h.wish(p, ready, cleanName(o.Name), p.setup.Hull)
	case "hull":
		if !state.owns(o.Hull) {
			return errHull
		}
		return h.wish(p, ready, p.name, o.Hull)
	case "key":
		if !slices.Contains(Keys, o.Key) {
			return errUnknown
		}
		if !state.Menus {
			return errMenus
		}
		h.device.PressKey(o.Key)
		return nil
	}
	return errUnknown
}

func (h *Hub) wish(p *pilot, ready bool, name string, hull game.Hull) error {
	setup := p.fitted(h.device.State().Setup, hull)
	if err := h.device.WishFor(p.place, ready, session.Pilot{Name: name, Setup: setup.Encode()}); err != nil {
		return err
	}
	p.name, p.setup = name, setup
	return nil
}

// fitted is the device's setup with the pilot's own choices.
func (p *pilot) fitted(setup game.Setup, hull game.Hull) game.Setup {
	setup.Hull, setup.Assist = hull, p.assist
	return setup
}
