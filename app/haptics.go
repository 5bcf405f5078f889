package app

import (
	"time"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
)

const hitBuzz, downBuzz = 40 * time.Millisecond, 300 * time.Millisecond

// haptics lets the pilot feel what hurts the ship. It holds the ship as it was a frame ago.
type haptics struct {
	hitTicks int32
	downed   bool
}

func canVibrate(platform kit.Platform) bool {
	v, ok := platform.(kit.Vibrator)
	return ok && v.CanVibrate()
}

func (h *haptics) feel(platform kit.Platform, own game.Pilot, wanted bool) {
	before := *h
	*h = haptics{own.HitTicks, own.Downed}
	switch v, ok := platform.(kit.Vibrator); {
	case !ok, !wanted:
	case h.downed && !before.downed:
		v.Vibrate(downBuzz)
	case h.hitTicks > before.hitTicks:
		v.Vibrate(hitBuzz)
	}
}
