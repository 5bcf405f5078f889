package render

import (
	"fmt"
	"slices"
	"strings"

	"darkcosmos/internal/game"
	"darkcosmos/session"
)

// drawBanner says the one thing that matters most just now. It leaves a band under the clock for the window's notices.
func (r *Renderer) drawBanner() {
	tun, clock := r.sim.Tunables(), r.sim.Clock()
	down := r.crewThat(func(p *game.Pilot) bool { return p.Downed })
	far := r.crewThat(func(p *game.Pilot) bool { return p.Tethered })
	you := !r.corners && !r.watching
	text, col := "", paper
	switch untilBoss := tun.Run.BossSecond - clock/session.TickRate; {
	case r.sim.Status().End != session.Running:
	case r.sim.Countdown() > 0:
		text = fmt.Sprint(r.sim.Countdown())
	case down != 0 && (down == r.crew || r.sim.Portal().Stage != game.PortalOpen):
		text, col = r.downText(down, you), alarm.mix(white, 0.4)
	case r.sim.Portal().Stage == game.PortalOpen:
		text, col = fmt.Sprintf("Fly into the portal · %d", r.sim.Portal().SecondsLeft), wormhole
	case untilBoss > 0 && untilBoss <= 5:
		text, col = "The "+r.sim.Schedule().Boss.String()+" is coming", alarm.mix(white, 0.4)
	case far != 0 && you:
		text = "Too far from your crew"
	case far != 0 && far == r.crew && r.corners:
		text = "Too far apart"
	case far != 0:
		text = r.subject(far) + " too far from the crew"
	case untilBoss > 0 && clock > 0 && clock%(tun.Wave.Seconds*session.TickRate) < 2*session.TickRate:
		text = fmt.Sprintf("Wave %d", r.sim.Wave())
	}
	r.textWithin(r.hudWidth()*r.ui, r.medium, text, point{r.centre().x, float32(r.Height) * 0.36}, alignCentre, col)
}

// crewThat returns those of the crew of whom something is true. Nobody on a shared screen needs news of a parked ship.
func (r *Renderer) crewThat(is func(*game.Pilot) bool) (set session.SeatSet) {
	for seat := range r.crew.All() {
		if p := &r.pilots[seat]; is(p) && (!p.Parked || !r.corners) {
			set |= session.SeatsOf(seat)
		}
	}
	return set
}

func (r *Renderer) downText(down session.SeatSet, you bool) string {
	rescuer := slices.ContainsFunc(r.pilots[:], func(p game.Pilot) bool { return p.Present && !p.Parked && !p.Downed })
	switch {
	case you && rescuer:
		return "You are down. A friend can revive you."
	case you:
		return "You are down."
	case rescuer && r.corners:
		return r.subject(down) + " down. Fly close to revive."
	}
	return r.subject(down) + " down."
}

// subject starts a sentence: "Ann is", or "Ann, Bo and Cy are".
func (r *Renderer) subject(seats session.SeatSet) string {
	var names []string
	for seat := range seats.All() {
		name, _ := r.name(seat)
		names = append(names, name)
	}
	last := len(names) - 1
	if last == 0 {
		return names[0] + " is"
	}
	return strings.Join(names[:last], ", ") + " and " + names[last] + " are"
}
