package station

import (
	"testing"
	"time"

	"darkcosmos/internal/game"
	"darkcosmos/netplay"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// duel is a host and a guest that make pictures, and read between their beats as real devices do.
type duel struct {
	*world
	host, guest *device
}

func newDuel(t testing.TB, seed uint64, link transport.Link, sets ...string) *duel {
	w := newWorld(t, seed, link, sets...)
	w.pollEvery, w.pictures = time.Millisecond, true
	host := w.host(netplay.RoomOptions{StartWith: 2})
	return &duel{w, host, w.join("a", host, netplay.GuestOptions{})}
}

func (d *duel) flying() bool { return d.guest.started }
func (d *duel) over() bool   { return d.host.Result != nil }

func (d *duel) shown() (*game.Sim, game.Pose) {
	sim := &d.guest.predictor.Sim
	return sim, sim.Pilot(1).Pose
}

func (d *duel) truth() (*game.Sim, session.Row) { return d.host.Sim, d.host.Status().Last }
