package sound

import (
	"darkcosmos/internal/game"
	"darkcosmos/session"
)

const (
	// maxLeap is the most ticks between two looks that still count as play going on.
	maxLeap = session.TickRate
	// minGap is the fewest ticks between two of the sounds that come in floods.
	minGap = 5
)

// ear turns successive looks at a game into effects.
type ear struct {
	last     look
	heard    bool
	lastTick [effectCount]uint32
}

// look is what the sounds depend on.
type look struct {
	seat     uint8
	status   session.Status
	pilot    game.Pilot
	portal   game.PortalStage
	phase    int32
	downed   int
	deployed bool
	gems     uint32
}

func lookAt(s *game.Sim, seat uint8) look {
	l := look{
		seat: seat, status: s.Status(), pilot: s.Pilot(seat), portal: s.Portal().Stage,
		deployed: s.DroneBay(seat).Deployed, gems: s.Tally().Gems,
	}
	_, l.phase = s.Boss()
	for i := range uint8(session.Seats) {
		if s.Pilot(i).Downed {
			l.downed++
		}
	}
	return l
}

func (e *ear) listen(s *game.Sim, seat uint8, play func(Effect)) {
	if s == nil || s.Content() == nil {
		e.heard = false
		return
	}
	was, now := e.last, lookAt(s, seat)
	tick := now.status.Tick
	continues := e.heard && was.seat == seat && tick-was.status.Tick <= maxLeap
	if e.last, e.heard = now, true; !continues {
		return
	}
	before, after, ended := &was.pilot, &now.pilot, now.status.End != was.status.End
	for effect, happened := range [effectCount]bool{
		Shoot:   after.Volleys > before.Volleys,
		Kill:    after.Kills > before.Kills,
		Gem:     now.gems > was.gems,
		Coin:    after.Gold > before.Gold,
		Hurt:    after.HitTicks > before.HitTicks,
		Dash:    after.Dashing && !before.Dashing,
		Deploy:  now.deployed && !was.deployed || after.DecoyTicks > before.DecoyTicks,
		LevelUp: after.Level > before.Level,
		Down:    now.downed > was.downed,
		Portal:  now.portal != was.portal && now.portal != game.PortalChoosing,
		Alarm:   now.phase > was.phase,
		Victory: ended && now.status.End == session.Finished,
		Defeat:  ended && now.status.End == session.GameOver,
	} {
		if happened && (Effect(effect) > Coin || tick-e.lastTick[effect] >= minGap) {
			e.lastTick[effect] = tick
			play(Effect(effect))
		}
	}
}
