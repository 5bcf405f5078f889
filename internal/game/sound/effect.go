package sound

import (
	"math"
	"math/rand/v2"
	"sync"
)

// Effect is one sound.
type Effect uint8

// The effects.
const (
	Click Effect = iota
	Shoot
	Kill
	Gem
	Coin
	Hurt
	Dash
	Deploy
	LevelUp
	Down
	Portal
	Alarm
	Victory
	Defeat
	Blast
	Shockwave
	Warning
	Impact
	Chest
	Evolve
	Felled
	Revive
	Count
	Go
	effectCount
)

const (
	sampleRate = 44100
	fullScale  = math.MaxInt16
)

// recipe is a row of notes, each of which starts sharply and dies away.
type recipe struct {
	notes   []float64 // in Hz
	seconds float64   // of each note
	glide   float64   // the factor by which a note's pitch has changed at its end
	noise   float64   // the share that is hiss
	volume  float64
}

var recipes = [effectCount]recipe{
	Click:   {[]float64{880}, 0.04, 1, 0, 0.15},
	Shoot:   {[]float64{900}, 0.07, 0.4, 0.05, 0.05},
	Kill:    {[]float64{190}, 0.13, 0.4, 0.7, 0.14},
	Gem:     {[]float64{1320}, 0.06, 1.3, 0, 0.07},
	Coin:    {[]float64{1568, 2093}, 0.07, 1, 0, 0.13},
	Hurt:    {[]float64{150}, 0.22, 0.5, 0.4, 0.4},
	Dash:    {[]float64{300}, 0.18, 3, 0.8, 0.2},
	Deploy:  {[]float64{440, 660}, 0.08, 1.1, 0, 0.16},
	LevelUp: {[]float64{523, 659, 784, 1047}, 0.09, 1, 0, 0.22},
	Down:    {[]float64{330}, 0.7, 0.2, 0.35, 0.35},
	Portal:  {[]float64{220}, 0.9, 4, 0.1, 0.22},
	Alarm:   {[]float64{147, 110, 147, 110}, 0.28, 0.95, 0.1, 0.35},
	Victory: {[]float64{523, 659, 784, 1047, 784, 1047, 1319}, 0.16, 1, 0, 0.28},
	Defeat:  {[]float64{392, 330, 262, 196}, 0.32, 0.97, 0, 0.28},

	Blast:     {[]float64{130}, 0.16, 0.5, 0.5, 0.1},
	Shockwave: {[]float64{520}, 0.25, 0.25, 0.25, 0.1},
	Warning:   {[]float64{988, 988}, 0.1, 0.94, 0, 0.12},
	Impact:    {[]float64{95}, 0.45, 0.45, 0.6, 0.32},
	Chest:     {[]float64{784, 1047, 1319, 1568, 2093}, 0.07, 1, 0, 0.2},
	Evolve:    {[]float64{262, 392, 523, 784, 1047, 1568}, 0.13, 1.02, 0.04, 0.26},
	Felled:    {[]float64{131, 392, 523, 659, 784}, 0.17, 1, 0.15, 0.3},
	Revive:    {[]float64{330, 440, 659}, 0.13, 1.06, 0, 0.22},
	Count:     {[]float64{523}, 0.18, 1, 0, 0.24},
	Go:        {[]float64{1047}, 0.4, 1, 0, 0.24},
}

var samples = sync.OnceValue(func() (all [effectCount][]int16) {
	for e, r := range recipes {
		all[e] = r.synthesize()
	}
	return all
})

func (r recipe) synthesize() (out []int16) {
	const attack = 100 // samples, enough to keep a note from clicking
	random, length := rand.New(rand.NewPCG(1, 1)), int(r.seconds*sampleRate)
	for _, pitch := range r.notes {
		var phase, hiss float64
		for i := range length {
			t := float64(i) / float64(length)
			phase += 2 * math.Pi * pitch * math.Pow(r.glide, t) / sampleRate
			hiss += (4*random.Float64() - 2 - hiss) / 6
			tone := 0.8*math.Sin(phase) + 0.2*math.Sin(3*phase)
			level := r.volume * min(1, float64(i)/attack) * (1 - t) * (1 - t)
			out = append(out, int16(fullScale*level*(tone*(1-r.noise)+hiss*r.noise)))
		}
	}
	return out
}
