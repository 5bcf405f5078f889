package game

import (
	"errors"
	"fmt"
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
	return func() {
		s.rolls = max(1, s.rolls+1)
		p.roll, p.waited = s.rolls, 0
		s.drawOffer(p)
	}, nil
}

func (s *Sim) drawOffer(p *pilot) {
	var pool [Supplies]Upgrade
	var n int32
	for u := range Supplies {
		if p.upgrades[u] < MaxLevel && !p.setup.Locked(u) {
			pool[n] = u
			n++
		}
	}
	for i := range p.offer {
		p.offer[i] = Supplies
		if n > 0 {
			drawn := s.random.upgrades.Below(n)
			n--
			p.offer[i], pool[drawn] = pool[drawn], pool[n]
		}
	}
}

func (s *Sim) planPick(p *pilot, roll uint32, choice uint8) (func(), error) {
	if p.roll == 0 || p.roll != roll {
		return nil, errors.New("that level-up is settled already")
	}
	return func() {
		s.grant(p, p.offer[choice])
		p.owed, p.roll, p.waited = p.owed-1, 0, 0
		s.tally.LevelUps++
	}, nil
}

func (s *Sim) grant(p *pilot, u Upgrade) {
	heal := -s.maxHealth(p)
	if u == Supplies {
		heal = 0
		s.giveGold(s.tun.Upgrade.SuppliesGold)
	} else if p.upgrades[u] < MaxLevel {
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
}

// bestChoice is the autopilot's pick, which the host also makes for a pilot who does not.
func (s *Sim) bestChoice(p *pilot) uint8 {
	best, most := 0, int32(-1)
	for i, u := range p.offer {
		score := appeal[u] - 3*p.level(u)
		if (u == Repair || u == Plating) && p.health > 0 && 2*p.health < s.maxHealth(p) {
			score += 40
		}
		if score > most {
			best, most = i, score
		}
	}
	return uint8(best)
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
