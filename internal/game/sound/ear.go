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
	status   session.Status
	pilots   [session.Seats]game.Pilot
	portal   game.PortalStage
	phase    int32
	downed   int
	deployed [session.Seats]bool
	gems     uint32
}

func lookAt(s *game.Sim) look {
	l := look{status: s.Status(), portal: s.Portal().Stage, gems: s.Tally().Gems}
	_, l.phase = s.Boss()
	for seat := range uint8(session.Seats) {
		l.pilots[seat], l.deployed[seat] = s.Pilot(seat), s.DroneBay(seat).Deployed
		if l.pilots[seat].Downed {
			l.downed++
		}
	}
	return l
}

// since returns the effects of all that has happened to the run and to the listeners.
func (l *look) since(was *look, listeners session.SeatSet) [effectCount]bool {
	ended := l.status.End != was.status.End
	effects := [effectCount]bool{
		Gem:     l.gems > was.gems,
		Down:    l.downed > was.downed,
		Portal:  l.portal != was.portal && l.portal != game.PortalChoosing,
		Alarm:   l.phase > was.phase,
		Victory: ended && l.status.End == session.Finished,
		Defeat:  ended && l.status.End == session.GameOver,
	}
	for seat := range listeners.All() {
		before, after := &was.pilots[seat], &l.pilots[seat]
		if !before.Present {
			continue // a newcomer's level and gold are no news
		}
		for effect, happened := range [effectCount]bool{
			Shoot:   after.Volleys > before.Volleys,
			Kill:    after.Kills > before.Kills,
			Coin:    after.Gold > before.Gold,
			Hurt:    after.HitTicks > before.HitTicks,
			Dash:    after.Dashing && !before.Dashing,
			Deploy:  l.deployed[seat] && !was.deployed[seat] || after.DecoyTicks > before.DecoyTicks,
			LevelUp: after.Level > before.Level,
		} {
			effects[effect] = effects[effect] || happened
		}
	}
	return effects
}

func (e *ear) listen(s *game.Sim, listeners session.SeatSet, play func(Effect)) {
	if s == nil || s.Content() == nil {
		e.heard = false
		return
	}
	was, now := e.last, lookAt(s)
	tick := now.status.Tick
	continues := e.heard && tick-was.status.Tick <= maxLeap
	if e.last, e.heard = now, true; !continues {
		return
	}
	for effect, happened := range now.since(&was, listeners) {
		if happened && (Effect(effect) > Coin || tick-e.lastTick[effect] >= minGap) {
			e.lastTick[effect] = tick
			play(Effect(effect))
		}
	}
}
