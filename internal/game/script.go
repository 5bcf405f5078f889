package game

import (
	"fmt"

	"darkcosmos/internal/game/content"
	"darkcosmos/session"
)

// Script is an invulnerable autopilot run that makes its own rows, for comparing CPUs and builds.
// Within its first minute it uses every command but the cheats and the arena pick, which comes
// at the portal. It ends when the boss falls.
type Script struct {
	// Start is what Sim was built from.
	Start session.Start
	Sim   *Sim

	autopilots [session.Seats]*Autopilot
	row        session.Row
	cues       []cue
}

// cue is a command that a Script gives as soon as it can from a tick on.
type cue struct {
	tick    uint32
	command session.Command
}

// NewScript seats 1 to 4 pilots, who between them have every hull, weapon and boost.
func NewScript(c *content.Content, seed uint64, pilots int) (*Script, error) {
	if pilots < 1 || pilots > session.Seats {
		return nil, fmt.Errorf("a run takes 1 to %d pilots, not %d", session.Seats, pilots)
	}
	sc := &Script{Start: session.Start{Seed: seed}}
	for seat := range uint8(pilots) {
		sc.Start.Pilots[seat] = scriptPilot(seat)
	}
	for seat := range uint8(session.Seats) {
		sc.autopilots[seat] = NewAutopilot(seat)
	}
	sc.autopilots[0].Host = true

	// The last seat leaves and comes back, or comes and leaves again.
	const last = session.Seats - 1
	first, then := session.Join(last, *scriptPilot(last)), session.Command{Pilot: last, Kind: session.KindLeave}
	if pilots == session.Seats {
		first, then = then, first
	}
	sc.cues = []cue{
		{0, Patch("pilot.invulnerable", 1)},
		{0, Loadout(0, [DroneSlots]DroneKind{Guard, Gunner, Gunner})},
		{900, SetFlags(Hard | NoHealers)},
		{1200, SetFlags(0)},
		{1500, session.Command{Kind: session.KindPark}},
		{1560, session.Command{Kind: session.KindUnpark}},
		{2400, first},
		{2460, then},
		{3000, Patch("enemy.speed_percent", 110)},
	}
	var err error
	sc.Sim, err = New(c, sc.Start)
	return sc, err
}

func scriptPilot(seat uint8) *session.Pilot {
	setup := Setup{Hull: Hull(seat) % HullCount}
	setup.Boosts[seat] = seat + 1
	setup.Unlocked[Seeker], setup.Unlocked[Lance] = true, true
	return &session.Pilot{Name: fmt.Sprintf("Probe %d", seat+1), Setup: setup.Encode()}
}

// Next makes the next row as a host would, applies it to Sim and returns it, without a checksum.
// The row is good until the next call. Once the run is decided, it carries the End.
func (sc *Script) Next() *session.Row {
	s, row := sc.Sim, &sc.row
	status := s.Status()
	*row = session.Row{Number: row.Number + 1, Commands: s.Due(row.Commands[:0]), End: status.End}
	if status.Waiting {
		row.Pause = session.PausedByGame
	}
	for len(sc.cues) > 0 && sc.cues[0].tick <= status.Tick {
		row.Commands, sc.cues = append(row.Commands, sc.cues[0].command), sc.cues[1:]
	}
	for seat, a := range sc.autopilots {
		if !s.pilots[seat].present {
			continue
		}
		if row.Ticks() {
			row.Inputs[seat] = a.Input(s)
		}
		if request, ok := a.Request(s); ok {
			row.Commands = append(row.Commands, request)
		}
	}
	s.Apply(row)
	return row
}
