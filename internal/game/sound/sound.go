// Package sound plays synthesized effects for what changes between two looks at a game, and music to suit it.
package sound

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"sync"

	"darkcosmos/internal/game"
	"darkcosmos/session"
)

// maxVoices bounds the effects that sound at once. The oldest gives way.
const maxVoices = 12

// Player mixes effects. It is safe for concurrent use, and no method waits for the device.
type Player struct {
	mu    sync.Mutex
	muted bool
	// These are how far each volume is turned down from 100, so that the zero Player sounds.
	effectsDown, musicDown int
	ear                    ear
	voices                 [][]int16 // what is left of each effect

	mood mood
	// beatsLeft is how long the music goes on without another Observe.
	beatsLeft int
	composer  *composer
	band      band
	music     []float32

	// sound and adjust, if set, are a device that mixes by itself.
	sound  func(Effect)
	adjust func()
}

// Open returns the program's one Player. Without an audio device it stays silent.
func Open() *Player {
	p := &Player{}
	go playOnDevice(p)
	return p
}

// SetMuted silences the player at once, or lets it sound again.
func (p *Player) SetMuted(muted bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.muted, p.voices = muted, p.voices[:0]
	if p.adjust != nil {
		p.adjust()
	}
}

// SetVolumes sets how loud the effects and the music are, each from 0 to 100.
func (p *Player) SetVolumes(effects, music int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.effectsDown, p.musicDown = 100-max(0, min(100, effects)), 100-max(0, min(100, music))
	if p.adjust != nil {
		p.adjust()
	}
}

// gain goes by the square of a volume, so that its steps sound about even.
func (p *Player) gain(down int) float32 {
	if p.muted {
		return 0
	}
	return float32((100-down)*(100-down)) / (100 * 100)
}

// Observe plays what has happened to the listeners' pilots since the last call. Call it on each frame.
// It does not keep s. A jump in time, as from a seek or a new run, is silent.
// The music follows s, which is nil in the menus, and stops soon after the calls do, as in a hidden window.
func (p *Player) Observe(s *game.Sim, listeners session.SeatSet) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ear.listen(s, listeners, p.start)
	p.mood, p.beatsLeft = moodOf(s), beatsABar
}

// nextBeat returns the music's next notes, and the seconds until it is to be called again.
func (p *Player) nextBeat() (notes []note, seconds float64) {
	if p.beatsLeft == 0 || p.gain(p.musicDown) == 0 {
		return nil, 0.25
	}
	if p.composer == nil {
		p.composer = newComposer(rand.Uint64())
	}
	p.beatsLeft--
	return p.composer.next(p.mood)
}

// Play starts an effect, as for a menu.
func (p *Player) Play(e Effect) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.start(e)
}

func (p *Player) start(e Effect) {
	if p.gain(p.effectsDown) == 0 {
		return
	}
	if p.sound != nil {
		p.sound(e)
		return
	}
	if len(p.voices) == maxVoices {
		p.voices = slices.Delete(p.voices, 0, 1)
	}
	p.voices = append(p.voices, samples()[e])
}

// Read is the device's side: an endless stream of 16-bit little-endian mono samples.
func (p *Player) Read(out []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	n, effects, music := len(out)/2, p.gain(p.effectsDown), p.gain(p.musicDown)
	p.music = slices.Grow(p.music[:0], n)[:n]
	clear(p.music)
	p.band.play(p.music, p.nextBeat)
	for i := range n {
		sum := 0
		for _, voice := range p.voices {
			if i < len(voice) {
				sum += int(voice[i])
			}
		}
		sum = int(float32(sum)*effects + p.music[i]*music)
		binary.LittleEndian.PutUint16(out[2*i:], uint16(max(-fullScale, min(fullScale, sum))))
	}
	for i, voice := range p.voices {
		p.voices[i] = voice[min(n, len(voice)):]
	}
	p.voices = slices.DeleteFunc(p.voices, func(voice []int16) bool { return len(voice) == 0 })
	return 2 * n, nil
}
