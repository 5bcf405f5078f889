package sound

import "slices"

// band plays the music's notes, where the device does not mix by itself.
type band struct {
	voices []voice
	// wait is the samples left of this beat.
	wait int
}

type voice struct {
	samples []int16
	// at is the place in the samples. It is negative until the note starts.
	at, rate float64
	level    float32
}

// play adds to out, and asks for each beat when its time has come.
func (b *band) play(out []float32, nextBeat func() ([]note, float64)) {
	for len(out) > 0 {
		if b.wait == 0 {
			notes, seconds := nextBeat()
			b.wait = int(seconds * sampleRate)
			for _, n := range notes {
				b.voices = append(b.voices, voice{instruments()[n.instrument], -n.delay * sampleRate * n.rate, n.rate, float32(n.level)})
			}
		}
		n := min(len(out), b.wait)
		for i := range b.voices {
			b.voices[i].play(out[:n])
		}
		b.voices = slices.DeleteFunc(b.voices, func(v voice) bool { return int(v.at) >= len(v.samples)-1 })
		out, b.wait = out[n:], b.wait-n
	}
}

func (v *voice) play(out []float32) {
	for i := range out {
		if n := int(v.at); v.at >= 0 && n < len(v.samples)-1 {
			from, to := float32(v.samples[n]), float32(v.samples[n+1])
			out[i] += v.level * (from + (to-from)*float32(v.at-float64(n)))
		}
		v.at += v.rate
	}
}
