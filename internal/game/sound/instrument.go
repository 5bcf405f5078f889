package sound

import (
	"math"
	"math/rand/v2"
	"sync"
)

// instrument is one short sample, which the music plays faster or slower for each pitch.
type instrument uint8

const (
	pad instrument = iota
	bell
	bass
	kick
	hat
	instrumentCount
)

// timbre is a tone that swells, and dies away to nothing.
type timbre struct {
	pitch           float64 // in Hz
	partials        []partial
	attack, seconds float64
	drop            float64 // how many times its pitch it starts above it
	noise           float64
}

// partial is a sine at a multiple of the pitch, which falls by a factor of e that many times a second.
type partial struct{ multiple, level, decay float64 }

// The pitches are As, so that a note's key counts semitones from one.
var timbres = [instrumentCount]timbre{
	pad:  {220, []partial{{1, 0.6, 0}, {1.004, 0.2, 0}, {2, 0.16, 0.3}}, 0.9, 4, 0, 0},
	bell: {440, []partial{{1, 0.7, 2.5}, {2, 0.2, 5}, {4, 0.08, 14}}, 0.006, 1.3, 0, 0},
	bass: {110, []partial{{1, 0.6, 2}, {2, 0.28, 4}, {3, 0.12, 7}}, 0.012, 0.5, 0, 0},
	kick: {55, []partial{{1, 1, 9}}, 0.004, 0.2, 2, 0},
	hat:  {0, nil, 0.002, 0.05, 0, 0.5},
}

var instruments = sync.OnceValue(func() (all [instrumentCount][]int16) {
	for i, t := range timbres {
		all[i] = t.synthesize()
	}
	return all
})

func (t timbre) synthesize() []int16 {
	// The envelopes change so slowly that they are worked out once for this many samples.
	const block = 8
	out, random := make([]int16, int(t.seconds*sampleRate)), rand.New(rand.NewPCG(2, 2))
	levels := make([]float64, len(t.partials))
	var phase, step, hiss float64
	for i := range out {
		at := float64(i) / sampleRate
		if i%block == 0 {
			step = 2 * math.Pi * t.pitch * (1 + t.drop*math.Exp(-40*at)) / sampleRate
			for n, p := range t.partials {
				levels[n] = p.level * math.Exp(-p.decay*at)
			}
		}
		phase += step
		last := hiss
		hiss = 2*random.Float64() - 1
		sum := t.noise * (hiss - last) // the difference has no low tones
		for n, p := range t.partials {
			sum += levels[n] * math.Sin(phase*p.multiple)
		}
		out[i] = int16(fullScale * sum * ease(at/t.attack) * ease((t.seconds-at)/(t.seconds-t.attack)))
	}
	return out
}

func ease(share float64) float64 {
	share = min(1, share)
	return share * share * (3 - 2*share)
}
