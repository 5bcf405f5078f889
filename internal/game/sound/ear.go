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
	// echoTicks is how long a correction may move a hit or a press, which is then still the same one.
	echoTicks = 25
)

// ear turns successive looks at a game into effects. The game may be a predicted one, which takes
// things back and has them happen again, and each still sounds once.
type ear struct {
	last  look
	heard bool
	// quietUntil is the tick from which an effect with a gap may sound again.
	quietUntil [effectCount]uint32
	// echoesUntil is the tick up to which a pilot's hit or press is the one that has been heard.
	echoesUntil [session.Seats][effectCount]uint32
}

// look is what the sounds depend on.
type look struct {
	status    session.Status
	pilots    [session.Seats]game.Pilot
	portal    game.PortalStage
	phase     int32
	downed    int
	deployed  [session.Seats]bool
	gems      uint32
	guarded   bool
	countdown int
	// fresh is what has just begun of the things that only the game's effects and zones tell of.
	fresh [effectCount]bool
}

// These are how long an effect and a zone count as just begun, which is no longer than the gap between two of
// their sounds. A zone appears only once confirmed, when a predicted picture is already a round trip past its start.
const freshEffect, freshZone = 10, 45

// gaps is the fewest ticks between two of a sound that comes in floods, or that a correction could bring again.
var gaps = [effectCount]uint32{
	Shoot: minGap, Kill: minGap, Gem: minGap, Coin: minGap,
	Blast: echoTicks, Shockwave: echoTicks, Warning: freshZone, Impact: echoTicks, Chest: echoTicks,
}

func (l *look) noteFresh(s *game.Sim, listeners session.SeatSet) {
	for e := range s.Effects() {
		switch own := listeners.Has(uint8(e.Seat)); {
		case e.Age >= freshEffect:
		case e.Kind == game.Blast && own:
			l.fresh[Blast] = true
		case e.Kind == game.Shockwave && own:
			l.fresh[Shockwave] = true
		case e.Kind == game.Impact:
			l.fresh[Impact] = true
		case e.Kind == game.Treasure:
			l.fresh[Chest] = true
		}
	}
	for z := range s.Zones() {
		l.fresh[Warning] = l.fresh[Warning] || z.Kind != game.Vortex && z.Age < freshZone
	}
}

func evolutions(p *game.Pilot) (n uint8) {
	for _, r := range game.Recipes() {
		n += p.Upgrades[r.Evolution]
	}
	return n
}

func lookAt(s *game.Sim, listeners session.SeatSet) look {
	l := look{status: s.Status(), portal: s.Portal().Stage, gems: s.Tally().Gems, guarded: s.Guarded(), countdown: s.Countdown()}
	l.noteFresh(s, listeners)
	_, l.phase = s.Boss()
	for seat := range uint8(session.Seats) {
		l.pilots[seat], l.deployed[seat] = s.Pilot(seat), s.DroneBay(seat).Deployed
		if l.pilots[seat].Downed {
			l.downed++
		}
	}
	return l
}

// keepHighest keeps the counts from falling back, so that reaching one again is no news.
func (l *look) keepHighest(was *look) {
	l.gems = max(l.gems, was.gems)
	if l.phase > 0 {
		l.phase = max(l.phase, was.phase)
	}
	for seat := range l.pilots {
		if before, after := &was.pilots[seat], &l.pilots[seat]; before.Present && after.Present {
			after.Volleys, after.Kills = max(after.Volleys, before.Volleys), max(after.Kills, before.Kills)
		}
	}
}

// since returns the effects of all that has happened to the run and to the listeners, up to the last look.
func (e *ear) since(was *look, listeners session.SeatSet) [effectCount]bool {
	l := &e.last
	ended := l.status.End != was.status.End
	effects := [effectCount]bool{
		Gem:     l.gems > was.gems,
		Down:    l.downed > was.downed,
		Portal:  l.portal != was.portal && l.portal != game.PortalChoosing,
		Alarm:   l.phase > was.phase,
		Victory: ended && l.status.End == session.Finished,
		Defeat:  ended && l.status.End == session.GameOver,
		Felled:  was.guarded && l.phase == 0 && l.portal == was.portal,
		Count:   l.countdown > 0 && l.countdown != was.countdown,
		Go:      l.countdown == 0 && was.countdown > 0,
	}
	for effect, fresh := range l.fresh {
		effects[effect] = effects[effect] || fresh && !was.fresh[effect]
	}
	for seat := range l.pilots {
		effects[Revive] = effects[Revive] || was.pilots[seat].Downed && l.pilots[seat].Present && !l.pilots[seat].Downed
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
			Deploy:  l.deployed[seat] && !was.deployed[seat] || after.DecoyTicks > 0 && before.DecoyTicks == 0,
			LevelUp: after.Level > before.Level,
			Evolve:  evolutions(after) > evolutions(before),
		} {
			if until := &e.echoesUntil[seat][effect]; happened && l.status.Tick >= *until {
				effects[effect] = true
				if kind := Effect(effect); kind == Hurt || kind == Dash || kind == Deploy {
					*until = l.status.Tick + echoTicks
				}
			}
		}
	}
	return effects
}

func (e *ear) listen(s *game.Sim, listeners session.SeatSet, play func(Effect)) {
	if s == nil || s.Content() == nil {
		e.heard = false
		return
	}
	was, now := e.last, lookAt(s, listeners)
	tick := now.status.Tick
	// A predicted picture gives way to the confirmed end, which is some ticks before it.
	backToEnd := now.status.End != was.status.End && was.status.Tick-tick <= maxLeap
	continues := e.heard && (tick-was.status.Tick <= maxLeap || backToEnd)
	e.last, e.heard = now, true
	if !continues {
		clear(e.echoesUntil[:])
		clear(e.quietUntil[:])
		return
	}
	e.last.keepHighest(&was)
	for effect, happened := range e.since(&was, listeners) {
		if happened && tick >= e.quietUntil[effect] {
			if gaps[effect] > 0 {
				e.quietUntil[effect] = tick + gaps[effect]
			}
			play(Effect(effect))
		}
	}
}
