package render

import "time"

// CelebrationLength is the View.Celebration from which the picture stands still.
const CelebrationLength = 12 * time.Second

const (
	// sweepSpeed is the units a second by which the boss's last blast spreads, and clears the enemies away.
	sweepSpeed = 700
	// A firework goes up every rocketGap seconds, and lasts rocketLife.
	rocketGap, rocketLife = 0.2, 1.6
	rocketSparks          = 32
)

// drawVictory stands in for the fight, whose last tick would otherwise hang in the air.
func (r *Renderer) drawVictory(since time.Duration) {
	seconds := float32(min(since, CelebrationLength).Seconds())
	if r.calm {
		seconds = float32(CelebrationLength.Seconds())
	}
	boss, _ := r.sim.Boss()
	from, swept := r.onScreen(boss.At), seconds*sweepSpeed*r.zoom
	for e := range r.sim.Enemies() {
		at := r.onScreen(e.At)
		if age := (swept - at.sub(from).length()) / (sweepSpeed * r.zoom) * 3; age < 0 {
			r.drawEnemy(e)
		} else if age < 1 {
			r.drawBurst(uint32(e.At.X), at, 2*r.pixels(e.Kind.Radius()), age, false)
		}
	}
	if seconds < 1 {
		r.drawBurst(1, from, 260*r.zoom, seconds, true)
	}
	if seconds < 2 {
		r.ring(from, swept, 8*r.zoom, white.mix(gold, seconds).fade(1-seconds/2))
	}
	r.drawPilots()
	for i := range uint32(40) {
		at := point{chance(3*i + 1), chance(3*i + 2)}
		size := (5 + 8*chance(3*i)) * clamp(seconds-1-2*at.y) * r.fullZoom
		r.glint(point{at.x * float32(r.Width), at.y * float32(r.Height)}, point{0, size}, gold.mix(white, chance(i)*0.6))
	}
	for n := uint32(1); float32(n)*rocketGap+rocketLife < float32(CelebrationLength.Seconds()); n++ {
		if age := (seconds - float32(n)*rocketGap) / rocketLife; age > 0 && age < 1 {
			r.drawFirework(n, age)
		}
	}
}

// drawFirework keeps to the sides in turn, since the results cover the middle.
func (r *Renderer) drawFirework(n uint32, age float32) {
	id, left := scramble(n), 1-age
	across := 0.05 + 0.22*chance(id)
	if n%2 == 0 {
		across = 1 - across
	}
	at := point{across * float32(r.Width), (0.1+0.7*chance(id+1))*float32(r.Height) + 40*age*age*r.fullZoom}
	reach := (90 + 70*chance(id+2)) * (1 - left*left*left) * r.fullZoom
	col := white.mix([...]colour{gold, tint(uint8(0)), plasma, tint(uint8(3)), tint(uint8(2))}[n%5], 0.4+3*age).fade(2 * left)
	for i := range rocketSparks {
		way := direction(float32(i)/rocketSparks + chance(id+3)).times(reach * (1 - 0.35*float32(i%2)))
		r.line(at.add(way.times(1-0.45*left)), at.add(way), (1+2.5*left)*r.fullZoom, col)
		r.disc(at.add(way), 3*left*r.fullZoom, white.fade(2*left))
	}
}
