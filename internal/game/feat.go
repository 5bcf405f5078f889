package game

import (
	"darkcosmos/internal/game/fixed"
	"darkcosmos/session"
)

// Feat is something to aim for. A pilot who has done it has its reward in every later run.
type Feat uint8

// The feats. Their numbers are stored in setups.
const (
	FirstFlight Feat = iota
	Traveller
	Gatecrasher
	TreasureHunter
	Inventor
	Arsenal
	Exterminator
	Lifesaver
	GiantSlayer
	HiveBreaker
	Champion
	Legend
	FeatCount
)

var featLabels = [FeatCount]struct{ name, goal, reward string }{
	{"First Flight", "Fly a run to its end, won or lost.", "One more reroll in every run."},
	{"Traveller", "Pass through the portal.", "The portal mends your ship."},
	{"Gatecrasher", "Defeat a guardian.", "Your first weapon starts at level 2."},
	{"Treasure Hunter", "Open 8 chests in one run.", "Each chest mends a fifth of your ship."},
	{"Inventor", "Evolve a weapon.", "Your decoy explodes when it ends."},
	{"Arsenal", "Evolve three weapons in one run.", "One more reroll in every run."},
	{"Exterminator", "Destroy 2,000 enemies yourself in one run.", "Your dash cuts through enemies."},
	{"Lifesaver", "Revive friends three times in one run.", "You revive friends twice as fast."},
	{"Giant Slayer", "Defeat the Devourer.", "Your drones stay out a fifth longer."},
	{"Hive Breaker", "Defeat the Hive.", "A hit on your ship sets off a blast."},
	{"Champion", "Win on Normal or Hard.", "Once a run, you survive the hit that would down you."},
	{"Legend", "Win on Hard.", "Your ship wears a golden halo."},
}

func (f Feat) String() string { return featLabels[f].name }

// Goal says what to do, in a sentence.
func (f Feat) Goal() string { return featLabels[f].goal }

// Reward says what it unlocks, in a sentence.
func (f Feat) Reward() string { return featLabels[f].reward }

// FeatSet has a bit for each Feat.
type FeatSet uint16

// AllFeats holds every feat.
const AllFeats FeatSet = 1<<FeatCount - 1

// Has reports whether the set holds a feat.
func (set FeatSet) Has(f Feat) bool { return set&(1<<f) != 0 }

// With returns the set with a feat added.
func (set FeatSet) With(f Feat) FeatSet { return set | 1<<f }

// Feats returns those that a seat's pilot has done in this run so far.
func (s *Sim) Feats(seat uint8) (done FeatSet) {
	if seat >= session.Seats || !s.pilots[seat].present || !s.rules.scores {
		return 0
	}
	p, won := &s.pilots[seat], s.end == session.Finished
	evolutions := 0
	for _, level := range p.upgrades[Ricochet:] {
		evolutions += int(level)
	}
	for feat, met := range [FeatCount]bool{
		FirstFlight:    s.end != session.Running,
		Traveller:      s.portal == PortalPassed,
		Gatecrasher:    s.felled > 0,
		TreasureHunter: s.opened >= 8,
		Inventor:       evolutions >= 1,
		Arsenal:        evolutions >= 3,
		Exterminator:   p.kills >= 2000,
		Lifesaver:      p.score.Revives >= 3,
		GiantSlayer:    won && s.boss.Kind == Boss,
		HiveBreaker:    won && s.boss.Kind == Hive,
		Champion:       won && s.easiest >= NormalRun,
		Legend:         won && s.easiest == HardRun,
	} {
		if met {
			done = done.With(Feat(feat))
		}
	}
	return done
}

// The rewards' numbers. Their damage grows with the waves, as enemies' health does.
const (
	chestHealPercent    = 20
	longerEscortPercent = 20
	decoyBlast          = 170 * unit
	decoyDamage         = 30
	dashCut             = 2 * ShipRadius
	dashDamage          = 5 // a tick
	backlash            = 90 * unit
	backlashDamage      = 12
)

// reward returns n for a pilot who has brought that feat, and otherwise 0.
func (p *pilot) reward(f Feat, n int32) int32 {
	if p.setup.Feats.Has(f) {
		return n
	}
	return 0
}

// useRewards runs those that strike as a decoy ends and during a dash.
func (s *Sim) useRewards(seat Seat) {
	p := &s.pilots[seat]
	if p.setup.Feats.Has(Inventor) && p.decoyLeft == 1 {
		s.burst(seat, p.decoyAt, decoyBlast, decoyDamage)
	}
	if p.setup.Feats.Has(Exterminator) && p.dashLeft > 0 {
		s.blast(seat, p.at, dashCut, s.boosted(seat, s.waveHealth(dashDamage)))
	}
}

// answerHit runs the rewards that follow a hit on the ship.
func (s *Sim) answerHit(seat Seat) {
	p := &s.pilots[seat]
	if p.setup.Feats.Has(HiveBreaker) {
		s.burst(seat, p.at, backlash, backlashDamage)
	}
	if p.setup.Feats.Has(Champion) && p.health == 0 && !p.winded {
		p.health, p.mercy, p.winded = 1, arrivalMercy, true
		s.show(Effect{Kind: Warp, At: p.at, Size: 4 * ShipRadius, Seat: seat})
	}
}

func (s *Sim) burst(seat Seat, at fixed.Vec, radius, damage int32) {
	s.blast(seat, at, radius, s.boosted(seat, s.waveHealth(damage)))
	s.show(Effect{Kind: Blast, At: at, Size: radius, Seat: seat})
}
