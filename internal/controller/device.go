package controller

import (
	"darkcosmos/internal/game"
	"darkcosmos/lobby"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// Device is what a Hub needs of the station whose pilots the phones are. Its errors are whole sentences.
type Device interface {
	// State is valid until the next call of any method.
	State() *State
	AddPilot(pilot session.Pilot) (place int, err error)
	RemovePilot(place int) error
	RestPilot(place int, resting bool) error
	WishFor(place int, ready bool, pilot session.Pilot) error
	RequestFor(place int, c session.Command) error
	// PressKey works the device's menus, with one of Keys.
	PressKey(key string)
}

// Keys are what a phone can press in the device's menus, named as in the settings.
var Keys = []string{"Up", "Down", "Left", "Right", "Return", "Escape"}

// State is where the device stands.
type State struct {
	Phase  netplay.Phase
	Roster lobby.Roster
	// Searching is true while the device has lost its host.
	Searching bool
	Places    [session.Seats]Place
	// Sim and Last are the latest run's. Sim is nil before the first.
	Sim  *game.Sim
	Last session.Row
	// Setup is what the device's shop gives each of its pilots, and Hulls marks those that it owns.
	Setup game.Setup
	Hulls [game.HullCount]bool
	// Menus lets phones work the device's menus.
	Menus bool
}

// Place is one of the device's own pilots.
type Place struct {
	Here bool
	// Seat is session.NoSeat until the host has answered.
	Seat uint8
}

// Link is the connection to one page. None of its methods waits.
type Link interface {
	// Machine is the address that it comes from.
	Machine() string
	// Receive returns the next message, or nil. open is false once the link has ended and all is read.
	Receive() (message []byte, open bool)
	// Send replaces any message that is still unsent.
	Send(message []byte)
	// Close ends the link after the message that was sent last.
	Close()
}
