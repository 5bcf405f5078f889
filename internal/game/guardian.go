package game

import (
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/game/fixed"
)

const (
	guardianChests = 2
	ramRest        = 2 * second
	// The Weaver leaves a knot every knotTicks, which stays for knotLife.
	knotTicks = 14
	knotLife  = 7 * second
)

// GuardianOf returns an arena's guardian, if it has one.
func GuardianOf(arena *content.Arena) (EnemyKind, bool) {
	return Ram + EnemyKind(arena.Guardian) - EnemyKind(content.Ram), arena.Guardian != content.NoGuardian
}

// nextGuardian returns the guardian that is yet to come, and at what time. None does in a run too short for it.
func (s *Sim) nextGuardian() (kind EnemyKind, at int32, comes bool) {
	t, run := &s.tun.Guardian, &s.tun.Run
	kind, comes = GuardianOf(s.terrain().arena)
	if t.Kind > 0 {
		kind, comes = Boss+EnemyKind(t.Kind-1), true
	}
	at = (run.PortalSecond - t.LeadSeconds) * second
	inTime := at > 0 && at >= s.clock && at < run.BossSecond*second
	return kind, at, comes && inTime && t.LeadSeconds > 0 && s.portal == PortalAhead
}

func (s *Sim) callGuardian() {
	if kind, at, comes := s.nextGuardian(); comes && at == s.clock && !s.guess.on {
		s.summon(kind, min(s.waveHealth(s.tun.Guardian.Health), maxFoeHealth))
		s.guardianClock = 1
	}
}

func (s *Sim) buryGuardian() {
	if !s.Guarded() || s.boss.Health > 0 {
		return
	}
	s.guardianClock = 0
	s.felled++
	s.show(Effect{Kind: Explosion, At: s.boss.At, Size: 3 * s.boss.Kind.Radius()})
	for i := range guardianChests {
		s.dropChest(s.boss.At.Add(fixed.Polar(fixed.Angle(i*256/guardianChests), 3*ChestRadius)))
	}
}

// stepRam charges again and again, and fires a ring where each charge ends.
func (s *Sim) stepRam(f fight) { //nolint:revive,staticcheck // the animal
	b := &s.boss
	charged := b.Stance == Charging
	s.moveBoss(b.Heading, s.tackle(b, within(f.way, 380), f.speed, ramRest))
	if charged && b.Stance == Roaming {
		s.bossFire(b.Heading, 8, 32)
	}
}

// stepSentry creeps closer behind four turning streams of shots, and rests in every third interval.
func (s *Sim) stepSentry(f fight) {
	if !within(f.way, 260) {
		s.moveBoss(s.boss.Heading, f.speed)
	}
	if f.volley%3 != 0 && f.beat%15 == 0 {
		s.bossFire(fixed.Angle(f.age/3), 4, fixed.Quarter)
	}
}

// stepWeaver races around the crew and fences it in with shots that stand still.
func (s *Sim) stepWeaver(f fight) {
	f.speed = 3 * s.enemySpeed(s.tun.Boss.Speed)
	s.circle(f, 280)
	if f.age%knotTicks == 0 && len(s.shots) < maxShots {
		s.shots = append(s.shots, Shot{At: s.boss.At, damage: s.bossDamage(s.tun.Boss.ShotDamage), life: knotLife, Kind: Plasma})
	}
	if f.beat == 0 {
		s.bossFire(f.way.Angle()-8, 3, 8)
	}
}
