package game

import "darkcosmos/internal/game/fixed"

// maxWaves is where enemies stop growing, so that their numbers cannot overflow. Only maxLateWaves add more than
// the others, so that a long fight with the boss can still be won.
const maxWaves, maxLateWaves = 1000, 12

// maxFoeHealth bounds an elite's or a guardian's health before crew and difficulty, for the same reason.
const maxFoeHealth = 10_000_000

func (s *Sim) wavesPast() int32 { return min(s.clock/(s.tun.Wave.Seconds*second), maxWaves) }

func (s *Sim) spawnWave() {
	t := &s.tun.Wave
	rate := s.forCrew(t.FirstPerMinute+s.wavesPast()*t.MorePerMinute, t.CrewPercent)
	var rush int32
	if s.bossClock > 0 {
		rate = fixed.Percent(rate, s.tun.Boss.EscortPercent)
	} else if s.clock%(t.Seconds*second) == 0 && s.clock < s.tun.Run.BossSecond*second {
		rush = s.forCrew(t.Rush*s.wavesPast(), t.CrewPercent)
		s.giveGold(s.tun.Run.WaveGold)
	}
	if every := s.tun.Elite.Seconds * second; every > 0 && s.clock%every == 0 && s.bossClock == 0 {
		s.eliteDue = true
	}
	s.spawnDebt += rate
	count := min(s.spawnDebt/minute+rush, s.tun.Enemy.Limit-int32(len(s.enemies)))
	s.spawnDebt %= minute
	for range count {
		if kind, ok := s.drawEnemyKind(); ok {
			s.spawnEnemy(kind)
			s.promoteElite()
		}
	}
}

// promoteElite makes the newest enemy an elite, if one is due.
func (s *Sim) promoteElite() {
	if !s.eliteDue || s.guess.on {
		return
	}
	e := &s.enemies[len(s.enemies)-1]
	e.MaxHealth = s.forCrew(fixed.Percent(min(e.MaxHealth, maxFoeHealth/50), s.tun.Elite.HealthPercent), s.tun.Wave.CrewPercent)
	e.Health, e.Elite, s.eliteDue = e.MaxHealth, true, false
}

// waveHealth is what a health as of wave 1 has grown to.
func (s *Sim) waveHealth(health int32) int32 {
	return s.grown(health, s.tun.Wave.HealthPercent, s.tun.Late.HealthPercent)
}

// grown adds to n a percentage for each wave so far, and a share of that again for each late one.
func (s *Sim) grown(n, percent, latePercent int32) int32 {
	late := min(max(0, s.wavesPast()-s.tun.Late.Waves), maxLateWaves)
	extra := s.byDifficulty(fixed.Percent(late*percent, latePercent), 100, s.tun.Late.HardPercent)
	return fixed.Percent(n, 100+s.wavesPast()*percent+extra)
}

func (s *Sim) drawEnemyKind() (EnemyKind, bool) {
	var upTo [Boss]int32
	var total int32
	for kind := range Boss {
		if t := &s.tun.Enemies[kind]; s.wavesPast()+1 >= t.FirstWave && s.flags&(NoChasers<<kind) == 0 {
			total += t.Share
		}
		upTo[kind] = total
	}
	drawn := s.random.world.Below(total)
	for kind := range Boss {
		if drawn < upTo[kind] {
			return kind, true
		}
	}
	return 0, false
}

func (s *Sim) spawnEnemy(kind EnemyKind) {
	s.spawnEnemyAt(kind, s.awayFromShips(s.tun.Spawn.EnemyDistance*unit, maxRadius))
}

func (s *Sim) spawnEnemyAt(kind EnemyKind, wanted fixed.Vec) {
	if int32(len(s.enemies)) >= s.tun.Enemy.Limit || s.guess.on {
		return
	}
	health := s.healthByDifficulty(s.forLargeCrew(s.waveHealth(s.tun.Enemies[kind].Health), s.tun.Crew.HealthPercent))
	s.enemies = append(s.enemies, Enemy{
		At: s.terrain().place(wanted, kind.Radius(), &s.tun), Health: health, MaxHealth: health,
		Kind: kind, timer: s.random.world.Below(second),
	})
}

// awayFromShips draws a place at that distance from one flying ship. Where an edge or another
// ship is in the way it tries again, and settles for the best of a few tries.
func (s *Sim) awayFromShips(distance, radius int32) (best fixed.Vec) {
	lures, farthest := s.lures(), int64(-1)
	for range 8 {
		ship := lures.ships[s.random.world.Below(int32(lures.nShips))]
		at := s.terrain().clamp(ship.Add(fixed.Polar(s.random.world.Angle(), distance)), radius)
		gap := lures.toShip(at)
		if !gap.Near(fixed.Vec{}, distance/10*9) {
			return at
		}
		if gap.Square() > farthest {
			best, farthest = at, gap.Square()
		}
	}
	return best
}
