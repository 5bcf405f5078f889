package game

import (
	"errors"
	"fmt"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/session"
)

// The game's commands. Their numbers and arguments are stored in replays.
const (
	KindRoll         = session.FirstGameKind + iota // none
	KindPick                                        // roll u32, choice u8
	KindDeployDrones                                // none
	KindLoadout                                     // three kinds, u8 each
	KindPickArena                                   // arena u8
	KindSetFlags                                    // flags u32
	KindPatch                                       // key text, value i32
	KindCheatSpawn                                  // kind u8, count u16
	KindCheatGrant                                  // upgrade u8
	KindCheatSkip                                   // seconds u16
	KindReroll                                      // roll u32
	KindAssist                                      // on u8
	KindCountdown                                   // none
)

var errOlderRules = errors.New("this run began under older rules, which lack that")

// Pick takes choice number 0, 1 or 2 of the seat's Offer with that Roll.
func Pick(seat uint8, roll uint32, choice uint8) session.Command {
	return session.Command{Pilot: seat, Kind: KindPick, Args: wire.Buffer(nil).U32(roll).U8(choice)}
}

// Reroll trades the seat's Offer with that Roll for another.
func Reroll(seat uint8, roll uint32) session.Command {
	return session.Command{Pilot: seat, Kind: KindReroll, Args: wire.Buffer(nil).U32(roll)}
}

// SetAssist switches the seat's assist, for the rest of the run.
func SetAssist(seat uint8, on bool) session.Command {
	return session.Command{Pilot: seat, Kind: KindAssist, Args: wire.Buffer(nil).Bool(on)}
}

// StartCountdown holds the run for three seconds. Only the host may, and it does when it resumes a saved run.
func StartCountdown() session.Command { return session.Command{Kind: KindCountdown} }

// DeployDrones sends out the seat's loadout.
func DeployDrones(seat uint8) session.Command {
	return session.Command{Pilot: seat, Kind: KindDeployDrones}
}

// Loadout chooses the seat's drones, while they are in the bay.
func Loadout(seat uint8, kinds [DroneSlots]DroneKind) session.Command {
	return session.Command{Pilot: seat, Kind: KindLoadout, Args: []byte{byte(kinds[0]), byte(kinds[1]), byte(kinds[2])}}
}

// PickArena answers the portal with an index into the content's arenas. Only the host may.
func PickArena(arena uint8) session.Command {
	return session.Command{Kind: KindPickArena, Args: []byte{arena}}
}

// SetFlags replaces all flags. Only the host may, and only to change them.
func SetFlags(flags Flags) session.Command {
	return session.Command{Kind: KindSetFlags, Args: wire.Buffer(nil).U32(uint32(flags))}
}

// Patch changes one of content.Keys for the rest of the run; a switch is 0 or 1. Only the host may.
func Patch(key string, value int32) session.Command {
	return session.Command{Kind: KindPatch, Args: wire.Buffer(nil).Text(key).U32(uint32(value))}
}

// CheatSpawn adds enemies. Like every cheat it needs the host and a build with Cheats.
func CheatSpawn(kind EnemyKind, count uint16) session.Command {
	return session.Command{Kind: KindCheatSpawn, Args: wire.Buffer(nil).U8(uint8(kind)).U16(count)}
}

// CheatGrant gives every pilot a level of an upgrade.
func CheatGrant(u Upgrade) session.Command {
	return session.Command{Kind: KindCheatGrant, Args: []byte{byte(u)}}
}

// CheatSkip moves the run's clock ahead.
func CheatSkip(seconds uint16) session.Command {
	return session.Command{Kind: KindCheatSkip, Args: wire.Buffer(nil).U16(seconds)}
}

// Validate implements session.Game.
func (s *Sim) Validate(request session.Command, fromHost bool) error {
	switch request.Kind {
	case KindPick, KindReroll, KindDeployDrones, KindLoadout, KindAssist:
	default:
		if !fromHost {
			return errors.New("only the host can do that")
		}
	}
	_, err := s.plan(request)
	return err
}

// plan checks a command against the state and returns the change, not yet made. Validate and
// Apply both go through it, so they cannot disagree.
func (s *Sim) plan(c session.Command) (act func(), err error) {
	if c.Pilot >= session.Seats {
		return nil, fmt.Errorf("there is no seat %d", c.Pilot)
	}
	if s.end != session.Running {
		return nil, errors.New("the run is over")
	}
	if c.Kind == session.KindJoin {
		return s.planJoin(c)
	}
	if c.Kind > s.rules.lastKind && c.Kind <= newest().lastKind {
		return nil, errOlderRules
	}
	r := wire.NewReader(c.Args)
	switch c.Kind {
	case KindCountdown:
		act = func() { s.countdown = countdownRows }
	case KindPickArena:
		act, err = s.planTravel(r.U8())
	case KindSetFlags:
		act, err = s.planFlags(Flags(r.U32()))
	case KindPatch:
		act, err = s.planPatch(r.Text(session.MaxArgs), int32(r.U32()))
	case KindCheatSpawn, KindCheatGrant, KindCheatSkip:
		if !Cheats {
			return nil, errors.New("cheats need a build with the dev tag")
		}
		cheat := s.planCheat(c.Kind, r)
		act = func() {
			s.altered = true
			cheat()
		}
	default:
		act, err = s.planForPilot(Seat(c.Pilot), c.Kind, r)
	}
	if fault := r.Err(); fault != nil || err == nil && r.Done() != nil {
		return nil, fmt.Errorf("the command is not valid: %w", r.Err())
	}
	return act, err
}

func (s *Sim) planForPilot(seat Seat, kind session.Kind, r *wire.Reader) (func(), error) {
	p := &s.pilots[seat]
	if !p.present {
		return nil, fmt.Errorf("seat %d has no pilot", seat+1)
	}
	switch kind {
	case session.KindLeave:
		return func() { s.leave(seat) }, nil
	case session.KindPark:
		return p.park, nil
	case session.KindUnpark:
		return func() { s.unpark(seat) }, nil
	case KindRoll:
		return s.planRoll(p)
	case KindPick:
		return s.planPick(seat, r.U32(), r.Below(offerSize))
	case KindReroll:
		return s.planReroll(p, r.U32())
	case KindAssist:
		on := r.Bool()
		return func() { p.setup.Assist = on }, nil
	case KindDeployDrones:
		return s.planDeploy(p)
	case KindLoadout:
		var kinds [DroneSlots]DroneKind
		for i := range kinds {
			kinds[i] = DroneKind(r.Below(uint8(DroneKindCount)))
		}
		if p.droneLeft > 0 {
			return nil, errors.New("the drones are out; change them when they are back")
		}
		return func() { p.loadout = kinds }, nil
	}
	return nil, fmt.Errorf("there is no command number %d", kind)
}

func (s *Sim) planFlags(flags Flags) (func(), error) {
	switch {
	case flags&^newest().flags != 0:
		return nil, fmt.Errorf("the flags %#x are unknown", uint32(flags))
	case flags&^s.rules.flags != 0:
		return nil, errOlderRules
	case flags == s.flags:
		return nil, errors.New("those flags are set already")
	}
	return func() { s.flags = flags }, nil
}

func (s *Sim) planCheat(kind session.Kind, r *wire.Reader) func() {
	switch kind {
	case KindCheatSpawn:
		enemy, count := EnemyKind(r.Below(uint8(Boss))), r.U16()
		return func() {
			for range count {
				s.spawnEnemy(enemy)
			}
		}
	case KindCheatGrant:
		upgrade := Upgrade(r.Below(boundIn(Supplies, s.rules.version)))
		return func() {
			for i := range s.pilots {
				if p := &s.pilots[i]; p.present {
					s.award(Seat(i), upgrade)
				}
			}
		}
	}
	seconds := int32(r.U16())
	return func() { s.clock = min(s.clock+seconds*second, maxClock) }
}
