package render

import (
	"slices"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/session"
)

// news is a headline, and a smaller line of what to do about it.
type news struct {
	headline, advice string
	colour           colour
}

// warningSeconds is how long before it comes a boss, a guardian or a hazard is announced.
const warningSeconds = 5

var foeAdvice = [game.EnemyKindCount]string{
	game.Boss:   "Slip between its shots",
	game.Hive:   "Keep out of the marked circles",
	game.Ram:    "Step out of its lane",
	game.Sentry: "Circle with its streams",
	game.Weaver: "Dash through its fence",
}

var hazardNews = [...]news{
	content.Meteors: {"Meteors ahead", "Keep out of the marked circles", danger},
	content.Pulses:  {"Pulses ahead", "Find a gap, or dash through", danger},
	content.Current: {"A current ahead", "It carries your ship along the arrows", wormhole},
}

// drawBanner says the one thing that matters most just now. It lies below the ships, since notices float above them.
func (r *Renderer) drawBanner() {
	if r.sim.Status().End != session.Running {
		return
	}
	if count := r.sim.Countdown(); count > 0 {
		r.drawCountdown(count)
		return
	}
	n, at, width := r.news(), point{r.centre().x, float32(r.Height) * 0.63}, r.hudWidth()*r.ui
	r.textWithin(width, r.medium, n.headline, at, alignCentre, n.colour)
	r.textWithin(width, r.small, n.advice, r.offset(at, 0, 21), alignCentre, paper)
}

// drawCountdown is for a resumed run. It rings each ship here, so that its pilot has found it by then.
func (r *Renderer) drawCountdown(count int) {
	for seat := range r.crew.All() {
		r.ring(r.onScreen(r.pilots[seat].At), float32(24+8*count)*r.zoom, 3*r.zoom, tint(seat))
	}
	at := point{r.centre().x, float32(r.Height) * 0.7}
	r.disc(at, 44*r.ui, ink.fade(0.8))
	r.ring(at, 44*r.ui, 3*r.ui, paper)
	r.text(2*r.large, r.say(count), at, alignCentre, white)
}

func (r *Renderer) news() news {
	down := r.crewThat(func(p *game.Pilot) bool { return p.Downed })
	far := r.crewThat(func(p *game.Pilot) bool { return p.Tethered })
	you, red := !r.corners && !r.watching, alarm.mix(white, 0.4)
	next, portal := r.sim.Schedule(), r.sim.Portal()
	switch {
	case down != 0 && (down == r.crew || portal.Stage != game.PortalOpen):
		return news{r.downText(down, you), "", red}
	case portal.Stage == game.PortalOpen && portal.Needed > 1:
		here := r.say(portal.Gathered, " of ", portal.Needed, " there · leaving in ", portal.SecondsLeft)
		return news{"Gather at the portal", here, wormhole}
	case portal.Stage == game.PortalOpen:
		return news{"Fly into the portal", r.say("Leaving in ", portal.SecondsLeft), wormhole}
	case next.BossIn > 0 && next.BossIn <= warningSeconds:
		return news{r.say("The ", next.Boss.String(), " is coming"), foeAdvice[next.Boss], red}
	case next.GuardianIn > 0 && next.GuardianIn <= warningSeconds:
		return news{r.say("The ", next.Guardian.String(), " is coming"), foeAdvice[next.Guardian], red}
	case far != 0 && you:
		return news{"Too far from your crew", "", paper}
	case far != 0 && far == r.crew && r.corners:
		return news{"Too far apart", "", paper}
	case far != 0:
		return news{r.say(r.subject(far), " too far from the crew"), "", paper}
	}
	return r.arenaNews(next.BossIn > 0)
}

// arenaNews announces hazards and waves.
func (r *Renderer) arenaNews(beforeBoss bool) news {
	arena, _ := r.sim.Arena()
	clock, wave := r.sim.Clock(), r.tun.Wave.Seconds*session.TickRate
	hazardIn := (r.tun.Hazard.FirstWave-1)*wave - clock
	_, pulse := r.pulseDue()
	switch {
	case hazardIn > 0 && hazardIn <= warningSeconds*session.TickRate && arena.Hazard != content.NoHazard:
		return hazardNews[arena.Hazard]
	case pulse:
		return news{"A pulse is coming", hazardNews[content.Pulses].advice, danger}
	case clock == 0 || clock%wave >= 2*session.TickRate || !beforeBoss:
		return news{}
	case r.sim.Hazard(content.Current):
		return news{r.say("Wave ", r.sim.Wave()), "The current turns", paper}
	}
	return news{r.say("Wave ", r.sim.Wave()), "", paper}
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
		return r.say(r.subject(down), " down. Fly close to revive.")
	}
	return r.say(r.subject(down), " down.")
}

// subject starts a sentence: "Ann is", or "Ann, Bo and Cy are".
func (r *Renderer) subject(seats session.SeatSet) string {
	text, left := "", seats.Len()
	for seat := range seats.All() {
		name, _ := r.name(seat)
		left--
		text = r.say(text, name, [...]string{"", " and ", ", ", ", "}[left])
	}
	if seats.Len() == 1 {
		return r.say(text, " is")
	}
	return r.say(text, " are")
}
