//go:build !js

package station

import (
	"crypto/rand"
	"sync/atomic"
	"time"

	"darkcosmos/internal/controller"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/game"
	"darkcosmos/internal/websock/socket"
	"darkcosmos/netplay"
	"darkcosmos/session"
)

// controllers are the phones that are a station's gamepads. It is the controller.Device of its own hub.
// Only serve, readShop and close may be called off the loop.
type controllers struct {
	station  *Station
	listener *controller.Listener
	hub      *controller.Hub
	shop     atomic.Pointer[shop]
	// state is good while fresh, so that a beat asks the driver once or twice.
	state controller.State
	fresh bool
}

// shop is what the device's profile gives its pilots.
type shop struct {
	setup game.Setup
	hulls [game.HullCount]bool
}

func newControllers(s *Station) *controllers {
	c := &controllers{station: s, listener: controller.NewListener()}
	c.hub = controller.NewHub(c, rand.Reader)
	c.shop.Store(&shop{})
	return c
}

func (c *controllers) serve(ws *socket.Socket, machine string) {
	c.readShop()
	c.listener.Serve(ws, machine)
}

// readShop waits for the disk. The profile is the one source that every purchase reaches, also another copy's.
func (c *controllers) readShop() {
	s := c.station
	owned, err := profile.Open(s.options.DataDir).Load()
	if err != nil {
		s.loop.Post(func() { s.disk.notice(err) })
	}
	now := shop{setup: owned.Setup()}
	for _, hull := range owned.Hulls() {
		now.hulls[hull] = true
	}
	c.shop.Store(&now)
}

// steer puts the phones' newest inputs at their places, just before the beat that uses them.
func (c *controllers) steer(now time.Duration, inputs *[session.Seats]session.Input) {
	for link := c.listener.Accept(); link != nil; link = c.listener.Accept() {
		c.hub.Connect(now, link)
	}
	c.fresh = false
	c.hub.Steer(now, inputs)
}

func (c *controllers) show(now time.Duration) {
	c.fresh = false
	c.hub.Show(now)
}

func (c *controllers) sweep() {
	c.fresh = false
	c.hub.Sweep()
}

func (c *controllers) hear(event Event) {
	if e, unseated := event.(netplay.Unseated); unseated {
		c.hub.Unseated(e.Place, e.Why)
	}
}

func (c *controllers) places() [session.Seats]bool { return c.hub.Places() }

// close follows the loop's end, and waits for the phones to be told.
func (c *controllers) close(cause error) {
	c.hub.Close(cause)
	c.listener.Close()
}

func (c *controllers) State() *controller.State {
	if c.fresh {
		return &c.state
	}
	core, owned := &c.station.core, c.shop.Load()
	status := core.Status()
	c.fresh, c.state = true, controller.State{
		Phase: status.Phase, Roster: status.Roster, Searching: status.Searching, Sim: core.Sim, Last: status.Last,
		Setup: owned.setup, Hulls: owned.hulls, Menus: c.station.menus.areLet(),
	}
	for place, local := range status.Locals {
		c.state.Places[place] = controller.Place{Here: local.Here, Seat: local.Seat}
	}
	return &c.state
}

// changing returns the Core for a call that outdates the state.
func (c *controllers) changing() *Core {
	c.fresh = false
	return &c.station.core
}

func (c *controllers) AddPilot(pilot session.Pilot) (int, error) { return c.changing().AddPilot(pilot) }
func (c *controllers) RemovePilot(place int) error               { return c.changing().RemovePilot(place) }
func (c *controllers) RestPilot(place int, resting bool) error {
	return c.changing().RestPilot(place, resting)
}
func (c *controllers) PressKey(key string) { c.station.menus.press(MenuKey(key)) }

func (c *controllers) WishFor(place int, ready bool, pilot session.Pilot) error {
	return c.changing().WishFor(place, ready, pilot)
}

func (c *controllers) RequestFor(place int, command session.Command) error {
	return c.changing().RequestFor(place, command)
}
