package netplay

import (
	"errors"
	"fmt"

	"darkcosmos/lobby"
	"darkcosmos/session"
)

// Local is one of the device's own pilots.
type Local struct {
	lobby.Local
	// Seat is session.NoSeat until the host has answered.
	Seat uint8
}

// ownPilots is what a lobby.Host and a lobby.Client both know of the device's pilots.
type ownPilots interface {
	Locals() lobby.Locals
	Places() lobby.Places
	Owns(lobby.Member) bool
	Roster() lobby.Roster
	SetReady(place int, ready bool)
}

var errNoPilot = errors.New("That pilot has left.")

func localsOf(own ownPilots) (locals [session.Seats]Local) {
	places := own.Places()
	for place, local := range own.Locals() {
		locals[place] = Local{Local: local, Seat: places[place]}
	}
	return locals
}

func (p *Player) own() (ownPilots, error) {
	switch {
	case p.gone():
	case p.room != nil:
		return p.room.lobby, nil
	case p.guest.lobby != nil:
		return p.guest.lobby, nil
	}
	return nil, ErrNotInRoom
}

// arrange changes the device's pilots. A guest that has lost its link tells the next host.
func (p *Player) arrange(change func(*lobby.Locals) error) error {
	own, err := p.own()
	if err != nil {
		return err
	}
	locals := own.Locals()
	if err := change(&locals); err != nil {
		return err
	}
	if p.guest != nil {
		p.guest.lobby.Arrange(locals)
		return nil
	}
	err = p.room.lobby.Arrange(p.now, locals)
	p.room.dispatch()
	return err
}

// AddPilot asks for a seat for one more pilot on this device, in the lobby or in a run, and returns
// its place. A ship that waits for this device under that name is the pilot's again. A host's refusal
// is the error, and a guest hears it as Unseated.
func (p *Player) AddPilot(pilot session.Pilot) (place int, err error) {
	own, err := p.own()
	if err != nil {
		return 0, err
	}
	// Place 0 is the last to be given away, since it stands for the device's own pilot.
	for _, place := range []int{1, 2, 3, 0} {
		if !own.Locals()[place].Here {
			return place, p.AddPilotAt(place, pilot)
		}
	}
	return 0, &lobby.Refusal{Reason: lobby.Full, Text: fmt.Sprintf(
		"No seat is free for %s: that would make %d pilots, and the room has %d seats.", pilot.Name, session.Seats+1, session.Seats)}
}

// AddPilotAt is AddPilot for a free place of the caller's choice.
func (p *Player) AddPilotAt(place int, pilot session.Pilot) error {
	return p.arrange(func(locals *lobby.Locals) error {
		if locals[place].Here {
			return fmt.Errorf("%s is flying there already.", locals[place].Name)
		}
		locals[place] = lobby.Local{Pilot: pilot, Here: true}
		return p.device.Rules.CheckSetup(pilot.Setup)
	})
}

func (p *Player) changePilot(place int, change func(*lobby.Local)) error {
	return p.arrange(func(locals *lobby.Locals) error {
		if !locals[place].Here {
			return errNoPilot
		}
		change(&locals[place])
		return nil
	})
}

// RemovePilot frees one pilot's seat. A device with none left stays, and watches.
func (p *Player) RemovePilot(place int) error {
	return p.changePilot(place, func(l *lobby.Local) { *l = lobby.Local{} })
}

// RestPilot parks a pilot's ship and keeps its seat for as long as the device is in the room, or brings it back.
func (p *Player) RestPilot(place int, resting bool) error {
	return p.changePilot(place, func(l *lobby.Local) { l.Resting = resting })
}

// WishFor sets one pilot's ready mark, and its name and setup for the next run.
func (p *Player) WishFor(place int, ready bool, pilot session.Pilot) error {
	if p.guest != nil && !p.guest.linked() {
		return ErrNotInRoom
	}
	if err := p.changePilot(place, func(l *lobby.Local) { l.Pilot = pilot }); err != nil {
		return err
	}
	own, _ := p.own() // the change has found it
	own.SetReady(place, ready)
	return nil
}

// RequestFor is Request for one of several pilots.
func (p *Player) RequestFor(place int, c session.Command) error {
	own, err := p.own()
	if err != nil {
		return err
	}
	c.Pilot = own.Places()[place]
	if c.Pilot == session.NoSeat {
		return errNoPilot
	}
	return p.request(c)
}
