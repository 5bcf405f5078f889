package game

import "darkcosmos/internal/game/fixed"

// BossPhases is the number of equal parts of the boss's health, each with attacks of its own.
const BossPhases = 3

const (
	bossShotReach = 1100 * unit
	bossRest      = 4 * second
)

func (s *Sim) bossPhase() int32 {
	lost := int64(s.boss.MaxHealth - s.boss.Health)
	return min(BossPhases, 1+int32(lost*BossPhases/int64(max(1, s.boss.MaxHealth))))
}

// stepBoss fires rings in phase 1, adds aimed fans and summons in phase 2, and in phase 3
// charges and trades the fans for a spiral.
func (s *Sim) stepBoss() {
	b, t := &s.boss, &s.tun.Boss
	if s.bossClock <= 0 {
		if s.clock >= s.tun.Run.BossSecond*second && !s.guess.on {
			s.summonBoss()
		}
		return
	}
	s.bossClock = min(s.bossClock, maxClock) + 1
	b.Flash, b.timer = max(b.Flash, 1)-1, max(b.timer, 1)-1
	lures, phase := s.lures(), s.bossPhase()
	way := lures.toShip(b.At) // it is not fooled by decoys
	if b.Stance == Roaming {
		b.Heading = way.Angle()
	}
	speed := s.enemySpeed(t.Speed)
	if !within(way, 400) {
		speed *= 3
	}
	speed = s.tackle(b, phase == BossPhases && within(way, 450), speed, bossRest)
	b.At = s.terrain().clamp(b.At.Add(fixed.Polar(b.Heading, speed)), Boss.Radius())

	volley, beat := s.bossClock/t.IntervalTicks, s.bossClock%t.IntervalTicks
	switch {
	case beat == 0:
		s.bossFire(fixed.Angle(volley*8), 16, 16)
		if phase > 1 && volley%3 == 0 && s.flags&NoTacklers == 0 {
			for side := range fixed.Angle(4) {
				s.spawnEnemyAt(Tackler, b.At.Add(fixed.Polar(side*fixed.Quarter, Boss.Radius())))
			}
		}
	case phase == 2 && beat == t.IntervalTicks/2:
		s.bossFire(way.Angle()-12, 5, 6)
	case phase == 3 && beat%10 == 0:
		s.bossFire(fixed.Angle(s.bossClock), 3, 85)
	}
}

func (s *Sim) summonBoss() {
	t := &s.tun.Boss
	health := s.ifHard(s.forCrew(t.Health, t.CrewPercent), s.tun.Hard.HealthPercent)
	at := s.terrain().place(s.awayFromShips(450*unit, Boss.Radius()), maxRadius, &s.tun)
	s.boss, s.bossClock = Enemy{At: at, Health: health, MaxHealth: health, Kind: Boss}, 1
	s.show(Effect{Kind: Explosion, At: at, Size: 3 * Boss.Radius()})
}

func (s *Sim) bossFire(first fixed.Angle, count int, apart fixed.Angle) {
	t := &s.tun.Boss
	for i := range count {
		heading := first + fixed.Angle(i)*apart
		shot := Shot{At: s.boss.At.Add(fixed.Polar(heading, Boss.Radius())), damage: s.ifHard(t.ShotDamage, s.tun.Hard.DamagePercent), Kind: Plasma}
		s.launch(shot, heading, perTick(t.ShotSpeed), bossShotReach)
	}
}
