package station

// This file is also compiled into release 1.0.0's driver, with testdata/release/duel_test.go in place of duel_test.go.

import (
	"slices"
	"testing"
	"time"

	"darkcosmos/internal/game"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// feelLinks are the profiles of bench/link. A burst is a cut, for two frames on average and 2% of the time.
var feelLinks = []struct {
	name   string
	link   transport.Link
	bursts bool
}{
	{name: "lan", link: lan}, {name: "wifi", link: wifi}, {name: "wan", link: wan}, {name: "awful", link: awful},
	{name: "wan-burst", link: transport.Link{Delay: wan.Delay, Jitter: wan.Jitter}, bursts: true},
	{name: "wan-reorder", link: transport.Link{Delay: wan.Delay, Jitter: wan.Jitter, Loss: wan.Loss, Reorder: 0.05}},
}

// sturdy ships can be hit, and last for a whole run.
var sturdy = []string{"pilot.invulnerable=false", "hull.scout.health=10000"}

// share counts cases, and those of them that are in question.
type share struct{ part, whole int }

func (s *share) add(inQuestion bool) {
	s.whole++
	if inQuestion {
		s.part++
	}
}

func (s share) percent() float64 { return 100 * float64(s.part) / float64(max(1, s.whole)) }

// fairness compares what the guest of a duel was shown at each input with what the host made of that input.
type fairness struct {
	unfairHits, lateShots, lateDashes share
}

// sight is what one frame showed of the guest's ship.
type sight struct {
	contact, dashing bool
	volleys          uint32
}

func sightOf(sim *game.Sim, pose game.Pose) sight {
	ship := sim.Pilot(1)
	// A shot that has hit is gone, so a flash that has just begun stands for it.
	s := sight{contact: ship.HitTicks >= game.EffectTicks-2, dashing: ship.Dashing, volleys: ship.Volleys}
	for e := range sim.Enemies() {
		s.contact = s.contact || pose.At.Near(e.At, game.ShipRadius+e.Kind.Radius())
	}
	if boss, phase := sim.Boss(); phase > 0 {
		s.contact = s.contact || pose.At.Near(boss.At, game.ShipRadius+game.Boss.Radius())
	}
	for shot := range sim.Shots() {
		s.contact = s.contact || shot.Kind == game.Plasma && pose.At.Near(shot.At, game.ShipRadius*19/14)
	}
	return s
}

// watch plays a duel for that long, or to its end. It calls those functions after each beat of the two devices.
func (f *fairness) watch(d *duel, span time.Duration, bursts bool, onFrame, onTick func()) {
	sights := []sight{{}} // by the input's number
	var before game.Pilot
	var tick, seq uint32
	for end := d.net.Now + span; d.net.Now < end && !d.over(); {
		frameDue := d.guest.next
		d.step()
		if d.guest.next != frameDue && d.flying() {
			sights = append(sights, sightOf(d.shown()))
			onFrame()
			if bursts {
				d.link.Cut = d.random.Float64() < map[bool]float64{false: 0.01, true: 0.5}[d.link.Cut]
			}
		}
		sim, row := d.truth()
		if sim == nil || sim.Status().Tick == tick {
			continue
		}
		ship, shown := sim.Pilot(1), sights[row.Seqs[1]]
		if ship.HitTicks == game.EffectTicks {
			f.unfairHits.add(!shown.contact)
		}
		// In a row that repeats an input, a weapon fires on none.
		if ship.Volleys > before.Volleys && row.Seqs[1] != seq {
			f.lateShots.add(shown.volleys < ship.Volleys)
		}
		if ship.Dashing && !before.Dashing {
			f.lateDashes.add(!shown.dashing)
		}
		before, tick, seq = ship, sim.Status().Tick, row.Seqs[1]
		onTick()
	}
}

func (f *fairness) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(f.unfairHits.whole), "hits")
	b.ReportMetric(f.unfairHits.percent(), "%unfair")
	b.ReportMetric(f.lateShots.percent(), "%late-shots")
	b.ReportMetric(f.lateDashes.percent(), "%late-dashes")
}

// eachFeelLink plays a whole run on each link for each of the benchmark's iterations.
func eachFeelLink(b *testing.B, measure func() (watch func(*duel, bool), report func(*testing.B))) {
	for _, c := range feelLinks {
		b.Run(c.name, func(b *testing.B) {
			watch, report := measure()
			for seed := uint64(1); b.Loop(); seed++ {
				watch(newDuel(b, seed, c.link, slices.Clone(sturdy)...), c.bursts)
			}
			report(b)
		})
	}
}

const wholeRun = 12 * 60 * session.TickRate * session.Interval
