package game

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

func start(seed uint64, pilots int, setup Setup) session.Start {
	st := session.Start{Seed: seed}
	for seat := range pilots {
		st.Pilots[seat] = &session.Pilot{Name: fmt.Sprint("Pilot ", seat), Setup: setup.Encode()}
	}
	return st
}

func load(t testing.TB, sets ...string) *content.Content {
	t.Helper()
	c, err := content.Load("", sets)
	require.NoError(t, err)
	return c
}

// flown returns a run of autopilots with none of a Script's cues.
func flown(t testing.TB, c *content.Content, st session.Start) *Script {
	t.Helper()
	sc, err := NewPlay(c, st.Seed, 1, NormalRun)
	require.NoError(t, err)
	sc.Sim, err = New(c, st)
	require.NoError(t, err)
	return sc
}

func (sc *Script) runTo(tick uint32) *Sim {
	for sc.Sim.tick < tick && sc.Next().End == session.Running {
	}
	return sc.Sim
}

// quiet returns a run with no waves, no hazard, one far rock, and unarmed pilots who can be hurt at once.
func quiet(t testing.TB, pilots int, sets ...string) *Sim {
	t.Helper()
	base := []string{"wave.first_per_minute=0", "wave.more_per_minute=0", "wave.rush=0", "arena.belt.rocks=[[200,200,100]]",
		"arena.belt.hazard=none", "boss.hive_percent=0", "crew.pair_shield_percent=0"}
	s, err := New(load(t, append(base, sets...)...), start(1, pilots, Setup{}))
	require.NoError(t, err)
	for i := range s.pilots {
		s.pilots[i].upgrades[Blaster], s.pilots[i].mercy = 0, 0
	}
	return s
}

// run applies ticks in which the first seats have those inputs.
func (s *Sim) run(ticks int, inputs ...session.Input) {
	var row session.Row
	copy(row.Inputs[:], inputs)
	for range ticks {
		s.Apply(&row)
	}
}

// do applies commands in a row that has no tick and uses up no time to choose.
func (s *Sim) do(commands ...session.Command) {
	s.Apply(&session.Row{Commands: commands, Pause: session.PausedBy(0)})
}

// settle applies hold rows as a host would until the game stops waiting, and counts them.
func (s *Sim) settle() (rows int) {
	for ; s.Status().Waiting && rows < 100_000; rows++ {
		s.Apply(&session.Row{Commands: s.Due(nil), Pause: session.PausedByGame})
	}
	return rows
}

// put adds an enemy that many units from seat 0.
func (s *Sim) put(kind EnemyKind, x, y int32) {
	s.spawnEnemyAt(kind, s.pilots[0].at.Add(fixed.Units(x, y)))
}

func (s *Sim) checksum() uint64 { return session.Checksum(s.AppendState(nil)) }

func bySession(seat uint8, kind session.Kind) session.Command {
	return session.Command{Pilot: seat, Kind: kind}
}

func toward(a fixed.Angle) session.Input { return session.Input{Moving: true, Move: uint8(a)} }
