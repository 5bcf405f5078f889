package predict

import (
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/fixed"
)

// sameEffectReach, beyond its own size, is how far a correction may move an effect that is still the same one.
const sameEffectReach = 48 * fixed.Unit

// effects shows each effect once, from its start to its end, however often a correction moves or withdraws it.
type effects struct {
	known []knownEffect
	// fresh and shown are working memory.
	fresh, shown []game.Effect
	following    bool
}

type knownEffect struct {
	// first is how it was first seen, at the tick since. That is how it is shown.
	first game.Effect
	since uint32
	// latest is how the game last had it, at the tick seen. Its Age is 0, and born says when that was.
	latest     game.Effect
	born, seen uint32
	// inGame is whether this frame's game has it, and withdrawn whether it has gone before its time.
	inGame, withdrawn bool
}

func (fx *effects) forget() { fx.known, fx.following = fx.known[:0], false }

// show replaces the game's effects with those to draw.
func (fx *effects) show(sim *game.Sim) {
	tick := sim.Status().Tick
	fx.recognise(sim, tick)
	for _, e := range fx.fresh {
		fx.admit(e, tick)
	}
	fx.following = true

	kept := fx.known[:0]
	fx.shown = fx.shown[:0]
	for _, k := range fx.known {
		age := tick - k.since
		if age < game.EffectTicks {
			k.first.Age = uint8(age)
			fx.shown = append(fx.shown, k.first)
		}
		if age < game.EffectTicks || k.inGame || k.withdrawn && tick-k.seen <= MaxAhead {
			kept = append(kept, k)
		}
	}
	fx.known = kept
	sim.ShowEffects(fx.shown)
}

// recognise marks the known effects that the game has unchanged, and puts its others in fresh.
func (fx *effects) recognise(sim *game.Sim, tick uint32) {
	for i := range fx.known {
		fx.known[i].inGame = false
	}
	fx.fresh = fx.fresh[:0]
	next := 0 // both lists are in much the same order
	for e := range sim.Effects() {
		born, ageless, found := tick-uint32(e.Age), e, false
		ageless.Age = 0
		for tries := len(fx.known); tries > 0 && !found; tries-- {
			k := &fx.known[next]
			next = (next + 1) % len(fx.known)
			found = k.born == born && !k.inGame && k.latest == ageless
			if found {
				k.inGame, k.seen = true, tick
			}
		}
		if !found {
			fx.fresh = append(fx.fresh, e)
		}
	}
	for i := range fx.known {
		k := &fx.known[i]
		k.withdrawn = !k.inGame && (k.withdrawn || tick-k.born < game.EffectTicks)
	}
}

// admit takes a fresh effect for the nearest like it that was withdrawn, or else starts it.
func (fx *effects) admit(e game.Effect, tick uint32) {
	var same *knownEffect
	reach := int64(sameEffectReach + e.Size)
	least := reach * reach
	for i := range fx.known {
		k := &fx.known[i]
		if !k.withdrawn || k.latest.Kind != e.Kind || k.latest.Seat != e.Seat {
			continue
		}
		if gap := k.latest.At.Sub(e.At).Square(); gap < least {
			same, least = k, gap
		}
	}
	born := tick - uint32(e.Age)
	if same == nil {
		fx.known = append(fx.known, knownEffect{first: e, since: tick})
		same = &fx.known[len(fx.known)-1]
		if !fx.following {
			same.since = born // after a jump it is no news
		}
	}
	e.Age = 0
	same.latest, same.born, same.seen, same.inGame, same.withdrawn = e, born, tick, true, false
}
