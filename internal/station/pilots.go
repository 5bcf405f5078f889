package station

import (
	"fmt"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/game"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// cockpits are what a Core keeps for the seats that it flies in the latest run.
type cockpits struct {
	places lobby.Places
	// serverPays is true once one of those seats has been a signed-in pilot's.
	serverPays bool
	inputs     [session.Seats]session.Input // by place
	// entered is true once there is no first ship left to wait for. Later ones come in while the run is shown.
	entered bool
	// boarded are the seats whose ships have been seen in this run.
	boarded session.SeatSet

	autopilots [session.Seats]*game.Autopilot
}

// followSeats hears the driver's events before the tracker.
func (c *Core) followSeats(event netplay.Event) {
	switch e := event.(type) {
	case netplay.Opened:
		c.Bank()
		c.pictures, c.boarded = pictures{}, 0
		c.autopilots, c.serverPays, c.entered = [session.Seats]*game.Autopilot{}, false, false
		c.sitAt(e.Places, e.Roster)
	case netplay.Reseated:
		c.Bank() // a ship that has just left is still in the game
		c.sitAt(e.Places, e.Roster)
	}
}

func (c *Core) sitAt(places lobby.Places, roster lobby.Roster) {
	c.places = places
	for seat := range places.Set().All() {
		c.serverPays = c.serverPays || roster.Seats[seat].Account != 0
	}
}

// payee banks the gold of all of the device's ships as one, unless a server keeps it for a signed-in pilot.
func (c *Core) payee(seat uint8) (uint64, bool) {
	return 0, c.started && c.places.Set().Has(seat) && !c.serverPays
}

// keepAssists asks once for the assist of each pilot whose ship came without it: a server sets up a
// signed-in pilot's ship itself, and a saved run has it as it was.
func (c *Core) keepAssists() {
	c.boarded &= c.places.Set()
	for seat := range (c.places.Set() &^ c.boarded).All() {
		if !c.started || !c.Sim.Pilot(seat).Present {
			continue
		}
		c.boarded |= session.SeatsOf(seat)
		place := c.places.Of(seat)
		wished, _ := game.DecodeSetup(c.Status().Locals[place].Setup) // it was made here
		if wished.Assist && !c.Sim.Pilot(seat).Assist {
			_ = c.RequestFor(place, game.SetAssist(seat, true)) // a run under rules 1 has none
		}
	}
}

func (c *Core) steer(seat uint8) session.Input {
	if c.started && len(c.NudgeAt) > 0 && uint(c.Sim.Status().Tick) >= c.NudgeAt[0] {
		c.NudgeAt = c.NudgeAt[1:]
		c.Sim.Nudge()
	}
	place := c.places.Of(seat)
	if place < 0 {
		return session.Input{}
	}
	if !c.Autopilot || !c.started || c.Manual[place] {
		in := c.inputs[place]
		c.inputs[place].Dash, c.inputs[place].Decoy = false, false
		return in
	}
	if c.autopilots[seat] == nil {
		c.autopilots[seat] = game.NewAutopilot(seat)
	}
	autopilot := c.autopilots[seat]
	_, err := c.Hosted()
	autopilot.Host = err == nil && seat == c.places.First()
	if wish, ok := autopilot.Request(c.Sim); ok {
		_ = c.RequestFor(place, wish) // it asks again while it still wants to
	}
	return autopilot.Input(c.Sim)
}

func (c *Core) noteEntry() {
	if !c.started || c.entered {
		return
	}
	awaited := false
	for _, local := range c.Status().Locals {
		if local.Here && !local.Resting && local.Seat != session.NoSeat {
			awaited = true
			c.entered = c.entered || c.Sim.Pilot(local.Seat).Present
		}
	}
	c.entered = c.entered || !awaited
}

// numberedPilots returns further pilots that are like the first, and are called "NAME 2" and so on.
func numberedPilots(first session.Pilot, count int) (others []session.Pilot) {
	for n := 2; n < 2+count; n++ {
		suffix := fmt.Sprint(" ", n)
		others = append(others, session.Pilot{Name: plaintext.Clip(first.Name, plaintext.MaxName-len(suffix)) + suffix, Setup: first.Setup})
	}
	return others
}

// Steer sets what the pilot at a place holds from now on. A press counts once, at the next beat.
func (s *Station) Steer(place int, in session.Input) {
	s.mu.Lock()
	defer s.mu.Unlock()
	in.Dash, in.Decoy = in.Dash || s.inputs[place].Dash, in.Decoy || s.inputs[place].Decoy
	s.inputs[place] = in
}

func (s *Station) takeInputs() [session.Seats]session.Input {
	s.mu.Lock()
	defer s.mu.Unlock()
	inputs := s.inputs
	for place := range s.inputs {
		s.inputs[place].Dash, s.inputs[place].Decoy = false, false
	}
	return inputs
}

// changePilots runs a call on the loop, and has the view show its outcome before it returns.
func (s *Station) changePilots(call func() error) error {
	return s.do(func() error {
		defer s.publish()
		defer s.phones.sweep()
		return call()
	})
}

// AddPilot asks for a seat for one more pilot. View.Locals has the answer, or a netplay.Unseated event.
func (s *Station) AddPilot(pilot session.Pilot) (place int, err error) {
	err = s.changePilots(func() (err error) {
		place, err = s.core.AddPilot(pilot)
		return err
	})
	return place, err
}

// AddOwnPilot is AddPilot for the device's own pilot, who has place 0.
func (s *Station) AddOwnPilot(pilot session.Pilot) error {
	return s.changePilots(func() error { return s.core.AddPilotAt(0, pilot) })
}

// RemovePilot frees one pilot's seat.
func (s *Station) RemovePilot(place int) error {
	return s.changePilots(func() error { return s.core.RemovePilot(place) })
}

// RestPilot parks a pilot's ship, or brings it back.
func (s *Station) RestPilot(place int, resting bool) error {
	return s.changePilots(func() error { return s.core.RestPilot(place, resting) })
}

// WishFor sets one pilot's ready mark, and its name and setup for the next run.
func (s *Station) WishFor(place int, ready bool, pilot session.Pilot) error {
	return s.changePilots(func() error { return s.core.WishFor(place, ready, pilot) })
}

// RequestFor is Request for one of several pilots.
func (s *Station) RequestFor(place int, c session.Command) error {
	return s.do(func() error { return s.core.RequestFor(place, c) })
}
