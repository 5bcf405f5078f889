package game

import (
	"errors"
	"fmt"
	"slices"
)

const (
	offerSize    = 3
	maxCrewLevel = 999
	maxGold      = 1_000_000_000
)

// nextLevelAt is the experience that the crew needs for its next level.
func (s *Sim) nextLevelAt() int32 {
	l := &s.tun.Level
	return s.forCrew(l.FirstExperience+(s.level-1)*l.MoreExperience, l.CrewPercent)
}

// giveExperience levels the whole crew up together, so that one pause serves everyone.
func (s *Sim) giveExperience(n int32) {
	if s.guess.on {
		return
	}
	s.experience = min(s.experience, 1<<30) + n
	for s.level < maxCrewLevel && s.experience >= s.nextLevelAt() {
		s.experience -= s.nextLevelAt()
		s.level++
		for i := range s.pilots {
			if p := &s.pilots[i]; p.present {
				p.owed = min(p.owed+1, maxCrewLevel)
			}
		}
	}
}

func (s *Sim) giveGold(n int32) {
	if s.guess.on {
		return
	}
	s.gold = min(s.gold+n, maxGold)
	for i := range s.pilots {
		if p := &s.pilots[i]; p.present {
			p.gold = s.gold
		}
	}
}

func (s *Sim) planRoll(p *pilot) (func(), error) {
	if p.owed == 0 || p.roll != 0 {
		return nil, errors.New("no roll is due")
	}
	return func() { s.roll(p, nil) }, nil
}

func (s *Sim) roll(p *pilot, shunned []Upgrade) {
	s.rolls = max(1, s.rolls+1)
	p.roll, p.waited = s.rolls, 0
	s.drawOffer(p, shunned)
}

var errSettled = errors.New("that level-up is settled already")

func (s *Sim) rerollsLeft(p *pilot) int32 {
	return max(0, s.tun.Run.Rerolls+p.reward(FirstFlight, 1)+p.reward(Arsenal, 1)-int32(p.rerolled))
}

func (s *Sim) planReroll(p *pilot, roll uint32) (func(), error) {
	switch {
	case p.roll == 0 || p.roll != roll:
		return nil, errSettled
	case s.rerollsLeft(p) == 0:
		return nil, errors.New("there are no rerolls left")
	}
	return func() {
		p.rerolled++
		seen := p.offer
		s.roll(p, seen[:])
	}, nil
}

func (p *pilot) weapons() (n int32) {
	for weapon := range WeaponCount {
		n += min(1, p.level(weapon))
	}
	return n
}

// available reports whether a level-up may offer the pilot that weapon or passive.
func (s *Sim) available(p *pilot, u Upgrade) bool {
	switch {
	case p.upgrades[u] >= u.TopLevel():
		return false
	case u < WeaponCount && p.level(u) == 0 && s.tun.Run.WeaponSlots > 0 && p.weapons() >= s.tun.Run.WeaponSlots:
		return false
	case u == Tripwire:
		return s.tun.Upgrade.TripwireDamage > 0 && s.present() > 1
	case u == Lifeline:
		return s.tun.Upgrade.LifelinePerMinute > 0 && s.present() > 1
	}
	return !p.setup.Locked(u)
}

// drawOffer puts first an evolution that is due, or else a weapon. It takes the shunned only for want of others.
func (s *Sim) drawOffer(p *pilot, shunned []Upgrade) {
	var room [2][UpgradeCount]Upgrade
	pool, spare, weapons := room[0][:0], room[1][:0], 0
	for u := range Ricochet {
		switch {
		case !s.available(p, u):
		case slices.Contains(shunned, u):
			spare = append(spare, u)
		default:
			pool = append(pool, u)
			if u < WeaponCount {
				weapons++
			}
		}
	}
	evolution, due := s.dueEvolution(p)
	for i := range p.offer {
		if len(pool) == 0 {
			pool, spare = spare, nil
		}
		switch {
		case i == 0 && due:
			p.offer[i] = evolution
		case i == 0 && weapons > 0 && s.rules.offersWeapon:
			p.offer[i], pool = s.drawFrom(pool, weapons)
		case len(pool) > 0:
			p.offer[i], pool = s.drawFrom(pool, len(pool))
		default:
			p.offer[i] = Supplies
		}
	}
}

// drawFrom takes one of the first n out of a pool.
func (s *Sim) drawFrom(pool []Upgrade, n int) (drawn Upgrade, rest []Upgrade) {
	i, last := s.random.upgrades.Below(int32(n)), len(pool)-1
	drawn, pool[i] = pool[i], pool[last]
	return drawn, pool[:last]
}

func (s *Sim) planPick(seat Seat, roll uint32, choice uint8) (func(), error) {
	p := &s.pilots[seat]
	if p.roll == 0 || p.roll != roll {
		return nil, errSettled
	}
	return func() {
		s.award(seat, p.offer[choice])
		p.owed, p.roll, p.waited = p.owed-1, 0, 0
		s.tally.LevelUps++
	}, nil
}

// award is a grant that is seen.
func (s *Sim) award(seat Seat, u Upgrade) {
	p := &s.pilots[seat]
	s.grant(p, u)
	if u >= Ricochet {
		s.show(Effect{Kind: Evolved, At: p.at, Size: 8 * ShipRadius, Seat: seat})
	}
}

func (s *Sim) grant(p *pilot, u Upgrade) {
	heal := -s.maxHealth(p)
	if u == Supplies {
		heal = 0
		s.giveGold(s.tun.Upgrade.SuppliesGold)
	} else if p.upgrades[u] < u.TopLevel() {
		p.upgrades[u]++
	}
	if full := s.maxHealth(p); p.health > 0 {
		p.health = min(full, p.health+heal+full)
	}
}

// appeal ranks the upgrades for the autopilot.
var appeal = [UpgradeCount]int32{
	Blaster: 80, Scatter: 70, Nova: 75, Seeker: 78, Lance: 76,
	Power: 66, RapidFire: 68, Thrusters: 30, Plating: 50, Magnet: 40, Repair: 55, Reactor: 20,
	Tripwire: 58, Lifeline: 52, Ricochet: 200, Minelayer: 200, Repulsor: 200, Singularity: 200, Lighthouse: 200,
}

// appealTo is how much the autopilot wants an upgrade for that pilot.
func (s *Sim) appealTo(p *pilot, u Upgrade) int32 {
	score := appeal[u] - 3*p.level(u)
	if (u == Repair || u == Plating) && p.health > 0 && 2*p.health < s.maxHealth(p) {
		score += 40
	}
	if r, ok := s.recipeWith(u); ok && u == r.Passive && p.level(u) == 0 && p.level(r.Weapon) >= MaxLevel-1 {
		score += 60
	}
	return score
}

// bestChoice is the autopilot's pick, which the host also makes for a pilot who does not.
func (s *Sim) bestChoice(p *pilot) (best uint8) {
	for i, u := range p.offer {
		if s.appealTo(p, u) > s.appealTo(p, p.offer[best]) {
			best = uint8(i)
		}
	}
	return best
}

// gain words what taking an upgrade to that level gives.
func (s *Sim) gain(u Upgrade, level int32) string {
	t := &s.tun.Upgrade
	switch u {
	case Power:
		return fmt.Sprintf("+%d%% damage", t.PowerPercent)
	case RapidFire:
		return fmt.Sprintf("+%d%% fire rate", t.RapidPercent)
	case Thrusters:
		return fmt.Sprintf("+%d%% speed", t.ThrustersPercent)
	case Plating:
		return fmt.Sprintf("+%d health", t.PlatingHealth)
	case Magnet:
		return fmt.Sprintf("+%d%% reach", t.MagnetPercent)
	case Repair:
		return fmt.Sprintf("+%d health a minute", t.RepairPerMinute)
	case Reactor:
		return fmt.Sprintf("+%d%% recharge rate", t.ReactorPercent)
	case Tripwire:
		return fmt.Sprintf("+%d damage a second", t.TripwireDamage*second/tripwireTicks)
	case Lifeline:
		return fmt.Sprintf("+%d health a minute", t.LifelinePerMinute)
	case Ricochet, Minelayer, Repulsor, Singularity, Lighthouse:
		return (u - Ricochet).String() + " evolves"
	case Supplies:
		return fmt.Sprintf("+%d gold", t.SuppliesGold)
	}
	damage := fmt.Sprintf("+%d%% damage", s.tun.Weapons[u].GrowthPercent)
	switch {
	case level == 1:
		return "New weapon"
	case u == Nova:
		return damage + ", wider"
	case volleySize(u, level) > volleySize(u, level-1):
		return damage + ", +1 shot"
	}
	return damage
}

// Step says what level the choice starts from, if the ship has it already, and what it adds.
func (c Choice) Step() string {
	if c.Level > 1 && c.Upgrade.TopLevel() > 1 {
		return fmt.Sprintf("Level %d to %d · %s", c.Level-1, c.Level, c.Gain)
	}
	return c.Gain
}
