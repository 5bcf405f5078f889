// Package sound plays synthesized effects for what changes between two looks at a game.
package sound

import (
	"encoding/binary"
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
	// sound and hush, if set, are a device that mixes by itself.
	sound func(Effect)
	hush  func()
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
	if muted && p.hush != nil {
		p.hush()
	}
}

// SetVolumes sets how loud the effects and the music are, each from 0 to 100.
func (p *Player) SetVolumes(effects, music int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.effectsDown, p.musicDown = 100-max(0, min(100, effects)), 100-max(0, min(100, music))
}

// Observe plays what has happened to the listeners' pilots since the last call. Call it on each frame.
// It does not keep s. A jump in time, as from a seek or a new run, is silent.
func (p *Player) Observe(s *game.Sim, listeners session.SeatSet) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ear.listen(s, listeners, p.start)
}

// Play starts an effect, as for a menu.
func (p *Player) Play(e Effect) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.start(e)
}

func (p *Player) start(e Effect) {
	if p.muted {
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
	n := len(out) / 2
	for i := range n {
		sum := 0
		for _, voice := range p.voices {
			if i < len(voice) {
				sum += int(voice[i])
			}
		}
		sum = sum * (100 - p.effectsDown) / 100
		binary.LittleEndian.PutUint16(out[2*i:], uint16(max(-fullScale, min(fullScale, sum))))
	}
	for i, voice := range p.voices {
		p.voices[i] = voice[min(n, len(voice)):]
	}
	p.voices = slices.DeleteFunc(p.voices, func(voice []int16) bool { return len(voice) == 0 })
	return 2 * n, nil
}
