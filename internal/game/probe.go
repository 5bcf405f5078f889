package game

import (
	"sync"

	"darkcosmos/internal/game/content"
	"darkcosmos/session"
)

// ProbeChecksum is the checksum of a short, hurried Script. Builds that disagree on it would fall
// out of sync.
func ProbeChecksum() uint64 { return probeChecksum() }

var probeChecksum = sync.OnceValue(func() uint64 { return session.Checksum(probe().AppendState(nil)) })

// probe takes its numbers from the keys' ranges and not from the built-in content. A release that
// only changes the balance thus keeps the checksum, and its players can still take a host's content.
func probe() *Sim {
	c := &content.Content{Arenas: []content.Arena{{
		Width: 1000, Height: 800, Spawns: []content.Point{{X: 500, Y: 400}, {X: 420, Y: 330}},
		Rocks: []content.Rock{{X: 400, Y: 300, Radius: 60}, {X: 650, Y: 480, Radius: 40}},
	}}}
	for _, key := range content.Keys() {
		_ = key.Set(&c.Tunables, int64(key.Min+(key.Max-key.Min)/8)) // in range
	}
	c.Run.PortalSecond, c.Run.PortalOpenSeconds, c.Run.BossSecond = 2, 0, 3
	c.Wave.FirstPerMinute, c.Spawn.EnemyDistance, c.Boss.IntervalTicks = 600, 200, 30
	c.Level.FirstExperience, c.Level.MoreExperience = 2, 1
	c.Hazard.FirstWave, c.Hazard.All, c.Hazard.MeteorTicks, c.Hazard.PulseTicks = 1, true, 50, 70
	c.Elite.Seconds, c.Guardian.LeadSeconds, c.Guardian.Kind = 1, 1, 2
	for i := range c.Enemies {
		c.Enemies[i].FirstWave, c.Enemies[i].Health, c.Enemies[i].Experience = 1, 2000, 2
	}
	sc, err := NewScript(c, 1234, session.Seats, NormalRun)
	if err != nil {
		panic(err) // its arguments are constants
	}
	for range 360 {
		sc.Next()
	}
	return sc.Sim
}
