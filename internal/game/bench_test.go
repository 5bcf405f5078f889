package game

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// crowded returns a fight of four pilots with every upgrade, under every hazard, among 2,000 entities times scale, which is 1
// or 10, with area and rocks to match. Four in five are enemies, of every kind, and too tough to
// die soon, so that the number holds.
func crowded(t testing.TB, scale int32) (*Sim, *session.Row) {
	c := load(t, "pilot.invulnerable=true", "enemy.limit=20000", "level.first_experience=100000",
		"hazard.all=true", "hazard.meteor_ticks=100", "hazard.pulse_ticks=100")
	a, random := &c.Arenas[0], fixed.NewRandom(1, 1)
	if scale == 10 {
		a.Width, a.Height = 10120, 7590
		for range 9 * len(a.Rocks) {
			a.Rocks = append(a.Rocks, content.Rock{X: random.Below(a.Width), Y: random.Below(a.Height), Radius: 35 + random.Below(75)})
		}
	}
	s, err := New(c, start(1, session.Seats, Setup{Feats: AllFeats}))
	require.NoError(t, err)
	row := &session.Row{}
	for seat := range uint8(session.Seats) {
		for u := range UpgradeCount {
			s.pilots[seat].upgrades[u] = u.TopLevel()
		}
		s.do(DeployDrones(seat))
		row.Inputs[seat] = session.Input{Moving: true, Move: 64 * seat, AimX: 100, AimY: int8(20 * seat)}
	}
	anywhere := func() fixed.Vec { return fixed.Units(random.Below(a.Width), random.Below(a.Height)) }
	s.clock = 9 * minute
	s.portal = PortalPassed
	for range 1600 * scale {
		kind, _ := s.drawEnemyKind()
		s.spawnEnemyAt(kind, anywhere())
		e := &s.enemies[len(s.enemies)-1]
		e.Health, e.MaxHealth = 500_000, 500_000
	}
	s.run(second, row.Inputs[:]...)
	for s.Entities() < int(2000*scale) {
		s.gems = append(s.gems, Gem{At: anywhere(), Value: 1})
	}
	return s, row
}

// BenchmarkTick includes going back to the same crowd once in 120 ticks.
func BenchmarkTick(b *testing.B) {
	for _, scale := range []int32{1, 10} {
		b.Run(fmt.Sprint(2000*scale), func(b *testing.B) {
			from, row := crowded(b, scale)
			var s Sim
			var entities int
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if i%120 == 0 {
					s.CopyFrom(from)
				}
				s.Apply(row)
				entities += s.Entities()
			}
			b.ReportMetric(float64(entities)/float64(b.N), "entities")
		})
	}
}

func BenchmarkSnapshotAndChecksum(b *testing.B) {
	s, _ := crowded(b, 1)
	state := s.AppendState(nil)
	b.ReportAllocs()
	for b.Loop() {
		state = s.AppendState(state[:0])
		session.Checksum(state)
	}
	b.ReportMetric(float64(len(state)), "bytes")
}

func BenchmarkRestore(b *testing.B) {
	s, _ := crowded(b, 1)
	state := s.AppendState(nil)
	for b.Loop() {
		require.NoError(b, s.Restore(state))
	}
}

func BenchmarkCopyAndResimulate(b *testing.B) {
	for _, ticks := range []int{0, 12} {
		b.Run(fmt.Sprint(ticks), func(b *testing.B) {
			from, row := crowded(b, 1)
			var s Sim
			b.ReportAllocs()
			for b.Loop() {
				s.CopyFrom(from)
				for range ticks {
					s.Apply(row)
				}
			}
		})
	}
}

func TestWarmTickCopyAndSnapshotAllocateNothing(t *testing.T) {
	from, row := crowded(t, 1)
	var s Sim
	var state []byte
	pilot := NewAutopilot(0)
	assert.Zero(t, testing.AllocsPerRun(2, func() {
		s.CopyFrom(from)
		s.dropChest(s.pilots[0].at)
		for range 60 {
			s.Due(nil)
			s.Apply(row)
			s.Guess(&[session.Seats]session.Input{pilot.Input(&s)}, session.SeatsOf(0))
			state = s.AppendState(state[:0])
		}
	}))
}

func BenchmarkProbe(b *testing.B) {
	for b.Loop() {
		probe()
	}
}
