package game

import (
	"fmt"

	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// Survival is the only mode, as in session.Start.Mode.
const Survival uint8 = 0

const (
	unit   = fixed.Unit
	second = session.TickRate
	minute = 60 * second
	// maxClock stops the run's clock after a day and more, so that nothing derived from it overflows.
	maxClock      = 100_000 * second
	countdownRows = 3 * second
)

// perTick turns a speed in units a second into a length per tick.
func perTick(speed int32) int32 { return speed * unit / second }

// Sim is one run. It implements session.Game.
type Sim struct {
	state

	// Fixed for the run, and shared between copies.
	rules    Rules
	content  *content.Content
	terrains []*terrain
	// tun is the content's tunables under the state's patches.
	tun content.Tunables

	// Working memory, which carries nothing from one tick to the next.
	grid  grid
	found []*Enemy
	guess guess
}

var _ session.Game = (*Sim)(nil)

// New builds tick 0 under the newest rules.
func New(c *content.Content, start session.Start) (*Sim, error) { return newest().New(c, start) }

// New builds tick 0.
func (rules Rules) New(c *content.Content, start session.Start) (*Sim, error) {
	switch {
	case start.Mode != Survival:
		return nil, fmt.Errorf("there is no game mode number %d", start.Mode)
	case int(start.Arena) >= len(c.Arenas):
		return nil, fmt.Errorf("arena number %d is missing: the content has %d", int(start.Arena)+1, len(c.Arenas))
	case Flags(start.Flags)&^rules.flags != 0:
		return nil, fmt.Errorf("the flags %#x are unknown", start.Flags)
	}
	s := &Sim{rules: rules, content: c, tun: c.AsOf(rules.edition)}
	for i := range c.Arenas {
		s.terrains = append(s.terrains, newTerrain(&c.Arenas[i]))
	}
	s.arena, s.flags, s.level, s.boss.Kind = start.Arena, Flags(start.Flags), 1, Boss
	s.random.world = fixed.NewRandom(start.Seed, 1)
	s.random.upgrades = fixed.NewRandom(start.Seed, 2)
	s.random.drones = fixed.NewRandom(start.Seed, 3)
	s.random.pilots = fixed.NewRandom(start.Seed, 4)
	omens := fixed.NewRandom(start.Seed, 5)
	s.omen, s.easiest = uint8(omens.Below(100)), s.flags.Difficulty()
	for seat, who := range start.Pilots {
		if who == nil {
			continue
		}
		setup, err := DecodeSetup(who.Setup)
		if err != nil {
			return nil, fmt.Errorf("seat %d: %w", seat+1, err)
		}
		s.join(Seat(seat), who.Name, setup, s.terrain().spawnPoint(Seat(seat)))
	}
	return s, nil
}

// Status implements session.Game.
func (s *Sim) Status() session.Status {
	return session.Status{Tick: s.tick, Waiting: s.waiting(), End: s.end}
}

func (s *Sim) waiting() bool {
	waiting := s.portal == PortalChoosing || s.countdown > 0
	for i := range s.pilots {
		waiting = waiting || s.pilots[i].owed > 0
	}
	return waiting && s.end == session.Running
}

// Apply implements session.Game.
func (s *Sim) Apply(row *session.Row) {
	for _, c := range row.Commands {
		if act, err := s.plan(c); err == nil {
			act()
		}
	}
	switch {
	case row.Ticks():
		s.step(&row.Inputs)
	case row.Pause == session.PausedByGame:
		s.countWait()
	}
}

// countWait runs down the countdown, and then the time to choose.
func (s *Sim) countWait() {
	if s.countdown > 0 {
		s.countdown--
		return
	}
	if s.portal == PortalChoosing {
		s.portalTicks = min(s.portalTicks, maxClock) + 1
	}
	for i := range s.pilots {
		if p := &s.pilots[i]; p.roll != 0 {
			p.waited = min(p.waited, maxClock) + 1
		}
	}
}

// Due implements session.Game.
func (s *Sim) Due(dst []session.Command) []session.Command {
	if !s.waiting() {
		return dst
	}
	patience := s.tun.Run.ChoiceSeconds * second
	for i := range s.pilots {
		switch p, seat := &s.pilots[i], uint8(i); {
		case p.owed > 0 && p.roll == 0:
			dst = append(dst, session.Command{Pilot: seat, Kind: KindRoll})
		case p.roll != 0 && (p.parked || p.waited >= patience):
			dst = append(dst, Pick(seat, p.roll, s.bestChoice(p)))
		}
	}
	if s.portal == PortalChoosing && s.portalTicks >= patience {
		dst = append(dst, PickArena(s.nextArena()))
	}
	return dst
}

func (s *Sim) step(inputs *[session.Seats]session.Input) {
	for b := range s.Bodies() {
		b.Was = b.At
	}
	s.tick++
	s.ageEffects()
	if s.end != session.Running {
		return
	}
	// With nobody flying the world waits, so that a crew that lost its link finds it as it was.
	if s.flying() > 0 {
		s.clock = min(s.clock+1, maxClock)
		s.noteConditions()
		s.movePilots(inputs)
		s.spawnWave()
		s.moveEnemies()
		s.stepBoss()
		s.stepHazards()
		s.grid.fill(s.terrain(), s.enemies, s.tick)
		s.healEnemies()
		for i := range s.pilots {
			s.stepPilot(Seat(i), inputs[i])
		}
		s.moveShots()
		s.stepZones()
		s.buryEnemies()
		s.buryGuardian()
		s.moveGems()
		s.openChests()
		s.stepPortal()
	}
	if !s.guess.on {
		s.judge()
	}
}

// judge ends the run. A parked ship that is still whole keeps it alive, since its pilot may return.
func (s *Sim) judge() {
	if s.bossClock > 0 && s.boss.Health == 0 {
		s.end = session.Finished
		s.show(Effect{Kind: Explosion, At: s.boss.At, Size: 3 * s.boss.Kind.Radius()})
		s.giveGold(s.tun.Run.VictoryGold)
		return
	}
	down := false
	for i := range s.pilots {
		p := &s.pilots[i]
		if p.health > 0 {
			return
		}
		down = down || p.present && !p.parked
	}
	if down {
		s.end = session.GameOver
		s.giveGold(max(0, s.tun.Run.LeastGold-s.gold))
	}
}

func (s *Sim) terrain() *terrain { return s.terrains[s.arena] }

func (s *Sim) show(e Effect) {
	// Sparks are the many and the least missed, so they leave room for the rest.
	if n := len(s.effects); n < maxEffects && (e.Kind != Spark || n < maxEffects/2) {
		s.effects = append(s.effects, e)
	}
}

func (s *Sim) ageEffects() {
	kept := s.effects[:0]
	for _, e := range s.effects {
		if e.Age++; e.Age < EffectTicks {
			kept = append(kept, e)
		}
	}
	s.effects = kept
}

// Nudge corrupts one value that lasts and that no rule reads, to prove that a desync is caught.
func (s *Sim) Nudge() { s.nudges++ }
