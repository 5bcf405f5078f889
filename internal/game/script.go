package game

import (
	"fmt"

	"darkcosmos/internal/game/content"
	"darkcosmos/session"
)

// Script is an invulnerable autopilot run that makes its own rows, for comparing CPUs and builds.
// Within its first minute it uses every command but the cheats, the reroll and the arena pick. It has
// every hazard, and meets each guardian and the other boss before the portal. It ends when the boss falls.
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

// NewPlay is a Script with no cues: a run that new players' autopilots fly as best they can, and may lose.
// The seed also picks the first arena.
func NewPlay(c *content.Content, seed uint64, pilots int, difficulty Difficulty) (*Script, error) {
	start := session.Start{Seed: seed, Arena: uint8(seed % uint64(len(c.Arenas))), Flags: uint32(Flags(0).With(difficulty))}
	return newScript(c, start, pilots, func(uint8) Setup { return Setup{} })
}

func newScript(c *content.Content, start session.Start, pilots int, setup func(seat uint8) Setup) (sc *Script, err error) {
	if pilots < 1 || pilots > session.Seats {
		return nil, fmt.Errorf("a run takes 1 to %d pilots, not %d", session.Seats, pilots)
	}
	sc = &Script{Start: start}
	for seat := range uint8(pilots) {
		sc.Start.Pilots[seat] = probePilot(seat, setup(seat))
	}
	for seat := range uint8(session.Seats) {
		sc.autopilots[seat] = NewAutopilot(seat)
	}
	sc.autopilots[0].Host = true
	sc.Sim, err = New(c, sc.Start)
	return sc, err
}

// NewScript seats 1 to 4 pilots, who between them have every hull, weapon, boost and feat.
func NewScript(c *content.Content, seed uint64, pilots int, difficulty Difficulty) (*Script, error) {
	flags := Flags(0).With(difficulty)
	sc, err := newScript(c, session.Start{Seed: seed, Flags: uint32(flags)}, pilots, scriptSetup)
	if err != nil {
		return nil, err
	}
	for seat, favourites := range [session.Seats][]Upgrade{{Blaster, Tripwire}, {Scatter, Lifeline}, {Nova, Lance}, {Seeker}} {
		for _, u := range favourites {
			sc.autopilots[seat].Favours[u] = true
		}
	}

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
		{1050, SetFlags(Easy)},
		{1200, SetFlags(flags)},
		{1500, session.Command{Kind: session.KindPark}},
		{1560, session.Command{Kind: session.KindUnpark}},
		{1800, SetAssist(0, true)},
		{1800, Patch("hazard.all", 1)},
		{2400, first},
		{2460, then},
		{3000, Patch("enemy.speed_percent", 110)},
		{3300, StartCountdown()},
	}
	sc.cueGuardians()
	return sc, nil
}

// cueGuardians has weak ones come from 1:10 on, 35 s apart: the other boss, and then the three guardians.
func (sc *Script) cueGuardians() {
	s := sc.Sim
	for i, kind := range []EnemyKind{Boss + Hive - s.finalBoss(), Weaver, Sentry, Ram} {
		arrival := 70 + 35*int32(i)
		if lead := s.tun.Run.PortalSecond - arrival; lead > 0 {
			tick := uint32(arrival-5) * second
			sc.cues = append(sc.cues, cue{tick, Patch("guardian.health", 300)},
				cue{tick, Patch("guardian.kind", int32(kind-Boss+1))}, cue{tick, Patch("guardian.lead_seconds", lead)})
		}
	}
}

func scriptSetup(seat uint8) Setup {
	setup := Setup{Hull: Hull(seat) % HullCount}
	setup.Boosts[seat] = seat + 1
	setup.Unlocked[Seeker], setup.Unlocked[Lance] = true, true
	if seat == 1 {
		setup.Feats = AllFeats
	}
	return setup
}

func scriptPilot(seat uint8) *session.Pilot { return probePilot(seat, scriptSetup(seat)) }

func probePilot(seat uint8, setup Setup) *session.Pilot {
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
