package game

import "darkcosmos/internal/game/fixed"

// maxWaves is where enemies stop growing, so that their numbers cannot overflow.
const maxWaves = 1000

func (s *Sim) wavesPast() int32 { return min(s.clock/(s.tun.Wave.Seconds*second), maxWaves) }

func (s *Sim) spawnWave() {
	t := &s.tun.Wave
	rate := s.forCrew(t.FirstPerMinute+s.wavesPast()*t.MorePerMinute, t.CrewPercent)
	var rush int32
	if s.bossClock > 0 {
		rate = fixed.Percent(rate, s.tun.Boss.EscortPercent)
	} else if s.clock%(t.Seconds*second) == 0 && s.clock < s.tun.Run.BossSecond*second {
		rush = s.forCrew(t.Rush*s.wavesPast(), t.CrewPercent)
	}
	s.spawnDebt += rate
	count := min(s.spawnDebt/minute+rush, s.tun.Enemy.Limit-int32(len(s.enemies)))
	s.spawnDebt %= minute
	for range count {
		if kind, ok := s.drawEnemyKind(); ok {
			s.spawnEnemy(kind)
		}
	}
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
	health := fixed.Percent(s.tun.Enemies[kind].Health, 100+s.wavesPast()*s.tun.Wave.HealthPercent)
	health = s.ifHard(health, s.tun.Hard.HealthPercent)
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
