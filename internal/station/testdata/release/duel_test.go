package netplay

// BenchmarkFeelOfTheRelease puts this file and fairness_test.go into release 1.0.0's internal/netplay.

import (
	"testing"
	"time"

	"darkcosmos/internal/game"
	"darkcosmos/session"
	"darkcosmos/transport"
)

type duel struct {
	*world
	host, guest *device
}

func newDuel(t testing.TB, seed uint64, link transport.Link, sets ...string) *duel {
	w := newWorld(t, seed, link, sets...)
	w.pollEvery = time.Millisecond
	host := w.host(RoomOptions{StartWith: 2})
	return &duel{w, host, w.join("a", host, GuestOptions{})}
}

func (d *duel) flying() bool { return d.guest.flight() != nil }

func (d *duel) over() bool {
	sim, row := d.truth()
	return sim != nil && row.End != session.Running
}

func (d *duel) shown() (*game.Sim, game.Pose) { return d.guest.flight().sim, d.guest.guest.predicted }

func (d *duel) truth() (*game.Sim, session.Row) {
	if d.host.flight() == nil {
		return nil, session.Row{}
	}
	return d.host.flight().sim, d.host.room.session.Last()
}

func BenchmarkFeel(b *testing.B) {
	eachFeelLink(b, func() (func(*duel, bool), func(*testing.B)) {
		var f fairness
		var stalls int
		watch := func(d *duel, bursts bool) {
			f.watch(d, wholeRun, bursts, func() {}, func() {})
			stalls += d.guest.view().Stats.Stalls
		}
		return watch, func(b *testing.B) {
			f.report(b)
			b.ReportMetric(float64(stalls), "frozen")
			b.ReportMetric(float64(stalls), "stalls")
		}
	})
}
