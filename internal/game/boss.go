package game

import "darkcosmos/internal/game/fixed"

// BossPhases is the number of equal parts of a boss's health, each with attacks of its own.
const BossPhases = 3

const (
	bossShotReach  = 1100 * unit
	bossRest       = 4 * second
	hivePulseReach = 900 * unit
)

func (s *Sim) bossPhase() int32 {
	lost := int64(s.boss.MaxHealth - s.boss.Health)
	return min(BossPhases, 1+int32(lost*BossPhases/int64(max(1, s.boss.MaxHealth))))
}

func (s *Sim) finalBoss() EnemyKind {
	switch {
	case s.bossClock > 0:
		return s.boss.Kind
	case int32(s.omen) < s.tun.Boss.HivePercent:
		return Hive
	}
	return Boss
}

// fight is what a boss or a guardian goes by in one tick.
type fight struct {
	// age is the ticks since it came: volley whole intervals, and beat ticks more.
	age, volley, beat int32
	phase             int32
	// way leads to the nearest ship. Decoys do not fool it.
	way fixed.Vec
	// speed is higher while it is far from the ships.
	speed int32
}

// stepBoss runs the boss or the guardian, or brings in the one that is due.
func (s *Sim) stepBoss() {
	b, t := &s.boss, &s.tun.Boss
	var f fight
	switch {
	case s.bossClock > 0:
		s.bossClock = min(s.bossClock, maxClock) + 1
		f.age = s.bossClock
	case s.clock >= s.tun.Run.BossSecond*second && !s.guess.on:
		s.summon(s.finalBoss(), t.Health)
		s.bossClock, s.guardianClock = 1, 0
		return
	case s.guardianClock > 0:
		s.guardianClock = min(s.guardianClock, maxClock) + 1
		f.age = s.guardianClock
	default:
		s.callGuardian()
		return
	}
	lures := s.lures()
	f.volley, f.beat, f.phase = f.age/t.IntervalTicks, f.age%t.IntervalTicks, s.bossPhase()
	f.way, f.speed = lures.toShip(b.At), s.enemySpeed(t.Speed)
	if !within(f.way, 400) {
		f.speed *= 3
	}
	b.Flash, b.timer = max(b.Flash, 1)-1, max(b.timer, 1)-1
	if b.Stance == Roaming {
		b.Heading = f.way.Angle()
	}
	switch b.Kind {
	case Hive:
		s.stepHive(f)
	case Ram:
		s.stepRam(f)
	case Sentry:
		s.stepSentry(f)
	case Weaver:
		s.stepWeaver(f)
	default:
		s.stepDevourer(f)
	}
}

// stepDevourer fires rings in phase 1, adds aimed fans and summons in phase 2, and in phase 3
// charges and trades the fans for a spiral.
func (s *Sim) stepDevourer(f fight) {
	b := &s.boss
	s.moveBoss(b.Heading, s.tackle(b, f.phase == BossPhases && within(f.way, 450), f.speed, bossRest))
	switch {
	case f.beat == 0:
		s.bossFire(fixed.Angle(f.volley*8), 16, 16)
		if f.phase > 1 && f.volley%3 == 0 {
			s.hatch(Tackler, 4)
		}
	case f.phase == 2 && f.beat == s.tun.Boss.IntervalTicks/2:
		s.bossFire(f.way.Angle()-12, 5, 6)
	case f.phase == 3 && f.beat%10 == 0:
		s.bossFire(fixed.Angle(f.age), 3, 85)
	}
}

// stepHive circles at a distance. It hatches swarms and drops bombs, adds pulses in phase 2, and aimed fans in phase 3.
func (s *Sim) stepHive(f fight) {
	s.circle(f, 300)
	damage := s.bossDamage(s.tun.Boss.ShotDamage)
	switch half := f.beat == s.tun.Boss.IntervalTicks/2; {
	case f.beat == 0 && f.volley%3 == 0:
		s.hatch(Chaser, 2+2*f.phase)
	case f.beat == 0:
		s.shower(Bomb, damage)
	case half && f.phase > 1 && f.volley%3 == 0:
		s.pulse(s.boss.At, hivePulseReach, damage)
	case half && f.phase == 3 && f.volley%3 == 1:
		s.bossFire(f.way.Angle()-18, 7, 6)
	}
}

func (s *Sim) moveBoss(course fixed.Angle, speed int32) {
	s.boss.At = s.terrain().clamp(s.boss.At.Add(fixed.Polar(course, speed)), s.boss.Kind.Radius())
}

// circle closes in to that many units, and then goes round.
func (s *Sim) circle(f fight, distance int32) {
	course := s.boss.Heading
	if within(f.way, distance) {
		course += fixed.Quarter
	}
	s.moveBoss(course, f.speed)
}

// hatch puts enemies evenly around the boss, unless their kind is switched off.
func (s *Sim) hatch(kind EnemyKind, count int32) {
	if s.flags&(NoChasers<<kind) != 0 {
		return
	}
	for i := range count {
		s.spawnEnemyAt(kind, s.boss.At.Add(fixed.Polar(fixed.Angle(i*256/count), s.boss.Kind.Radius())))
	}
}

func (s *Sim) summon(kind EnemyKind, health int32) {
	health = s.healthByDifficulty(s.forCrew(health, s.tun.Boss.CrewPercent))
	at := s.terrain().place(s.awayFromShips(450*unit, kind.Radius()), maxRadius, &s.tun)
	s.boss = Enemy{At: at, Health: health, MaxHealth: health, Kind: kind}
	s.show(Effect{Kind: Explosion, At: at, Size: 3 * kind.Radius()})
}

// bossDamage scales one of the boss's numbers for the difficulty, and for a guardian.
func (s *Sim) bossDamage(damage int32) int32 {
	if s.Guarded() {
		damage = fixed.Percent(damage, s.tun.Guardian.DamagePercent)
	}
	return s.damageByDifficulty(damage)
}

func (s *Sim) bossFire(first fixed.Angle, count int, apart fixed.Angle) {
	t := &s.tun.Boss
	for i := range count {
		heading := first + fixed.Angle(i)*apart
		shot := Shot{At: s.boss.At.Add(fixed.Polar(heading, s.boss.Kind.Radius())), damage: s.bossDamage(t.ShotDamage), Kind: Plasma}
		s.launch(shot, heading, perTick(t.ShotSpeed), bossShotReach)
	}
}
