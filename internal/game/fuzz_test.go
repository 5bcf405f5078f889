package game

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/internal/game/content"
	"darkcosmos/session"
)

// exercise runs a game on for a while and reads all that a window would.
func exercise(s *Sim, rows int) {
	sc := &Script{Sim: s}
	for seat := range uint8(session.Seats) {
		sc.autopilots[seat] = NewAutopilot(seat)
		sc.autopilots[seat].Host = true
		s.Pilot(seat)
		s.Offer(seat)
		s.DroneBay(seat)
	}
	var ahead Sim
	ahead.CopyFrom(s)
	ahead.Guess(&[session.Seats]session.Input{{Moving: true, Dash: true}}, session.SeatsOf(0))
	ahead.Rewind(WholeTick / 2)
	s.Portal()
	s.Boss()
	s.Level()
	s.Schedule()
	s.Feats(0)
	s.run(1)
	for range rows {
		sc.Next()
	}
}

func FuzzRestore(f *testing.F) {
	s := busy(f)
	f.Add(s.AppendState(nil))
	f.Add(quiet(f, 1).AppendState(nil))
	f.Fuzz(func(t *testing.T, state []byte) {
		before := s.checksum()
		if s.Restore(state) != nil {
			require.Equal(t, before, s.checksum())
			return
		}
		exercise(s, 10)
	})
}

// Byte fuzzing rarely hits a field's extremes, so this tries each one.
func TestNoAcceptedExtremePanics(t *testing.T) {
	from := busy(t)
	var s Sim
	for _, sec := range newest().sections {
		for _, f := range sec.fields {
			for _, value := range []uint32{0, 1, 3, math.MaxInt32, 1 << 31, math.MaxUint32} {
				s.CopyFrom(from)
				copy(sec.memory(&s.state)[f.inMemory:][:f.size], wire.Buffer(nil).U32(value))
				if s.Restore(s.AppendState(nil)) == nil {
					require.NotPanics(t, func() { exercise(&s, 5) }, "%s = %d", sec.fieldName(0, f), value)
				}
			}
		}
	}
}

func everyCommand(seat uint8) []session.Command {
	return []session.Command{
		session.Join(seat, *scriptPilot(seat)), bySession(seat, session.KindLeave), bySession(seat, session.KindPark),
		bySession(seat, session.KindUnpark), bySession(seat, KindRoll), Pick(seat, 1, 2), DeployDrones(seat),
		Loadout(seat, [DroneSlots]DroneKind{Medic}), PickArena(seat), SetFlags(Flags(seat) * 37), Patch("hull.scout.health", 5),
		CheatSpawn(Healer, 3), CheatGrant(Lance), CheatSkip(2), Reroll(seat, 1), SetAssist(seat, true), StartCountdown(),
	}
}

func FuzzCommand(f *testing.F) {
	for _, c := range everyCommand(1) {
		f.Add(c.Pilot, uint8(c.Kind), c.Args)
	}
	from := busy(f)
	from.do(bySession(3, session.KindLeave))
	from.portal, from.pilots[1].owed, from.pilots[1].roll = PortalChoosing, 1, 1
	f.Fuzz(func(t *testing.T, seat, kind uint8, args []byte) {
		var s Sim
		s.CopyFrom(from)
		c := session.Command{Pilot: seat, Kind: session.Kind(kind), Args: args}
		refusal := s.Validate(c, true)
		require.Equal(t, from.checksum(), s.checksum(), "Validate changed the state")
		s.do(c, c)
		if refusal != nil {
			require.Equal(t, from.checksum(), s.checksum(), "a refused command was applied")
		}
		exercise(&s, 3)
		require.NoError(t, s.Restore(s.AppendState(nil)))
	})
}

func FuzzDecodeSetup(f *testing.F) {
	f.Add(scriptPilot(2).Setup)
	f.Fuzz(func(t *testing.T, b []byte) {
		if setup, err := DecodeSetup(b); err == nil && len(b) > 0 && b[0] == setupFormat {
			require.Equal(t, b, setup.Encode())
		}
	})
}

// Whatever a host does, and with any key at either end of its range, the state can be handed
// on, gold only grows, and Due settles every wait.
func TestAnyRowsLeaveAValidState(t *testing.T) {
	keys := slices.DeleteFunc(content.Keys(), func(k content.Key) bool { return k.Name == "enemy.limit" })
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		sc := flown(t, hurried(t), start(seed, 1+int(seed%4), Setup{}))
		s := sc.Sim
		for range 150 {
			seat, key := uint8(random.IntN(session.Seats)), keys[random.IntN(len(keys))]
			all := everyCommand(seat)
			s.do(all[random.IntN(len(all))], Patch(key.Name, []int32{key.Min, key.Max}[random.IntN(2)]))
			gold := s.Pilot(seat).Gold
			for range 5 {
				sc.Next()
			}
			require.GreaterOrEqual(t, s.Pilot(seat).Gold, gold, "seed %d", seed)
			require.NoError(t, s.Restore(s.AppendState(nil)), "seed %d, after %s", seed, key.Name)
		}
		for seat := range uint8(session.Seats) {
			s.do(bySession(seat, session.KindPark), Patch("run.choice_seconds", 1))
		}
		s.settle()
		require.False(t, s.Status().Waiting, "seed %d", seed)
	}
}
