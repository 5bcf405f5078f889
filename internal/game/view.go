package game

import (
	"iter"
	"slices"

	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// Pilot is a copy of what there is to show about one seat.
type Pilot struct {
	// Present is false for an empty seat. After its pilot has left, Name, Hull, Upgrades, Gold,
	// Kills and Score stay until someone else takes it.
	Present bool
	Name    string
	Hull    Hull
	Pose
	Velocity fixed.Vec
	// Speed is how far the ship flies in a tick at full speed, without a dash.
	Speed int32
	Spawn Spawn

	Health, MaxHealth int32
	Level             int32
	Upgrades          [UpgradeCount]uint8 // each one's level
	// Gold is the pilot's total for this run: all that the crew has found. It only grows.
	Gold           int32
	Kills, Volleys uint32
	Score

	Assist bool
	// Feats are those that it brought along. Sim.Feats has those of this run.
	Feats FeatSet
	// PrizeTicks is above 0 for a while after a chest has given it a level of Prize.
	Prize      Upgrade
	PrizeTicks int32
	// Wired are the friends to whom its Tripwire runs, and Mending those within its Lifeline.
	Wired, Mending session.SeatSet

	Parked, Downed, Choosing, Dashing, Tethered, Suppressed bool
	// SafeTicks is the time left in which nothing hurts, after a hit or an arrival.
	SafeTicks int32
	// HitTicks falls from EffectTicks to 0 after a hit.
	HitTicks int32
	// These run from 0 to 100. At 100 the dash or the decoy is ready.
	RevivePercent, DashPercent, DecoyPercent int32
	// DecoyTicks is above 0 while a decoy is out.
	DecoyTicks int32
	DecoyAt    fixed.Vec
}

// Pilot describes a seat. One that does not exist reads as empty.
func (s *Sim) Pilot(seat uint8) Pilot {
	if seat >= session.Seats {
		return Pilot{}
	}
	p := &s.pilots[seat]
	var score Score
	if s.rules.scores {
		score = p.score
	}
	return Pilot{
		Score: score, Assist: p.setup.Assist, Feats: p.setup.Feats, Prize: p.prize, PrizeTicks: int32(p.prizeLeft),
		Wired: s.wired(Seat(seat)), Mending: s.mended(Seat(seat)),
		Present: p.present, Name: s.names[seat], Hull: p.setup.Hull,
		Pose: Pose{p.at, p.heading}, Velocity: p.velocity, Speed: s.speed(p), Spawn: p.spawn,
		Health: p.health, MaxHealth: s.maxHealth(p), Level: s.level, Upgrades: p.upgrades,
		Gold: p.gold, Kills: p.kills, Volleys: p.volleys,
		Parked: p.parked, Downed: p.downed(), Choosing: p.owed > 0 && s.end == session.Running,
		Dashing: p.dashLeft > 0, Tethered: p.tethered, Suppressed: p.stifled > 0, SafeTicks: p.mercy, HitTicks: p.sting,
		RevivePercent: share(p.revival, s.tun.Pilot.ReviveTicks),
		DashPercent:   100 - share(p.dashWait, s.recharge(p, s.tun.Dash.RechargeTicks)),
		DecoyPercent:  100 - share(p.decoyWait, s.recharge(p, s.tun.Decoy.RechargeTicks)),
		DecoyTicks:    p.decoyLeft, DecoyAt: p.decoyAt,
	}
}

// share returns part as a percentage of whole, rounded up and kept from 0 to 100.
func share(part, whole int32) int32 {
	of := int64(max(1, whole))
	return int32(max(0, min(100, (100*int64(part)+of-1)/of)))
}

// Offer is a level-up that waits for its Pick.
type Offer struct {
	Roll        uint32
	Choices     [offerSize]Choice
	SecondsLeft int
	// Rerolls is how many the pilot has left.
	Rerolls int32
}

// Choice is one upgrade of an Offer.
type Choice struct {
	Upgrade           Upgrade
	Name, Description string
	// Level is the one that it would reach, and Gain what that adds, such as "+12% damage".
	Level int32
	Gain  string
	// Hint names the evolution that it leads to, if one is still ahead: "At level 5 with Rapid Fire: Ricochet".
	Hint string
}

// Offer returns the seat's open level-up. Several seats may have one at once.
func (s *Sim) Offer(seat uint8) (Offer, bool) {
	if seat >= session.Seats || s.pilots[seat].roll == 0 || s.end != session.Running {
		return Offer{}, false
	}
	p := &s.pilots[seat]
	offer := Offer{Roll: p.roll, Rerolls: s.rerollsLeft(p), SecondsLeft: seconds(s.tun.Run.ChoiceSeconds*second - p.waited)}
	for i, u := range p.offer {
		level := min(p.level(u)+1, max(1, int32(u.TopLevel())))
		offer.Choices[i] = Choice{u, u.String(), u.Description(), level, s.gain(u, level), s.hint(p, u)}
	}
	return offer, true
}

// Choosing lists the seats whose level-ups the run is waiting for.
func (s *Sim) Choosing() (seats []uint8) {
	for seat := range uint8(session.Seats) {
		if s.pilots[seat].owed > 0 && s.end == session.Running {
			seats = append(seats, seat)
		}
	}
	return seats
}

// Portal is the way to the next arena. At PortalChoosing the run waits for the host's PickArena.
type Portal struct {
	Stage PortalStage
	At    fixed.Vec
	// SecondsLeft is the time until an open portal pulls the crew in, or until Next is picked.
	SecondsLeft int
	Next        uint8
	// Gathered of the Needed ships are within GatherRadius of an open portal. It goes early once all are, and one is in it.
	Gathered, Needed int32
}

// Portal describes the portal.
func (s *Sim) Portal() Portal {
	left := s.portalTicks
	if s.portal == PortalChoosing {
		left = s.tun.Run.ChoiceSeconds*second - left
	}
	portal := Portal{Stage: s.portal, At: s.portalAt, SecondsLeft: seconds(left), Next: s.nextArena(), Needed: 1}
	if s.rules.gathers && s.portal == PortalOpen {
		portal.Gathered, portal.Needed = s.shipsNear(s.portalAt, GatherRadius), s.flying()
	}
	return portal
}

// DroneBay is one pilot's drones.
type DroneBay struct {
	Loadout [DroneSlots]DroneKind
	// Deployed means that they are out, at At. Ready means that DeployDrones would work.
	Deployed, Ready bool
	At              [DroneSlots]fixed.Vec
	// SecondsLeft is the time until they return, or else until they are recharged.
	SecondsLeft int
	// Percent falls from 100 while they are out, and climbs back while they recharge.
	Percent int32
}

// DroneBay describes the seat's drones.
func (s *Sim) DroneBay(seat uint8) DroneBay {
	if seat >= session.Seats {
		return DroneBay{}
	}
	p, t := &s.pilots[seat], &s.tun.Drone
	if p.droneLeft <= 0 {
		return DroneBay{
			Loadout: p.loadout, Ready: p.flying() && p.droneWait <= 0,
			SecondsLeft: seconds(p.droneWait), Percent: 100 - share(p.droneWait, t.RechargeSeconds*second),
		}
	}
	bay := DroneBay{
		Loadout: p.loadout, Deployed: true, SecondsLeft: seconds(p.droneLeft), Percent: share(p.droneLeft, s.escortTicks(p)),
	}
	for slot := range bay.At {
		bay.At[slot] = p.droneAt(slot)
	}
	return bay
}

// Boss returns the boss or the guardian, and its phase from 1 to BossPhases. The phase is 0 unless one is in play.
func (s *Sim) Boss() (boss Enemy, phase int32) {
	if s.boss.Health == 0 {
		return s.boss, 0
	}
	return s.boss, s.bossPhase()
}

// Guarded reports whether what Boss returns is a guardian in play, whose fall does not end the run.
func (s *Sim) Guarded() bool { return s.guardianClock != 0 }

// Schedule is what is yet to come. Each time is in seconds, and 0 for what has come or never will.
type Schedule struct {
	GuardianIn, PortalIn, BossIn int
	Guardian, Boss               EnemyKind
}

// Schedule returns the countdowns to the guardian, the portal and the boss.
func (s *Sim) Schedule() Schedule {
	next := Schedule{Boss: s.finalBoss()}
	if s.bossClock > 0 {
		return next
	}
	run := &s.tun.Run
	next.BossIn = seconds(run.BossSecond*second - s.clock)
	if s.portal == PortalAhead && run.PortalSecond < run.BossSecond {
		next.PortalIn = seconds(run.PortalSecond*second - s.clock)
	}
	if kind, at, comes := s.nextGuardian(); comes {
		next.Guardian, next.GuardianIn = kind, seconds(at-s.clock)
	}
	return next
}

// Countdown is 3, 2 and 1 while a resumed run is about to go on, and otherwise 0.
func (s *Sim) Countdown() int { return seconds(int32(s.countdown)) }

// Level returns the crew's level, its experience towards the next, and how much that takes.
func (s *Sim) Level() (level, experience, needed int32) {
	return s.level, s.experience, s.nextLevelAt()
}

// Clock is the run's own time in ticks, and its length wherever one is shown. It stands still while nobody flies.
func (s *Sim) Clock() int32 { return s.clock }

// Wave is the number of the wave, from 1.
func (s *Sim) Wave() int32 { return s.wavesPast() + 1 }

// Flags returns the switches in force.
func (s *Sim) Flags() Flags { return s.flags }

// Version is that of the rules that the run is under.
func (s *Sim) Version() uint16 { return s.rules.version }

// Tally returns the run's counts.
func (s *Sim) Tally() Tally { return s.tally }

// LevelUps is the number of upgrades picked so far, by all pilots.
func (s *Sim) LevelUps() int { return int(s.tally.LevelUps) }

// Content returns what the run started with, or nil for a zero Sim. Do not change it.
func (s *Sim) Content() *content.Content { return s.content }

// Tunables returns a copy of the numbers in force, with the host's patches.
func (s *Sim) Tunables() content.Tunables { return s.tun }

// Arena returns the current arena and its index in the content. Do not change it.
func (s *Sim) Arena() (arena *content.Arena, index uint8) { return s.terrain().arena, s.arena }

// Entities is the number of enemies, shots and gems.
func (s *Sim) Entities() int { return len(s.enemies) + len(s.shots) + len(s.gems) }

// Enemies yields a copy of each enemy but the boss.
func (s *Sim) Enemies() iter.Seq[Enemy] { return slices.Values(s.enemies) }

// Shots yields a copy of each shot.
func (s *Sim) Shots() iter.Seq[Shot] { return slices.Values(s.shots) }

// Gems yields a copy of each gem and coin.
func (s *Sim) Gems() iter.Seq[Gem] { return slices.Values(s.gems) }

// Effects yields a copy of each effect.
func (s *Sim) Effects() iter.Seq[Effect] { return slices.Values(s.effects) }

// Zones yields a copy of each zone.
func (s *Sim) Zones() iter.Seq[Zone] { return slices.Values(s.zones) }

// Chests yields a copy of each chest.
func (s *Sim) Chests() iter.Seq[Chest] { return slices.Values(s.chests) }
